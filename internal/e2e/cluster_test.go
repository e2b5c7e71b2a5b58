//go:build linux

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

const patience = time.Minute

var (
	services = append([]string{"gateway"}, doctrine.Engines[:]...)
	buildDir string
	building sync.Once
)

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "turnmesh-e2e"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// binary builds the command once, with the race detector if the tests have it. TURNMESH_BINARY names one already built.
func binary(t testing.TB) string {
	if built := os.Getenv("TURNMESH_BINARY"); built != "" {
		return built
	}
	path := filepath.Join(buildDir, "turnmesh")
	building.Do(func() {
		source := filepath.Join(fixture.Root(t), "cmd", "turnmesh")
		must(os.ReadDir(source))(t) // so that go test's cache notices a change there
		args := []string{"build", "-o", path}
		if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
			args = append(args, "-race")
		}
		if out, err := exec.Command("go", append(args, source)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	})
	return path
}

// transcript is a process's output.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *transcript) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *transcript) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// child is a program that does not outlive its test.
type child struct {
	cmd    *exec.Cmd
	log    *transcript
	exited chan struct{}
}

func launch(t testing.TB, env []string, program string, args ...string) *child {
	t.Helper()
	c := &child{exec.Command(program, args...), new(transcript), make(chan struct{})}
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OTEL_") })
	c.cmd.Env = slices.Concat(inherited, []string{"GORACE=atexit_sleep_ms=0"}, env)
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.SysProcAttr = c.log, c.log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
	}()
	t.Cleanup(func() {
		c.kill()
		if log := c.log.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "recovered from a panic") {
			t.Errorf("%v:\n%s", c.cmd.Args, log)
		}
	})
	return c
}

func (c *child) signal(s syscall.Signal) { _ = c.cmd.Process.Signal(s) } // it may have exited

func (c *child) kill() {
	c.signal(syscall.SIGKILL)
	<-c.exited
}

// freeze returns once the process has really stopped.
func (c *child) freeze(t testing.TB) {
	c.signal(syscall.SIGSTOP)
	c.await(t, "stop", func() bool { return strings.HasPrefix(c.status(t, "State"), "T") })
}

func (c *child) thaw() { c.signal(syscall.SIGCONT) }

// terminate asks the process to leave, and requires that it does so cleanly.
func (c *child) terminate(t testing.TB) {
	t.Helper()
	c.signal(syscall.SIGTERM)
	select {
	case <-c.exited:
	case <-time.After(patience):
		t.Fatalf("it did not exit:\n%s", c.log)
	}
	if !c.cmd.ProcessState.Success() {
		t.Fatalf("%v:\n%s", c.cmd.ProcessState, c.log)
	}
}

func (c *child) await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); {
		select {
		case <-c.exited:
			t.Fatalf("%v exited, and did not %s:\n%s", c.cmd.Args, what, c.log)
		case <-time.After(10 * time.Millisecond):
		}
		if time.Since(start) > 2*patience {
			t.Fatalf("%v did not %s:\n%s", c.cmd.Args, what, c.log)
		}
	}
}

func (c *child) status(t testing.TB, field string) string {
	text := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid)))(t)
	_, rest, _ := strings.Cut(string(text), "\n"+field+":")
	return strings.Fields(rest)[0]
}

// peakMemory is the most that the process has had resident, in megabytes.
func (c *child) peakMemory(t testing.TB) float64 {
	return must(strconv.ParseFloat(c.status(t, "VmHWM"), 64))(t) * 1024 / 1e6
}

// server is one "turnmesh serve".
type server struct {
	*child
	Address, Monitor string // as its log gives them
	env, args        []string
}

func serve(t testing.TB, env []string, args ...string) *server {
	t.Helper()
	s := &server{Address: "127.0.0.1:0", env: env, args: args}
	s.start(t)
	return s
}

// start also restarts, on the same port.
func (s *server) start(t testing.TB) {
	t.Helper()
	args := slices.Concat([]string{"serve"}, s.args, []string{"--log-json", "--listen", s.Address, "--monitor", "127.0.0.1:0"})
	s.child = launch(t, s.env, binary(t), args...)
	s.awaitListening(t)
}

func (s *server) awaitListening(t testing.TB) {
	t.Helper()
	s.await(t, "listen", func() bool {
		for line := range strings.Lines(s.log.String()) {
			if strings.Contains(line, `"listening"`) {
				return json.Unmarshal([]byte(line), s) == nil
			}
		}
		return false
	})
}

func get(url string) (code int, body string) {
	response, err := (&http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}).Get(url)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

// metric reads one series, named as it is printed. One that is absent reads as 0.
func (s *server) metric(t testing.TB, series string) float64 {
	t.Helper()
	code, body := get("http://" + s.Monitor + "/metrics")
	if code != http.StatusOK {
		t.Fatalf("metrics: %d %s", code, body)
	}
	for lines := bufio.NewScanner(strings.NewReader(body)); lines.Scan(); {
		if value, found := strings.CutPrefix(lines.Text(), series+" "); found {
			return must(strconv.ParseFloat(value, 64))(t)
		}
	}
	return 0
}

// cluster is the replicas of each service.
type cluster map[string][]*server

// startCluster starts the four services. flags, if not nil, gives each one's further flags.
func startCluster(t testing.TB, replicas int, env []string, flags func(service string) []string) cluster {
	t.Helper()
	c := cluster{}
	add := func(service string, args ...string) {
		if flags != nil {
			args = append(args, flags(service)...)
		}
		for range replicas {
			c[service] = append(c[service], serve(t, env, append([]string{service}, args...)...))
		}
	}
	var engines []string
	for _, engine := range doctrine.Engines {
		add(engine)
		engines = append(engines, "--"+engine, c.addresses(engine))
	}
	add("gateway", engines...)
	return c
}

func (c cluster) addresses(service string) string {
	var all []string
	for _, s := range c[service] {
		all = append(all, s.Address)
	}
	return strings.Join(all, ",")
}

func (c cluster) dial(t testing.TB, options ...mesh.DialOption) *client.Client {
	t.Helper()
	gateway := must(client.Dial(c.addresses("gateway"), options...))(t)
	t.Cleanup(func() { _ = gateway.Close() })
	return gateway
}

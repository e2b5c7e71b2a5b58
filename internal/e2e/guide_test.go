//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/fixture"
)

var fenced = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")

// need skips a test that lacks a program or, in CI, fails it.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
}

// shell starts a script in a folder, with further folders at the front of its PATH.
func shell(t *testing.T, dir, script string, path ...string) *child {
	t.Helper()
	env := []string{"DIR=" + dir, "PATH=" + strings.Join(append(path, os.Getenv("PATH")), ":")}
	return launch(t, env, "sh", "-ec", "cd \"$DIR\"\n"+script)
}

// finish waits for a program to succeed, and gives its output.
func (c *child) finish(t *testing.T) string {
	t.Helper()
	select {
	case <-c.exited: // which waits for all that share its output
	case <-time.After(8 * patience):
		t.Fatalf("%v did not end:\n%s", c.cmd.Args, c.log)
	}
	if !c.cmd.ProcessState.Success() {
		t.Fatalf("%v: %v\n%s", c.cmd.Args, c.cmd.ProcessState, c.log)
	}
	return c.log.String()
}

// In the guide, a block with a name is a file to save, one of sh is run, and one of text is part of what that printed.
func TestTheGuideWorksAsPrinted(t *testing.T) {
	need(t, "sh", "curl")
	guide := must(os.ReadFile(filepath.Join(fixture.Root(t), "docs", "your-game.md")))(t)
	dir, bin := t.TempDir(), filepath.Dir(binary(t))
	var output string
	ran := 0
	for _, block := range fenced.FindAllStringSubmatch(string(guide), -1) {
		switch language, name, text := block[1], block[2], block[3]; {
		case name != "":
			write(t, filepath.Join(dir, name), []byte(text))
		case language == "text":
			for line := range strings.Lines(text) {
				if !strings.Contains(output, strings.TrimSpace(line)) {
					t.Errorf("want %q in:\n%s", line, output)
				}
			}
		case strings.HasPrefix(text, "turnmesh challenge"):
			c := shell(t, dir, "exec "+text, bin)
			c.await(t, "serve its page", func() bool { return strings.Contains(c.log.String(), "Ctrl-C") })
			if code, page := get(regexp.MustCompile(`http\S+`).FindString(c.log.String())); !strings.Contains(page, "End turn") {
				t.Errorf("the page: %d %s", code, page)
			}
			c.terminate(t)
			output = c.log.String()
		default:
			output = shell(t, dir, text, bin).finish(t)
			ran++
		}
	}
	if ran == 0 {
		t.Error("the guide has no commands")
	}
}

func TestASidecarEndsWithItsParent(t *testing.T) {
	need(t, "sh", "sleep")
	game := shell(t, t.TempDir(), "turnmesh serve --sidecar --threads 1 --monitor 127.0.0.1:0 --log-json &\nexec sleep 600", filepath.Dir(binary(t)))
	sidecar := &server{child: game}
	sidecar.awaitListening(t)
	game.await(t, "print its address", func() bool { return strings.Contains(game.log.String(), "\n"+sidecar.Address+"\n") })
	if threads := sidecar.metric(t, "go_sched_gomaxprocs_threads"); threads != 1 {
		t.Errorf("it runs on %v threads", threads)
	}
	_ = game.cmd.Process.Kill()
	select {
	case <-game.exited: // only once the sidecar, too, has let go of the output
	case <-time.After(patience):
		t.Fatalf("it outlived its parent:\n%s", game.log)
	}
}

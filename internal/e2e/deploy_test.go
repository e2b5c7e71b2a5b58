//go:build linux

package e2e

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// object holds the parts of several kinds of Kubernetes object that are checked.
type object struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]json.RawMessage
	Spec     struct {
		ClusterIP string
		Ports     []struct {
			Port       int
			TargetPort string
		}
		Template struct {
			Spec struct {
				Containers []container
				Volumes    []struct{ Secret struct{ SecretName string } }
			}
		}
	}
}

type container struct {
	Args  []string
	Env   []struct{ Name, Value string }
	Ports []struct {
		Name          string
		ContainerPort int
	}
	VolumeMounts                  []struct{ MountPath string }
	ReadinessProbe, LivenessProbe struct{ HTTPGet struct{ Path, Port string } }
	SecurityContext               struct{ ReadOnlyRootFilesystem bool }
}

// listener is the address that a flag must give to listen on a named port.
func (c container) listener(name string) string {
	for _, port := range c.Ports {
		if port.Name == name {
			return fmt.Sprintf(":%d", port.ContainerPort)
		}
	}
	return "no port " + name
}

// startAPIServer runs etcd and kube-apiserver on loopback, and gives a kubectl that knows only them.
func startAPIServer(t *testing.T, bin string) (kubectl func(args ...string) []byte) {
	dir, file, port := t.TempDir(), newCredentials(t), freePort(t)
	store, peer := "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t)
	launch(t, nil, filepath.Join(bin, "etcd"), "--data-dir", filepath.Join(dir, "etcd"), "--listen-client-urls", store,
		"--advertise-client-urls", store, "--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	token := must(mesh.ReadTokens(file("token")))(t)[0]
	users, config := filepath.Join(dir, "users.csv"), filepath.Join(dir, "kubeconfig")
	write(t, users, []byte(token+",tester,1,system:masters\n"))
	write(t, config, nil)
	server := launch(t, nil, filepath.Join(bin, "kube-apiserver"), "--etcd-servers", store, "--secure-port", port,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		"--tls-cert-file", file("gateway.crt"), "--tls-private-key-file", file("gateway.key"), "--token-auth-file", users,
		"--authorization-mode", "RBAC", "--service-cluster-ip-range", "10.0.0.0/24", "--service-account-issuer", "turnmesh",
		"--service-account-key-file", file("planner.crt"), "--service-account-signing-key-file", file("planner.key"))
	command := func(args ...string) *exec.Cmd {
		return exec.Command(filepath.Join(bin, "kubectl"), append([]string{"--kubeconfig", config, "--cache-dir", filepath.Join(dir, "cache"),
			"--server", "https://127.0.0.1:" + port, "--certificate-authority", file("ca.crt"), "--token", token}, args...)...)
	}
	server.await(t, "get ready", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && conn.Close() == nil && command("get", "--raw", "/readyz").Run() == nil
	})
	return func(args ...string) []byte {
		t.Helper()
		cmd, problems := command(args...), new(strings.Builder)
		cmd.Stderr = problems
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("kubectl %v: %v\n%s", args, err, problems)
		}
		return out
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func decode[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

// onLoopback turns a deployed service's arguments into ones for this machine. Each engine's address must be
// its name and the port given, and becomes that of the cluster's process.
func onLoopback(t *testing.T, args []string, c cluster, port func(service string) string) (local []string, listeners map[string]string) {
	listeners = map[string]string{}
	for _, arg := range args[1:] {
		flag, value, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
		switch {
		case flag == "listen", flag == "monitor":
			listeners[flag] = value
		case slices.Contains(doctrine.Engines[:], flag) && value != "":
			if value != flag+port(flag) {
				t.Errorf("%s does not reach %s%s", arg, flag, port(flag))
			}
			local = append(local, "--"+flag+"="+c.addresses(flag))
		default:
			local = append(local, arg)
		}
	}
	return local, listeners
}

func playSoundly(t *testing.T, c cluster, options ...mesh.DialOption) {
	for _, answer := range newGame(t, c.dial(t, options...), "ants", budget(patience, 10)).play(t, 3) {
		if answer.GetDegraded() {
			t.Errorf("degraded: %v", answer.GetCalls())
		}
	}
}

// TestAPIServerTakesTheManifests then runs each Deployment's arguments, environment and secret as a process.
func TestAPIServerTakesTheManifests(t *testing.T) {
	kubectl := startAPIServer(t, optIn(t, "TURNMESH_KUBERNETES", "test-k8s"))
	dir := t.TempDir()
	for _, path := range must(filepath.Glob(filepath.Join(fixture.Root(t), "deploy", "k8s", "*.yaml")))(t) {
		write(t, filepath.Join(dir, filepath.Base(path)), must(os.ReadFile(path))(t))
	}
	credentials := filepath.Join(dir, "credentials")
	must(exec.Command(binary(t), "credentials", credentials).Output())(t)
	kubectl("apply", "--kustomize", dir, "--warnings-as-errors") // a pod that is not "restricted" gets a warning
	objects := map[string]object{}
	for _, o := range decode[struct{ Items []object }](t, kubectl("get", "deploy,svc,secret,hpa,pdb", "-n", "turnmesh", "-o", "json")).Items {
		objects[o.Kind+"/"+o.Metadata.Name] = o
	}
	port := func(service string) string { return fmt.Sprintf(":%d", objects["Service/"+service].Spec.Ports[0].Port) }

	c, traces := cluster{}, receive(t, "grpc")
	for _, service := range slices.Backward(services) {
		pod, front := objects["Deployment/"+service].Spec.Template.Spec, objects["Service/"+service].Spec
		main := pod.Containers[0]
		if objects["HorizontalPodAutoscaler/"+service].Kind == "" || objects["PodDisruptionBudget/"+service].Kind == "" ||
			front.ClusterIP != "None" || !main.SecurityContext.ReadOnlyRootFilesystem {
			t.Errorf("%s needs an autoscaler, a disruption budget, a headless Service and a read-only root", service)
		}
		mount := mountSecret(t, service, objects["Secret/"+pod.Volumes[0].Secret.SecretName])
		args, listeners := onLoopback(t, main.Args, c, port)
		has := func(flag string) bool {
			return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg+"=", flag+"=") })
		}
		if !has("--tls-cert") || !has("--token-file") && !has("--client-ca") || !has("--insecure-monitor") || has("--insecure") {
			t.Errorf("%s would not start beyond loopback, or would start unprotected: %v", service, args)
		}
		if listeners["listen"] != main.listener(front.Ports[0].TargetPort) || listeners["listen"] != port(service) {
			t.Errorf("%s listens on %v, which its Service does not reach", service, listeners)
		}
		for i := range args {
			args[i] = strings.Replace(args[i], main.VolumeMounts[0].MountPath, mount, 1)
		}
		var env []string
		for _, v := range main.Env {
			if v.Name != "OTEL_EXPORTER_OTLP_ENDPOINT" {
				env = append(env, v.Name+"="+v.Value)
			} else if must(url.Parse(v.Value))(t).Host != "jaeger"+port("jaeger") {
				t.Errorf("%s sends traces to %s", service, v.Value)
			}
		}
		s := serve(t, append(env, traces.env[0]), args...)
		for _, probe := range []struct{ Path, Port string }{main.ReadinessProbe.HTTPGet, main.LivenessProbe.HTTPGet} {
			if code, _ := get("http://" + s.Monitor + probe.Path); code != http.StatusOK || listeners["monitor"] != main.listener(probe.Port) {
				t.Errorf("%s: the probe %v gives %d, with the listeners %v", service, probe, code, listeners)
			}
		}
		c[service] = []*server{s}
	}
	playSoundly(t, c, mesh.WithTLS(must(mesh.ClientTLS(filepath.Join(credentials, "ca.crt"), "", ""))(t)),
		mesh.WithToken(must(mesh.ReadTokens(filepath.Join(credentials, "token")))(t)[0]))
}

// mountSecret writes a secret's files, and checks that its certificate has the Service's name.
func mountSecret(t *testing.T, service string, secret object) string {
	dir := t.TempDir()
	for name, data := range secret.Data {
		write(t, filepath.Join(dir, name), decode[[]byte](t, data))
	}
	pair := must(tls.LoadX509KeyPair(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")))(t)
	if err := pair.Leaf.VerifyHostname(service); err != nil || secret.Data["ca.key"] != nil {
		t.Errorf("%s's secret has the wrong certificate (%v), or the authority's key", service, err)
	}
	return dir
}

func TestComposeCommandsMakeAMesh(t *testing.T) {
	var compose struct {
		Services map[string]struct{ Command, Ports []string }
	}
	if err := yaml.Unmarshal(must(os.ReadFile(filepath.Join(fixture.Root(t), "deploy", "compose.yaml")))(t), &compose); err != nil {
		t.Fatal(err)
	}
	c, ports := cluster{}, map[string]string{}
	for _, service := range slices.Backward(services) {
		args, listeners := onLoopback(t, compose.Services[service].Command, c, func(engine string) string { return ports[engine] })
		c[service], ports[service] = []*server{serve(t, nil, args...)}, listeners["listen"]
	}
	playSoundly(t, c)
	for name, service := range compose.Services {
		for _, published := range service.Ports {
			if !strings.HasPrefix(published, "127.0.0.1:") || !strings.HasSuffix(published, ports[name]) {
				t.Errorf("%s publishes %s", name, published)
			}
		}
	}
}

// TestImagePlays runs the image's own command as its own user, read-only and with no capabilities.
func TestImagePlays(t *testing.T) {
	archive, bundle := optIn(t, "TURNMESH_IMAGE", "test-image"), t.TempDir()
	root, read := filepath.Join(bundle, "rootfs"), func(name string) []byte { return must(os.ReadFile(filepath.Join(bundle, name)))(t) }
	must(exec.Command("tar", "-xf", archive, "-C", bundle).Output())(t)
	manifest := decode[[]struct {
		Config string
		Layers []string
	}](t, read("manifest.json"))[0]
	must(exec.Command("tar", "-xzf", filepath.Join(bundle, manifest.Layers[0]), "--one-top-level="+root).Output())(t)
	image := decode[struct {
		Config struct {
			Entrypoint, Cmd []string
			User            string
		}
	}](t, read(manifest.Config)).Config
	var user, group int
	if _, err := fmt.Sscanf(image.User, "%d:%d", &user, &group); err != nil || user == 0 {
		t.Fatalf("the image runs as %q", image.User)
	}
	args := must(json.Marshal(slices.Concat(image.Entrypoint, image.Cmd, []string{"--listen", "127.0.0.1:0", "--log-json"})))(t)
	write(t, filepath.Join(bundle, "config.json"), fmt.Appendf(nil, `{
		"ociVersion": "1.0.2",
		"root": {"path": "rootfs", "readonly": true},
		"process": {"args": %s, "cwd": "/", "user": {"uid": %d, "gid": %d}, "noNewPrivileges": true, "capabilities": {}},
		"mounts": [{"destination": "/proc", "type": "proc", "source": "proc"}, {"destination": "/dev", "type": "tmpfs", "source": "tmpfs"}],
		"linux": {"namespaces": [{"type": "pid"}, {"type": "mount"}, {"type": "ipc"}, {"type": "uts"}]}
	}`, args, user, group))
	state, name := t.TempDir(), fmt.Sprint("turnmesh-test-", os.Getpid())
	s := &server{child: launch(t, nil, "runc", "--root", state, "run", "--bundle", bundle, name)}
	t.Cleanup(func() { _ = exec.Command("runc", "--root", state, "delete", "--force", name).Run() })
	s.awaitListening(t)
	playSoundly(t, cluster{"gateway": {s}})
	s.terminate(t)
}

//go:build linux

package e2e

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/api"
)

type span struct {
	*otlp.Span
	service string
}

func attribute(all []*common.KeyValue, key string) *common.AnyValue {
	for _, pair := range all {
		if pair.GetKey() == key {
			return pair.GetValue()
		}
	}
	return nil
}

// receiver collects spans over OTLP.
type receiver struct {
	collector.UnimplementedTraceServiceServer
	env []string // sends a process's spans here

	mu    sync.Mutex
	spans []span
}

func receive(t testing.TB, protocol string) *receiver {
	r := new(receiver)
	var url string
	if protocol == "grpc" {
		listener, server := must(net.Listen("tcp", "127.0.0.1:0"))(t), grpc.NewServer()
		collector.RegisterTraceServiceServer(server, r)
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(server.Stop)
		url = "http://" + listener.Addr().String()
	} else {
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, in *http.Request) {
			request := new(collector.ExportTraceServiceRequest)
			if body, err := io.ReadAll(in.Body); err == nil && in.URL.Path == "/v1/traces" && proto.Unmarshal(body, request) == nil {
				_, _ = r.Export(in.Context(), request)
			}
		}))
		t.Cleanup(server.Close)
		url = server.URL
	}
	r.env = []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + url, "OTEL_EXPORTER_OTLP_PROTOCOL=" + protocol, "OTEL_BSP_SCHEDULE_DELAY=20"}
	return r
}

func (r *receiver) Export(_ context.Context, in *collector.ExportTraceServiceRequest) (*collector.ExportTraceServiceResponse, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, process := range in.GetResourceSpans() {
		for _, scope := range process.GetScopeSpans() {
			for _, s := range scope.GetSpans() {
				r.spans = append(r.spans, span{s, attribute(process.GetResource().GetAttributes(), "service.name").GetStringValue()})
			}
		}
	}
	return new(collector.ExportTraceServiceResponse), nil
}

func (r *receiver) all() []span {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.spans)
}

// tree names each span of a trace by its path from the root.
func (r *receiver) tree(traceID string) map[string]span {
	byID := map[string]span{}
	for _, s := range r.all() {
		if hex.EncodeToString(s.GetTraceId()) == traceID {
			byID[string(s.GetSpanId())] = s
		}
	}
	tree := map[string]span{}
	for _, s := range byID {
		path := s.GetName()
		for up := s; len(up.GetParentSpanId()) > 0; path = up.GetName() + " > " + path {
			up = byID[string(up.GetParentSpanId())]
		}
		tree[path] = s
	}
	return tree
}

// wantedTree gives the service that should own each span of an answer's trace.
func wantedTree(answer *api.Answer) map[string]string {
	want := map[string]string{"turn": "turnmesh-gateway", "turn > merge": "turnmesh-gateway"}
	for _, call := range answer.GetCalls() {
		engine, method := call.GetEngine(), map[api.Wave]string{api.Wave_WAVE_SURVEY: "Survey", api.Wave_WAVE_REFINE: "Refine"}[call.GetWave()]
		wave := "turn > " + strings.ToLower(method)
		want[wave], want[wave+" > "+engine] = "turnmesh-gateway", "turnmesh-gateway"
		if call.GetOutcome() == api.Outcome_OUTCOME_OK {
			want[wave+" > "+engine+" > "+strings.ToUpper(engine[:1])+engine[1:]+"Service/"+method] = "turnmesh-" + engine
		}
	}
	return want
}

// refinedTurn plays until a turn has both waves.
func refinedTurn(t *testing.T, g *game) (answers []*api.Answer) {
	for range 300 {
		if answers = append(answers, g.play(t, 1)...); slices.ContainsFunc(answers[len(answers)-1].GetCalls(), func(c *api.Call) bool { return c.GetWave() == api.Wave_WAVE_REFINE }) {
			return answers
		}
	}
	t.Fatal("no turn was refined")
	return nil
}

func TestATurnIsOneTraceAcrossFourProcesses(t *testing.T) {
	for _, protocol := range []string{"grpc", "http/protobuf"} {
		t.Run(protocol, func(t *testing.T) {
			traces := receive(t, protocol)
			c := startCluster(t, 1, traces.env, nil)
			g := newGame(t, c.dial(t), "ants", budget(patience, 20))
			answers := refinedTurn(t, g)
			c["battle"][0].terminate(t)
			answers = append(answers, g.play(t, 1)...)
			for _, service := range []string{"gateway", "pathing", "planner"} {
				c[service][0].terminate(t)
			}
			for _, answer := range answers {
				checkTrace(t, answer, traces.tree(answer.GetTraceId()))
			}
			if last := answers[len(answers)-1]; !last.GetDegraded() || !strings.Contains(c["gateway"][0].log.String(), last.GetTraceId()) {
				t.Errorf("the log does not give the trace of a degraded turn, %v:\n%s", last, c["gateway"][0].log)
			}
		})
	}
}

func checkTrace(t *testing.T, answer *api.Answer, tree map[string]span) {
	t.Helper()
	want := wantedTree(answer)
	if owners := slices.Compact(slices.Sorted(maps.Values(want))); !answer.GetDegraded() && len(owners) != len(services) {
		t.Fatalf("only %v took part", owners)
	}
	for path, service := range want {
		s := tree[path]
		if s.service != service {
			t.Fatalf("turn %d: span %q is from %q, want %q", answer.GetTurn(), path, s.service, service)
		}
		if (path == "turn" || service != "turnmesh-gateway") && attribute(s.GetAttributes(), "turnmesh.time_left_ms").GetDoubleValue() <= 0 {
			t.Errorf("span %q does not give the time left", path)
		}
	}
	if len(tree) != len(want) {
		t.Errorf("turn %d has %d spans, want %d", answer.GetTurn(), len(tree), len(want))
	}
	root := tree["turn"]
	marked := root.GetStatus().GetCode() == otlp.Status_STATUS_CODE_ERROR
	if marked != answer.GetDegraded() || attribute(root.GetAttributes(), "turnmesh.degraded").GetBoolValue() != marked {
		t.Errorf("degraded is %v, but the span is %v", answer.GetDegraded(), root)
	}
}

func TestNothingIsExportedWhenTheExporterIsNone(t *testing.T) {
	traces := receive(t, "http/protobuf")
	s := serve(t, append(traces.env, "OTEL_TRACES_EXPORTER=none"))
	answers := newGame(t, cluster{"gateway": {s}}.dial(t), "ants", budget(patience, 0)).play(t, 1)
	s.terminate(t)
	if a, b := answers[0].GetTraceId(), answers[1].GetTraceId(); len(traces.all()) > 0 || len(a) != 32 || a == b {
		t.Errorf("got %d spans, and trace ids %q and %q", len(traces.all()), a, b)
	}
}

func freePort(t testing.TB) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// optIn gives a variable that a make target sets, and skips the test without it.
func optIn(t testing.TB, variable, target string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("run it with: make %s", target)
	}
	return os.Getenv(variable)
}

func TestJaegerGivesTheTraceBack(t *testing.T) {
	program, otlpPort, uiPort := optIn(t, "TURNMESH_JAEGER", "test-jaeger"), freePort(t), freePort(t)
	ports := []string{"OTLP_GRPC_PORT=" + otlpPort, "OTLP_HTTP_PORT=" + freePort(t), "JAEGER_UI_PORT=" + uiPort, "JAEGER_GRPC_PORT=" + freePort(t)}
	jaeger := launch(t, ports, program, "--config", filepath.Join(fixture.Root(t), "deploy", "k8s", "jaeger-config.yaml"))
	jaeger.await(t, "start", func() bool { return strings.Contains(jaeger.log.String(), "Everything is ready") })
	c := startCluster(t, 1, []string{"OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:" + otlpPort, "OTEL_EXPORTER_OTLP_PROTOCOL=grpc", "OTEL_BSP_SCHEDULE_DELAY=20"}, nil)
	answers := refinedTurn(t, newGame(t, c.dial(t), "ants", budget(patience, 20)))
	answer := answers[len(answers)-1]
	jaeger.await(t, "give back every span, from four services", func() bool {
		var found struct {
			Data []struct {
				Spans     []any
				Processes map[string]any
			}
		}
		_, body := get("http://127.0.0.1:" + uiPort + "/api/traces/" + answer.GetTraceId())
		return json.Unmarshal([]byte(body), &found) == nil && len(found.Data) == 1 &&
			len(found.Data[0].Spans) == len(wantedTree(answer)) && len(found.Data[0].Processes) == len(services)
	})
}

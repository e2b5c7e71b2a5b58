//go:build linux

package e2e

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

func TestOneProcessAndFourGiveTheSameOrders(t *testing.T) {
	// The four have one core each, so this also shows that the number of cores does not matter.
	four := startCluster(t, 1, []string{"GOMAXPROCS=1"}, nil).dial(t)
	for _, name := range builtin.Names() {
		t.Run(name, func(t *testing.T) {
			turns := 12
			if name == "ants" {
				turns = 80 // its sides take longer to meet
			}
			want := newGame(t, testmesh.Client(t), name, budget(patience, 40)).play(t, turns)
			got := newGame(t, four, name, budget(patience, 40)).play(t, turns)
			orders := 0
			for i := range want {
				if i >= len(got) || got[i].GetDegraded() || !sameOrders(got[i], want[i]) {
					t.Fatalf("answer %d differs:\none:  %v\nfour: %v", i, want[i], got[min(i, len(got)-1)])
				}
				orders += len(want[i].GetOrders())
			}
			if orders == 0 {
				t.Error("no order was given, so nothing was compared")
			}
		})
	}
}

func TestLosingAnEngineCostsOnlyStrength(t *testing.T) {
	const deadline = 1500 * time.Millisecond
	for _, engine := range doctrine.Engines {
		for _, fault := range []string{"killed", "frozen"} {
			t.Run(engine+" "+fault, func(t *testing.T) {
				t.Parallel()
				c := startCluster(t, 1, nil, nil)
				g, victim := newGame(t, c.dial(t), "ants", budget(deadline, 20)), c[engine][0]
				g.play(t, 5)
				if fault == "killed" {
					victim.kill()
				} else {
					victim.freeze(t)
				}
				skipped := false
				for _, answer := range g.play(t, 5) {
					if skipped = skipped || outcomeOf(answer, engine) == api.Outcome_OUTCOME_SKIPPED; !answer.GetDegraded() {
						t.Errorf("turn %d is not marked degraded", answer.GetTurn())
					}
				}
				if !skipped {
					t.Error("the engine was never skipped")
				}
				if g.slowest > deadline {
					t.Errorf("a turn took %v", g.slowest)
				}
				if fault == "killed" {
					victim.start(t)
				} else {
					victim.thaw()
				}
				time.Sleep(2 * time.Second)
				if answer := g.play(t, 1)[0]; outcomeOf(answer, engine) != api.Outcome_OUTCOME_OK {
					t.Errorf("2 s after it recovered, the engine is not used: %v", answer.GetCalls())
				}
			})
		}
	}
}

func TestADrainedMatchGoesOnAsIfNothingHappened(t *testing.T) {
	c := startCluster(t, 2, nil, nil)
	want := newGame(t, testmesh.Client(t), "ants", budget(patience, 20)).play(t, 30)
	g := newGame(t, c.dial(t), "ants", budget(patience, 20))
	got := g.play(t, 10)
	for _, gateway := range c["gateway"] {
		gateway.terminate(t)
		got = append(got, g.play(t, 10)...)
		gateway.start(t)
	}
	for i := range want {
		if !sameOrders(got[i], want[i]) {
			t.Fatalf("answer %d differs:\nundisturbed: %v\ndrained:     %v", i, want[i], got[i])
		}
	}
	for seat, match := range g.seats {
		if match.Resumes() == 0 {
			t.Errorf("seat %d never moved", seat)
		}
	}
}

func TestALeavingServerIsUnreadyButAnswers(t *testing.T) {
	s := serve(t, nil, "--drain-delay", "10m")
	g := newGame(t, cluster{"gateway": {s}}.dial(t), "ants", budget(patience, 0))
	if code, body := get("http://" + s.Monitor + "/readyz"); code != http.StatusOK {
		t.Fatalf("not ready: %d %s", code, body)
	}
	s.signal(syscall.SIGTERM)
	s.await(t, "turn unready", func() bool {
		code, _ := get("http://" + s.Monitor + "/readyz")
		return code == http.StatusServiceUnavailable
	})
	g.play(t, 3)
	if code, _ := get("http://" + s.Monitor + "/healthz"); code != http.StatusOK || g.seats[0].Resumes() > 0 {
		t.Errorf("during the delay: /healthz gave %d, and a match moved %d times", code, g.seats[0].Resumes())
	}
	for series, want := range map[string]float64{
		"turnmesh_matches": 2, "turnmesh_turn_seconds_count": 6, "turnmesh_turns_late_total": 0, "turnmesh_turns_degraded_total": 0,
		`turnmesh_engine_seconds_count{engine="battle",wave="survey"}`: 6,
	} {
		if got := s.metric(t, series); got != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
}

func TestAGatewayOffersStandAloneCallsButNotTheWaves(t *testing.T) {
	battle := api.NewBattleServiceClient(startCluster(t, 1, nil, nil).dial(t).Conn())
	// An empty request is refused by the engine itself, which shows that it got there.
	if _, err := battle.Odds(t.Context(), &api.OddsRequest{}); status.Code(err) != codes.InvalidArgument || len(status.Convert(err).Details()) == 0 {
		t.Errorf("Odds: %v", err)
	}
	_, surveyErr := battle.Survey(t.Context(), &api.BattleServiceSurveyRequest{})
	_, refineErr := battle.Refine(t.Context(), &api.BattleServiceRefineRequest{})
	if status.Code(surveyErr) != codes.Unimplemented || status.Code(refineErr) != codes.Unimplemented {
		t.Errorf("Survey: %v; Refine: %v", surveyErr, refineErr)
	}
}

func newCredentials(t testing.TB) (file func(name string) string) {
	dir := t.TempDir()
	must(exec.Command(binary(t), "credentials", dir).Output())(t)
	return func(name string) string { return filepath.Join(dir, name) }
}

func TestASecuredMeshPlaysAndKeepsItsSecrets(t *testing.T) {
	file, traces := newCredentials(t), receive(t, "grpc")
	token := must(mesh.ReadTokens(file("token")))(t)[0]
	mistyped := "OTEL_EXPORTER_OTLP_HEADERS=authorization:" + token
	c := startCluster(t, 1, append(traces.env, mistyped), func(service string) []string {
		flags := []string{"--log-level", "debug", "--tls-cert", file(service + ".crt"), "--tls-key", file(service + ".key")}
		if service == "gateway" {
			return append(flags, "--token-file", file("token"), "--engine-ca", file("ca.crt"))
		}
		return append(flags, "--client-ca", file("ca.crt"))
	})
	play := func(flags ...string) (string, error) {
		args := []string{"play", "--turns", "3", "--deadline", "1m", "--gateway", c.addresses("gateway"), "--ca", file("ca.crt")}
		out, err := exec.Command(binary(t), append(args, flags...)...).CombinedOutput()
		return string(out), err
	}
	if out, err := play("--token-file", file("token")); err != nil || !strings.Contains(out, " 0 degraded") {
		t.Errorf("with the token: %v\n%s", err, out)
	}
	if out, err := play(); err == nil || !strings.Contains(out, "valid token") {
		t.Errorf("without the token: %v\n%s", err, out)
	}
	asEngine := must(mesh.Dial(c.addresses("battle"), mesh.WithTLS(must(mesh.ClientTLS(file("ca.crt"), file("planner.crt"), file("planner.key")))(t))))(t)
	defer asEngine.Close()
	if _, err := api.NewBattleServiceClient(asEngine).Survey(t.Context(), &api.BattleServiceSurveyRequest{}); status.Code(err) != codes.Unavailable {
		t.Errorf("an engine's certificate opened another engine: %v", err)
	}

	var written string
	for _, service := range services {
		c[service][0].terminate(t)
		written += c[service][0].log.String()
	}
	spans := traces.all()
	for _, s := range spans {
		written += s.String()
	}
	if len(spans) == 0 || strings.Contains(written, token) || strings.Contains(written, "PRIVATE KEY") {
		t.Errorf("%d spans and the logs hold:\n%s", len(spans), written)
	}
}

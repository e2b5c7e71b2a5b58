package replay_test

import (
	"context"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/internal/taped"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/tape"
	"github.com/turnmesh/turnmesh/services/gateway"
)

const battlefield = `
	......................
	.A.aa..*.....#....b...
	..aaa........#..bbb...
	..aa.....*......bb..B.
	.*..a..........bb.....
	......................
	.........*............`

// playBattle plays side 0 of a fight in which side 1 advances, and gives its answers. Units have no ids.
func playBattle(t *testing.T, turns int, decide func(*api.Match, *api.Turn) *api.Answer) (answers []*api.Answer) {
	t.Helper()
	p := sketch.Draw(t, battlefield, sketch.Fog(77))
	request := p.Request(0)
	referee, err := games.NewFileReferee(p.Rules, request.GetMatch().GetBoard(), request.GetTurn().GetObservation(), 1)
	if err != nil {
		t.Fatal(err)
	}
	for range turns {
		seen, orders := referee.Observe(0), make([][]*api.Order, 2)
		for _, u := range seen.GetUnits() {
			if u.Id = nil; u.GetSide() == 1 && seen.GetTurn()%2 == 0 {
				step := &api.Action{Kind: &api.Action_Move{Move: &api.Position{X: u.GetX() - 1, Y: u.GetY()}}}
				orders[1] = append(orders[1], &api.Order{X: u.GetX(), Y: u.GetY(), Actions: []*api.Action{step}})
			}
		}
		answer := decide(request.GetMatch(), &api.Turn{Observation: seen, Budget: againstTheClock, Seed: 7})
		for _, o := range answer.GetOrders() {
			orders[0] = append(orders[0], &api.Order{X: o.GetX(), Y: o.GetY(), Actions: o.GetActions()})
		}
		answers = append(answers, answer)
		referee.Step(orders)
	}
	return answers
}

func byDecide(t *testing.T, mesh *client.Client) func(*api.Match, *api.Turn) *api.Answer {
	var memory []byte
	return func(match *api.Match, turn *api.Turn) *api.Answer {
		response, err := mesh.Decide(t.Context(), &api.DecideRequest{Match: match, Turn: turn, Memory: memory})
		if err != nil {
			t.Fatal(err)
		}
		memory = response.GetMemory()
		return response.GetAnswer()
	}
}

func byStream(t *testing.T, mesh *client.Client) func(*api.Match, *api.Turn) *api.Answer {
	var stream *client.Match
	return func(match *api.Match, turn *api.Turn) (answer *api.Answer) {
		var err error
		if stream == nil {
			if stream, err = mesh.Open(t.Context(), match, client.Options{}); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = stream.Close() })
		}
		if answer, err = stream.Play(t.Context(), turn); err != nil {
			t.Fatal(err)
		}
		return answer
	}
}

// flaky is an engine that fails every third call.
type flaky struct {
	grpc.ClientConnInterface
	calls atomic.Int32
}

func (f *flaky) Invoke(ctx context.Context, method string, in, out any, options ...grpc.CallOption) error {
	if f.calls.Add(1)%3 == 0 {
		return status.Error(codes.Unavailable, "gone")
	}
	return f.ClientConnInterface.Invoke(ctx, method, in, out, options...)
}

func TestAGatewayRecordsEachMatchInOneFileAndDegradedTurnsRepeat(t *testing.T) {
	const turns = 36 // past a chain of notes
	for name, by := range map[string]func(*testing.T, *client.Client) func(*api.Match, *api.Turn) *api.Answer{"decide": byDecide, "stream": byStream} {
		t.Run(name, func(t *testing.T) {
			folder, healthy := t.TempDir(), taped.Mesh(t)
			files, _ := tape.InFolder(folder)
			recorder := replay.NewRecorder(files, hclog.NewNullLogger())
			mesh := taped.Mesh(t, local.WithGateway(gateway.WithRecorder(recorder)),
				local.WithEngine(doctrine.Battle, &flaky{ClientConnInterface: healthy.Conn()}),
				local.WithEngine(doctrine.Pathing, &flaky{ClientConnInterface: healthy.Conn()}))
			answers := playBattle(t, turns, by(t, mesh))
			_ = recorder.Close()

			paths, _ := filepath.Glob(filepath.Join(folder, "*"))
			if len(paths) != 1 {
				t.Fatalf("wrote %v", paths)
			}
			r, _ := read(t, paths[0])
			if len(r.Moments) != turns || r.Refereed() {
				t.Fatalf("%d moments", len(r.Moments))
			}
			last, _ := r.Moments[turns-1].Of(0).Open()
			if u := last.Shown.Units; len(u) < 2 || u[0].ID == u[1].ID {
				t.Errorf("the units have no ids: %v", u)
			}
			degraded := 0
			for i, answer := range answers {
				turn := r.Moments[i].Of(0)
				if !sameOrders(answer.GetOrders(), recordedOrders(t, turn)) || turn.Degraded != answer.GetDegraded() || answer.GetRecord() != nil {
					t.Fatalf("turn %d: answered %v, recorded %v", i+1, answer, recordedOrders(t, turn))
				}
				if turn.Degraded {
					degraded++
				}
			}
			if degraded == 0 {
				t.Error("no turn was degraded")
			}
			checkRepeats(t, r, healthy, 1)
		})
	}
}

func TestAMatchJoinedMidwayRepeatsFromItsMemory(t *testing.T) {
	folder, plain := t.TempDir(), taped.Mesh(t)
	files, _ := tape.InFolder(folder)
	recorder := replay.NewRecorder(files, hclog.NewNullLogger())
	recording, mesh := taped.Mesh(t, local.WithGateway(gateway.WithRecorder(recorder))), *plain
	decide := byDecide(t, &mesh)
	playBattle(t, 12, func(match *api.Match, turn *api.Turn) *api.Answer {
		if turn.GetObservation().GetTurn() == 7 {
			mesh = *recording
		}
		return decide(match, turn)
	})
	_ = recorder.Close()
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	if r, _ := read(t, paths[0]); len(r.Moments) != 6 || r.Moments[0].Turn != 7 {
		t.Errorf("%d moments from turn %d", len(r.Moments), r.Moments[0].Turn)
	} else {
		checkRepeats(t, r, plain, 1)
	}
}

package local_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
)

// largestRequest has a million cells, a tenth of them walls, and 10,000 units.
func largestRequest(deadline time.Duration) *api.DecideRequest {
	const side, units, sites = 1024, 10_000, 2000
	match := &api.Match{Rules: sketch.Rules(), Board: &api.Board{Width: side, Height: side, Cells: make([]byte, side*side)}}
	match.Rules.Fog = true
	seen := new(api.Observation)
	for i, cell := range rand.New(rand.NewPCG(1, 2)).Perm(side * side)[:side*side/10] {
		switch x, y := int32(cell%side), int32(cell/side); {
		case i < units:
			seen.Units = append(seen.Units, &api.Unit{Side: int32(i % 2), X: x, Y: y})
		case i < units+2:
			seen.Sites = append(seen.Sites, &api.Site{Type: "nest", Side: new(int32(i % 2)), X: x, Y: y})
		case i < units+sites:
			seen.Sites = append(seen.Sites, &api.Site{Type: "food", X: x, Y: y})
		default:
			match.Board.Cells[cell] = 1
		}
	}
	return &api.DecideRequest{Match: match, Turn: &api.Turn{Observation: seen, Budget: &api.Budget{Deadline: durationpb.New(deadline)}}}
}

func TestTheLargestBoardIsPlayedAndRemembered(t *testing.T) {
	gateway, request := localGateway(t), largestRequest(10*time.Minute)
	for turn := int32(1); turn <= 2; turn++ {
		out, err := gateway.Decide(t.Context(), request)
		if answer := out.GetAnswer(); err != nil || answer.GetTurn() != turn || answer.GetDegraded() || len(answer.GetOrders()) < 1000 {
			t.Fatalf("turn %d: %d orders, %v, %v", turn, len(answer.GetOrders()), answer.GetCalls(), err)
		}
		request.Memory = out.GetMemory()
	}
}

func BenchmarkLargestBoard(b *testing.B) {
	b.Run("outnumber", func(b *testing.B) { benchmarkTurns(b, largestRequest(time.Second)) })
	b.Run("strike", func(b *testing.B) {
		request := largestRequest(time.Second)
		spec := request.GetMatch().GetRules()
		spec.UnitTypes[0].Health, spec.UnitTypes[0].Weapon = 10, &api.Weapon{Damage: 2, Range: &api.Radius{Squared: 16}}
		spec.Phases[0].GetMove().Collision = api.Collision_COLLISION_BLOCKS
		spec.Phases = []*api.Phase{spec.GetPhases()[0], {Mechanism: &api.Phase_Strike{Strike: new(api.Strike)}}}
		benchmarkTurns(b, request)
	})
}

func benchmarkTurns(b *testing.B, request *api.DecideRequest) {
	b.Helper()
	gateway, degraded := localGateway(b), 0.0
	for b.Loop() {
		out, err := gateway.Decide(b.Context(), request)
		if err != nil {
			b.Fatal(err)
		}
		if request.Memory = out.GetMemory(); out.GetAnswer().GetDegraded() {
			degraded++
		}
	}
	b.ReportMetric(degraded/float64(b.N), "degraded/op")
	b.ReportMetric(float64(len(request.GetMemory()))/1e6, "memory-MB")
}

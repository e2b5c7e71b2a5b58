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

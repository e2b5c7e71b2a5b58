package stage

import (
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// Budget is some iterations, with a deadline that no busy machine turns into a different answer.
func Budget(iterations int64) *api.Budget {
	return &api.Budget{Iterations: &iterations, Deadline: durationpb.New(time.Minute)}
}

// Opener has a mesh play a built-in doctrine.
func Opener(t testing.TB, mesh *client.Client, name string, iterations int64, seed uint64) games.Opener {
	t.Helper()
	doctrine, err := games.LoadDoctrine(name)
	Must(t, err)
	return arena.Mesh{Client: mesh, Budget: Budget(iterations)}.Opener(doctrine, seed)
}

// Finish plays a match to its end with an opener for each seat, and fails on an illegal order or a
// degraded answer. Unless watch is nil, it is given every answer.
func Finish(t testing.TB, referee games.Referee, watch func(seat int, answer *api.Answer), openers ...games.Opener) games.Result {
	t.Helper()
	players := make([]games.Player, len(openers))
	for seat, open := range openers {
		player, err := open(t.Context(), referee.Match(seat), 0)
		Must(t, err)
		defer player.Close()
		players[seat] = player
	}
	for len(referee.ToAct()) > 0 && referee.World().Turn < arena.EndlessTurns {
		orders := make([][]*api.Order, len(players))
		for _, seat := range referee.ToAct() {
			answer := ask(t, players[seat], referee.Observe(seat))
			if orders[seat] = answer.GetOrders(); watch != nil {
				watch(seat, answer)
			}
		}
		step(t, referee, orders)
	}
	return referee.Result()
}

func ask(t testing.TB, player games.Player, seen *api.Observation) *api.Answer {
	t.Helper()
	answer, err := player.Turn(t.Context(), seen)
	Must(t, err)
	if answer.GetDegraded() {
		t.Fatalf("turn %d is degraded: %v", answer.GetTurn(), answer.GetCalls())
	}
	return answer
}

func step(t testing.TB, referee games.Referee, orders [][]*api.Order) {
	t.Helper()
	turn := referee.World().Turn
	if illegal := referee.Step(orders); slices.Max(illegal) > 0 {
		t.Fatalf("turn %d had illegal orders %v among %v", turn, illegal, orders)
	}
}

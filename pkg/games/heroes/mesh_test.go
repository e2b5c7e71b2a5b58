package heroes

import (
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// ample is a deadline that no busy machine turns into a different answer.
var ample = durationpb.New(time.Minute)

func opener(t testing.TB, mesh *client.Client, name string, iterations int64, seed uint64) games.Opener {
	t.Helper()
	doctrine, err := games.LoadDoctrine(name)
	if err != nil {
		t.Fatal(err)
	}
	return arena.Mesh{Client: mesh, Budget: &api.Budget{Iterations: &iterations, Deadline: ample}}.Opener(doctrine, seed)
}

func draw(t testing.TB, text string, seed uint64) *Referee {
	t.Helper()
	armies, err := ParseArmies(text)
	if err != nil {
		t.Fatal(err)
	}
	referee, err := NewReferee(armies, seed)
	if err != nil {
		t.Fatal(err)
	}
	return referee
}

// fight plays a battle to its end, and fails on any illegal order.
func fight(t testing.TB, referee games.Referee, openers ...games.Opener) {
	t.Helper()
	var players [2]games.Player
	for seat, open := range openers {
		var err error
		if players[seat], err = open(t.Context(), referee.Match(seat), 0); err != nil {
			t.Fatal(err)
		}
		defer players[seat].Close()
	}
	for len(referee.ToAct()) > 0 && referee.World().Turn < arena.EndlessTurns {
		seat, orders := referee.ToAct()[0], make([][]*api.Order, 2)
		answer, err := players[seat].Turn(t.Context(), referee.Observe(seat))
		if err != nil {
			t.Fatal(err)
		}
		if orders[seat] = answer.GetOrders(); referee.Step(orders)[seat] > 0 {
			t.Fatalf("illegal: %v", answer)
		}
	}
}

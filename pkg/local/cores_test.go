package local_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
)

// skirmish has three units face three, in one engagement, on a turn when the planner reviews its strategy too.
func skirmish(unitType string, others ...*api.Unit) *api.Observation {
	seen := &api.Observation{Turn: 8, Units: others}
	for i := range int32(6) {
		seen.Units = append(seen.Units, &api.Unit{Side: i % 2, Type: unitType, X: 20 + 3*(i%2), Y: 10 + i/2})
	}
	return seen
}

func TestALoneSearchTakesEveryCoreAndCanBeRepeated(t *testing.T) {
	gateway := localGateway(t)
	for name, seen := range map[string]*api.Observation{
		"ants": skirmish("ant"), "conquest": nil,
		"frontier": skirmish("soldier", &api.Unit{Type: "base", X: 2}, &api.Unit{Side: 1, Type: "base", X: 60}),
	} {
		game, _ := builtin.Find(name)
		referee, err := game.NewReferee(games.Setup{Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		if seen == nil {
			seen = referee.Observe(0)
		}
		ask := func(budget *api.Budget) *api.Answer {
			out, err := gateway.Decide(t.Context(), &api.DecideRequest{Match: referee.Match(0), Turn: &api.Turn{Observation: seen, Budget: budget}})
			if err != nil {
				t.Fatal(err)
			}
			return out.GetAnswer()
		}
		first := ask(&api.Budget{Deadline: durationpb.New(200 * time.Millisecond), Think: durationpb.New(time.Minute)})
		searches := slices.DeleteFunc(slices.Clone(first.GetCalls()), func(c *api.Call) bool { return len(c.GetIterations()) == 0 })
		narrow := slices.ContainsFunc(searches, func(c *api.Call) bool { return len(c.GetIterations()) < min(runtime.GOMAXPROCS(0), 2) })
		if !first.GetDegraded() && (len(searches) == 0 || narrow) {
			t.Errorf("%s: the calls were %v", name, first.GetCalls())
		}
		again := ask(&api.Budget{Deadline: durationpb.New(time.Minute), Repeat: first.GetCalls()})
		if !proto.Equal(&api.Answer{Orders: first.GetOrders(), Strategy: first.GetStrategy()}, &api.Answer{Orders: again.GetOrders(), Strategy: again.GetStrategy()}) {
			t.Errorf("%s: got %v, and then %v", name, first, again)
		}
	}
}

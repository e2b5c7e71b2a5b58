package conquest

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// patient is a deadline that no busy machine misses.
var patient = durationpb.New(time.Minute)

// play runs a match in which one seat has a doctrine of its own, and passes on what that seat is shown and answers.
func play(t testing.TB, game games.Game, setup games.Setup, seat int, own, others games.Opener, watch func(*api.Observation, *api.Answer)) games.Referee {
	t.Helper()
	r, err := game.NewReferee(setup)
	if err != nil {
		t.Fatal(err)
	}
	players := make([]games.Player, len(r.World().Sides))
	for i := range players {
		open := others
		if i == seat {
			open = own
		}
		if players[i], err = open(t.Context(), r.Match(i), 0); err != nil {
			t.Fatal(err)
		}
		defer players[i].Close()
	}
	for len(r.ToAct()) > 0 {
		orders := make([][]*api.Order, len(players))
		for _, i := range r.ToAct() {
			seen := r.Observe(i)
			answer, err := players[i].Turn(t.Context(), seen)
			if err != nil || answer.GetDegraded() {
				t.Fatalf("seat %d: %v, %v", i, answer, err)
			}
			if orders[i] = answer.GetOrders(); i == seat && watch != nil {
				watch(seen, answer)
			}
		}
		for i, illegal := range r.Step(orders) {
			if illegal > 0 {
				t.Fatalf("seat %d gave %d illegal orders", i, illegal)
			}
		}
	}
	return r
}

func TestAutoBeatsEachDoctrineAndHoldsItsStrategy(t *testing.T) {
	auto, turns, switches := opener(t, "auto", 32), 0, 0
	for name, sides := range map[string]int{"aggressive": 2, "balanced": 3, "defensive": 4} {
		others, wins := opener(t, name, 0), 0
		for game := range 4 {
			strategy := ""
			r := play(t, Game{}, games.Setup{Seed: uint64(game), Sides: sides}, game%sides, auto, others, func(_ *api.Observation, a *api.Answer) {
				if turns++; strategy != "" && strategy != a.GetStrategy().GetName() {
					switches++
				}
				if strategy = a.GetStrategy().GetName(); strategy == "" {
					t.Error("the answer names no strategy")
				}
			})
			if r.Result().Ending == "one side left" && r.Result().Ranks[game%sides] == 0 {
				wins++
			}
		}
		if wins < 3 {
			t.Errorf("auto won %d of 4 against %s", wins, name)
		}
	}
	if switches*6 > turns {
		t.Errorf("the strategy changed %d times in %d turns", switches, turns)
	}
}

func TestAutoPlaysOtherRulesOfTheSameMechanisms(t *testing.T) {
	other := strings.NewReplacer(
		"- transit: {}", "- send: {}", "- send: {}", "- transit: {}",
		"rate: 0.2, base: 1", "rate: 0, base: 3", "per: 5", "per: 1",
	).Replace(text)
	file, err := games.Parse("other", other)
	if err != nil {
		t.Fatal(err)
	}
	for seat := range 2 {
		r := play(t, file, games.Setup{}, seat, opener(t, "auto", 32), opener(t, "aggressive", 0), nil)
		if r.Result().Ranks[1-seat] != 1 {
			t.Errorf("from seat %d: %+v", seat, r.Result())
		}
	}
}

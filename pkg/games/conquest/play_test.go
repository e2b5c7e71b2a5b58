package conquest

import (
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// play runs a match in which one seat has a doctrine of its own, and passes on that seat's answers.
func play(t testing.TB, game games.Game, setup games.Setup, seat int, own, others games.Opener, watch func(*api.Answer)) games.Result {
	t.Helper()
	r, err := game.NewReferee(setup)
	stage.Must(t, err)
	openers := slices.Repeat([]games.Opener{others}, len(r.World().Sides))
	openers[seat] = own
	return stage.Finish(t, r, func(by int, answer *api.Answer) {
		if by == seat && watch != nil {
			watch(answer)
		}
	}, openers...)
}

func TestAutoBeatsEachDoctrineAndHoldsItsStrategy(t *testing.T) {
	auto, turns, switches := opener(t, "auto", 32), 0, 0
	for name, sides := range map[string]int{"aggressive": 2, "balanced": 3, "defensive": 4} {
		others, wins := opener(t, name, 0), 0
		for game := range 4 {
			strategy := ""
			result := play(t, Game{}, games.Setup{Seed: uint64(game), Sides: sides}, game%sides, auto, others, func(a *api.Answer) {
				if turns++; strategy != "" && strategy != a.GetStrategy().GetName() {
					switches++
				}
				if strategy = a.GetStrategy().GetName(); strategy == "" {
					t.Error("the answer names no strategy")
				}
			})
			if result.Ending == "one side left" && result.Ranks[game%sides] == 0 {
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
		result := play(t, file, games.Setup{}, seat, opener(t, "auto", 32), opener(t, "aggressive", 0), nil)
		if result.Ranks[1-seat] != 1 {
			t.Errorf("from seat %d: %+v", seat, result)
		}
	}
}

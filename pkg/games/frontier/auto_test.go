package frontier

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

func TestFocusFireWithoutOverkill(t *testing.T) {
	s := stage.Draw(t, File().Rules, "a....A a....A a....A a.....").Seat(0, "auto", 0)
	s.Turn()
	stage.Equal(t, "kills with four arrows, at two each", s.World().Sides[0].Kills, 2)
}

func TestKiting(t *testing.T) {
	slow := stage.Vary(t, text, "step_cooldown: 125", "step_cooldown: 300", "diagonal_cooldown: 177", "diagonal_cooldown: 400")
	picture := "B" + strings.Repeat(".", 58) + "b " + strings.Repeat(strings.Repeat(".", 60)+" ", 9) + strings.Repeat(".", 48) + "a.......L..."
	s := stage.Draw(t, slow.Rules, picture).Seat(0, "auto", 40).Seat(1, "priorities", 0).Play(60)
	if archer, lancer := s.Unit(2), s.Unit(3); archer.Health < 100 || lancer.Health > 150 {
		t.Errorf("the archer has %d and the lancer %d, want one unhurt and the other half dead", archer.Health, lancer.Health)
	}
}

// variants are users' games with the same mechanisms and other numbers.
var variants = map[string][]string{
	"standard":       nil,
	"strong archers": {"cooldown: 400, damage: 30", "cooldown: 200, damage: 40", "cost: 50", "cost: 40", "step_cooldown: 143", "step_cooldown: 100"},
	"hexes":          {"SHAPE_SQUARES, diagonals: true", "SHAPE_HEXES"},
	"fog":            {"  cooldown_rate", "  fog: true\n  cooldown_rate", "      health:", "      sight: {squared: 70}\n      health:"},
	"move, then strike": {
		"    - strike: {at_once: true, instead_of_move: true, unprompted: true}\n", "", "    - build:", "    - strike: {}\n    - build:",
	},
}

func match(t testing.TB, changes ...string) *stage.Stage {
	t.Helper()
	file := stage.Vary(t, text, slices.Concat(changes, []string{"health: 10000", "health: 1000"})...)
	referee, err := file.NewReferee(games.Setup{})
	stage.Must(t, err)
	return stage.New(t, file.Rules, referee)
}

func TestAutoWinsVariants(t *testing.T) {
	for name, changes := range variants {
		s := match(t, changes...).Seat(0, "auto", 0).Seat(1, "priorities", 0).Play(400)
		stage.Equal(t, name, fmt.Sprint(s.Result().Ranks), "[0 1]")
	}
}

func TestPlayGoesOnWithAnEngineOff(t *testing.T) {
	off := &api.Policy{Off: true}
	for _, d := range []*api.Doctrine{{Planner: off}, {Pathing: off}, {Battle: off}} {
		s := match(t).SeatDoctrine(0, d, 0).Play(120)
		stage.Equal(t, fmt.Sprint("against a side that does nothing, ", d), fmt.Sprint(s.Result().Ranks), "[0 1]")
	}
}

func TestAutoBuildsCounters(t *testing.T) {
	file := stage.Vary(t, text, "damage_to: {archer: 40, lancer: 10}", "damage_to: {soldier: 100}", "{archer: 60, lancer: 15}", "{lancer: 150}")
	for enemy, want := range map[string]string{"S": "lancer", "L": "archer", "A": "soldier"} {
		s := stage.Draw(t, file.Rules, "..b"+strings.Repeat(".", 30)+strings.Repeat(enemy, 12)+"B").Seat(0, "auto", 0)
		s.World().Sides[0].Money = 60
		stage.Equal(t, "against "+enemy, builds(s.Turn())[0], want)
	}
}

func TestStrategyIsChosenByPlayAndKept(t *testing.T) {
	s := match(t).Seat(0, "auto", 200).Seat(1, "priorities", 0)
	var names []string
	var margin float32
	for len(s.ToAct()) > 0 && s.World().Turn < 70 {
		strategy := s.Turn().GetStrategy()
		names, margin = append(names, strategy.GetName()), max(margin, strategy.GetMargin())
	}
	stage.Equal(t, "before any playout", names[0], "press, building counters")
	if names = slices.Compact(names); len(names) < 2 || len(names) > 4 || margin <= 0 {
		t.Errorf("followed %q with a best margin of %v, want a change or two and a lead", names, margin)
	}
}

func TestSearchIsRepeatable(t *testing.T) {
	play := func() string {
		return fmt.Sprint(match(t).Seat(0, "auto", 30).Seat(1, "auto", 30).Play(40).World().Units)
	}
	stage.Equal(t, "the units after a second match", play(), play())
}

func BenchmarkTurn(b *testing.B) {
	referee, err := Game{}.NewReferee(games.Setup{})
	stage.Must(b, err)
	stage.Benchmark(b, File().Rules, referee, "auto", "priorities", 1800)
}

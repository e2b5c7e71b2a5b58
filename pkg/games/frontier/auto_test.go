package frontier

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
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
	"strong archers": {"cooldown: 400, damage: 30", "cooldown: 200, damage: 40", "cost: 50", "cost: 40", "damage_to: {archer: 60, lancer: 15}", "damage_to: {lancer: 30}"},
	"hexes":          {"SHAPE_SQUARES, diagonals: true", "SHAPE_HEXES"},
	"fog":            {"  cooldown_rate", "  fog: true\n  cooldown_rate", "      health:", "      sight: {squared: 70}\n      health:"},
	"move, then strike": {
		"    - strike: {at_once: true, instead_of_move: true, unprompted: true}\n", "", "    - build:", "    - strike: {}\n    - build:",
	},
}

func match(t testing.TB, changes ...string) *stage.Stage {
	t.Helper()
	return stage.Open(t, stage.Vary(t, text, slices.Concat(changes, []string{"health: 10000", "health: 1000"})...))
}

func TestAutoWinsVariants(t *testing.T) {
	for name, changes := range variants {
		s := match(t, changes...).Seat(0, "auto", 0).Seat(1, "priorities", 0).Play(200)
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
		s := stage.Draw(t, file.Rules, "..b"+strings.Repeat(".", 30)+strings.Repeat(enemy, 40)+"B").Seat(0, "auto", 0)
		s.World().Sides[0].Money = 60
		stage.Equal(t, "against "+enemy, builds(s.Turn())[0], want)
	}
}

func TestStrategyIsChosenByPlayAndKept(t *testing.T) {
	// The enemy's army is the larger, so pressing would wait. But it is far from a base that is about to fall.
	s := field(t, unit(0, soldier, 36, 18), unit(0, soldier, 36, 19))
	for x := range int32(6) {
		s.World().Units = append(s.World().Units, s.Rules.NewUnit(10+x, 1, soldier, s.World().Board.At(x, 0)))
	}
	s.World().Sites, s.World().Sides[0].Money, s.World().Sides[1].Money, s.Unit(1).Health = nil, 0, 0, 10
	s.SeatDoctrine(0, &api.Doctrine{Planner: &api.Policy{Params: map[string]float64{"review": 2}}}, 60)
	var names []string
	var margin float32
	for len(s.ToAct()) > 0 && s.World().Turn < 50 {
		strategy := s.Turn().GetStrategy()
		names, margin = append(names, strategy.GetName()), max(margin, strategy.GetMargin())
	}
	stage.Equal(t, "strategies", fmt.Sprintf("%q", slices.Compact(names)), `["press, building counters" "assault, building counters"]`)
	stage.Equal(t, "it reported a lead", margin > 0, true)
	stage.Equal(t, "ranks", fmt.Sprint(s.Result().Ranks), "[0 1]")
}

func TestSearchIsRepeatable(t *testing.T) {
	play := func() string {
		return fmt.Sprint(match(t).Seat(0, "auto", 10).Seat(1, "auto", 10).Play(30).World().Units)
	}
	stage.Equal(t, "the units after a second match", play(), play())
}

func TestAColumnMovesAsOne(t *testing.T) {
	wall := strings.Repeat("#", 30)
	s := stage.Draw(t, File().Rules, wall+" B"+strings.Repeat(".", 25)+"sssb "+wall)
	s.Seat(0, "auto", 0).Turn()
	stage.Equal(t, "columns", [3]int32{s.At(1)[0], s.At(2)[0], s.At(3)[0]}, [3]int32{25, 26, 27})
}

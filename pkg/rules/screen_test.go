package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const siegeGame = `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types:
    - {name: sword, cost: 1, health: 5, sight: {steps: 2}, weapon: {damage: 5}}
    - {name: keep, health: 5, sight: {steps: 2}, immobile: true, builder: {types: [sword]}}
  phases: [PHASES]
`

const stepTogether = "move: {collision: COLLISION_KILLS}"

func siege(t *testing.T, phases, picture string, changes ...string) *stage.Stage {
	t.Helper()
	return stage.Draw(t, stage.Vary(t, siegeGame, append(changes, "PHASES", phases)...).Rules, picture)
}

func verdicts(s *stage.Stage, orders ...world.Order) string {
	return fmt.Sprint(s.Rules.Screen(s.World(), 0, orders))
}

func TestAStrikeIsJudgedFromWhereAStepAtOnceLeads(t *testing.T) {
	s := siege(t, stepTogether+", strike: {}", ".sKK.s")
	stage.Equal(t, "stepping out of range", verdicts(s, stage.Then(s.Move(0, 0, 0), s.Strike(0, 1))), "[the target is out of range]")
	s.Turn(stage.Then(s.Move(3, 4, 0), s.Strike(3, 2)))
	stage.Equal(t, "the health of the keep stepped up to", s.Unit(2).Health, 0)
}

func TestAnOrderRefusedForItsStepKillsNobody(t *testing.T) {
	s := siege(t, "strike: {}, "+stepTogether+", build: {}", "#sKk")
	s.World().Sides[0].Money = 1
	got := verdicts(s, stage.Then(s.Strike(0, 1), s.Move(0, 0, 0)), rules.BuildOrder(2, 0, s.Unit(1).Cell))
	stage.Equal(t, "verdicts", got, "[the cell is blocked another unit is on the cell]")
}

func TestUnderFogABirthplaceLeftToTheRulesBarsNoStep(t *testing.T) {
	s := siege(t, "build: {}, move: {collision: COLLISION_BLOCKS}, strike: {}", "k.s..K", "rules:", "rules:\n  fog: true")
	s.World().Sides[0].Money = 1
	stage.Equal(t, "verdicts", verdicts(s, rules.BuildOrder(0, 0, board.Nowhere), s.Move(1, 1, 0)), "[<nil> <nil>]")
}

func TestAWoundedStackIsCountedByItsOwnHealth(t *testing.T) {
	s := stage.Start(t, stage.Vary(t, siegeGame, "PHASES", "strike: {}").Rules, &api.Board{Width: 2, Height: 1}, &api.Observation{
		Units: []*api.Unit{{Type: "sword"}, {Side: 1, Type: "sword", X: 1, Count: 10, Stats: &api.Stats{Health: -3}}},
	})
	s.Turn(s.Strike(0, 1))
	stage.Equal(t, "the count after 5 damage to creatures of 2", s.Unit(1).Count, 8)
}

func TestTwoPhasesCannotShareAnAction(t *testing.T) {
	for _, phases := range []string{"strike: {}, strike: {}", stepTogether + ", one_by_one: {move: true, strike: {}}"} {
		_, err := games.Parse("twice.yaml", strings.Replace(siegeGame, "PHASES", phases, 1))
		if err == nil || !strings.Contains(err.Error(), "phases[1].mechanism: an earlier phase carries out") {
			t.Errorf("%s: got %v", phases, err)
		}
	}
}

func TestOnlySitesThatBlockBarAStep(t *testing.T) {
	file, err := games.Parse("rocks.yaml", `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types: [{name: walker}]
  site_types: [{name: rock, blocks: true}, {name: well}]
  phases: [move: {collision: COLLISION_BLOCKS}]
board: {width: 3, height: 3}
start: {units: [{x: 1, y: 1}, {side: 1}], sites: [{type: rock, x: 1, y: 2}, {type: well, y: 1}, {type: rock, x: 1}]}`)
	if err != nil {
		t.Fatal(err)
	}
	w, _ := games.NewPosition(file.Rules, file.Spec.GetBoard(), file.Spec.GetStart())
	for to, legal := range map[board.Cell]bool{1: false, 3: true, 5: true, 7: false} {
		if err := file.Rules.Screen(w, 0, []world.Order{world.MoveTo(0, to)})[0]; (err == nil) != legal {
			t.Errorf("cell %d: got %v", to, err)
		}
	}
}

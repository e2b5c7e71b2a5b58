package frontier

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const soldier, archer, lancer, base = 0, 1, 2, 3

// field is the standard start, with some more units, whose ids follow the bases' 0 and 1.
func field(t testing.TB, units ...*api.Unit) *stage.Stage {
	t.Helper()
	start := proto.CloneOf(File().Spec.GetStart())
	start.Units = append(start.Units, units...)
	return stage.Start(t, File().Rules, File().Spec.GetBoard(), start)
}

func unit(side, kind, x, y int32) *api.Unit {
	return &api.Unit{Side: side, Type: File().Rules.UnitNames[kind], X: x, Y: y}
}

func TestDamageTable(t *testing.T) {
	for attacker, want := range [][4]int32{{40, 80, 20, 40}, {30, 60, 15, 30}, {20, 40, 10, 20}} {
		for victim, damage := range want {
			s := stage.Draw(t, File().Rules, "sal"[attacker:attacker+1]+"SALB"[victim:victim+1])
			full := s.Unit(1).Health
			s.Turn(s.Strike(0, 1))
			stage.Equal(t, fmt.Sprint(attacker, " hits ", victim), full-s.Unit(1).Health, damage)
		}
	}
}

func TestCooldownsCarryOver(t *testing.T) {
	for picture, want := range map[string]string{"s": "yyyyyyyyyy", "a": "yyy-yy-yy-", "l": "yyyy-yyyy-"} {
		s, steps := stage.Draw(t, File().Rules, picture+strings.Repeat(".", 12)), ""
		for range want {
			if s.Rules.CanStep(s.Unit(0)) {
				s.Turn(s.Move(0, s.At(0)[0]+1, 0))
				steps += "y"
			} else {
				s.Turn()
				steps += "-"
			}
		}
		stage.Equal(t, picture, steps, want)
	}
	s := stage.Draw(t, File().Rules, "s. ..")
	s.Turn(s.Move(0, 1, 1))
	stage.Equal(t, "the counter after a diagonal step", s.Unit(0).MoveWait, 141)
}

func TestUnpromptedHitsLandTogether(t *testing.T) {
	s := field(t, unit(0, soldier, 30, 5), unit(1, soldier, 31, 5)).Play(8)
	stage.Equal(t, "health after four blows each", s.Unit(2).Health+s.Unit(3).Health, 80)
	s.Play(1)
	stage.Equal(t, "units left", len(s.World().Units), 2)

	s = stage.Draw(t, File().Rules, "S.a.S..A")
	s.Turn(s.Move(3, 6, 0))
	stage.Equal(t, "the lower id of two nearest", [2]int32{s.Unit(0).Health, s.Unit(2).Health}, [2]int32{170, 200})
	stage.Equal(t, "the health of one whose enemy stepped instead", s.Unit(1).Health, 100)
}

func TestPriorityAlternates(t *testing.T) {
	for first := range int32(2) {
		s := stage.Draw(t, File().Rules, "S.s")
		s.World().Turn += first
		s.Turn(s.Move(0, 1, 0), s.Move(1, 1, 0))
		stage.Equal(t, "the side that gets the cell", s.At(1-first), [2]int32{1, 0})
		stage.Equal(t, "the counter of the one foiled", s.Unit(first).MoveWait, 0)
	}
}

func TestBuildsFaceTheEnemy(t *testing.T) {
	s := field(t)
	s.Turn(rules.BuildOrder(1, archer, board.Nowhere), rules.BuildOrder(0, soldier, board.Nowhere),
		rules.BuildOrder(0, lancer, board.Nowhere), rules.BuildOrder(0, soldier, board.Nowhere))
	for i, want := range [][2]int32{{14, 18}, {14, 17}, {14, 19}, {50, 18}} {
		stage.Equal(t, "cell", s.At(int32(2+i)), want)
	}
	stage.Equal(t, "gold", [2]int32{s.World().Sides[0].Money, s.World().Sides[1].Money}, [2]int32{80, 150})
}

func TestPointsPayAndBasesHeal(t *testing.T) {
	s := field(t, unit(0, soldier, 30, 16), unit(1, soldier, 60, 4), unit(0, soldier, 0, 0), unit(1, soldier, 4, 4), unit(1, soldier, 59, 34))
	s.Unit(0).Health, s.Unit(1).Health = 9000, 9990
	s.Play(3)
	for i, want := range []int32{world.Nobody, world.Nobody, world.Nobody, 1, 0} {
		stage.Equal(t, fmt.Sprint("owner of point ", i), s.World().Sites[i].Side, want)
	}
	s.Turn(s.Move(2, 29, 15))
	stage.Equal(t, "gold", [2]int32{s.World().Sides[0].Money, s.World().Sides[1].Money}, [2]int32{220, 210})
	stage.Equal(t, "bases", [2]int32{s.Unit(0).Health, s.Unit(1).Health}, [2]int32{9040, 10000})
}

func TestEndings(t *testing.T) {
	for want, health := range map[string][2]int32{"[0 1]": {100, 40}, "[0 0]": {40, 40}} {
		s := field(t, unit(0, soldier, 51, 18), unit(1, soldier, 13, 18))
		s.World().Turn, s.Unit(0).Health, s.Unit(1).Health = 2, health[0], health[1] // a turn on which bases heal
		s.Play(5)
		stage.Equal(t, "ranks", fmt.Sprint(s.Result().Ranks), want)
		stage.Equal(t, "turn", s.World().Turn, 3)
	}
	s := field(t).Play(2000)
	stage.Equal(t, "a quiet game", fmt.Sprint(s.Result().Turns, s.Result().Ranks), "1800 [0 0]")
}

func TestScreen(t *testing.T) {
	s := stage.Draw(t, File().Rules, "b.ss.#..S ..a.S....")
	s.World().Sides[0].Money = 70
	build := func(kind int32) world.Order { return rules.BuildOrder(0, kind, board.Nowhere) }
	s.Refuses(map[string][]world.Order{
		"":                     {s.Move(4, 2, 0), s.Move(1, 1, 0), s.Move(2, 4, 1), build(soldier), build(soldier)},
		"another unit is on":   {s.Move(2, 4, 0), s.Move(1, 3, 0)},
		"both move and strike": {stage.Then(s.Strike(2, 5), s.Move(2, 4, 0))},
		"out of range":         {s.Strike(1, 5)},
		"not an enemy":         {s.Strike(1, 2)},
		"no weapon":            {s.Strike(0, 5)},
		"cooling":              {s.Strike(2, 5), s.Strike(2, 5)},
		"not enough money":     {build(archer), build(soldier)},
		"cannot make":          {build(base)},
		"choose the cell":      {rules.BuildOrder(0, soldier, 1)},
	})
}

func TestMistakesInTheRules(t *testing.T) {
	for want, change := range map[string][2]string{
		"cooldown_rate":            {"cooldown_rate: 100", "cooldown_rate: -1"},
		"unit_types[0].step_cool":  {"step_cooldown: 100", "step_cooldown: -5"},
		"weapon.damage_to":         {"{archer: 80,", "{archr: 80,"},
		"builder.types":            {"[soldier, archer, lancer]", "[]"},
		"give \"base\" a cost":     {"[soldier, archer, lancer]", "[base]"},
		"no unit type can build":   {"      builder:", "      #"},
		"capture.sites":            {"capture: {", "capture: {sites: [mine], "},
		"phases[4].income.site":    {"site: point, ", ""},
		"phases[6].regenerate.eve": {"amount: 20, every: 2", "amount: 20, every: -2"},
		"one_by_one.move":          {"- capture: {range: {steps: 2}}", "- one_by_one: {}"},
		"aura.damage":              {"- capture: {", "- aura: {unit: base, "},
	} {
		if _, err := games.Parse("f", strings.Replace(text, change[0], change[1], 1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mistake at %s", err, want)
		}
	}
}

func TestSteppingDoesNotAllocate(t *testing.T) {
	s := field(t, unit(0, soldier, 30, 18), unit(1, archer, 34, 18))
	orders := []world.Order{s.Move(2, 31, 18), s.Strike(3, 2), rules.BuildOrder(0, soldier, board.Nowhere)}
	stepper, w := s.Rules.NewStepper(), new(world.World)
	stage.Equal(t, "allocations", testing.AllocsPerRun(10, func() {
		w.CopyFrom(s.World())
		stepper.Step(w, orders, nil)
	}), 0)
}

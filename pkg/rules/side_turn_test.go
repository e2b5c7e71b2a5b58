package rules_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// lane is a game on one row, by its parts in YAML. Side 0's first unit is an "a", and side 1's a "b".
type lane struct{ a, b, wood, turn, before, after, rules, row, units, sites string }

func (l lane) text() string {
	return fmt.Sprintf(`
rules:
  topology: {shape: SHAPE_SQUARES}
  terrain: [{name: plain, symbol: "."}, {name: wood, symbol: w, %s}]
  unit_types: [{name: a, tags: [foot], cost: 10, health: 100, %s}, {name: b, health: 100, %s}]
  phases: [%s {side_turn: {%s}}, %s]
  %s
board: {rows: [%q]}
start: {units: [%s], sites: [%s], sides: [{side: 0, money: 15}]}`, l.wood, l.a, l.b, l.before, l.turn, l.after, l.rules, l.row, l.units, l.sites)
}

func (l lane) start(t *testing.T) *games.FileReferee {
	t.Helper()
	file, err := games.Parse("lane.yaml", l.text())
	if err != nil {
		t.Fatal(err)
	}
	referee, err := games.NewFileReferee(file.Rules, file.Spec.GetBoard(), file.Spec.GetStart(), 1)
	if err != nil {
		t.Fatal(err)
	}
	referee.Dice = nil
	return referee
}

// give plays the active side's orders, and counts the illegal ones.
func give(f *games.FileReferee, orders ...world.Order) int {
	side, all := f.ToAct()[0], make([][]*api.Order, 2)
	for i := range orders {
		all[side] = append(all[side], f.Rules.EncodeOrder(f.World(), &orders[i]))
	}
	return f.Step(all)[side]
}

func order(unit int32, actions ...world.Action) (o world.Order) {
	o.Unit = unit
	copy(o.Actions[:], actions)
	return o
}

func move(to board.Cell) world.Action { return world.Action{Kind: world.Move, Cell: to} }

const (
	farApart   = "{type: a, x: 0}, {type: b, side: 1, x: 7}"
	neighbours = "{type: a, x: 0}, {type: b, side: 1, x: 1}"
	sword      = "weapon: {damage: 40, retaliations: -1}"
	townType   = "site_types: [{name: town}]"
)

func TestReach(t *testing.T) {
	between := "{type: a, x: 0}, {type: b, side: 1, x: 3}"
	friend := farApart + ", {type: a, x: 1}"
	for name, c := range map[string]struct {
		lane
		want string
	}{
		"costs":           {lane{a: "steps: 3", wood: "cost: 2", units: farApart}, "[0 1 2]"},
		"by class":        {lane{a: "steps: 3", wood: "cost: 2, costs: {foot: 1}", units: farApart}, "[0 1 2 3]"},
		"closed":          {lane{a: "steps: 3", wood: "costs: {a: 0}", units: farApart}, "[0 1]"},
		"halts":           {lane{a: "steps: 5", wood: "halts: true", units: farApart}, "[0 1 2]"},
		"last step":       {lane{a: "steps: 2", wood: "cost: 9", turn: "last_step: true", units: farApart}, "[0 1 2]"},
		"friend blocks":   {lane{a: "steps: 3", units: friend}, "[0]"},
		"through friends": {lane{a: "steps: 3", turn: "through_friends: true", units: friend}, "[0 2 3]"},
		"flies":           {lane{a: "steps: 4, flies: true", wood: "cost: 9", turn: "zones: {stop: true, exerted_by: [b]}", units: between}, "[0 1 2 4]"},
		"zone costs":      {lane{a: "steps: 3", turn: "zones: {cost: 2, exerted_by: [b]}", units: between}, "[0 1]"},
		"zone ignored":    {lane{a: "steps: 3", turn: "zones: {cost: 2, exerted_by: [b], ignored_by: [foot]}", units: between}, "[0 1 2]"},
		"only between":    {lane{a: "steps: 3", turn: "zones: {cost: 2, exerted_by: [b], only_between: true}", units: between}, "[0 1 2]"},
		"own stats":       {lane{a: "steps: 1", units: "{type: a, stats: {steps: 2}}, {type: b, side: 1, x: 7}"}, "[0 1 2 3]"},
	} {
		c.row = "..w....."
		f := c.start(t)
		if got := fmt.Sprint(slices.Sorted(slices.Values(f.Rules.NewTheatre(f.World(), 0).Reach(0).Cells))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestZonesStopAUnitThatPasses(t *testing.T) {
	f := lane{a: "steps: 4", b: sword, turn: "strike: {}, zones: {stop: true}", row: "ROWS", units: "{type: a}, {type: b, side: 1, x: 2, y: 1}"}
	file, err := games.Parse("two.yaml", strings.Replace(f.text(), `"ROWS"`, `".....", "....."`, 1))
	if err != nil {
		t.Fatal(err)
	}
	w, _ := games.NewPosition(file.Rules, file.Spec.GetBoard(), file.Spec.GetStart())
	if reach := file.Rules.NewTheatre(w, 0).Reach(0); !reach.Ends(2) || reach.Ends(3) {
		t.Errorf("it reaches %v", reach.Cells)
	}
}

func TestAMoveIsLegalExactlyWhereTheUnitReaches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const side = 7
	for range 60 {
		var rows, units []string
		for y := range side {
			row := make([]byte, side)
			for x := range row {
				if row[x] = "..w"[random.IntN(3)]; random.IntN(7) == 0 || x == 3 && y == 3 {
					units = append(units, fmt.Sprintf("{type: %s, x: %d, y: %d}", []string{"a", "b, side: 1"}[len(units)%2], x, y))
				}
			}
			rows = append(rows, string(row))
		}
		f := lane{
			a: fmt.Sprint("steps: ", 2+random.IntN(7)), b: sword, wood: []string{"cost: 3", "halts: true"}[random.IntN(2)], row: "ROWS",
			turn: fmt.Sprintf("strike: {}, through_friends: %t, last_step: %t, zones: {cost: %d, stop: %t, only_between: %t}",
				random.IntN(2) == 0, random.IntN(2) == 0, 1+random.IntN(2), random.IntN(2) == 0, random.IntN(2) == 0),
			units: strings.Join(units, ", "),
		}
		file, err := games.Parse("field.yaml", strings.Replace(f.text(), "ROWS", strings.Join(rows, `", "`), 1))
		if err != nil {
			t.Fatal(err)
		}
		w, _ := games.NewPosition(file.Rules, file.Spec.GetBoard(), file.Spec.GetStart())
		reach := file.Rules.NewTheatre(w, 0).Reach(0)
		for c := range board.Cell(side * side) {
			if err := file.Rules.Screen(w, 0, []world.Order{order(0, move(c))})[0]; (err == nil) != reach.Ends(c) {
				t.Fatalf("cell %d: got %v, and the unit reaches %v in %s", c, err, reach.Cells, f.text())
			}
		}
	}
}

func TestExchange(t *testing.T) {
	const forces = "advantage: {curve: CURVE_FORCES}"
	for name, c := range map[string]struct {
		lane
		own, other int32
	}{
		"plain":         {lane{a: sword, b: sword}, 60, 60},
		"no answer":     {lane{a: sword, b: "weapon: {damage: 40}"}, 100, 60},
		"cannot answer": {lane{a: sword, b: "weapon: {damage: 40, retaliations: -1, damage_to: {a: 0}}"}, 100, 60},
		"too close":     {lane{a: sword, b: "weapon: {damage: 40, retaliations: -1, range: {steps: 3}, min_range: 2}"}, 100, 60},
		"other kind":    {lane{a: sword, b: "weapon: {damage: 40, retaliations: -1, kind: bow}, other_weapons: [{damage: 5, retaliations: 1}]"}, 95, 60},
		"by health":     {lane{a: sword, b: sword, turn: "strike: {by_health: 1}"}, 76, 60},
		"in parts":      {lane{a: "weapon: {damage: 45}", b: sword, turn: "strike: {by_health: 1}, health_parts: 10"}, 76, 55},
		"at once":       {lane{a: "weapon: {damage: 100}", b: sword, turn: "strike: {by_health: 1, at_once: true}"}, 60, 0},
		"share":         {lane{a: sword, wood: "cover: {share: 0.25, flat: 3}"}, 100, 73},
		"class cover":   {lane{a: sword, wood: "cover: {share: 0.25}, covers: {b: {evasion: 0.5}}"}, 100, 80},
		"alternating":   {lane{a: "weapon: {damage: 50, blows: 3}", b: "weapon: {damage: 10, blows: 4, retaliations: 1}"}, 90, 0},
		"first strike":  {lane{a: sword, b: "weapon: {damage: 100, retaliations: 1, first_strike: true}"}, 0, 100},
		"follow-up":     {lane{a: sword + ", speed: 9", b: sword + ", speed: 5", turn: "strike: {follow_up: 4}"}, 60, 20},
		"flat": {lane{
			a: "weapon: {damage: 5, attack: 12}", b: "defence: 4", wood: "cover: {defence: 2}", rules: "advantage: {curve: CURVE_FLAT}",
		}, 100, 89},
		"compound": {lane{a: "weapon: {damage: 10, attack: 2}", rules: "advantage: {curve: CURVE_COMPOUND, gain: 0.5}"}, 100, 78},
		"forces":   {lane{a: "weapon: {damage: 40, attack: 3}", b: "defence: 1, " + sword, rules: forces}, 90, 70},
		"own stats": {lane{
			a: sword, units: "{type: a, stats: {damage: 0.5}}, {type: b, side: 1, x: 1, stats: {health: 20}}",
		}, 100, 60},
	} {
		if c.row = ".w"; c.turn == "" {
			c.turn = "strike: {}"
		}
		if c.units == "" {
			c.units = neighbours
		}
		f := c.start(t)
		theatre := f.Rules.NewTheatre(f.World(), 0)
		if err := theatre.Do(new(order(0, rules.StrikeAt(1))), nil); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if units := theatre.World.Units; units[0].Health != c.own || units[1].Health != c.other {
			t.Errorf("%s: health is %d and %d, want %d and %d", name, units[0].Health, units[1].Health, c.own, c.other)
		}
	}
}

func TestOrdersAreJudgedInTheirSequence(t *testing.T) {
	f := lane{
		a: "steps: 2, weapon: {damage: 100, range: {steps: 3}, min_range: 2, stands: true, damage_to: {a: 0}}", turn: "strike: {}", row: "........",
		units: "{type: a, x: 0}, {type: a, x: 2}, {type: b, side: 1, x: 3}, {type: a, side: 1, x: 5}",
	}.start(t)
	fire := order(0, rules.StrikeAt(2))
	for want, orders := range map[string][]world.Order{
		"":               {fire, order(1, move(3)), order(0)},
		"cannot reach":   {order(1, move(3))},
		"out of range":   {order(1, rules.StrikeAt(2))},
		"both move":      {order(0, move(1), rules.StrikeAt(2))},
		"both move and":  {order(0, move(1)), fire},
		"already acted":  {fire, order(0, move(1))},
		"cannot hurt":    {order(1, rules.StrikeAt(3))},
		"then one other": {order(0, rules.StrikeAt(2), move(1))},
	} {
		faults := slices.DeleteFunc(f.Rules.Screen(f.World(), 0, orders), func(err error) bool { return err == nil })
		if len(faults) != min(len(want), 1) || !strings.Contains(fmt.Sprint(faults), want) {
			t.Errorf("got %v, want %q", faults, want)
		}
	}
	if f.Rules.Screen(f.World(), 1, []world.Order{order(2, move(4))})[0] == nil {
		t.Error("a side moved out of turn")
	}
}

func TestCaptureTakesTimeAndIsLostOnLeaving(t *testing.T) {
	f := lane{
		after: "{capture: {ordered: true, by: [foot], by_health: true, points: 150}}", rules: townType,
		row: "........", units: farApart, sites: "{x: 0}, {x: 7}",
	}.start(t)
	capture := world.Action{Kind: world.Capture}
	for i, step := range []struct {
		world.Order
		progress, owner int32
	}{{order(0, capture), 100, -1}, {order(0, move(1)), 0, -1}, {order(0, move(0), capture), 100, -1}, {order(0, capture), 0, 0}} {
		if illegal, site := give(f, step.Order), f.World().Sites[0]; illegal > 0 || site.Progress != step.progress || site.Side != step.owner {
			t.Fatalf("step %d: %d illegal, and the site is %+v", i, illegal, site)
		}
		if give(f, order(1, capture)) != 1 {
			t.Fatal("a unit of the wrong class captured")
		}
	}
}

func TestEachSideIsPaidHealedAndChargedInItsOwnTurn(t *testing.T) {
	f := lane{
		a: "upkeep: 3", turn: "build: true", rules: "site_types: [{name: town, builder: {types: [a]}}]", row: "........",
		before: "{income: {site: town, amount: 10}}, {upkeep: {free: 1}}, {regenerate: {amount: 20, on_sites: [town], paid: true}},",
		units:  "{type: a, health: 50}, {type: b, side: 1, x: 7}", sites: "{side: 0, x: 0}, {side: 1, x: 6}",
	}.start(t)
	w, build := f.World(), rules.SiteBuild(0, 0, board.Nowhere)
	if w.Sides[0].Money != 15+10-2-2 || w.Sides[1].Money != 0 || w.Units[0].Health != 70 {
		t.Fatalf("the turn began with %+v and %+v", w.Sides, w.Units[0])
	}
	if illegal := give(f, build, order(0, move(1)), build, rules.SiteBuild(6, 0, board.Nowhere)); illegal != 2 || len(w.Units) != 3 {
		t.Fatalf("%d illegal, %d units", illegal, len(w.Units))
	}
	if w.Turn != 1 || w.Sides[0].Money != 11 || w.Sides[1].Money != 10 {
		t.Fatalf("turn %d, %+v", w.Turn, w.Sides)
	}
	if give(f); w.Turn != 2 || w.Sides[0].Money != 11+10-5 || w.Units[0].Health != 70 {
		t.Fatalf("turn %d, %+v, %+v", w.Turn, w.Sides, w.Units[0])
	}
}

func TestAnAmbushStopsTheMoveAndTheSideIsAskedAgain(t *testing.T) {
	f := lane{
		a: "steps: 6, sight: {steps: 1}", b: "sight: {steps: 1}", rules: "fog: true\n  known_map: true", row: "..........",
		units: "{type: a}, {type: b, side: 1, x: 4}, {type: a, x: 9}",
	}.start(t)
	w := f.World()
	if illegal := give(f, order(0, move(6)), order(2, move(8))); illegal > 0 || w.Units[0].Cell != 3 || w.Units[2].Cell != 9 {
		t.Fatalf("%d illegal; %+v", illegal, w.Units)
	}
	if seen := f.Observe(0); f.ToAct()[0] != 0 || len(seen.GetUnits()) != 3 || !seen.GetUnits()[0].GetActed() {
		t.Fatalf("then %v is shown %v", f.ToAct(), seen)
	}
	if give(f, order(2, move(8))) > 0 || f.ToAct()[0] != 1 {
		t.Fatal("the turn did not go on to its end")
	}
}

type lowestDice struct{}

func (lowestDice) IntN(int) int { return 0 }

func TestASideIsAskedAgainWhenDiceSpareAUnit(t *testing.T) {
	f := lane{a: "weapon: {damage: 90, damage_max: 130}", turn: "strike: {}", row: "....", units: neighbours + ", {type: a, x: 2}"}.start(t)
	f.Dice = lowestDice{}
	if illegal := give(f, order(0, rules.StrikeAt(1)), order(2, move(1))); illegal > 0 || f.ToAct()[0] != 0 || f.World().Units[2].Moved != 0 {
		t.Fatalf("%d illegal, %v to act", illegal, f.ToAct())
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, l := range map[string]lane{
		`"boat" is neither`:      {wood: "costs: {boat: 1}"},
		"give stop, cost":        {turn: "zones: {}"},
		"min_range":              {a: "weapon: {damage: 1, min_range: 2}", turn: "strike: {}"},
		"movement is given as":   {a: sword + ", speed: 3", turn: "strike: {}"},
		"beside a side_turn":     {after: "{move: {collision: COLLISION_KILLS}}"},
		"it needs fog":           {wood: "hides: true"},
		"needs an upkeep":        {a: "upkeep: 1"},
		"side_turn to allow bui": {rules: "site_types: [{name: town, builder: {types: [a]}}]"},
	} {
		if _, err := games.Parse("lane.yaml", l.text()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	text := strings.Replace(lane{wood: "cost: 2"}.text(), "{side_turn: {}}", "{move: {collision: COLLISION_KILLS}}", 1)
	if _, err := games.Parse("lane.yaml", text); err == nil || !strings.Contains(err.Error(), "needs a side_turn") {
		t.Errorf("terrain costs without a side_turn gave %v", err)
	}
}

func TestASiteLostBeforeItsOwnersFirstTurnIsNotShownAsItsOwn(t *testing.T) {
	f := lane{
		a: "sight: {steps: 1}", b: "sight: {steps: 1}", rules: "fog: true\n  known_map: true\n  " + townType, after: "{capture: {}}",
		row: "........", units: farApart, sites: "{side: 1, x: 1}",
	}.start(t)
	if give(f, order(0, move(1))); f.Observe(1).GetSites()[0].Side != nil {
		t.Errorf("side 1 is shown %v", f.Observe(1).GetSites())
	}
}

package rules_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// line places units along a lane: a or b for side 0's, A or B for side 1's. They are numbered from the left.
func line(picture string) string {
	var units []string
	for x, letter := range picture {
		if kind := strings.ToLower(string(letter)); letter != '.' {
			units = append(units, fmt.Sprintf("{type: %s, side: %d, x: %d}", kind, world.Flag(kind != string(letter)), x))
		}
	}
	return strings.Join(units, ", ")
}

// healths writes each unit as health@cell.
func healths(w *world.World) string {
	var words []string
	for _, u := range w.Units {
		words = append(words, fmt.Sprintf("%d@%d", u.Health, u.Cell))
	}
	return strings.Join(words, " ")
}

func strikeAt(target, weapon int32, at board.Cell) world.Action {
	return world.Action{Kind: world.Strike, Target: target, Count: weapon, Cell: at, From: board.Nowhere}
}

func TestWhatAStrikeDoes(t *testing.T) {
	const hurt = "{type: a}, {type: b, x: 1, health: 50}, {type: b, x: 2, health: 95}, {type: b, side: 1, x: 3, health: 50}"
	gun := func(more string) string { return "weapon: {damage: 40, range: {steps: 4}, " + more + "}" }
	for name, c := range map[string]struct {
		lane
		target int32
		at     board.Cell
		want   string // the units afterwards, or part of the refusal
	}{
		"wall":             {lane{a: gun(""), wood: "opaque: true", units: line("a...B")}, 1, 0, "blocks the line"},
		"into the wall":    {lane{a: gun(""), wood: "opaque: true", units: line("a..B")}, 1, 0, "100@0 60@3"},
		"over the wall":    {lane{a: gun("arcs: true"), b: gun("retaliations: 1"), wood: "opaque: true", units: line("a...B")}, 1, 0, "100@0 60@4"},
		"shelter":          {lane{a: gun(""), wood: "shelter: {share: 0.5, flat: 5}", units: line("a...B")}, 1, 0, "100@0 85@4"},
		"flanked":          {lane{a: gun(""), wood: "shelter: {share: 0.5}", units: line("a.B")}, 1, 0, "100@0 60@2"},
		"lobbed":           {lane{a: gun("arcs: true"), wood: "shelter: {share: 0.5}", units: line("a...B")}, 1, 0, "100@0 60@4"},
		"blast":            {lane{a: gun("blast: {factor: 0.5}"), b: sword, units: line("abBBB")}, 2, 0, "100@0 100@1 60@2 80@3 100@4"},
		"friendly fire":    {lane{a: gun("blast: {friendly_fire: true}"), units: line("aBb")}, 1, 0, "60@0 60@1 60@2"},
		"blast at a cell":  {lane{a: gun("blast: {factor: 0.5, any_cell: true}"), units: line("a..B.B")}, 2, 4, "100@0 80@3 80@5"},
		"blast must reach": {lane{a: gun("blast: {any_cell: true}"), units: line("a....B")}, 1, 2, "out of range"},
		"blast not aimed":  {lane{a: gun("blast: {}"), units: line("a....B")}, 1, 4, "leave the cells out"},
		"blast and wall":   {lane{a: gun("blast: {range: {steps: 2}}"), wood: "opaque: true", units: line("a.B.B")}, 1, 0, "100@0 60@2 100@4"},
		"push":             {lane{a: gun("push: {cells: 2, bump: 7}"), units: line("aB")}, 1, 0, "100@0 60@3"},
		"push into a unit": {lane{a: gun("push: {cells: 3, bump: 7}"), units: line("aB.b")}, 1, 0, "100@0 53@2 93@3"},
		"push into a wall": {lane{a: gun("push: {bump: 7}"), wood: "blocks: true", units: line("a.B")}, 1, 0, "100@0 53@2"},
		"push into a pit":  {lane{a: gun("push: {}"), wood: "costs: {b: 0}, swallows: true", units: line("a.B")}, 1, 0, "100@0 0@2"},
		"push at the edge": {lane{a: gun("push: {bump: 7}"), units: line("......aB")}, 1, 0, "100@6 60@7"},
		"blast and push":   {lane{a: gun("push: {}, blast: {any_cell: true}"), units: line("a.B.B")}, 1, 3, "100@0 60@1 60@5"},
		"heal":             {lane{a: gun("heals: true"), units: hurt}, 1, 0, "100@0 90@1 95@2 50@3"},
		"heal around":      {lane{a: gun("heals: true, blast: {factor: 0.5}"), units: hurt}, 2, 0, "100@0 70@1 100@2 50@3"},
		"heal an enemy":    {lane{a: gun("heals: true"), units: hurt}, 3, 0, "not a friend"},
		"heal itself":      {lane{a: gun("heals: true"), units: hurt}, 0, 0, "not a friend"},
		"support":          {lane{a: sword + ", steps: 1", b: gun("supports: true, retaliations: 1"), turn: "strike: {by_health: 1}", units: line("aAB")}, 1, 0, "30@0 76@1 100@2"},
		"support too far":  {lane{a: "weapon: {damage: 40}", b: gun("supports: true, retaliations: 1"), units: line("aA.B")}, 1, 0, "100@0 60@1 100@3"},
		"resisted":         {lane{a: gun("damage_type: fire"), b: "resists: {fire: {share: 0.25, flat: -2}}", units: line("aB")}, 1, 0, "100@0 68@1"},
		"boosted once":     {lane{a: gun(""), b: "boosts: [{damage: 0.5, range: {steps: 2}}]", units: line("abbA")}, 3, 0, "100@0 100@1 100@2 40@3"},
		"boost too far":    {lane{a: gun(""), b: "boosts: [{damage: 0.5}]", units: line("a.bA")}, 2, 0, "100@0 100@2 60@3"},
		"boosted cover":    {lane{a: gun(""), b: "boosts: [{to: [foot], cover: {evasion: 0.5}}]", units: line("aAB")}, 1, 0, "100@0 80@1 100@2"},
		"daunted":          {lane{a: gun(""), b: "boosts: [{enemies: true, damage: -0.25}]", units: line("aB")}, 1, 0, "100@0 70@1"},
		"no ammunition":    {lane{a: "ammo: 3, " + gun("spends: 2"), units: "{type: a, shots_used: 2}, {type: b, side: 1, x: 1}"}, 1, 0, "too little ammunition"},
	} {
		c.row, c.turn = "...w....", cmp.Or(c.turn, "strike: {}")
		f := c.start(t)
		theatre := f.Rules.NewTheatre(f.World(), 0)
		err := theatre.Do(new(order(0, strikeAt(c.target, 0, cmp.Or(c.at, board.Nowhere)))), nil)
		if got := healths(theatre.World); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
		for i, u := range theatre.World.Units {
			if standing := theatre.UnitAt(u.Cell) == int32(i); standing != (u.Health > 0) {
				t.Errorf("%s: unit %d is indexed wrongly", name, i)
			}
		}
	}
}

func TestKillingAFriendIsNoKill(t *testing.T) {
	f := lane{a: "weapon: {damage: 100, range: {steps: 2}, blast: {friendly_fire: true}}", turn: "strike: {}", row: "......", units: line("a.Bb.B")}.start(t)
	if give(f, order(0, rules.StrikeAt(1))); len(f.World().Units) != 2 || f.World().Sides[0].Kills != 1 || f.World().Sides[1].Kills != 0 {
		t.Errorf("got %s, %+v", healths(f.World()), f.World().Sides)
	}
}

func TestAmmunitionIsSpentInAnsweringTooAndRefilled(t *testing.T) {
	f := lane{
		a: "ammo: 2, weapon: {damage: 10, spends: 1, retaliations: -1}, other_weapons: [{damage: 1, retaliations: -1}]", b: "weapon: {damage: 1}",
		before: "{regenerate: {ammo: 1, every: 3}},", turn: "strike: {}", row: "..", units: neighbours,
	}.start(t)
	w := f.World()
	for i, want := range []struct{ illegal, used, health int32 }{{0, 1, 90}, {0, 2, 80}, {1, 2, 80}, {0, 1, 79}, {0, 2, 69}} {
		side := int32(i % 2)
		if illegal := give(f, order(side, rules.StrikeAt(1-side))); int32(illegal) != want.illegal || w.Units[0].ShotsUsed != want.used || w.Units[1].Health != want.health {
			t.Fatalf("step %d: %d illegal, %d used, %s", i, illegal, w.Units[0].ShotsUsed, healths(w))
		}
	}
}

func TestAUnitMovesOnWithWhatIsLeft(t *testing.T) {
	f := lane{a: "steps: 5, moves_on: true, " + sword, turn: "strike: {}", row: "........", units: line("...a...B")}.start(t)
	strike := order(0, move(6), rules.StrikeAt(1))
	for want, orders := range map[string][]world.Order{
		"":              {strike, order(0, move(4))},
		"cannot reach":  {strike, order(0, move(3))},
		"already acted": {strike, order(0, move(5)), order(0, move(4))},
		"has already":   {strike, order(0, move(6), rules.StrikeAt(1))},
	} {
		faults := slices.DeleteFunc(f.Rules.Screen(f.World(), 0, orders), func(err error) bool { return err == nil })
		if len(faults) != min(len(want), 1) || !strings.Contains(fmt.Sprint(faults), want) {
			t.Errorf("got %v, want %q", faults, want)
		}
	}
	f.Stepper.Act(f.World(), []world.Order{strike}, nil)
	if seen := f.Observe(0).GetUnits()[0]; seen.GetStepsLeft() != 2 || !seen.GetActed() {
		t.Errorf("in mid-turn it is %v", seen)
	}
	if give(f); f.World().Units[0].StepsLeft != 0 {
		t.Error("its movement outlasted its turn")
	}
}

func TestOpaqueTerrainHidesWhatIsBehindIt(t *testing.T) {
	for picture, want := range map[string]int{"a.B": 2, "a..B": 2, "a...B": 1} {
		f := lane{a: "sight: {steps: 6}", b: "sight: {steps: 6}", wood: "opaque: true", rules: "fog: true", row: "...w.w", units: line(picture)}.start(t)
		if seen := f.Observe(0); len(seen.GetUnits()) != want || len(seen.GetGround()) != 1 {
			t.Errorf("%s: side 0 is shown %v", picture, seen)
		}
	}
}

func TestScenariosEnd(t *testing.T) {
	for name, c := range map[string]struct {
		lane
		turn  int32
		ranks string
	}{
		"survival": {lane{rules: "victory: {defeats: [{no_unit: a, sides: [0]}, {after_turn: 3, sides: [1]}]}"}, 4, "[0 1]"},
		"holding": {lane{
			before: "{income: {site: town, amount: 2, score: true}},", sites: "{side: 1, x: 6}",
			rules: townType + "\n  victory: {turn_limit: 9, defeats: [{enemy_scores: 5}]}",
		}, 3, "[1 0]"},
	} {
		c.row, c.units = "........", farApart
		f := c.start(t)
		for len(f.ToAct()) > 0 {
			give(f)
		}
		if got := fmt.Sprint(f.Result().Ranks); f.World().Turn != c.turn || got != c.ranks || f.World().Sides[1].Money != 0 {
			t.Errorf("%s: turn %d, ranks %s, %+v", name, f.World().Turn, got, f.World().Sides)
		}
	}
}

func TestASideWhoseTimeRunsOutLeavesTheOthersToPlay(t *testing.T) {
	f := lane{rules: "victory: {defeats: [{after_turn: 1, sides: [0]}]}", row: "........", units: farApart + ", {type: b, side: 2, x: 4}"}.start(t)
	for range 3 {
		f.Step(nil)
	}
	if w := f.World(); f.ToAct()[0] != 1 || w.Turn != 2 || len(w.Units) != 2 {
		t.Errorf("side %v acts in turn %d, among %s", f.ToAct(), w.Turn, healths(w))
	}
}

func TestMistakesInEffectsAreNamed(t *testing.T) {
	for want, l := range map[string]lane{
		"has 0 ammo":                  {a: "weapon: {damage: 1, spends: 1}"},
		"a weapon that spends it":     {a: "ammo: 3, " + sword},
		"no unit type has ammo":       {a: sword, before: "{regenerate: {ammo: 1}},"},
		"terrain that is opaque":      {a: "weapon: {damage: 1, arcs: true}"},
		"a weapon with a push":        {a: sword, wood: "swallows: true"},
		"the weapon heals":            {a: "weapon: {damage: 1, heals: true, retaliations: 1}"},
		"by retaliations":             {a: "weapon: {damage: 1, supports: true}"},
		"no weapon's damage_type":     {a: sword, b: "resists: {fire: {share: 0.5}}"},
		"say what the boost does":     {a: sword, b: "boosts: [{}]"},
		"boosts[0].attack":            {a: sword, b: "boosts: [{attack: 1}]"},
		"blast.range":                 {a: "weapon: {damage: 1, blast: {range: {steps: 9}}}"},
		"can do that already":         {a: "moves_on: true, hit_and_run: true, " + sword},
		"use ammo with spends":        {a: "weapon: {damage: 1, missile: {shots: 3}}"},
		"for all of them, use turn_l": {a: sword, rules: "victory: {defeats: [after_turn: 3]}"},
		"defeats[0].sides":            {a: sword, rules: "victory: {defeats: [{no_units: true, sides: [16]}]}"},
	} {
		l.turn = "strike: {}"
		if _, err := games.Parse("lane.yaml", l.text()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, l := range []lane{
		{wood: "opaque: true"}, {a: "moves_on: true"}, {rules: "victory: {defeats: [{no_units: true, sides: [0]}]}"},
		{before: "{income: {side: true, amount: 1, score: true}},"},
	} {
		text := strings.Replace(l.text(), "{side_turn: {}}", "{move: {collision: COLLISION_KILLS}}", 1)
		if _, err := games.Parse("lane.yaml", text); err == nil || !strings.Contains(err.Error(), "needs a side_turn") {
			t.Errorf("%+v without a side_turn gave %v", l, err)
		}
	}
}

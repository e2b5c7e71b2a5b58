package rules

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const duelTypes = `topology {shape: SHAPE_SQUARES}
	unit_types {name: "knight" health: 100 speed: 3 weapon {damage: 10 retaliations: 1}}
	unit_types {name: "bow" health: 100 speed: 2 weapon {damage: 20 range {steps: 6}
		falloff {beyond {steps: 3} factor: 0.5} missile {shots: 2 close_factor: 0.25}}}
	unit_types {name: "slug" health: 100 speed: 1} `

func speedGame(text string) (*Rules, *world.World, error) {
	game := new(api.Game)
	if err := prototext.Unmarshal([]byte(text), game); err != nil {
		return nil, nil, err
	}
	r, err := New(game.GetRules())
	if err != nil {
		return nil, nil, err
	}
	w, err := r.NewPosition(game.GetBoard(), "start", game.GetStart())
	return r, w, err
}

func openDuel(t *testing.T, more, units string) (*Rules, *world.World, *Stepper) {
	t.Helper()
	r, w, err := speedGame("rules {" + duelTypes + more + "} board {width: 9 height: 3} start {turn: 1 " + units + "}")
	if err != nil {
		t.Fatal(err)
	}
	stepper := r.NewStepper()
	stepper.Open(w, nil)
	return r, w, stepper
}

func activeUnit(w *world.World) int32 {
	return int32(slices.IndexFunc(w.Units, func(u world.Unit) bool { return u.Active != 0 }))
}

func strikeOrder(unit, target int32) world.Order {
	return world.Order{Unit: unit, Actions: [2]world.Action{StrikeAt(target)}}
}

func TestThoseThatWaitActLastAndSlowestFirst(t *testing.T) {
	r, w, stepper := openDuel(t, "phases {initiative {waiting: true}}",
		`units {type: "knight"} units {type: "bow" side: 1 x: 8} units {type: "slug" y: 2}`)
	var acted []int32
	for turn := range 6 {
		unit := activeUnit(w)
		wait := []world.Order{{Unit: unit, Actions: [2]world.Action{{Kind: world.Wait}}}}
		if err := r.Screen(w, w.Units[unit].Side, wait)[0]; (err != nil) != (turn == 3 || turn == 4) {
			t.Errorf("turn %d: waiting gave %v", turn, err)
		}
		if acted = append(acted, unit); turn >= 2 {
			wait = nil
		}
		stepper.Step(w, wait, nil)
	}
	if want := []int32{0, 1, 2, 1, 0, 0}; !slices.Equal(acted, want) {
		t.Errorf("units acted in the order %v, want %v", acted, want)
	}
}

func TestAShootersDamageDependsOnDistanceAndShots(t *testing.T) {
	for units, want := range map[string]int32{
		`units {type: "bow"} units {type: "slug" side: 1 x: 3}`:               20,
		`units {type: "bow"} units {type: "slug" side: 1 x: 4}`:               10,
		`units {type: "bow"} units {type: "slug" side: 1 x: 1}`:               5,
		`units {type: "bow" shots_used: 2} units {type: "slug" side: 1 x: 1}`: 20,
		`units {type: "bow" shots_used: 2} units {type: "slug" side: 1 x: 3}`: 0,
		`units {type: "bow"} units {type: "slug" side: 1 x: 7}`:               0,
	} {
		_, w, stepper := openDuel(t, "phases {initiative {}}", units)
		stepper.Step(w, []world.Order{strikeOrder(0, 1)}, nil)
		if got := 100 - w.Units[1].Health; got != want {
			t.Errorf("%s: dealt %d, want %d", units, got, want)
		}
	}
}

func TestIllegalActsAreNamed(t *testing.T) {
	r, w, _ := openDuel(t, "phases {initiative {}}", `active: 0 units {id: 0 type: "bow"} units {id: 1 type: "knight" y: 1}
		units {id: 2 type: "slug" side: 1 x: 8} units {id: 3 type: "slug" side: 1 x: 4}`)
	step := world.MoveTo(0, 1).Actions[0]
	for want, orders := range map[error][]world.Order{
		errNotItsTurn: {world.MoveTo(1, 10)},
		errOutOfReach: {world.MoveTo(0, 3)},
		errOutOfRange: {strikeOrder(0, 2)},
		errNotAnEnemy: {strikeOrder(0, 1)},
		errActedTwice: {world.MoveTo(0, 1), strikeOrder(0, 3)},
		errMustStand:  {{Actions: [2]world.Action{step, StrikeAt(3)}}},
		errSequence:   {{Actions: [2]world.Action{StrikeAt(3), step}}},
		errNotThere:   {{Actions: [2]world.Action{{Kind: world.Strike, Target: 3, Cell: 5}}}},
	} {
		if got := r.Screen(w, 0, orders)[len(orders)-1]; !errors.Is(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRefereeAndBattleAgreeOnTheEnd(t *testing.T) {
	const units = `units {type: "knight"} units {type: "slug" side: 1 x: 1 health: 10} units {type: "slug" y: 2} units {type: "knight" side: 1 x: 8}`
	for more, want := range map[string]struct{ turns, winner int }{
		"phases {initiative {stall_rounds: 5}}":                                    {18, 1},
		`phases {initiative {}} victory {defeats {no_unit: "slug"}}`:               {1, 0},
		`phases {initiative {}} victory {turn_limit: 4 ranking: [MEASURE_HEALTH]}`: {4, 0},
	} {
		r, w, stepper := openDuel(t, more, units)
		b, _ := r.NewBattle(w)
		orders, turns := []world.Order{strikeOrder(0, 1)}, 0
		for ; !r.Over(w) && turns < 100; turns++ {
			var act Act
			if orders != nil {
				act, _ = b.Read(&orders[0])
			}
			b.Play(act, Average{})
			stepper.Step(w, orders, nil)
			orders = nil
		}
		if !b.Over() || b.Winner() != want.winner || r.Ranks(w)[1-want.winner] != 1 || turns != want.turns {
			t.Errorf("%s: after %d turns the battle gives %d and the referee %v; want %v", more, turns, b.Winner(), r.Ranks(w), want)
		}
	}
}

func TestWhatCannotBeHonouredIsRefused(t *testing.T) {
	const (
		squares    = "topology {shape: SHAPE_SQUARES} "
		bySpeed    = squares + "phases {initiative {}} "
		byStrikes  = squares + "phases {strike {}} "
		smallBoard = "} board {width: 8 height: 8}"
	)
	unit := func(text string) string { return `unit_types {name: "a" ` + text + "} " }
	for text, want := range map[string]string{
		byStrikes + unit("weapon {damage: 1 retaliations: 1}") + smallBoard:                    "weapon.retaliations: this would have no effect",
		byStrikes + unit("flies: true weapon {damage: 1}") + smallBoard:                        "flies: this would have no effect",
		byStrikes + unit("weapon {damage: 1 attack: 3}") + smallBoard:                          "advantage",
		byStrikes + unit(`weapon {damage: 1 bonuses {against: "elf" factor: 2}}`) + smallBoard: `"elf" is neither`,
		byStrikes + unit("weapon {damage: 5 damage_max: 4}") + smallBoard:                      "damage_max",
		bySpeed + unit("weapon {damage: 1 cooldown: 2}") + smallBoard:                          "weapon.cooldown",
		bySpeed + unit("weapon {damage: 1 missile {shots: 3}}") + smallBoard:                   "range beyond the next cell",
		bySpeed + unit("dread: 1") + smallBoard:                                                "morale",
		bySpeed + unit("") + "phases {outnumber {range {steps: 1}}}" + smallBoard:              "whole turn",
		bySpeed + unit("") + "} board {width: 17 height: 8}":                                   "16 x 16",
		bySpeed + unit("") + smallBoard + "start {units {side: 2}}":                            "two sides",
		bySpeed + unit("wide: true") + smallBoard + "start {units {}}":                         "wide unit",
		bySpeed + unit("health: 5") + smallBoard + "start {units {count: 2 health: 11}}":       "health of 3 creatures",
	} {
		if _, _, err := speedGame("rules {" + text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestStrikePhasesRollTheSameDamage(t *testing.T) {
	r, start, err := speedGame(`rules {topology {shape: SHAPE_SQUARES} advantage {gain: 0.1} phases {strike {}}
		unit_types {name: "a" weapon {damage: 10 damage_max: 12 attack: 7 range {steps: 4}
			bonuses {against: "soft" factor: 4} falloff {beyond {steps: 2} factor: 0.5}}}
		unit_types {name: "b" health: 500 defence: 2 tags: "soft"}}
		board {width: 5 height: 1} start {units {type: "a"} units {type: "b" side: 1 x: 3}}`)
	if err != nil {
		t.Fatal(err)
	}
	var dealt []int32
	dice := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		w := start.Clone()
		r.NewStepper().Step(w, []world.Order{strikeOrder(0, 1)}, dice)
		dealt = append(dealt, 500-w.Units[1].Health)
	}
	if low, high := slices.Min(dealt), slices.Max(dealt); low != 30 || high != 36 {
		t.Errorf("damage ran from %d to %d, want 30 to 36", low, high)
	}
}

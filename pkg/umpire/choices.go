package umpire

import (
	"fmt"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// choice is one legal order.
type choice struct {
	Kind  string  `json:"kind"`
	Text  string  `json:"text"`
	At    place   `json:"at"` // the cell that it bears on
	Order message `json:"order"`
}

// choicesAt lists what the unit or site on a cell can do next, one action at a time.
func choicesAt(r *rules.Rules, w *world.World, side int32, cell board.Cell) []choice {
	choices, t := []choice{}, r.NewTheatre(w, side)
	unit := t.UnitAt(cell)
	offer := func(by int32, action world.Action, at board.Cell, text func(*world.Order) string) {
		order := world.Order{Unit: by, Actions: [2]world.Action{action}}
		if r.Screen(w, side, []world.Order{order})[0] == nil {
			x, y := w.Board.XY(at)
			choices = append(choices, choice{action.Kind.String(), text(&order), place{x, y}, message{r.EncodeOrder(w, &order)}})
		}
	}
	say := func(text string) func(*world.Order) string { return func(*world.Order) string { return text } }
	for i, kind := range r.Units {
		build := world.Action{Kind: world.Build, Cell: board.Nowhere, From: board.Nowhere, Target: int32(i)}
		text := say(fmt.Sprintf("Build %s for %d", kind.Name, kind.Cost))
		if unit != world.Nobody && r.Kits[w.Units[unit].Type].Builder != nil {
			offer(unit, build, cell, text)
		} else if build.From = cell; t.SiteAt(cell) != world.Nobody {
			offer(world.Nobody, build, cell, text)
		}
	}
	if unit == world.Nobody || w.Units[unit].Side != side {
		return choices
	}
	for _, to := range t.Reach(unit).Cells[1:] {
		offer(unit, world.Action{Kind: world.Move, Cell: to}, to, say("Move"))
	}
	offer(unit, world.Action{Kind: world.Capture}, cell, say("Capture"))
	aimed := map[[2]int32]bool{} // weapons and cells, each offered once whoever is named as its target
	for victim := range w.Units {
		for weapon, with := range r.Kits[w.Units[unit].Type].Weapons {
			strike := world.Action{Kind: world.Strike, Cell: board.Nowhere, From: board.Nowhere, Target: int32(victim), Count: int32(weapon)}
			text := func(order *world.Order) string { return forecast(t, w, order) }
			offer(unit, strike, w.Units[victim].Cell, text)
			if with.Blast == nil || !with.Blast.AnyCell {
				continue
			}
			for _, strike.Cell = range w.Board.AppendWithin(nil, w.Units[victim].Cell, with.Blast.Range) {
				if aim := [2]int32{int32(weapon), int32(strike.Cell)}; !aimed[aim] && t.UnitAt(strike.Cell) == world.Nobody {
					before := len(choices)
					offer(unit, strike, strike.Cell, text)
					aimed[aim] = len(choices) > before
				}
			}
		}
	}
	return choices
}

// forecast says what a legal strike would do at average dice.
func forecast(t *rules.Theatre, w *world.World, order *world.Order) string {
	t.Load(w, t.Side)
	strike := &order.Actions[0]
	u, victim := &w.Units[order.Unit], &w.Units[strike.Target]
	effects, _ := t.Resolve(order.Unit, u.Cell, strike, nil)
	loss := func(e rules.Effect) int32 { return w.Units[e.Unit].Health - e.Health }
	weapon, name := t.Rules.Kits[u.Type].Weapons[strike.Count], t.Rules.Units[victim.Type].Name
	if strike.Cell != board.Nowhere {
		x, y := w.Board.XY(strike.Cell)
		name += fmt.Sprintf(" by a blast at %d,%d", x, y)
	}
	text := fmt.Sprintf("Strike %s: deal about %d, take %d", name, loss(effects[1]), loss(effects[0]))
	if weapon.Mends != nil {
		text = fmt.Sprintf("Heal %s by about %d", name, -loss(effects[1]))
	}
	if effects[1].Cell != victim.Cell {
		text += ", and push it"
	}
	for _, e := range effects[2:] {
		if other := &w.Units[e.Unit]; t.UnitAt(other.Cell) == e.Unit { // those in the fog stay there
			text += fmt.Sprintf("; %s %s %+d", [...]string{"friendly", "enemy"}[world.Flag(t.Foes(u.Side, other.Side))], t.Rules.Units[other.Type].Name, -loss(e))
		}
	}
	if weapon.Spends > 0 {
		text += fmt.Sprintf(" (uses %d of %d ammo)", weapon.Spends, t.Rules.Kits[u.Type].Ammo-u.ShotsUsed)
	}
	return text
}

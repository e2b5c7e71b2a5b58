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
	forecast := func(order *world.Order) string {
		victim := order.Actions[0].Target
		t.Load(w, side)
		_ = t.Do(order, nil) // it has passed Screen
		loss := func(i int32) int32 { return w.Units[i].Health - max(t.World.Units[i].Health, 0) }
		return fmt.Sprintf("Strike %s: deal about %d, take %d", r.Units[w.Units[victim].Type].Name, loss(victim), loss(unit))
	}
	for victim := range w.Units {
		for weapon := range r.Kits[w.Units[unit].Type].Weapons {
			strike := world.Action{Kind: world.Strike, Cell: board.Nowhere, From: board.Nowhere, Target: int32(victim), Count: int32(weapon)}
			offer(unit, strike, w.Units[victim].Cell, forecast)
		}
	}
	return choices
}

package rules

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// travel walks a unit to a cell of the last Reach. An unseen enemy in the way stops it short and ends its turn.
func (t *Theatre) travel(unit int32, to board.Cell) (arrived bool) {
	u, end := &t.World.Units[unit], to
	if len(t.unseen) > 0 {
		end = t.ambush(unit, to)
	}
	if end != u.Cell {
		t.leave(unit)
		t.Put(unit, end)
	}
	if u.Moved, u.StepsLeft = 1, 0; end == to && u.Acted == 0 && t.Gaits[u.Type].MovesOn {
		u.StepsLeft = t.walk.Left(to)
	} else if end != to {
		u.Acted, t.sighted = 1, true
	}
	t.lookOut()
	return end == to
}

// leave takes a unit off its cell, and undoes what it had done towards taking a site there.
func (t *Theatre) leave(unit int32) {
	t.Lift(unit)
	if at := t.SiteAt(t.World.Units[unit].Cell); at != world.Nobody {
		site := &t.World.Sites[at]
		if capture := t.Captures[site.Type]; capture != nil && capture.Range == (board.Radius{}) {
			site.Progress, site.Taker = 0, 0
		}
	}
}

// lookOut notes whether an unseen enemy has come into view.
func (t *Theatre) lookOut() {
	for i, unseen := range t.unseen {
		t.sighted = t.sighted || unseen && t.Rules.Spots(t.World, t.Side, &t.World.Units[i])
	}
}

// Spots reports whether a side can see a unit under fog. Ground that hides shows its unit only to a neighbour.
func (r *Rules) Spots(w *world.World, side int32, u *world.Unit) bool {
	hides := r.Legend[w.Terrain[u.Cell]].GetHides() && !r.SideTurn.Gaits[u.Type].Flies
	sees := func(from board.Cell, sight board.Radius) bool {
		return w.Board.Within(from, u.Cell, sight) && (!hides || w.Board.Steps(from, u.Cell) <= 1) && r.InLine(w, from, u.Cell)
	}
	for i := range w.Units {
		if own := &w.Units[i]; r.SeesFor(side, own.Side) && own.Health > 0 && sees(own.Cell, r.SightOf(w, own)) {
			return true
		}
	}
	return r.SeesFor(side, u.Side) || slices.ContainsFunc(w.Sites, func(s world.Site) bool {
		return r.SeesFor(side, s.Side) && r.Sites[s.Type].Sees && sees(s.Cell, r.Sites[s.Type].Sight)
	})
}

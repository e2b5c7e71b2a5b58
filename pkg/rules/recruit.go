package rules

import (
	"errors"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

var (
	errNotAYard   = errors.New("the side has no site there that builds")
	errWrongPlace = errors.New("the builder is not on ground from which it can build")
	errTooMany    = errors.New("the side has as many units as it may")
)

// Berths adds the free cells on which a builder at a cell could put a new unit of a type.
func (t *Theatre) Berths(cells []board.Cell, builder *Builder, at board.Cell, unitType int32) []board.Cell {
	w, start := t.World, len(cells)
	if builder.From != nil && !builder.From[w.Terrain[at]] {
		return cells
	}
	cells = w.Board.AppendWithin(cells, at, builder.Range)
	kept := slices.DeleteFunc(cells[start:], func(c board.Cell) bool {
		_, free := t.footing(&world.Unit{}, &t.Gaits[unitType], c)
		return !free || t.Gaits[unitType].Costs[w.Terrain[c]] == 0 || builder.Onto != nil && !builder.Onto[w.Terrain[c]] ||
			w.Age != nil && w.Age[c] == world.NeverSeen && !t.Rules.Spec.GetKnownMap()
	})
	return cells[:start+len(kept)]
}

// Room is how many more units the side may have.
func (t *Theatre) Room() int32 {
	room := t.MaxUnits
	for i := range t.World.Units {
		room -= world.Flag(t.World.Units[i].Side == t.Side && t.World.Units[i].Health > 0)
	}
	return min(room, int32(world.MaxUnits-len(t.World.Units)))
}

// berth finds the cell for a build: the one named, or else the first that is free.
func (t *Theatre) berth(builder *Builder, purse int32, at board.Cell, a *world.Action) (board.Cell, error) {
	if err := t.Rules.canMake(builder, purse, a); err != nil {
		return board.Nowhere, err
	}
	s := &t.stepper
	s.cells = t.Berths(s.cells[:0], builder, at, a.Target)
	switch {
	case t.Room() <= 0:
		return board.Nowhere, errTooMany
	case builder.From != nil && !builder.From[t.World.Terrain[at]]:
		return board.Nowhere, errWrongPlace
	case a.Cell == board.Nowhere && len(s.cells) > 0:
		return s.cells[0], nil
	case !slices.Contains(s.cells, a.Cell):
		return board.Nowhere, errNoRoom
	}
	return a.Cell, nil
}

// checkRecruit judges a unit's build as if it had moved to a cell.
func (t *Theatre) checkRecruit(unit int32, from board.Cell, a *world.Action) error {
	u := &t.World.Units[unit]
	defer t.Put(unit, u.Cell)
	t.Put(unit, from)
	_, err := t.berth(t.Rules.Kits[u.Type].Builder, *t.Rules.Purse(t.World, u), from, a)
	return err
}

func (t *Theatre) buildAtSite(a *world.Action) error {
	site := t.SiteAt(a.From)
	if site == world.Nobody || t.World.Sites[site].Side != t.Side || t.Rules.Yards[t.World.Sites[site].Type] == nil || !t.Builds {
		return errNotAYard
	}
	builder, purse := t.Rules.Yards[t.World.Sites[site].Type], &t.World.Sides[t.Side].Money
	_, err := t.berth(builder, *purse, a.From, a)
	if err == nil {
		t.recruit(builder, purse, a.From, a)
	}
	return err
}

// recruit carries out a build that has been checked. An unseen enemy on the cell foils it.
func (t *Theatre) recruit(builder *Builder, purse *int32, at board.Cell, a *world.Action) {
	c, err := t.berth(builder, *purse, at, a)
	if err != nil || t.stepper.unitAt(c) != world.Nobody {
		return
	}
	*purse -= t.Rules.Units[a.Target].Cost
	t.stepper.enlist(t.Side, a.Target, c)
	unit := int32(len(t.World.Units) - 1)
	t.World.Units[unit].Acted = world.Flag(!t.NewUnitsAct)
	t.walk.fresh = false
	t.noteBooster(unit)
	t.lookOut()
}

// SiteBuild has the site on a cell make a unit, on another cell or, given Nowhere, where the rules choose.
func SiteBuild(site board.Cell, unitType int32, at board.Cell) world.Order {
	o := BuildOrder(world.Nobody, unitType, at)
	o.Actions[0].From = site
	return o
}

// LeavesFree reports whether an order only builds, where that does not use up its unit's turn.
func (r *Rules) LeavesFree(o *world.Order) bool {
	return r.SideTurn != nil && o.Actions[0].Kind == world.Build && o.Actions[1].Kind == world.Hold
}

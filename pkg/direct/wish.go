package direct

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// guardSteps is a guard's range on a grid, unless it is given one.
const guardSteps = 3

// The reasons of the orders that directives call for.
const (
	reasonGo        = "go where it was directed"
	reasonGuard     = "keep beside what it guards"
	reasonReturn    = "get back within its range"
	reasonIntercept = "meet an enemy near what it guards"
	reasonYield     = "make way for a friend"
)

// wish is one unit's directive, checked and decoded.
type wish struct {
	unit     int32
	handsOff bool
	zone            // its centre is Nowhere if the unit may go anywhere
	ward     int32  // the unit at the zone's centre, or Nobody
	target   int32  // or Nobody
	reason   string // of going to the zone
	alarmed  bool   // it guards, and an enemy is near
}

// zone is the cells within a range of one.
type zone struct {
	centre board.Cell
	board.Radius
}

// reader reads one side's directives from the observation that a world's first units came from.
type reader struct {
	*rules.Rules
	world *world.World
	side  int32
	byID  map[int32]int32
}

func (r *reader) wishes(in *api.Observation) (wishes []wish, err error) {
	for i, unit := range in.GetUnits() {
		if unit.GetDirective() == nil || unit.GetSide() != r.side {
			continue
		}
		w, err := r.wish(int32(i), unit.GetDirective())
		if err != nil {
			return nil, fault.InItem("units", i, fault.In("directive", err))
		}
		wishes = append(wishes, w)
	}
	return wishes, nil
}

func (r *reader) wish(unit int32, in *api.Directive) (w wish, err error) {
	w = wish{unit: unit, handsOff: in.GetHandsOff(), zone: zone{centre: board.Nowhere}, ward: world.Nobody, target: world.Nobody}
	switch post := in.GetPost().(type) {
	case *api.Directive_GoTo:
		w.reason, err = reasonGo, fault.In("go_to", r.mark(&w, post.GoTo))
	case *api.Directive_Guard:
		if w.reason = reasonGuard; !r.world.Board.IsGraph() {
			w.Steps = guardSteps
		}
		err = fault.In("guard", r.mark(&w, post.Guard))
	case *api.Directive_StayNear:
		if w.reason, err = reasonReturn, r.mark(&w, post.StayNear); post.StayNear.GetRange() == nil {
			err = fault.At("range", "say how far the unit may stray, such as {steps: 4}")
		}
		err = fault.In("stay_near", err)
	}
	if in.PreferTarget != nil && err == nil {
		w.target, err = r.target(in.GetPreferTarget())
	}
	if err == nil && w.reason == reasonGo && w.ward != world.Nobody && !r.world.Board.IsGraph() {
		r.hunt(&w, in.GetGoTo().GetRange() == nil)
	}
	return w, err
}

// hunt has a unit that is sent to an enemy strike that one first. Unless it is told how near to go,
// it stops where its weapon reaches.
func (r *reader) hunt(w *wish, byWeapon bool) {
	u, quarry := &r.world.Units[w.unit], &r.world.Units[w.ward]
	if !r.Foes(r.side, quarry.Side) {
		return
	}
	if w.target == world.Nobody {
		w.target = w.ward
	}
	shots := r.Spec.GetUnitTypes()[u.Type].GetWeapon().GetMissile().GetShots()
	if !byWeapon || quarry.Age > 0 || shots > 0 && u.ShotsUsed >= shots {
		return
	}
	for _, weapon := range r.Kits[u.Type].Weapons {
		if reach := weapon.Range.Grown(r.world.StatsOf(u).Range); weapon.Against[quarry.Type] > 0 && reach.Extent() > w.Extent() {
			w.Radius = reach
		}
	}
}

func (r *reader) mark(w *wish, in *api.Mark) (err error) {
	b := r.world.Board
	if in.GetRange() != nil {
		if w.Radius, err = board.NewRadius(in.GetRange()); b.IsGraph() && w.Squared > 0 {
			err = fault.At("squared", "a graph is measured in turns of travel; give steps")
		}
		if err != nil {
			return fault.In("range", err)
		}
	}
	if in == nil || in.Unit == nil {
		w.centre, err = b.Locate(in.GetX(), in.GetY(), in.GetNode())
		return err
	}
	switch w.ward = r.find(in.GetUnit()); {
	case in.GetX() != 0 || in.GetY() != 0 || in.GetNode() != "":
		return fault.At("unit", "give a unit or a place, not both")
	case w.ward == w.unit:
		return fault.At("unit", "%d is the unit itself; name another, or a place", in.GetUnit())
	case w.ward != world.Nobody:
		if w.centre = r.world.Units[w.ward].Post(); !b.IsGraph() && w.Extent() == 0 {
			w.Steps = 1 // no nearer can it get
		}
	}
	return nil
}

func (r *reader) target(id int32) (int32, error) {
	target := r.find(id)
	switch {
	case !r.Allows(world.Strike) && rules.Find[*rules.Outnumber](r.Rules) == nil:
		return target, fault.At("prefer_target", "these rules have neither strikes nor an outnumber phase; use go_to with the unit")
	case target != world.Nobody && !r.Foes(r.side, r.world.Units[target].Side):
		return target, fault.At("prefer_target", "unit %d is not an enemy", id)
	}
	return target, nil
}

// find gives the index of the unit with an id. One that is not known may have just died, which is no mistake.
func (r *reader) find(id int32) int32 {
	if r.byID == nil {
		r.byID = r.world.UnitsByID()
	}
	if unit, known := r.byID[id]; known {
		return unit
	}
	return world.Nobody
}

// purse gives the side's reserved money and banned builds.
func (r *reader) purse(in *api.Observation) (reserved int32, banned []int32, err error) {
	i := slices.IndexFunc(in.GetSides(), func(s *api.Side) bool { return s.GetSide() == r.side })
	if i < 0 {
		return 0, nil, nil
	}
	own := in.GetSides()[i]
	if len(own.GetBannedBuilds()) > 0 {
		var marked []bool
		marked, err = r.Class("banned_builds", own.GetBannedBuilds(), false)
		for unitType, isBanned := range marked {
			if isBanned {
				banned = append(banned, int32(unitType))
			}
		}
	}
	reserved = own.GetReservedMoney()
	return reserved, banned, fault.InItem("sides", i, cmp.Or(err, fault.Range("reserved_money", reserved, 0, world.MaxAmount)))
}

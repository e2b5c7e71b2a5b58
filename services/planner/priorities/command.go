package priorities

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

// aim is where the army goes, and why.
type aim struct {
	cell   board.Cell
	reason string
}

// command gives every fighter its goal, and names the rule that applied.
func (s *script) command() string {
	army := slices.DeleteFunc(slices.Clone(s.Own), func(unit int32) bool { return !s.Commander.Fighter(&s.World.Units[unit]) })
	s.progress()
	if s.stage == routine {
		a := s.priority()
		for _, unit := range army {
			s.Send(unit, a.cell, a.reason)
		}
		return a.reason
	}
	middle := s.near[len(s.near)-1]
	for _, unit := range army {
		id := s.World.Units[unit].ID
		if len(s.openers) < int(s.Openers) && !slices.Contains(s.openers, id) {
			s.openers = append(s.openers, id)
		}
		if i := slices.Index(s.openers, id); s.stage == opening && i >= 0 && i < len(s.near) && s.near[i].Side == world.Nobody {
			s.Send(unit, s.near[i].Cell, "open by taking a near point")
		} else {
			s.Send(unit, s.approach(middle), "advance on the middle")
		}
	}
	return [...]string{opening: "opening", advance: "advance"}[s.stage]
}

// progress ends the opening once its points are taken, and the advance once the middle is ours and clear.
// A threat to the base ends both.
func (s *script) progress() {
	if len(s.near) == 0 || float64(s.World.Turn) > s.Opening || s.intruding(s.DefenceRadius) {
		s.stage = routine
		return
	}
	opened := s.near[:min(len(s.near), int(s.Openers))]
	if s.stage == opening && !slices.ContainsFunc(opened, func(site *world.Site) bool { return site.Side == world.Nobody }) {
		s.stage = advance
	}
	if middle := s.near[len(s.near)-1]; s.stage == advance && !s.Rules.Foes(s.Side, middle.Side) && s.guard(middle) == world.Nobody {
		s.stage = routine
	}
}

// priority finds the first of the five aims that applies.
func (s *script) priority() aim {
	if s.intruding(s.DefenceRadius) {
		return aim{s.World.Units[s.closest].Cell, "clear the ground round the base"}
	}
	if a, found := s.conquer(s.near, "near"); found {
		return a
	}
	if enemy := s.nearest(func(u *world.Unit) bool { return s.hostile(u) && s.inDangerZone(u.Cell) }); enemy != world.Nobody {
		return aim{s.World.Units[enemy].Cell, "clear the danger zone"}
	}
	if a, found := s.conquer(s.far, "far"); found {
		return a
	}
	return aim{s.away, "attack the enemy base"}
}

// conquer aims at the first point that is not ours, or first at the enemies on it.
func (s *script) conquer(points []*world.Site, which string) (a aim, found bool) {
	i := slices.IndexFunc(points, func(site *world.Site) bool { return s.Rules.Foes(s.Side, site.Side) })
	if i < 0 {
		return a, false
	}
	if s.guard(points[i]) != world.Nobody {
		return aim{s.approach(points[i]), "clear a " + which + " point"}, true
	}
	return aim{points[i].Cell, "take a " + which + " point"}, true
}

// guard gives the enemy on a point that is nearest our base, or Nobody.
func (s *script) guard(point *world.Site) int32 {
	return muster.Nearest(s.World, s.home, func(u *world.Unit) bool { return s.hostile(u) && s.inside(u.Cell, point.Cell, s.PointRadius) })
}

// approach gives the cell of a point's guard, or of the point if it has none.
func (s *script) approach(point *world.Site) board.Cell {
	if guard := s.guard(point); guard != world.Nobody {
		return s.World.Units[guard].Cell
	}
	return point.Cell
}

// inDangerZone reports whether a cell is in front of the enemy's base: the angle at that base, between
// the cell and ours, is acute.
func (s *script) inDangerZone(c board.Cell) bool {
	b := s.World.Board
	return b.Squared(c, s.home) < b.Squared(c, s.away)+b.Squared(s.home, s.away)
}

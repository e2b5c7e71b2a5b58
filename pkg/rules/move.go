package rules

import (
	"cmp"
	"errors"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Move is the phase in which units step to neighbouring cells.
type Move struct {
	// AtOnce means that all move together, so a unit may enter a cell that another is leaving.
	AtOnce bool
	// Order says who moves first otherwise. A unit may enter only a cell that is free at that moment.
	Order Precedence
}

var (
	errImmobile    = errors.New("the unit cannot move")
	errMovedTwice  = errors.New("the unit has already been given a move")
	errNotAdjacent = errors.New("the cell is not next to the unit")
	errBlocked     = errors.New("the cell is blocked")
	errTaken       = errors.New("another unit is on the cell")
)

func (r *Rules) newMove(in *api.Move) (*Move, error) {
	switch in.GetCollision() {
	case api.Collision_COLLISION_KILLS:
		return &Move{AtOnce: true}, r.needGrid("collision")
	case api.Collision_COLLISION_BLOCKS:
		order, err := newPrecedence(in.GetOrder())
		r.cools = true
		return &Move{Order: order}, cmp.Or(err, r.needGrid("collision"))
	default:
		return nil, fault.At("collision", "set it to COLLISION_BLOCKS or COLLISION_KILLS")
	}
}

// Footing tells which cells can be entered this turn, other units aside.
type Footing struct {
	rules   *Rules
	world   *world.World
	blocked []uint64 // a bit for each cell under a site that blocks, or a unit that blocks for good
	// Where collisions kill: for each cell, a bit for each side whose units keep off it, since a friend
	// that it does not command could be there. It is nil if there are no such friends.
	shunned []uint16
}

// Footing surveys a world's obstacles.
func (r *Rules) Footing(w *world.World) Footing {
	f := Footing{rules: r, world: w, blocked: make([]uint64, (w.Board.Size+63)/64)}
	for i := range w.Sites {
		if site := &w.Sites[i]; r.Sites[site.Type].Blocks {
			f.blocked[site.Cell/64] |= 1 << (site.Cell % 64)
		}
	}
	if move := Find[*Move](r); move != nil && !move.AtOnce {
		for i := range w.Units {
			if u := &w.Units[i]; r.Units[u.Type].Immobile {
				f.blocked[u.Cell/64] |= 1 << (u.Cell % 64)
			}
		}
	} else if move != nil && (r.Allied || len(w.Directives) > 0) {
		f.shunFriends()
	}
	return f
}

func (f *Footing) shunFriends() {
	w := f.world
	var allies [world.MaxSides]uint16
	for side := range int32(len(w.Sides)) {
		for other := range int32(len(w.Sides)) {
			allies[side] |= uint16(world.Flag(f.rules.Allies(side, other))) << other
		}
	}
	f.shunned = make([]uint16, w.Board.Size)
	for i := range w.Units {
		u := &w.Units[i]
		if u.Age > 0 {
			continue
		}
		wary := allies[u.Side] | uint16(w.DirectiveOf(u).HandsOff)<<u.Side
		if f.shunned[u.Cell] |= wary; f.rules.CanStep(u) {
			for _, c := range w.Board.Around(u.Cell) {
				f.shunned[c] |= wary
			}
		}
	}
}

// Shuns reports whether a side's units keep off a cell, so as not to collide with a friend.
func (f Footing) Shuns(side int32, c board.Cell) bool {
	return f.shunned != nil && f.shunned[c]>>side&1 != 0
}

// Open reports whether a cell is free of walls, and of sites and immobile units that block.
func (f Footing) Open(c board.Cell) bool {
	return !f.rules.Wall(f.world, c) && f.blocked[c/64]>>(c%64)&1 == 0
}

// Step gives the cell that a unit reaches by a way, or Nowhere if it cannot or should not go that way.
// The way after the last is to stay.
func (f Footing) Step(unit int32, way int) board.Cell {
	u, b := &f.world.Units[unit], f.world.Board
	if way == b.Ways {
		return u.Cell
	}
	if to := b.Around(u.Cell)[way]; to != u.Cell && f.Open(to) && f.rules.CanStep(u) && !f.Shuns(u.Side, to) && f.world.MayMove(u, to) {
		return to
	}
	return board.Nowhere
}

func (*Move) carriesOut(kind world.Kind) bool { return kind == world.Move }

func (m *Move) screen(s *screening) {
	if !m.AtOnce {
		s.rehearse(m)
		return
	}
	footing := s.rules.Footing(s.world)
	moved := make([]bool, len(s.world.Units))
	s.each(world.Move, func(unit int32, a *world.Action) error {
		u, b := &s.world.Units[unit], s.world.Board
		switch way := b.Way(u.Cell, a.Cell); {
		case s.rules.Units[u.Type].Immobile:
			return errImmobile
		case !s.rules.CanStep(u):
			return errCooling
		case moved[unit]:
			return errMovedTwice
		case way < 0 || way == b.Ways:
			return errNotAdjacent
		case !footing.Open(a.Cell):
			return errBlocked
		}
		moved[unit] = true
		return nil
	})
	if s.rules.Allows(world.Strike) || s.rules.Allows(world.Build) {
		s.rehearse(m) // they are judged from where the steps lead
	}
}

func (m *Move) run(s *Stepper) {
	if !m.AtOnce {
		s.inSequence(m.Order, performers{world.Move: m})
		return
	}
	units := s.world.Units
	for i := range s.orders {
		if o := &s.orders[i]; s.stands(i) && units[o.Unit].Health > 0 {
			u, to := &units[o.Unit], s.world.Destination(o)
			if s.rules.cools && to != u.Cell {
				u.MoveWait += s.rules.Kits[u.Type].StepCooldown(s.world.Board, s.world.Board.Way(u.Cell, to))
			}
			u.Cell = to
		}
	}
	if s.rehearsing() {
		return // the enemy may yet get out of the way
	}
	s.locate()
	for i := range units {
		if last := s.unitAt(units[i].Cell); units[i].Health > 0 && last != int32(i) {
			units[i].Health, units[last].Health = 0, 0
		}
	}
}

func (*Move) perform(s *Stepper, unit int32, a *world.Action) error {
	u, b := &s.world.Units[unit], s.world.Board
	way := b.Way(u.Cell, a.Cell)
	switch {
	case s.rules.Units[u.Type].Immobile:
		return errImmobile
	case u.MoveWait >= s.rules.Rate:
		return errCooling
	case way < 0 || way == b.Ways:
		return errNotAdjacent
	}
	if err := s.enterable(u.Side, a.Cell); err != nil {
		return err
	}
	s.standing[u.Cell] = 0
	u.Cell = a.Cell
	u.MoveWait += s.rules.Kits[u.Type].StepCooldown(b, way)
	s.place(unit)
	return nil
}

// enterable says why a side cannot put a unit on a cell now. It follows a locate.
// A rehearsal gives the benefit of the doubt where an enemy stands who could leave.
func (s *Stepper) enterable(side int32, c board.Cell) error {
	w := s.world
	if s.rules.Wall(w, c) || s.isBarred(c) {
		return errBlocked
	}
	if other := s.unitAt(c); other != world.Nobody && w.Units[other].Health > 0 {
		if u := &w.Units[other]; !s.rehearsing() || u.Side == side || s.rules.Units[u.Type].Immobile {
			return errTaken
		}
	}
	return nil
}

// isBarred reports whether a site that blocks lay on a cell at the last locate.
func (s *Stepper) isBarred(c board.Cell) bool {
	if !s.barsListed {
		s.barred, s.barsListed = s.barred[:0], true
		for i := range s.world.Sites {
			if site := &s.world.Sites[i]; s.rules.Sites[site.Type].Blocks {
				s.barred = append(s.barred, site.Cell)
			}
		}
		slices.Sort(s.barred)
	}
	_, found := slices.BinarySearch(s.barred, c)
	return found
}

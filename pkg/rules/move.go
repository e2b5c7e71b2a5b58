package rules

import (
	"errors"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Move is the phase in which units step to neighbouring cells.
type Move struct {
	// AtOnce means that all move together, so a unit may enter a cell that another is leaving.
	AtOnce bool
}

var (
	errImmobile    = errors.New("the unit cannot move")
	errMovedTwice  = errors.New("the unit has already been given a move")
	errNotAdjacent = errors.New("the cell is not next to the unit")
	errBlocked     = errors.New("the cell is blocked")
)

func (r *Rules) newMove(in *api.Move) (*Move, error) {
	if in.GetCollision() != api.Collision_COLLISION_KILLS {
		return nil, fault.At("collision", "set it to COLLISION_KILLS")
	}
	return &Move{AtOnce: true}, r.needGrid("collision")
}

// Footing tells which cells can be entered this turn, other units aside.
type Footing struct {
	rules   *Rules
	world   *world.World
	blocked []uint64 // a bit for each cell under a site that blocks
}

// Footing surveys a world's obstacles.
func (r *Rules) Footing(w *world.World) Footing {
	f := Footing{r, w, make([]uint64, (w.Board.Size+63)/64)}
	for i := range w.Sites {
		if site := &w.Sites[i]; r.Sites[site.Type].Blocks {
			f.blocked[site.Cell/64] |= 1 << (site.Cell % 64)
		}
	}
	return f
}

// Open reports whether a cell is free of walls and of sites that block.
func (f Footing) Open(c board.Cell) bool {
	return !f.rules.Wall(f.world, c) && f.blocked[c/64]>>(c%64)&1 == 0
}

// Step gives the cell that a unit reaches by a way, or Nowhere if it cannot go that way.
// The way after the last is to stay.
func (f Footing) Step(unit int32, way int) board.Cell {
	u, b := &f.world.Units[unit], f.world.Board
	if way == b.Ways {
		return u.Cell
	}
	if to := b.Around(u.Cell)[way]; to != u.Cell && f.Open(to) && !f.rules.Units[u.Type].Immobile {
		return to
	}
	return board.Nowhere
}

func (*Move) carriesOut(kind world.Kind) bool { return kind == world.Move }

func (*Move) screen(s *screening) {
	footing := s.rules.Footing(s.world)
	moved := make([]bool, len(s.world.Units))
	s.each(world.Move, func(unit int32, a *world.Action) error {
		u, b := &s.world.Units[unit], s.world.Board
		switch way := b.Way(u.Cell, a.Cell); {
		case s.rules.Units[u.Type].Immobile:
			return errImmobile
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
}

func (*Move) run(s *Stepper) {
	units := s.world.Units
	for i := range s.orders {
		if o := &s.orders[i]; units[o.Unit].Health > 0 {
			units[o.Unit].Cell = s.world.Destination(o)
		}
	}
	s.locate()
	for i := range units {
		if last := s.unitAt(units[i].Cell); units[i].Health > 0 && last != int32(i) {
			units[i].Health, units[last].Health = 0, 0
		}
	}
}

package fight

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
)

// spot is a cell with its coordinates worked out, since drills measure between the same cells many times.
type spot struct {
	x, y int32
	cell board.Cell
}

// gap is the way between two cells, as columns and rows that are not negative. On hexes it is steps and 0.
type gap struct{ dx, dy int32 }

// ruler measures a board as the board itself does, but from spots and without a call.
type ruler struct {
	board  *board.Board
	hexes  bool
	around gap // the way round a board that wraps
}

func newRuler(b *board.Board) ruler {
	r := ruler{b, b.Shape == api.Shape_SHAPE_HEXES, gap{b.Width, b.Height}}
	if !b.Wraps {
		r.around = gap{2 * board.MaxSide, 2 * board.MaxSide}
	}
	return r
}

func (r *ruler) spot(c board.Cell) spot {
	x, y := r.board.XY(c)
	if r.hexes {
		x, y = r.board.Axial(c)
	}
	return spot{x, y, c}
}

func (r *ruler) gap(a, b spot) gap {
	x, y := a.x-b.x, a.y-b.y
	dx, dy := max(x, -x), max(y, -y)
	if r.hexes {
		return gap{max(dx, dy, x+y, -x-y), 0}
	}
	return gap{min(dx, r.around.dx-dx), min(dy, r.around.dy-dy)}
}

func (r *ruler) covers(g gap, radius board.Radius) bool { return r.board.Covers(g.dx, g.dy, radius) }

// closer gives what is left of a gap after the best single step.
func (r *ruler) closer(g gap) gap {
	if r.board.Ways == 8 {
		return gap{max(g.dx-1, 0), max(g.dy-1, 0)}
	}
	return gap{max(g.dx, g.dy, 1) - 1, min(g.dx, g.dy)}
}

func (g gap) squared() int32 { return g.dx*g.dx + g.dy*g.dy }

// PullStraight sets the gain of each step from a cell by how much nearer it comes to a goal, as the crow flies.
func PullStraight(gains []float32, b *board.Board, from, goal board.Cell, perCell float32) {
	distance := Root(b.Squared(from, goal))
	for way, cell := range b.Around(from) {
		gains[way] = perCell * (distance - Root(b.Squared(cell, goal)))
	}
}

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

// ruler measures a board.
type ruler struct {
	board *board.Board
	plain bool // squares that do not wrap
}

func newRuler(b *board.Board) ruler {
	return ruler{b, b.Shape == api.Shape_SHAPE_SQUARES && !b.Wraps}
}

func (r ruler) spot(c board.Cell) spot {
	x, y := r.board.XY(c)
	return spot{x, y, c}
}

func (r ruler) gap(a, b spot) gap {
	if r.plain {
		return gap{max(a.x-b.x, b.x-a.x), max(a.y-b.y, b.y-a.y)}
	}
	return r.bentGap(a.cell, b.cell)
}

func (r ruler) bentGap(a, b board.Cell) gap {
	if r.board.Shape == api.Shape_SHAPE_HEXES {
		return gap{r.board.Steps(a, b), 0}
	}
	dx, dy := r.board.Offset(a, b)
	return gap{max(dx, -dx), max(dy, -dy)}
}

func (r ruler) covers(g gap, radius board.Radius) bool { return r.board.Covers(g.dx, g.dy, radius) }

// closer gives what is left of a gap after the best single step.
func (r ruler) closer(g gap) gap {
	if r.board.Ways == 8 {
		return gap{max(g.dx-1, 0), max(g.dy-1, 0)}
	}
	return gap{max(g.dx, g.dy, 1) - 1, min(g.dx, g.dy)}
}

func (g gap) squared() int32 { return g.dx*g.dx + g.dy*g.dy }

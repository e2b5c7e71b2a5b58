package volley

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// columns lists a world's units by their column, so that a large army is not weighed pair by pair.
type columns struct {
	board *board.Board
	first []int32 // for each column, 1 + a unit in it, or 0
	next  []int32 // for each unit, 1 + another in its column, or 0
}

func newColumns(w *world.World) columns {
	c := columns{w.Board, make([]int32, w.Board.Width), make([]int32, len(w.Units))}
	for i := range w.Units {
		x, _ := w.Board.XY(w.Units[i].Cell)
		c.first[x], c.next[i] = int32(i)+1, c.first[x]
	}
	return c
}

// near visits, once each, the units that are at most some columns from a cell.
func (c *columns) near(cell board.Cell, extent int32, visit func(unit int32)) {
	x, _ := c.board.XY(cell)
	width := c.board.Width
	from, to := max(x-extent, 0), min(x+extent+1, width)
	if c.board.Wraps {
		from = x + width - extent%width
		to = from + min(2*extent+1, width)
	}
	for column := from; column < to; column++ {
		for entry := c.first[column%width]; entry != 0; entry = c.next[entry-1] {
			visit(entry - 1)
		}
	}
}

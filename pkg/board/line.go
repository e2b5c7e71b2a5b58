package board

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// nudge settles which way a line passes where it runs along the edge between two cells.
const nudge = 1e-6

// line runs from the centre of one grid cell to that of another, in axial coordinates on hexes.
type line struct {
	board        *Board
	x, y, dx, dy int32
	length       int32 // the cells on it, its start aside
}

func (b *Board) line(from, to Cell) line {
	if b.Shape == api.Shape_SHAPE_HEXES {
		q, r := b.Axial(from)
		toQ, toR := b.Axial(to)
		return line{b, q, r, toQ - q, toR - r, b.Steps(from, to)}
	}
	x, y := b.XY(from)
	dx, dy := b.Offset(from, to)
	return line{b, x, y, dx, dy, max(abs(dx), abs(dy))}
}

// cell gives the nth cell along the line, which may be past its end, or Nowhere off the board.
func (l *line) cell(n int32, lean float64) Cell {
	x, y := float64(l.dx*n)/float64(l.length)+lean, float64(l.dy*n)/float64(l.length)+2*lean
	nearX, nearY := math.Round(x), math.Round(y)
	if l.board.Shape != api.Shape_SHAPE_HEXES {
		return l.board.At(l.x+int32(nearX), l.y+int32(nearY))
	}
	// A hex's three coordinates sum to 0, so the one that is rounded furthest gives way.
	nearZ := math.Round(-x - y)
	switch offX, offY, offZ := math.Abs(nearX-x), math.Abs(nearY-y), math.Abs(nearZ+x+y); {
	case offX > offY && offX > offZ:
		nearX = -nearY - nearZ
	case offY > offZ:
		nearY = -nearX - nearZ
	}
	return l.board.At(l.board.skew(l.x+int32(nearX), l.y+int32(nearY), 1))
}

// Clear reports whether nothing stops the straight line between two grid cells, the ends aside. One that
// runs along an edge may pass on either hand. The answer is the same in both directions.
func (b *Board) Clear(from, to Cell, stops func(Cell) bool) bool {
	l := b.line(from, to)
	for _, lean := range [...]float64{nudge, -nudge} {
		n := int32(1)
		for ; n < l.length; n++ {
			if c := l.cell(n, lean); c == Nowhere || stops(c) {
				break
			}
		}
		if n >= l.length {
			return true
		}
	}
	return false
}

// Beyond gives the cell that lies some cells further along the line from one grid cell through another.
// Off the board it gives Nowhere. The two must differ.
func (b *Board) Beyond(from, through Cell, cells int32) Cell {
	l := b.line(from, through)
	if b.Ways == 4 && abs(l.dx) >= abs(l.dy) { // there is no diagonal to go along
		return b.At(l.x+l.dx+cells*l.dx/l.length, l.y+l.dy)
	} else if b.Ways == 4 {
		return b.At(l.x+l.dx, l.y+l.dy+cells*l.dy/l.length)
	}
	return l.cell(l.length+cells, nudge)
}

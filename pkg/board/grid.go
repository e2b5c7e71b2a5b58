package board

import "github.com/turnmesh/turnmesh/pkg/api"

// The ways from a square, straight ones first: north, east, south, west, then NE, SE, SW, NW.
var squareWays = [8][2]int32{{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}}

// The ways from a hex in axial coordinates. With pointed tops: NW, NE, E, SE, SW, W.
var hexWays = [6][2]int32{{0, -1}, {1, -1}, {1, 0}, {0, 1}, {-1, 1}, {-1, 0}}

// XY gives a grid cell's column and row.
func (b *Board) XY(c Cell) (x, y int32) {
	row := uint32(c) / uint32(b.Width)
	return int32(c) - int32(row)*b.Width, int32(row)
}

// At gives the cell at x, y, wrapping if the board does. Off the board it gives Nowhere.
func (b *Board) At(x, y int32) Cell {
	if uint32(x) >= uint32(b.Width) || uint32(y) >= uint32(b.Height) {
		if !b.Wraps {
			return Nowhere
		}
		x, y = (x%b.Width+b.Width)%b.Width, (y%b.Height+b.Height)%b.Height
	}
	return Cell(y*b.Width + x)
}

// Table lists every grid cell's neighbours, Ways to a cell. A way off the board leads back to the
// cell itself, so that searches need no test for the edge.
func (b *Board) Table() []Cell {
	b.tabulate.Do(func() {
		b.next = make([]Cell, 0, b.Size*b.Ways)
		for c := range Cell(b.Size) {
			for way := range b.Ways {
				to := b.Toward(c, way)
				if to == Nowhere {
					to = c
				}
				b.next = append(b.next, to)
			}
		}
	})
	return b.next
}

// Around is one cell's row of Table.
func (b *Board) Around(c Cell) []Cell {
	return b.Table()[int(c)*b.Ways:][:b.Ways]
}

// Toward gives the grid cell one step along a way, or Nowhere.
func (b *Board) Toward(c Cell, way int) Cell {
	x, y := b.XY(c)
	if b.Shape == api.Shape_SHAPE_SQUARES {
		return b.At(x+squareWays[way][0], y+squareWays[way][1])
	}
	q, r := b.skew(x, y, -1)
	return b.At(b.skew(q+hexWays[way][0], r+hexWays[way][1], 1))
}

// Way gives the way from one grid cell to another: Ways if they are the same, -1 if they are apart.
func (b *Board) Way(from, to Cell) int {
	if from == to {
		return b.Ways
	}
	for way, next := range b.Around(from) {
		if next == to {
			return way
		}
	}
	return -1
}

// skew converts hex coordinates: offset to axial with sign -1, and back with sign 1.
func (b *Board) skew(x, y, sign int32) (int32, int32) {
	switch b.Stagger {
	case api.Stagger_STAGGER_ODD_ROWS_LEFT:
		return x + sign*((y+1)>>1), y
	case api.Stagger_STAGGER_ODD_COLUMNS_DOWN:
		return x, y + sign*(x>>1)
	case api.Stagger_STAGGER_ODD_COLUMNS_UP:
		return x, y + sign*((x+1)>>1)
	default:
		return x + sign*(y>>1), y
	}
}

// Offset gives the shortest displacement from one grid cell to another.
func (b *Board) Offset(from, to Cell) (dx, dy int32) {
	fx, fy := b.XY(from)
	tx, ty := b.XY(to)
	dx, dy = tx-fx, ty-fy
	if b.Wraps {
		return shortWay(dx, b.Width), shortWay(dy, b.Height)
	}
	return dx, dy
}

func shortWay(d, side int32) int32 {
	switch {
	case 2*d > side:
		return d - side
	case 2*d <= -side:
		return d + side
	}
	return d
}

// Steps counts the steps between two cells of an empty grid.
func (b *Board) Steps(from, to Cell) int32 {
	if b.Shape == api.Shape_SHAPE_HEXES {
		fx, fy := b.XY(from)
		tx, ty := b.XY(to)
		fq, fr := b.skew(fx, fy, -1)
		tq, tr := b.skew(tx, ty, -1)
		return max(abs(tq-fq), abs(tr-fr), abs(tq-fq+tr-fr))
	}
	return b.squareSteps(b.Offset(from, to))
}

func (b *Board) squareSteps(dx, dy int32) int32 {
	if b.Ways == 8 {
		return max(abs(dx), abs(dy))
	}
	return abs(dx) + abs(dy)
}

// Squared gives dx*dx + dy*dy between two squares, or the square of the steps between two hexes.
func (b *Board) Squared(from, to Cell) int32 {
	if b.Shape == api.Shape_SHAPE_HEXES {
		steps := b.Steps(from, to)
		return steps * steps
	}
	dx, dy := b.Offset(from, to)
	return dx*dx + dy*dy
}

func abs(n int32) int32 { return max(n, -n) }

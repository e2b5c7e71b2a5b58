package board

// Symmetry maps a board of squares onto itself: it may swap the axes, then mirror either, then shift.
type Symmetry struct {
	Turn   int32 // bit 0 mirrors x, bit 1 mirrors y, bit 2 swaps the axes
	DX, DY int32
}

// Turns counts the board's mirrors and quarter turns. Axes can be swapped only if the sides are equal.
func (b *Board) Turns() int32 {
	if b.Width == b.Height {
		return 8
	}
	return 4
}

// Mapping gives the symmetry with a given Turn that takes one cell to another.
func (b *Board) Mapping(turn int32, from, to Cell) Symmetry {
	fx, fy := b.XY(b.Image(Symmetry{Turn: turn}, from))
	tx, ty := b.XY(to)
	return Symmetry{turn, (tx - fx + b.Width) % b.Width, (ty - fy + b.Height) % b.Height}
}

// Allows reports whether s maps the board onto itself. Only a board that wraps can be shifted.
func (b *Board) Allows(s Symmetry) bool {
	inRange := uint32(s.Turn) < uint32(b.Turns()) && uint32(s.DX) < uint32(b.Width) && uint32(s.DY) < uint32(b.Height)
	return inRange && (b.Wraps || s.DX == 0 && s.DY == 0)
}

// Image gives the cell to which s takes c.
func (b *Board) Image(s Symmetry, c Cell) Cell {
	x, y := b.XY(c)
	if s.Turn&4 != 0 {
		x, y = y, x
	}
	return b.columnImage(s, x) + b.rowImage(s, y)
}

// Tabulate fills a list for the columns and one for the rows, such that the image of x, y is columns[x] + rows[y].
func (b *Board) Tabulate(s Symmetry, columns, rows []Cell) {
	if s.Turn&4 != 0 {
		columns, rows = rows, columns
	}
	for x := range columns {
		columns[x] = b.columnImage(s, int32(x))
	}
	for y := range rows {
		rows[y] = b.rowImage(s, int32(y))
	}
}

func (b *Board) columnImage(s Symmetry, x int32) Cell { return slide(x, s.DX, b.Width, s.Turn&1 != 0) }

func (b *Board) rowImage(s Symmetry, y int32) Cell {
	return slide(y, s.DY, b.Height, s.Turn&2 != 0) * Cell(b.Width)
}

func slide(at, by, length int32, mirrored bool) Cell {
	if mirrored {
		at = length - 1 - at
	}
	if at += by; at >= length {
		at -= length
	}
	return Cell(at)
}

// Compose gives the symmetry that is first and then second.
func (b *Board) Compose(first, second Symmetry) Symmetry {
	both := func(c Cell) Cell { return b.Image(second, b.Image(first, c)) }
	right, below := b.At(1, 0), b.At(0, 1)
	for turn := range b.Turns() {
		if s := b.Mapping(turn, 0, both(0)); b.Image(s, right) == both(right) && b.Image(s, below) == both(below) {
			return s
		}
	}
	return Symmetry{}
}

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
	if s.Turn&1 != 0 {
		x = b.Width - 1 - x
	}
	if s.Turn&2 != 0 {
		y = b.Height - 1 - y
	}
	if x += s.DX; x >= b.Width {
		x -= b.Width
	}
	if y += s.DY; y >= b.Height {
		y -= b.Height
	}
	return Cell(y*b.Width + x)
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

package board

// Offsets says what Table does in a byte a cell, which keeps searches of large grids in the cache.
// Cells fall into a few classes, by edge and parity, within which each way adds the same to a cell's number.
type Offsets struct {
	class []uint8
	ways  [16][8]Cell
}

// From gives what each way adds to c. A way off the board adds nothing.
func (o *Offsets) From(c Cell) *[8]Cell { return &o.ways[o.class[c]&15] }

// Offsets gives a grid's offsets.
func (b *Board) Offsets() *Offsets {
	b.classify.Do(func() {
		o := &b.offsets
		o.class = make([]uint8, 0, b.Size)
		var known [16]bool
		for y := range b.Height {
			for x := range b.Width {
				c, class := Cell(len(o.class)), 4*lineClass(y, b.Height)+lineClass(x, b.Width)
				o.class = append(o.class, class)
				for way := 0; !known[class] && way < b.Ways; way++ {
					if to := b.Toward(c, way); to != Nowhere {
						o.ways[class][way] = to - c
					}
				}
				known[class] = true
			}
		}
	})
	return &b.offsets
}

// lineClass tells apart even, odd, first and last rows or columns.
func lineClass(i, count int32) uint8 {
	switch i {
	case 0:
		return 2
	case count - 1:
		return 3
	}
	return uint8(i & 1)
}

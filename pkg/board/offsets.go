package board

// Offsets says what Table does in a byte a cell, which keeps searches of large grids in the cache.
// Cells fall into a few classes, by edge and parity, within which each way adds the same to a cell's number.
type Offsets struct {
	Classes []uint8 // of each cell
	ways    [16][8]Cell
}

// OnEdge holds the bits of a class that mark the first and last rows and columns.
const OnEdge = 0b1010

// From gives what each way adds to c. A way off the board adds nothing.
func (o *Offsets) From(c Cell) *[8]Cell { return &o.ways[o.Classes[c]&15] }

// Offsets gives a grid's offsets.
func (b *Board) Offsets() *Offsets {
	b.classify.Do(func() {
		o := &b.offsets
		o.Classes = make([]uint8, 0, b.Size)
		var known [16]bool
		for y := range b.Height {
			for x := range b.Width {
				c, class := Cell(len(o.Classes)), 4*lineClass(y, b.Height)+lineClass(x, b.Width)
				o.Classes = append(o.Classes, class)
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

package board

// Axial gives a hex's axial coordinates, in which a way is the same offset from every hex.
func (b *Board) Axial(c Cell) (q, r int32) {
	x, y := b.XY(c)
	return b.skew(x, y, -1)
}

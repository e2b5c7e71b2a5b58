package world

import (
	"math/bits"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// A patch is the walls in a square of this side, as bits. Symmetries are found by matching patches.
const patchSide = 5

// likeness is how an anchor's patch would look, mirrored or turned.
type likeness struct {
	anchor board.Cell
	turn   int32
	patch  uint32
}

// sift lists, in one pass, the cells whose patches may be among some likenesses.
func sift(patches []uint32, likenesses []likeness) (places []board.Cell) {
	var wanted [1 << 12]bool
	hash := func(patch uint32) uint32 { return patch * 2654435761 >> 20 }
	for _, like := range likenesses {
		wanted[hash(like.patch)] = true
	}
	for c, patch := range patches {
		if wanted[hash(patch)] && patch != 0 {
			places = append(places, board.Cell(c))
		}
	}
	return places
}

// patches gives, for each cell, a bit for each cell of the square around it that is not plain
// ground, row by row. It gives 0 unless all of the square has been seen.
func (m *Memory) patches() []uint32 {
	w, b := m.World, m.World.Board
	const unseen, half = 1 << 31, patchSide / 2
	width, height := int(b.Width), int(b.Height)
	strips, patches := make([]uint32, b.Size), make([]uint32, b.Size)
	const foggy = 1 << 16 // the bit, of a cell that is unseen, beside the one for a wall
	bitsOf := func(c int) uint32 { return uint32(Flag(w.Terrain[c] != 0) | Flag(w.Age[c] == NeverSeen)*foggy) }
	for row := 0; row < b.Size; row += width {
		var window uint32
		for i := range patchSide - 1 {
			window |= bitsOf(row+(width-half+i)%width) << (i + 1)
		}
		for x := range width {
			ahead := x + half
			if ahead >= width {
				ahead -= width
			}
			window = window>>1&^(foggy>>1) | bitsOf(row+ahead)<<(patchSide-1)
			strips[row+x] = window%foggy | uint32(Flag(window >= foggy))*unseen
		}
	}
	for y := range height {
		out := patches[y*width:][:width]
		strip := func(dy int) []uint32 { return strips[(y+dy+height)%height*width:][:width] }
		a, b, c, d, e := strip(-2), strip(-1), strip(0), strip(1), strip(2)
		for x := range out {
			if (a[x]|b[x]|c[x]|d[x]|e[x])&unseen == 0 {
				out[x] = a[x] | b[x]<<patchSide | c[x]<<(2*patchSide) | d[x]<<(3*patchSide) | e[x]<<(4*patchSide)
			}
		}
	}
	return patches
}

// variety counts the neighbours in a patch that differ.
func variety(patch uint32) int {
	const notLastColumn, notLastRow = 0b01111_01111_01111_01111_01111, 1<<20 - 1
	return bits.OnesCount32((patch^patch>>1)&notLastColumn) + bits.OnesCount32((patch^patch>>patchSide)&notLastRow)
}

var patchBoard = &board.Board{Width: patchSide, Height: patchSide}

func turned(patch uint32, turn int32) (out uint32) {
	for c := range board.Cell(patchSide * patchSide) {
		out |= patch >> c & 1 << patchBoard.Image(board.Symmetry{Turn: turn}, c)
	}
	return out
}

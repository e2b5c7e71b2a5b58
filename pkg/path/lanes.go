package path

import (
	"encoding/binary"
	"math/bits"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// The straight ways of a board of squares, in the board's order: north, east, south, west.
var wayX, wayY = [4]int{0, 1, 0, -1}, [4]int{-1, 0, 1, 0}

// lanes holds a grid's walls as bits, once for each straight way, turned so that a step that way is
// always the next bit. A border of wall surrounds the grid.
type lanes [4]lane

type lane struct {
	walls []byte
	// stops marks the walls, and each cell that has just passed the end of a wall on either side:
	// the only places where a shortest way needs to turn.
	stops          []byte
	origin, dx, dy int // give a cell's bit
	pitch          int // bytes in a line
}

func newLanes(b *board.Board, cost []uint8) *lanes {
	ls, width, height := new(lanes), int(b.Width), int(b.Height)
	for way := range ls {
		l := &ls[way]
		along, across := width, height
		if wayX[way] == 0 {
			along, across = height, width
		}
		l.pitch = (along + 2 + 7) / 8
		forward, line := wayX[way]+wayY[way], 8*l.pitch
		l.origin, l.dx, l.dy = 8+line+1, forward, line
		if wayX[way] == 0 {
			l.dx, l.dy = line, forward
		}
		if forward < 0 {
			l.origin += along - 1
		}
		// A byte before the first line and a word after the last let every read run over.
		l.walls = make([]byte, 1+(across+2)*l.pitch+8)
		for i := range l.walls {
			l.walls[i] = 0xff
		}
		for y := range height {
			walls, i, dx := l.walls, l.bit(0, y), l.dx
			for _, price := range cost[y*width:][:width] {
				walls[i>>3] ^= min(price, 1) << (i & 7)
				i += dx
			}
		}
		l.stops = append([]byte(nil), l.walls...)
		for i := range l.stops {
			l.restop(i)
		}
	}
	return ls
}

// copyFrom makes ls equal to other, reusing its storage.
func (ls *lanes) copyFrom(other *lanes) {
	for way, l := range other {
		l.walls, l.stops = append(ls[way].walls[:0], l.walls...), append(ls[way].stops[:0], l.stops...)
		ls[way] = l
	}
}

// set makes a cell a wall or opens it.
func (ls *lanes) set(x, y int32, wall bool) {
	for way := range ls {
		l := &ls[way]
		i := l.bit(int(x), int(y))
		if l.walls[i>>3] &^= 1 << (i & 7); wall {
			l.walls[i>>3] |= 1 << (i & 7)
		}
		l.restop(i >> 3)
		for at := i >> 3; at <= (i+1)>>3; at++ {
			l.restop(at - l.pitch)
			l.restop(at + l.pitch)
		}
	}
}

// restop works out one byte of stops. Those of the border never change.
func (l *lane) restop(i int) {
	if i <= l.pitch || i+l.pitch >= len(l.walls) {
		return
	}
	passed := func(side int) byte { return (l.walls[side]<<1 | l.walls[side-1]>>7) &^ l.walls[side] }
	l.stops[i] = l.walls[i] | passed(i-l.pitch) | passed(i+l.pitch)
}

func (l *lane) bit(x, y int) int { return l.origin + x*l.dx + y*l.dy }

// wall gives 1 for a wall and 0 for an open cell.
func (l *lane) wall(i int) uint { return uint(l.walls[i>>3]) >> (i & 7) & 1 }

// stop finds the first stop after bit i.
func (l *lane) stop(i int) int {
	for i++; ; i += 56 {
		if word := binary.LittleEndian.Uint64(l.stops[i>>3:]) >> (i & 7); word != 0 {
			return i + bits.TrailingZeros64(word)
		}
	}
}

package path

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// The straight ways of a board of squares, in the board's order: north, east, south, west.
var wayX, wayY = [4]int{0, 1, 0, -1}, [4]int{-1, 0, 1, 0}

// lanes holds a grid as bits, once for each straight way, turned so that a step that way is always
// the next bit. A border of wall surrounds the grid. Changing a cell changes only a few bytes.
type lanes [4]lane

type lane struct {
	walls bitmap
	// stops marks the walls and the turns. A turn is a cell that has just passed the end of a wall
	// on either side: nowhere else need a shortest way leave a straight line.
	stops bitmap
	leads bitmap // the next stop is a turn
	ends  bitmap // there is no diagonal step ahead and to the right

	origin, dx, dy int // give a cell's bit
	right          int // the bytes from a line to the one on its right
}

type bitmap []byte

func (b bitmap) has(i int) bool { return uint32(b[i>>3])&(1<<(i&7)) != 0 }

// ahead gives a byte with each bit replaced by the one after it.
func (b bitmap) ahead(i int) byte { return b[i]>>1 | b[i+1]<<7 }

func newLanes(b *board.Board, cost []uint8) *lanes {
	ls, width, height := new(lanes), int(b.Width), int(b.Height)
	for way := range ls {
		l := &ls[way]
		along, across := width, height
		if wayX[way] == 0 {
			along, across = height, width
		}
		forward, line := wayX[way]+wayY[way], (along+2+7)&^7
		l.origin, l.dx, l.dy = 8+line+1, forward, line
		if wayX[way] == 0 {
			l.dx, l.dy = line, forward
		}
		if forward < 0 {
			l.origin += along - 1
		}
		l.right = (wayX[(way+1)&3]*l.dx + wayY[(way+1)&3]*l.dy) / 8
		// A byte before the first line and a word after the last let every read run over.
		size := 1 + (across+2)*line/8 + 8
		l.walls, l.stops = bytes.Repeat([]byte{0xff}, size), bytes.Repeat([]byte{0xff}, size)
		l.leads, l.ends = make(bitmap, size), make(bitmap, size)
		for y := range height {
			walls, i, dx := l.walls, l.bit(0, y), l.dx
			for _, price := range cost[y*width:][:width] {
				walls[i>>3] ^= min(price, 1) << (i & 7)
				i += dx
			}
		}
		for i := size - 1; i >= 0; i-- {
			l.derive(i)
		}
	}
	return ls
}

// copyFrom makes ls equal to other, reusing its storage.
func (ls *lanes) copyFrom(other *lanes) {
	for way, l := range other {
		old := &ls[way]
		l.walls, l.stops = append(old.walls[:0], l.walls...), append(old.stops[:0], l.stops...)
		l.leads, l.ends = append(old.leads[:0], l.leads...), append(old.ends[:0], l.ends...)
		*old = l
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
		for side := -1; side <= 1; side++ {
			at := (i+1)>>3 + side*l.right
			for l.derive(at); l.derive(at - 1); {
				at--
			}
		}
	}
}

// derive works out one byte of each bitmap from the walls and the next byte, and reports whether
// its leads changed. The border's lines never do.
func (l *lane) derive(i int) bool {
	walls, pitch := l.walls, max(l.right, -l.right)
	if i <= pitch || i+pitch+1 >= len(walls) {
		return false
	}
	passed := func(side int) byte { return (walls[side]<<1 | walls[side-1]>>7) &^ walls[side] }
	l.stops[i] = walls[i] | passed(i-pitch) | passed(i+pitch)
	l.ends[i] = walls.ahead(i) | walls[i+l.right] | walls.ahead(i+l.right)
	// Leads spread back from each turn through the cells that are not stops, twice as far in each round.
	through := ^l.stops.ahead(i)
	leads := ^through&^walls.ahead(i) | through&(l.leads[i+1]<<7)
	leads, through = leads|through&(leads>>1), through&(through>>1)
	leads, through = leads|through&(leads>>2), through&(through>>2)
	leads |= through & (leads >> 4)
	changed := l.leads[i] != leads
	l.leads[i] = leads
	return changed
}

func (l *lane) bit(x, y int) int { return l.origin + x*l.dx + y*l.dy }

// stop finds the first stop after bit i.
func (l *lane) stop(i int) int {
	for i++; ; i += 56 {
		if word := binary.LittleEndian.Uint64(l.stops[i>>3:]) >> (i & 7); word != 0 {
			return i + bits.TrailingZeros64(word)
		}
	}
}

// glide takes diagonal steps from bit i of a lane and bit k of the next one clockwise, and gives their
// number. It takes one, then goes on until the diagonal ends, a turn comes into line, or it has taken pause.
func glide(left, right *lane, i, k, pause int) (steps int) {
	ends, leftLeads, rightLeads := left.ends, left.leads[:len(left.ends)], right.leads
	di, dk := 1+8*left.right, 1-8*right.right
	for {
		steps, i, k = steps+1, i+di, k+dk
		if (ends[i>>3]|leftLeads[i>>3])>>(i&7)&1|rightLeads[k>>3]>>(k&7)&1 != 0 || steps == pause {
			return steps
		}
	}
}

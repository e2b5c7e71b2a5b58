// Package path finds distances and ways on a board.
package path

import (
	"math"
	"slices"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// What a field holds for a cell that has no distance.
const (
	Unreached = math.MaxInt32
	Blocked   = -1
)

// Field is a breadth-first search over a grid, grown a ring at a time. Sources may join at any ring.
type Field struct {
	// Dist holds each cell's ring, or Unreached or Blocked.
	Dist []int32

	board      *board.Board
	offsets    *board.Offsets
	queue      []board.Cell
	head, tail int // the last ring is queue[head:tail]
	depth      int32
	open       queue // for Aim
}

var fields = sync.Pool{New: func() any { return new(Field) }}

// NewField makes an empty field. walls tells which kinds of terrain block. Release it after use.
func NewField(b *board.Board, terrain []uint8, walls *[256]bool) *Field {
	f := fields.Get().(*Field)
	*f = Field{
		board: b, offsets: b.Offsets(), open: f.open,
		Dist:  slices.Grow(f.Dist[:0], b.Size)[:b.Size],
		queue: slices.Grow(f.queue[:0], b.Size)[:b.Size],
	}
	var blank [256]int32
	for kind, wall := range walls {
		blank[kind] = Unreached
		if wall {
			blank[kind] = Blocked
		}
	}
	for c, kind := range terrain[:len(f.Dist)] {
		f.Dist[c] = blank[kind]
	}
	return f
}

// Release gives the field's storage back for reuse.
func (f *Field) Release() { fields.Put(f) }

// Clear forgets all distances, in time proportional to the cells reached. Blocked cells stay so.
func (f *Field) Clear() {
	if dist := f.Dist; f.tail > len(dist)/2 { // then a sweep is quicker than jumping about
		for c, old := range dist {
			dist[c] = old | Unreached // Blocked has every bit set
		}
	} else {
		for _, c := range f.queue[:f.tail] {
			dist[c] = Unreached
		}
	}
	f.head, f.tail, f.depth = 0, 0, 0
}

// Block closes a cell of a cleared field.
func (f *Field) Block(c board.Cell) { f.Dist[c] = Blocked }

// Unblock opens a cell of a cleared field.
func (f *Field) Unblock(c board.Cell) { f.Dist[c] = Unreached }

// Seed adds a source to the last ring. It reports false if the cell is blocked or already reached.
func (f *Field) Seed(c board.Cell) bool {
	if f.Dist[c] != Unreached {
		return false
	}
	f.Dist[c], f.queue[f.tail] = f.depth, c
	f.tail++
	return true
}

// Depth is the distance of the last ring.
func (f *Field) Depth() int32 { return f.depth }

// Ring lists the cells of the last ring.
func (f *Field) Ring() []board.Cell { return f.queue[f.head:f.tail] }

// Reached lists every cell reached, nearest first.
func (f *Field) Reached() []board.Cell { return f.queue[:f.tail] }

// Has reports whether a cell has been reached.
func (f *Field) Has(c board.Cell) bool { return uint32(f.Dist[c]) < Unreached }

// Grow adds the next ring, and reports whether it has any cells.
func (f *Field) Grow() bool {
	f.depth++
	for end, ways := f.tail, f.board.Ways; f.head < end; {
		if ways != 6 {
			if f.growInner(end); f.head == end {
				break
			}
		}
		c := f.queue[f.head]
		for _, offset := range f.offsets.From(c)[:ways] {
			f.Seed(c + offset)
		}
		f.head++
	}
	return f.head < f.tail
}

// growInner is Grow for squares, as far as the first that lies on the board's edge. It is the hot loop
// of a turn, and apart so that all it needs fits in registers.
func (f *Field) growInner(end int) {
	dist, head, tail, depth, width := f.Dist, f.head, f.tail, f.depth, int(f.board.Width)
	queue, classes := f.queue[:len(dist)], f.offsets.Classes[:len(dist)]
	enter := func(to int) {
		if dist[to] == Unreached {
			dist[to], queue[tail] = depth, board.Cell(to)
			tail++
		}
	}
	for diagonals := f.board.Ways == 8; head < end; head++ {
		c := int(queue[head])
		if classes[c]&board.OnEdge != 0 {
			break
		}
		enter(c - width)
		enter(c + 1)
		enter(c + width)
		enter(c - 1)
		if diagonals {
			enter(c - width + 1)
			enter(c + width + 1)
			enter(c + width - 1)
			enter(c - width - 1)
		}
	}
	f.head, f.tail = head, tail
}

// Aim is A*: it fills a cleared field from source only as far as it must to reach goal, and reports
// whether it did. AppendWalk from goal is then a shortest way. It gives up after limit cells.
func (f *Field) Aim(source, goal board.Cell, limit int) bool {
	if f.Dist[goal] == Blocked || f.Dist[source] != Unreached {
		return false
	}
	steps := evenSteps(f.board)
	s := search[int32]{metric: &steps, dist: f.Dist, unreached: Unreached, reached: f.queue[:f.tail], open: &f.open}
	found := s.toGoal(source, goal, limit)
	f.tail = len(s.reached)
	return found
}

// Spread grows the field until it is limit rings deep, or has nowhere to go.
func (f *Field) Spread(limit int32) {
	for f.depth < limit && f.Grow() {
	}
}

// From clears the field and spreads it from one cell.
func (f *Field) From(source board.Cell, limit int32) {
	f.Clear()
	f.Seed(source)
	f.Spread(limit)
}

// AppendWalk adds the cells of a shortest way from c, which has been reached, to a source.
func (f *Field) AppendWalk(cells []board.Cell, c board.Cell) []board.Cell {
	for {
		around := f.board.Around(c)
		way := slices.IndexFunc(around, func(to board.Cell) bool { return f.Has(to) && f.Dist[to] < f.Dist[c] })
		if way < 0 {
			return cells
		}
		c = around[way]
		cells = append(cells, c)
	}
}

// Ways gives a bit for each way from c that leads nearer a source, and for each that leads further off.
func (f *Field) Ways(c board.Cell) (nearer, further uint8) {
	for way, offset := range f.offsets.From(c)[:f.board.Ways] {
		switch to := c + offset; {
		case f.Has(to) && f.Dist[to] < f.Dist[c]:
			nearer |= 1 << way
		case f.Dist[to] > f.Dist[c]:
			further |= 1 << way
		}
	}
	return nearer, further
}

// Slope adds to a unit's gains, one for each way, perStep for a step from c towards a source, and
// takes as much for a step away.
func (f *Field) Slope(gains []float32, c board.Cell, perStep float32) {
	nearer, further := f.Ways(c)
	Tilt(gains, nearer, further, perStep)
}

// Tilt is Slope for ways found earlier.
func Tilt(gains []float32, nearer, further uint8, perStep float32) {
	for way := range gains {
		gains[way] += perStep * float32(int(nearer>>way&1)-int(further>>way&1))
	}
}

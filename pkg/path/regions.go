package path

import (
	"bytes"
	"maps"
	"math/bits"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// regions tells which open cells are joined. It labels runs of open cells in a row, not single cells,
// which makes it quick enough to work out again after a change. On a graph each node is a run,
// and links count in both directions.
type regions struct {
	starts []uint64 // a bit for the first cell of each run
	before []int32  // the runs that start before each word of starts
	label  []int32  // of each run
	count  int
	// opened holds the regions of cells that were opened since the runs were found.
	opened map[board.Cell]int32
}

func newRegions(m *metric, cost []uint8) *regions {
	b := m.board
	r := &regions{starts: make([]uint64, b.Size/64+1), before: make([]int32, b.Size/64+1)}
	width := int(b.Width)
	if b.IsGraph() {
		width = 1
	}
	var ends []board.Cell // both of each run
	for end := width; end <= b.Size; end += width {
		for rest := bytes.TrimLeft(cost[end-width:end], "\x00"); len(rest) > 0; rest = bytes.TrimLeft(rest, "\x00") {
			first, length := end-len(rest), bytes.IndexByte(rest, 0)
			if length < 0 {
				length = len(rest)
			}
			r.starts[first>>6] |= 1 << (first & 63)
			r.label = append(r.label, int32(len(r.label)))
			ends, rest = append(ends, board.Cell(first), board.Cell(first+length-1)), rest[length:]
		}
	}
	for i, word := range r.starts[:len(r.starts)-1] {
		r.before[i+1] = r.before[i] + int32(bits.OnesCount64(word))
	}
	// Wherever two runs touch, an end of one of them touches the other.
	for i, c := range ends {
		r.joinAround(m, cost, int32(i/2), c)
	}
	for run, parent := range r.label {
		if r.label[run] = r.label[parent]; int(parent) == run {
			r.label[run] = int32(r.count)
			r.count++
		}
	}
	return r
}

func (r *regions) joinAround(m *metric, cost []uint8, run int32, c board.Cell) {
	join := func(to board.Cell) {
		if cost[to] != 0 {
			a, b := r.root(run), r.root(r.run(to))
			r.label[max(a, b)] = min(a, b)
		}
	}
	if m.out != nil {
		for _, e := range m.out[c] {
			join(e.To)
		}
		return
	}
	for _, offset := range m.joins(c) {
		join(c + offset)
	}
}

// joins gives the offsets of the cells that are joined to c whenever both are open.
func (m *metric) joins(c board.Cell) []board.Cell {
	ways := m.board.Ways
	if m.corners {
		ways = 4 // such diagonals join nothing new
	}
	return m.board.Offsets().From(c)[:ways]
}

func (r *regions) root(run int32) int32 {
	for r.label[run] != run {
		r.label[run] = r.label[r.label[run]]
		run = r.label[run]
	}
	return run
}

func (r *regions) run(c board.Cell) int32 {
	return r.before[c>>6] + int32(bits.OnesCount64(r.starts[c>>6]<<(63-c&63))) - 1
}

// of gives an open cell's region.
func (r *regions) of(c board.Cell) int32 {
	if region, ok := r.opened[c]; ok {
		return region
	}
	return r.label[r.run(c)]
}

// with gives the regions once a cell has been opened or closed, if its neighbours show that none
// can have been joined or split. Otherwise it gives nil.
func (r *regions) with(m *metric, cost []uint8, c board.Cell) *regions {
	const mostOpened = 64
	switch {
	case m.out != nil, cost[c] == 0 && arcsAround(m.board, cost, c) > 1:
		return nil
	case cost[c] == 0:
		return r
	}
	region := int32(-1)
	for _, offset := range m.joins(c) {
		if to := c + offset; to != c && cost[to] != 0 {
			if region >= 0 && region != r.of(to) {
				return nil
			}
			region = r.of(to)
		}
	}
	if region < 0 || len(r.opened) >= mostOpened {
		return nil
	}
	changed := *r
	changed.opened = map[board.Cell]int32{}
	maps.Copy(changed.opened, r.opened)
	changed.opened[c] = region
	return &changed
}

// arcsAround counts the arcs into which walls cut the ring of cells around c. With under two, any way through c can go round it.
func arcsAround(b *board.Board, cost []uint8, c board.Cell) (arcs int) {
	var ring []board.Cell
	if b.Ways == 6 {
		for way := range b.Ways {
			ring = append(ring, b.Toward(c, way))
		}
	} else {
		x, y := b.XY(c)
		ring = append(ring, b.At(x, y-1), b.At(x+1, y-1), b.At(x+1, y), b.At(x+1, y+1), b.At(x, y+1), b.At(x-1, y+1), b.At(x-1, y), b.At(x-1, y-1))
	}
	open := func(i int) bool { return ring[i] != board.Nowhere && cost[ring[i]] != 0 }
	for i := range ring {
		if open(i) && !open((i+1)%len(ring)) {
			arcs++
		}
	}
	return arcs
}

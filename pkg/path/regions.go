package path

import (
	"bytes"
	"math/bits"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// regions tells which open cells are joined. It labels runs of open cells in a row, not single cells,
// which makes it quick enough to work out again after every change. On a graph each node is a run,
// and links count in both directions.
type regions struct {
	starts []uint64 // a bit for the first cell of each run
	before []int32  // the runs that start before each word of starts
	label  []int32  // of each run
	count  int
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
	ways := m.board.Ways
	if m.corners {
		ways = 4 // such diagonals join nothing new
	}
	for _, offset := range m.board.Offsets().From(c)[:ways] {
		join(c + offset)
	}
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
func (r *regions) of(c board.Cell) int32 { return r.label[r.run(c)] }

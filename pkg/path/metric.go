package path

import (
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// Searches count in whole numbers. Where a diagonal step is longer than a straight one, these two
// stand for 1 and the square root of 2, to within one part in twenty million.
const (
	straightStep = 2378
	diagonalStep = 3363
)

// metric is what steps cost, in a search's units.
type metric struct {
	board              *board.Board
	cost               []uint8 // of entering each cell; nil if every open cell is alike, and counts as 1
	straight, diagonal int64   // multiply the cost
	least, most        int64   // the range of cost
	corners            bool    // a diagonal step needs both cells beside it open
	out, in            [][]board.Edge
	longest            int64 // of a graph's edges
	marks              *landmarks
}

// evenSteps is the metric in which every step costs 1.
func evenSteps(b *board.Board) metric {
	return metric{board: b, straight: 1, diagonal: 1, least: 1, most: 1}
}

// link takes in a graph's edges, each longer by a toll.
func (m *metric) link(b *board.Board, toll int32) {
	m.out, m.in = make([][]board.Edge, b.Size), make([][]board.Edge, b.Size)
	for node := range board.Cell(b.Size) {
		m.out[node] = slices.Clone(b.Edges(node))
		for i := range m.out[node] {
			e := &m.out[node][i]
			e.Length += toll
			m.in[e.To] = append(m.in[e.To], board.Edge{To: node, Length: e.Length})
			m.longest = max(m.longest, int64(e.Length))
		}
	}
}

func (m *metric) enter(c board.Cell) int64 {
	if m.cost == nil {
		return 1
	}
	return int64(m.cost[c])
}

// stride is what multiplies the cost of a step along a way of a grid.
func (m *metric) stride(way int) int64 {
	if way < 4 {
		return m.straight
	}
	return m.diagonal
}

// span is the most that one step adds to a distance plus its estimate.
func (m *metric) span() int64 { return 2 * m.most * max(m.diagonal, m.longest) }

// grain gives a queue's shift. Buckets are far narrower than any step, so few cells are searched twice.
func (m *metric) grain() uint { return uint(max(0, bits.Len64(uint64(m.straight*m.least))-4)) }

// compass gives lower bounds on the distance to one goal.
type compass struct {
	*metric
	goal         board.Cell
	x, y         int32
	major, minor int64 // the cost of each cell along the longer and the shorter axis
}

func (m *metric) compass(goal board.Cell) compass {
	c := compass{metric: m, goal: goal, major: m.straight * m.least, minor: m.straight * m.least}
	c.x, c.y = m.board.XY(goal)
	if m.board.Ways == 8 {
		c.minor = (m.diagonal - m.straight) * m.least
	}
	return c
}

func (c *compass) estimate(from board.Cell) int64 {
	var plain int64
	switch b := c.board; b.Ways {
	case 4, 8:
		x, y := b.XY(from)
		dx, dy := max(x-c.x, c.x-x), max(y-c.y, c.y-y)
		if b.Wraps {
			dx, dy = min(dx, b.Width-dx), min(dy, b.Height-dy)
		}
		plain = c.major*int64(max(dx, dy)) + c.minor*int64(min(dx, dy))
	case 6:
		plain = c.major * int64(b.Steps(from, c.goal))
	}
	if c.marks == nil {
		return plain
	}
	return max(plain, c.marks.between(from, c.goal))
}

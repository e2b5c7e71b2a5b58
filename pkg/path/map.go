package path

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// MaxCost is the most that entering a cell can cost.
const MaxCost = math.MaxUint8

// Costs gives the cost of entering each kind of terrain. A cost of 0 is a wall.
type Costs [256]uint8

// Movement is how one class of traveller gets about. A step costs the terrain that it enters, times
// its length: 1, the square root of 2 for a diagonal, or that of a graph's link.
type Movement struct {
	Costs Costs
	// CutCorners allows a diagonal step past a wall, or between two.
	CutCorners bool
	// EqualDiagonals gives a diagonal step a length of 1.
	EqualDiagonals bool
}

// Map is a board as one class of traveller sees it. It never changes, so goroutines may share one.
type Map struct {
	metric

	movement Movement
	price    []uint8 // of each cell
	census   [MaxCost + 1]int32
	scale    int64 // the cost of every open cell, where searches count it as 1
	regions  *regions
	lanes    *lanes // nil unless jump point search suits the movement
}

// Change gives a cell another kind of terrain.
type Change struct {
	Cell    board.Cell
	Terrain uint8
}

// NewMap makes a map from each cell's kind of terrain.
func NewMap(b *board.Board, terrain []uint8, movement Movement) *Map {
	m := &Map{metric: evenSteps(b), movement: movement, price: make([]uint8, b.Size)}
	for c, kind := range terrain[:b.Size] {
		m.price[c] = movement.Costs[kind]
		m.census[m.price[c]]++
	}
	m.corners = b.Ways == 8 && !movement.CutCorners
	if b.Ways == 8 && !movement.EqualDiagonals {
		m.straight, m.diagonal = straightStep, diagonalStep
	}
	if b.IsGraph() {
		m.link(b, 0)
	}
	if m.corners && m.diagonal == diagonalStep && !b.Wraps {
		m.lanes = newLanes(b, m.price)
	}
	m.survey()
	return m
}

// With gives a map that differs by some changes, and is not prepared.
func (m *Map) With(changes ...Change) *Map {
	changed := *m
	changed.price, changed.marks = slices.Clone(m.price), nil
	if m.lanes != nil {
		changed.lanes = new(lanes)
		changed.lanes.copyFrom(m.lanes)
	}
	for _, change := range changes {
		old, price := changed.price[change.Cell], m.movement.Costs[change.Terrain]
		changed.census[old]--
		changed.census[price]++
		if changed.price[change.Cell] = price; (old == 0) == (price == 0) {
			continue
		}
		if changed.regions != nil {
			changed.regions = changed.regions.with(&m.metric, changed.price, change.Cell)
		}
		if m.lanes != nil {
			x, y := m.board.XY(change.Cell)
			changed.lanes.set(x, y, price == 0)
		}
	}
	changed.survey()
	return &changed
}

// survey works out what follows from the cells' prices.
func (m *Map) survey() {
	m.cost, m.scale, m.least, m.most = m.price, 1, MaxCost, 1
	for price := int64(1); price <= MaxCost; price++ {
		if m.census[price] > 0 {
			m.least, m.most = min(m.least, price), price
		}
	}
	if m.least >= m.most {
		m.cost, m.scale, m.least, m.most = nil, m.most, 1, 1
	}
	if m.regions == nil {
		m.regions = newRegions(&m.metric, m.price)
	}
}

func (m *Map) canJump() bool { return m.lanes != nil && m.cost == nil }

// Joined reports at once whether a way may lead from one cell to another. It can be wrong only by
// saying yes, on a graph with one-way links.
func (m *Map) Joined(from, to board.Cell) bool {
	return m.price[from] != 0 && m.price[to] != 0 && m.regions.of(from) == m.regions.of(to)
}

// Bytes is about how much memory the map holds, with its board.
func (m *Map) Bytes() int {
	const fixed, perCell, perNode, perEdge = 4 << 10, 5, 200, 150
	size := fixed + perCell*m.board.Size + 4*len(m.regions.label)
	for _, edges := range m.out {
		size += perNode + perEdge*len(edges)
	}
	if m.marks != nil {
		size += 4 * landmarkCount * m.board.Size
	}
	return size
}

// length turns a search's distance into the caller's.
func (m *Map) length(dist int64) float64 {
	if m.straight == 1 {
		return float64(dist * m.scale)
	}
	// A remainder tells how many steps were diagonal, so the length is exact if under straightStep were.
	const inverse = 985 // of diagonalStep, modulo straightStep
	diagonals := dist * inverse % straightStep
	straights := (dist - diagonals*diagonalStep) / straightStep
	return float64(straights*m.scale) + float64(float64(diagonals*m.scale)*math.Sqrt2) // the same with or without fused arithmetic
}

// bound turns the caller's limit into a search's. A limit that is itself a length that was reported includes it.
func (m *Map) bound(limit float64) int64 {
	const rounding = 1e-7
	return int64(min(limit*(1+rounding)*float64(m.straight)/float64(m.scale), unbounded))
}

// Package board is the geometry of a map: squares, hexes or a graph. It holds no terrain or units.
package board

import (
	"cmp"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Limits on a board.
const (
	MaxSide   = 4096
	MaxCells  = 1 << 20
	MaxNodes  = 10_000
	MaxLinks  = 100_000
	MaxLength = 1000
)

// Cell numbers a place: y*Width+x on a grid, a node's index on a graph.
type Cell int32

// Nowhere stands for no cell.
const Nowhere Cell = -1

// Board never changes, so goroutines may share one.
type Board struct {
	Shape         api.Shape
	Stagger       api.Stagger
	Wraps         bool
	Width, Height int32 // a graph is one row
	Size          int
	Ways          int // a grid cell's neighbours: 4, 6 or 8; 0 on a graph

	graph
	tabulate sync.Once
	next     []Cell
	classify sync.Once
	offsets  Offsets
}

// New builds the board that a topology and a map describe.
func New(topology *api.Topology, layout *api.Board) (*Board, error) {
	if topology.GetShape() == api.Shape_SHAPE_GRAPH {
		return newGraph(layout)
	}
	width, height := layout.GetWidth(), layout.GetHeight()
	if rows := layout.GetRows(); len(rows) > 0 {
		width, height = cmp.Or(width, int32(len([]rune(rows[0])))), cmp.Or(height, int32(len(rows)))
	}
	if len(layout.GetNodes()) > 0 || len(layout.GetLinks()) > 0 {
		return nil, fault.At("nodes", "only a graph has nodes and links; set the topology's shape to SHAPE_GRAPH")
	}
	return NewGrid(topology, width, height)
}

// NewGrid builds a board of squares or hexes.
func NewGrid(topology *api.Topology, width, height int32) (*Board, error) {
	least := int32(1)
	if topology.GetWraps() {
		least = 3 // any smaller, and two ways would lead to one cell
	}
	if err := cmp.Or(
		fault.Range("width", width, least, MaxSide),
		fault.Range("height", height, least, MaxSide),
	); err != nil {
		return nil, err
	}
	if width*height > MaxCells {
		return nil, fault.At("width", "%d x %d is too large; the limit is %d cells", width, height, MaxCells)
	}
	b := &Board{
		Shape: topology.GetShape(), Stagger: topology.GetStagger(), Wraps: topology.GetWraps(),
		Width: width, Height: height, Size: int(width * height), Ways: 4,
	}
	switch {
	case b.Shape == api.Shape_SHAPE_HEXES:
		b.Ways = 6
	case topology.GetDiagonals():
		b.Ways = 8
	}
	return b, nil
}

// CheckTopology refuses options that do not fit the shape.
func CheckTopology(t *api.Topology) error {
	switch t.GetShape() {
	case api.Shape_SHAPE_SQUARES:
	case api.Shape_SHAPE_HEXES, api.Shape_SHAPE_GRAPH:
		if t.GetDiagonals() || t.GetWraps() || t.GetSymmetric() {
			return fault.At("shape", "diagonals, wraps and symmetric are for SHAPE_SQUARES only; leave them out")
		}
	default:
		return fault.At("shape", "set it to SHAPE_SQUARES, SHAPE_HEXES or SHAPE_GRAPH")
	}
	if _, known := api.Stagger_name[int32(t.GetStagger())]; !known {
		return fault.At("stagger", "%d is not a stagger; use one of the STAGGER_ names", t.GetStagger())
	}
	return nil
}

// IsGraph reports whether cells are named nodes.
func (b *Board) IsGraph() bool { return b.Shape == api.Shape_SHAPE_GRAPH }

// Has reports whether c is on the board.
func (b *Board) Has(c Cell) bool { return uint(c) < uint(b.Size) }

// Locate turns a caller's position into a cell.
func (b *Board) Locate(x, y int32, node string) (Cell, error) {
	if b.IsGraph() {
		if c, ok := b.byName[node]; ok {
			return c, nil
		}
		return Nowhere, fault.At("node", "%.60q is not one of the board's nodes", node)
	}
	switch {
	case node != "":
		return Nowhere, fault.At("node", "this board is a grid; give x and y")
	case x < 0 || x >= b.Width:
		return Nowhere, fault.At("x", "%d is off the board; use 0 to %d", x, b.Width-1)
	case y < 0 || y >= b.Height:
		return Nowhere, fault.At("y", "%d is off the board; use 0 to %d", y, b.Height-1)
	}
	return Cell(y*b.Width + x), nil
}

// Find is Locate for a position message.
func (b *Board) Find(p *api.Position) (Cell, error) {
	return b.Locate(p.GetX(), p.GetY(), p.GetNode())
}

// Place turns a cell into a caller's position.
func (b *Board) Place(c Cell) (x, y int32, node string) {
	if b.IsGraph() {
		return 0, 0, b.names[c]
	}
	x, y = b.XY(c)
	return x, y, ""
}

// Position is Place as a message.
func (b *Board) Position(c Cell) *api.Position {
	x, y, node := b.Place(c)
	return &api.Position{X: x, Y: y, Node: node}
}

// Layout describes the board without its terrain.
func (b *Board) Layout() *api.Board {
	if b.IsGraph() {
		return &api.Board{Nodes: b.names, Links: b.links}
	}
	return &api.Board{Width: b.Width, Height: b.Height}
}

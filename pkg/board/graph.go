package board

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Edge is one direction of a link.
type Edge struct {
	To     Cell
	Length int32
}

type graph struct {
	names  []string
	byName map[string]Cell
	links  []*api.Link
	edges  [][]Edge
}

func newGraph(layout *api.Board) (*Board, error) {
	names, links := layout.GetNodes(), layout.GetLinks()
	if len(names) == 0 {
		return nil, fault.At("nodes", "a graph needs at least one node")
	}
	if err := cmp.Or(fault.AtMost("nodes", len(names), MaxNodes), fault.AtMost("links", len(links), MaxLinks)); err != nil {
		return nil, err
	}
	b := &Board{Shape: api.Shape_SHAPE_GRAPH, Width: int32(len(names)), Height: 1, Size: len(names)}
	b.graph = graph{names: names, links: links, byName: make(map[string]Cell, b.Size), edges: make([][]Edge, b.Size)}
	for i, name := range names {
		if _, taken := b.byName[name]; taken || name == "" {
			return nil, fault.At("nodes", "%.60q is empty or listed twice; give each node a name of its own", name)
		}
		b.byName[name] = Cell(i)
	}
	for i, link := range links {
		if err := b.join(link); err != nil {
			return nil, fault.InItem("links", i, err)
		}
	}
	return b, nil
}

func (b *Board) join(link *api.Link) error {
	from, fromKnown := b.byName[link.GetFrom()]
	to, toKnown := b.byName[link.GetTo()]
	switch {
	case !fromKnown:
		return fault.At("from", "%.60q is not one of the board's nodes", link.GetFrom())
	case !toKnown:
		return fault.At("to", "%.60q is not one of the board's nodes", link.GetTo())
	case from == to:
		return fault.At("to", "a link cannot lead back to its own node")
	case b.Length(from, to) > 0 || !link.GetOneWay() && b.Length(to, from) > 0:
		return fault.At("to", "these nodes are already linked; list each link once")
	}
	length := cmp.Or(link.GetLength(), 1)
	b.edges[from] = append(b.edges[from], Edge{to, length})
	if !link.GetOneWay() {
		b.edges[to] = append(b.edges[to], Edge{from, length})
	}
	return fault.Range("length", length, 1, MaxLength)
}

// Edges lists the ways out of a node.
func (b *Board) Edges(c Cell) []Edge { return b.edges[c] }

// Length gives the length of the edge between two nodes, or 0 if there is none.
func (b *Board) Length(from, to Cell) int32 {
	if i := slices.IndexFunc(b.edges[from], func(e Edge) bool { return e.To == to }); i >= 0 {
		return b.edges[from][i].Length
	}
	return 0
}

package path

import (
	"cmp"
	"maps"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// UnknownBoard is the reason, in an error's ErrorInfo, that a service gives when it lacks a board.
const UnknownBoard = "UNKNOWN_BOARD"

// Layout is a checked PathBoard: all that NewMap needs.
type Layout struct {
	Board    *board.Board
	Legend   board.Legend
	Terrain  []uint8
	Movement Movement
}

// NewLayout checks a board message.
func NewLayout(in *api.PathBoard) (l *Layout, err error) {
	l = &Layout{Movement: Movement{CutCorners: in.GetCutCorners(), EqualDiagonals: in.GetEqualDiagonals()}}
	if err := board.CheckTopology(in.GetTopology()); err != nil {
		return nil, fault.In("topology", err)
	}
	if (in.GetCutCorners() || in.GetEqualDiagonals()) && !in.GetTopology().GetDiagonals() {
		return nil, fault.At("topology.diagonals", "cut_corners and equal_diagonals need diagonal steps; set this, or leave them out")
	}
	if l.Legend, err = board.NewLegend(in.GetTerrain()); err != nil {
		return nil, err
	}
	for kind, t := range l.Legend {
		if first, _ := kindNamed(l.Legend, t.GetName()); t.GetName() != "" && int(first) != kind {
			return nil, fault.InItem("terrain", kind, fault.At("name", "%.60q is taken; give each terrain a name of its own", t.GetName()))
		}
	}
	if l.Movement.Costs, err = NewCosts(l.Legend, in.GetCosts()); err != nil {
		return nil, err
	}
	if l.Board, err = board.Shared(in.GetTopology(), in.GetBoard()); err != nil {
		return nil, fault.In("board", err)
	}
	if l.Terrain, err = l.Legend.Read(l.Board, in.GetBoard()); err != nil {
		return nil, fault.In("board", err)
	}
	return l, nil
}

// NewCosts tabulates costs that are given by terrain name. Other terrain has its own cost, or blocks.
func NewCosts(legend board.Legend, byName map[string]int32) (costs Costs, err error) {
	for kind, t := range legend {
		if err := fault.Range("cost", t.GetCost(), 0, MaxCost); err != nil {
			return costs, fault.InItem("terrain", kind, err)
		}
		if !t.GetBlocks() {
			costs[kind] = uint8(max(t.GetCost(), 1))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		kind, err := kindNamed(legend, name)
		if err := cmp.Or(err, fault.Range(name, byName[name], 0, MaxCost)); err != nil {
			return costs, fault.In("costs", err)
		}
		costs[kind] = uint8(byName[name])
	}
	return costs, nil
}

func kindNamed(legend board.Legend, name string) (uint8, error) {
	if kind := slices.IndexFunc(legend, func(t *api.TerrainType) bool { return t.GetName() == name }); kind >= 0 {
		return uint8(kind), nil
	}
	names := make([]string, len(legend))
	for kind, t := range legend {
		names[kind] = t.GetName()
	}
	return 0, fault.At("terrain", "%.60q is not a terrain's name; use one of %.60q", name, names)
}

// With checks some changes, and gives them with the layout that results.
func (l *Layout) With(in []*api.TerrainChange) (*Layout, []Change, error) {
	changed, changes := *l, make([]Change, len(in))
	changed.Terrain = slices.Clone(l.Terrain)
	for i, change := range in {
		c, err := Locate(l.Board, "at", change.GetAt())
		if err != nil {
			return nil, nil, fault.InItem("changes", i, err)
		}
		kind, err := kindNamed(l.Legend, change.GetTerrain())
		if err != nil {
			return nil, nil, fault.InItem("changes", i, err)
		}
		changes[i], changed.Terrain[c] = Change{c, kind}, kind
	}
	return &changed, changes, nil
}

// Locate reads a field that must hold a position.
func Locate(b *board.Board, field string, p *api.Position) (board.Cell, error) {
	if p == nil {
		return board.Nowhere, fault.At(field, "it is missing; give a position")
	}
	c, err := b.Find(p)
	return c, fault.In(field, err)
}

package world

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// OrderReader reads callers' orders for one side of one world.
type OrderReader struct {
	catalog *Catalog
	world   *World
	byID    map[int32]int32
	byCell  map[board.Cell]int32
}

// OrderReader prepares to read a side's orders.
func (c *Catalog) OrderReader(w *World, side int32) *OrderReader {
	r := &OrderReader{c, w, w.UnitsByID(), map[board.Cell]int32{}}
	for i, u := range w.Units {
		if u.Side != side || u.LandsIn > 1 {
			continue
		}
		if _, taken := r.byCell[u.Post()]; !taken || u.LandsIn == 0 {
			r.byCell[u.Post()] = int32(i)
		}
	}
	return r
}

// Read finds an order's unit by id or, if it gives none, by position. A lone build at a site that builds is the site's.
func (r *OrderReader) Read(in *api.Order) (Order, error) {
	var o Order
	var found bool
	if in.Unit != nil {
		o.Unit, found = r.byID[in.GetUnit()]
	} else {
		cell, err := r.world.Board.Locate(in.GetX(), in.GetY(), in.GetNode())
		if err != nil {
			return o, err
		}
		if actions := in.GetActions(); len(actions) == 1 && actions[0].GetBuild() != nil && r.builds(cell) {
			o.Actions[0], err = r.action(actions[0])
			o.Unit, o.Actions[0].From = Nobody, cell
			return o, fault.InItem("actions", 0, err)
		}
		o.Unit, found = r.byCell[cell]
	}
	if !found {
		return o, fault.At("unit", "the side has no such unit")
	}
	if err := fault.AtMost("actions", len(in.GetActions()), len(o.Actions)); err != nil {
		return o, err
	}
	for i, action := range in.GetActions() {
		var err error
		if o.Actions[i], err = r.action(action); err != nil {
			return o, fault.InItem("actions", i, err)
		}
	}
	return o, nil
}

func (r *OrderReader) builds(c board.Cell) bool {
	return slices.ContainsFunc(r.world.Sites, func(s Site) bool { return s.Cell == c && r.catalog.Sites[s.Type].Builds })
}

func (r *OrderReader) action(in *api.Action) (Action, error) {
	switch kind := in.GetKind().(type) {
	case *api.Action_Move:
		to, err := r.world.Board.Find(kind.Move)
		return Action{Kind: Move, Cell: to}, fault.In("move", err)
	case *api.Action_Strike:
		target, found := r.byID[kind.Strike.GetTarget()]
		if !found {
			return Action{}, fault.At("strike.target", "there is no unit %d", kind.Strike.GetTarget())
		}
		at, atErr := r.optionalCell("strike.at", kind.Strike.GetAt())
		from, fromErr := r.optionalCell("strike.from", kind.Strike.GetFrom())
		return Action{Kind: Strike, Target: target, Cell: at, From: from, Count: kind.Strike.GetWeapon()}, cmp.Or(atErr, fromErr)
	case *api.Action_Send:
		to, err := r.world.Board.Locate(0, 0, kind.Send.GetTo())
		return Action{Kind: Send, Cell: to, Count: kind.Send.GetCount()}, fault.In("send", err)
	case *api.Action_Build:
		unitType, typeErr := r.catalog.UnitNames.Find("build.type", kind.Build.GetType())
		at, atErr := r.optionalCell("build.at", kind.Build.GetAt())
		return Action{Kind: Build, Target: unitType, Cell: at}, cmp.Or(typeErr, atErr)
	case *api.Action_Wait:
		return Action{Kind: Wait}, nil
	case *api.Action_Capture:
		return Action{Kind: Capture}, nil
	}
	return Action{}, fault.At("kind", "give one of move, strike, send, build, wait or capture")
}

func (r *OrderReader) optionalCell(field string, p *api.Position) (board.Cell, error) {
	if p == nil {
		return board.Nowhere, nil
	}
	cell, err := r.world.Board.Find(p)
	return cell, fault.In(field, err)
}

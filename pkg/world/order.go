package world

import (
	"cmp"
	"errors"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Kind is a kind of action.
type Kind int32

// The kinds of action. The zero value does nothing.
const (
	Hold Kind = iota
	Move
	Strike
	Send
	Build
	Wait
	Capture
)

func (k Kind) String() string {
	return [...]string{"hold", "move", "strike", "send", "build", "wait", "capture"}[k]
}

// Action is one thing that a unit does.
type Action struct {
	Kind   Kind
	Cell   board.Cell // where to move, aim, send or build; Nowhere leaves a strike or build to the rules
	From   board.Cell // Strike: the cell struck from, or Nowhere; a site's Build: the site's cell
	Target int32      // Strike: an index into Units; Build: a unit type
	Count  int32      // Send: how many; Strike: which weapon
}

// Order is what one unit does. With no action, it holds. It is a row of a Table.
type Order struct {
	Unit    int32 // an index into Units, or Nobody for a site's build
	Actions [2]Action
}

// MoveTo orders a unit to a cell.
func MoveTo(unit int32, to board.Cell) Order {
	return Order{Unit: unit, Actions: [2]Action{{Kind: Move, Cell: to}}}
}

// SendTo orders part of a stack along the link to a node.
func SendTo(unit int32, to board.Cell, count int32) Order {
	return Order{Unit: unit, Actions: [2]Action{{Kind: Send, Cell: to, Count: count}}}
}

// Post is the cell from which a unit acts: its own or, for a stack on a link, the node ahead.
func (u *Unit) Post() board.Cell {
	if u.LandsIn > 0 {
		return u.Toward
	}
	return u.Cell
}

// Step orders a unit to a cell, or to hold if it is there already.
func (w *World) Step(unit int32, to board.Cell) Order {
	if w.Units[unit].Cell == to {
		return Order{Unit: unit}
	}
	return MoveTo(unit, to)
}

// Holds reports whether the order does nothing.
func (o *Order) Holds() bool { return o.Actions[0].Kind == Hold && o.Actions[1].Kind == Hold }

// Find gives the order's first action of a kind, or nil.
func (o *Order) Find(kind Kind) *Action {
	for i := range o.Actions {
		if o.Actions[i].Kind == kind {
			return &o.Actions[i]
		}
	}
	return nil
}

// Destination is where an order leaves its unit.
func (w *World) Destination(o *Order) board.Cell {
	if move := o.Find(Move); move != nil {
		return move.Cell
	}
	if o.Unit == Nobody {
		return w.Origin(o)
	}
	return w.Units[o.Unit].Cell
}

// Origin is the cell of the unit or site that an order is for.
func (w *World) Origin(o *Order) board.Cell {
	if o.Unit == Nobody {
		return o.Actions[0].From
	}
	return w.Units[o.Unit].Post()
}

var errMalformed = errors.New("the order names a unit, cell or type that does not exist")

// CheckOrder refuses an order that points outside the world. Whether it is legal is for the rules.
func (c *Catalog) CheckOrder(w *World, o *Order) error {
	bySite := o.Unit == Nobody && o.Actions[0].Kind == Build && w.Board.Has(o.Actions[0].From) && o.Actions[1].Kind == Hold
	sound := bySite || within(o.Unit, len(w.Units))
	for _, a := range o.Actions {
		optional := func(cell board.Cell) bool { return cell == board.Nowhere || w.Board.Has(cell) }
		switch a.Kind {
		case Hold, Wait, Capture:
		case Move, Send:
			sound = sound && w.Board.Has(a.Cell)
		case Strike:
			sound = sound && within(a.Target, len(w.Units)) && optional(a.Cell) && optional(a.From)
		case Build:
			sound = sound && within(a.Target, len(c.Units)) && optional(a.Cell)
		default:
			sound = false
		}
	}
	if !sound {
		return errMalformed
	}
	return nil
}

// EncodeOrder writes an order as callers read it.
func (c *Catalog) EncodeOrder(w *World, o *Order) *api.Order {
	out := new(api.Order)
	if o.Unit != Nobody {
		out.Unit = new(w.Units[o.Unit].ID)
	}
	out.X, out.Y, out.Node = w.Board.Place(w.Origin(o))
	position := func(cell board.Cell) *api.Position {
		if cell == board.Nowhere {
			return nil
		}
		return w.Board.Position(cell)
	}
	for _, a := range o.Actions {
		action := new(api.Action)
		switch a.Kind {
		case Hold:
			continue
		case Move:
			action.Kind = &api.Action_Move{Move: position(a.Cell)}
		case Strike:
			strike := &api.StrikeAction{Target: w.Units[a.Target].ID, At: position(a.Cell), From: position(a.From), Weapon: a.Count}
			action.Kind = &api.Action_Strike{Strike: strike}
		case Send:
			action.Kind = &api.Action_Send{Send: &api.SendAction{To: position(a.Cell).GetNode(), Count: a.Count}}
		case Build:
			action.Kind = &api.Action_Build{Build: &api.BuildAction{Type: c.Units[a.Target].Name, At: position(a.Cell)}}
		case Wait:
			action.Kind = &api.Action_Wait{Wait: new(api.WaitAction)}
		case Capture:
			action.Kind = &api.Action_Capture{Capture: new(api.CaptureAction)}
		}
		out.Actions = append(out.Actions, action)
	}
	return out
}

// OrderReader reads callers' orders for one side of one world.
type OrderReader struct {
	catalog *Catalog
	world   *World
	byID    map[int32]int32
	byCell  map[board.Cell]int32
}

// OrderReader prepares to read a side's orders.
func (c *Catalog) OrderReader(w *World, side int32) *OrderReader {
	r := &OrderReader{c, w, make(map[int32]int32, len(w.Units)), map[board.Cell]int32{}}
	for i, u := range w.Units {
		r.byID[u.ID] = int32(i)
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

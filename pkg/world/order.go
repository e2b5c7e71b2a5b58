package world

import (
	"errors"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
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

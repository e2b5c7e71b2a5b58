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

// encodedOrder is the messages of an order, with those of its first move, so that most take one allocation.
type encodedOrder struct {
	order  api.Order
	id     int32
	list   [2]*api.Action
	action api.Action
	move   api.Action_Move
	to     api.Position
}

// EncodeOrder writes an order as callers read it.
func (c *Catalog) EncodeOrder(w *World, o *Order) *api.Order {
	room := new(encodedOrder)
	out := &room.order
	if o.Unit != Nobody {
		room.id, out.Unit = w.Units[o.Unit].ID, &room.id
	}
	out.X, out.Y, out.Node = w.Board.Place(w.Origin(o))
	position := func(cell board.Cell) *api.Position {
		if cell == board.Nowhere {
			return nil
		}
		return w.Board.Position(cell)
	}
	count := 0
	for _, a := range o.Actions {
		if a.Kind == Hold {
			continue
		}
		action := &room.action
		if count > 0 {
			action = new(api.Action)
		}
		switch a.Kind {
		case Hold:
		case Move:
			move, to := &room.move, &room.to
			if move.Move != nil {
				move, to = new(api.Action_Move), new(api.Position)
			}
			to.X, to.Y, to.Node = w.Board.Place(a.Cell)
			action.Kind, move.Move = move, to
		case Strike:
			strike := &api.StrikeAction{Target: w.Units[a.Target].ID, At: position(a.Cell), From: position(a.From), Weapon: a.Count}
			action.Kind = &api.Action_Strike{Strike: strike}
		case Send:
			_, _, node := w.Board.Place(a.Cell)
			action.Kind = &api.Action_Send{Send: &api.SendAction{To: node, Count: a.Count}}
		case Build:
			action.Kind = &api.Action_Build{Build: &api.BuildAction{Type: c.Units[a.Target].Name, At: position(a.Cell)}}
		case Wait:
			action.Kind = &api.Action_Wait{Wait: new(api.WaitAction)}
		case Capture:
			action.Kind = &api.Action_Capture{Capture: new(api.CaptureAction)}
		}
		room.list[count], count = action, count+1
		out.Actions = room.list[:count]
	}
	return out
}

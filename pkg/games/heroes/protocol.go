package heroes

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// opening is the line that begins a battle.
type opening struct {
	Obstacles []int32 `json:"obstacles"`
	Stacks    []stack `json:"stacks"`
}

type stack struct {
	ID       int32  `json:"id"`
	Side     int32  `json:"side"`
	Creature string `json:"creature"`
	Count    int32  `json:"count"`
	Head     int32  `json:"head"`
	Morale   int32  `json:"morale"`
}

// question is the line that asks a stack to act.
type question struct {
	Ask   *int32    `json:"ask"`
	Round int32     `json:"round"`
	State [][]int32 `json:"state"`
}

// The columns of a living stack's row of the state.
const (
	idColumn = iota
	countColumn
	healthColumn
	headColumn
	shotsColumn
	actedColumn
	retaliatedColumn
	columns
)

// action is the line that answers a question.
type action struct {
	Act    string `json:"act"`
	To     *int32 `json:"to,omitempty"`
	From   *int32 `json:"from,omitempty"`
	Cell   *int32 `json:"cell,omitempty"`
	Target *int32 `json:"target,omitempty"`
}

// The acts.
const (
	skip  = "skip"
	move  = "move"
	melee = "melee"
	shoot = "shoot"
)

func cellOf(p *api.Position) *int32 { return new(p.GetY()*width + p.GetX()) }

func positionOf(cell *int32) *api.Position {
	if cell == nil {
		return nil
	}
	return &api.Position{X: *cell % width, Y: *cell / width}
}

// actionOf writes the mesh's order, whose strikes name every cell.
func actionOf(order *api.Order) action {
	a := action{Act: skip}
	to := &api.Position{X: order.GetX(), Y: order.GetY()}
	for _, step := range order.GetActions() {
		switch strike := step.GetStrike(); {
		case step.GetMove() != nil:
			to = step.GetMove()
			a = action{Act: move, To: cellOf(to)}
		case strike.GetFrom() != nil:
			a = action{melee, cellOf(to), cellOf(strike.GetFrom()), cellOf(strike.GetAt()), new(strike.GetTarget())}
		case strike != nil:
			a = action{Act: shoot, Cell: cellOf(strike.GetAt()), Target: new(strike.GetTarget())}
		}
	}
	return a
}

// order reads the action as one stack's order.
func (a *action) order(id int32) (*api.Order, error) {
	order := &api.Order{Unit: &id}
	moves, strikes := a.Act == move || a.Act == melee && a.To != nil, a.Act == melee || a.Act == shoot
	switch {
	case !moves && !strikes && a.Act != skip:
		return nil, fault.At("act", "%.60q is not an act; use move, melee, shoot or skip", a.Act)
	case moves && a.To == nil:
		return nil, fault.At("to", "give the cell to move to")
	case strikes && a.Target == nil:
		return nil, fault.At("target", "give the id of the stack to attack")
	}
	if moves {
		order.Actions = append(order.Actions, &api.Action{Kind: &api.Action_Move{Move: positionOf(a.To)}})
	}
	if strikes {
		strike := &api.StrikeAction{Target: *a.Target, At: positionOf(a.Cell), From: positionOf(a.From)}
		order.Actions = append(order.Actions, &api.Action{Kind: &api.Action_Strike{Strike: strike}})
	}
	return order, nil
}

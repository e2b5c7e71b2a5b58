package gateway

import (
	"fmt"
	"strings"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// compass names the ways from a square, in the board's order.
var compass = [8]string{"north", "east", "south", "west", "north-east", "south-east", "south-west", "north-west"}

// spell writes a unit's option as callers read it.
func (e *explainer) spell(unit int32, o option) *api.Option {
	out := &api.Option{
		Text: Describe(e.Rules.Catalog, e.World, unit, o.actions), Engine: o.engine, Reason: o.reason,
		Value: o.value, Shares: o.shares, Obstacle: o.obstacle,
	}
	for _, a := range o.actions {
		encoded := e.Rules.EncodeOrder(e.World, &world.Order{Unit: unit, Actions: [2]world.Action{a}})
		out.Actions = append(out.Actions, encoded.GetActions()...)
	}
	return out
}

// Describe puts a unit's actions into plain words.
func Describe(c *world.Catalog, w *world.World, unit int32, actions []world.Action) string {
	if len(actions) == 0 {
		return "hold"
	}
	b, at := w.Board, w.Origin(&world.Order{Unit: unit, Actions: [2]world.Action{actions[0]}})
	phrases := make([]string, len(actions))
	for i, a := range actions {
		switch phrases[i] = a.Kind.String(); a.Kind {
		case world.Move:
			phrases[i] = "move to " + placeName(b, a.Cell)
			if b.Shape == api.Shape_SHAPE_SQUARES && a.Cell != at && b.Way(at, a.Cell) >= 0 {
				phrases[i] = "step " + compass[b.Way(at, a.Cell)]
			}
			at = a.Cell
		case world.Strike:
			victim := &w.Units[a.Target]
			phrases[i] = fmt.Sprintf("strike the %s at %s", c.Units[victim.Type].Name, placeName(b, victim.Cell))
			if !c.Foes(w.Units[unit].Side, victim.Side) {
				phrases[i] = "heal" + strings.TrimPrefix(phrases[i], "strike")
			}
		case world.Send:
			phrases[i] = fmt.Sprintf("send %d to %s", a.Count, placeName(b, a.Cell))
		case world.Build:
			if phrases[i] = "build one " + c.Units[a.Target].Name; a.Cell != board.Nowhere {
				phrases[i] += " at " + placeName(b, a.Cell)
			}
		case world.Hold, world.Wait, world.Capture:
		}
	}
	if actions[0].Kind == world.Send { // sends leave together
		return strings.Join(phrases, ", ")
	}
	return strings.Join(phrases, ", then ")
}

func placeName(b *board.Board, c board.Cell) string {
	x, y, node := b.Place(c)
	if b.IsGraph() {
		return fmt.Sprintf("%.100s", node)
	}
	return fmt.Sprintf("(%d, %d)", x, y)
}

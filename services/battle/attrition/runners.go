package attrition

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/timetable"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// shownOutlets is how many of a node's shortest links are weighed as runners-up.
const shownOutlets = 3

// proposeRunnersUp says what each stack would gain by holding, or by leaving whole, in place of its
// part in the chosen plan. The rest of the timetable stays as it is.
func (c *climb) proposeRunnersUp(chosen *api.Plan) {
	d, orders := c.dispatch, engine.Orders(chosen)
	shares := make([]float32, len(d.World.Units))
	for _, order := range orders {
		shares[order.Unit] += chosen.GetGain() / float32(len(orders))
	}
	for node := range board.Cell(c.ours.Board.Size) {
		stack, count := d.Stack(node), d.Tally.On(node)[d.Side]
		if count == 0 {
			continue
		}
		var undo []timetable.Send
		for _, s := range c.ours.Ours.Sends {
			if s.From == node && s.At == 0 {
				s.Count = -s.Count
				undo = append(undo, s)
			}
		}
		if len(undo) > 0 {
			d.Propose([]world.Order{{Unit: stack}}, shares[stack]+c.appraise(undo), "hold the node").Aside = true
		}
		hops := c.ours.Routes.From(node)
		for _, hop := range hops[:min(len(hops), shownOutlets)] {
			if hop.Via == hop.Node {
				gain := c.appraise(slices.Concat(undo, []timetable.Send{timetable.Along(node, hop, 0, count)}))
				d.Propose([]world.Order{world.SendTo(stack, hop.Node, count)}, shares[stack]+gain, "leave in full force").Aside = true
			}
		}
	}
}

// appraise gives the mean gain of some sends over the futures, and leaves the timetable as it was.
func (c *climb) appraise(sends []timetable.Send) float32 {
	nodes, progress := c.book(sends, nil)
	defer c.unbook(sends)
	return c.gain(nodes, progress, math.MaxFloat32) / (c.calm + float32(len(c.futures)))
}

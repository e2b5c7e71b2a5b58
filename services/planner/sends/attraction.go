package sends

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/timetable"
)

// Attraction leaves one unit on each node, and shares the rest among the links and staying, each by
// the growth to be had that way over its distance. It heeds neither enemies nor units on links.
func Attraction(t *engine.Turn, _ *doctrine.PlainParams) {
	d, routes, b := timetable.NewDispatch(t), restingRoutes(t), t.World.Board
	garrisons, grow := d.Tally.Garrisons(nil), rules.Find[*rules.Grow](t.Rules)
	own := func(node board.Cell) int32 { return garrisons[int(node)*d.Tally.Sides+int(t.Side)] }

	attractions := make([]float64, b.Size)
	for node, plot := range d.Tally.Plots {
		count := own(board.Cell(node))
		attractions[node] = max(growth(grow, count+1, plot.Size)-growth(grow, count, plot.Size), 0)
	}
	beyond := make([]float64, b.Size) // by the first node of the way
	for node := range board.Cell(b.Size) {
		spare, total := own(node)-1, attractions[node]
		if spare <= 0 {
			continue
		}
		for _, hop := range routes.From(node) {
			pull := attractions[hop.Node] / float64(hop.Distance)
			beyond[hop.Via] += pull
			total += pull
		}
		// Rounding the running total, and not each share, loses no unit.
		sent, reached := int32(0), 0.0
		for _, e := range b.Edges(node) {
			if beyond[e.To] > 0 {
				reached, beyond[e.To] = reached+beyond[e.To], 0
				due := int32(math.Round(float64(spare) * reached / total))
				d.Send(node, e.To, due-sent, "growth lies this way")
				sent = due
			}
		}
	}
	d.Close(0)
}

// growth is what a stack alone on a site gains in a turn, before rounding.
func growth(grow *rules.Grow, count, size int32) float64 {
	if count == 0 || count >= size {
		return 0
	}
	return min(grow.Smooth(count, size), float64(size)) - float64(count)
}

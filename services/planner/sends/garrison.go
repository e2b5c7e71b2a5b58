package sends

import (
	"slices"
	"sort"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/timetable"
)

// foresight bounds the turns for which a target's growth, and then the fight for it, are played out.
const foresight = 100

// Garrison sends one unit to each empty neighbour that nobody will reach sooner, and whatever a node
// has over its garrison at the nearest empty or enemy node. It gives up the garrison to take that node.
func Garrison(t *engine.Turn, p *doctrine.GarrisonParams) {
	d, routes, b := timetable.NewDispatch(t), restingRoutes(t), t.World.Board
	garrisons := d.Tally.Garrisons(nil)
	own, enemies := make([]int32, b.Size), make([]int32, b.Size)
	for slot, count := range garrisons {
		if node := slot / d.Tally.Sides; !t.Rules.Foes(t.Side, int32(slot%d.Tally.Sides)) {
			own[node] += count
		} else {
			enemies[node] += count
		}
	}
	firstLanding := slices.Repeat([]int32{path.NoRoute}, b.Size)
	for _, c := range slices.Concat(d.Tally.Landed, d.Tally.Convoys) {
		firstLanding[c.To] = min(firstLanding[c.To], c.In)
	}
	for node := range board.Cell(b.Size) {
		left := garrisons[int(node)*d.Tally.Sides+int(t.Side)]
		for _, e := range b.Edges(node) {
			if left > 1 && own[e.To]+enemies[e.To] == 0 && firstLanding[e.To] >= e.Length {
				d.Send(node, e.To, 1, "claim a neighbouring node")
				left, firstLanding[e.To] = left-1, e.Length
			}
		}
		extra := left - max(int32(p.Keep*float64(d.Tally.Plots[node].Size)), 1)
		if extra <= 0 || enemies[node] > 0 { // the nearest enemy is here
			continue
		}
		hops := routes.From(node)
		i := slices.IndexFunc(hops, func(hop path.Hop) bool { return enemies[hop.Node] > 0 || own[hop.Node] == 0 })
		if i < 0 {
			continue
		}
		target := hops[i]
		if cost := costToTake(t.Rules, d.Tally.Plots[target.Node], own[target.Node], enemies[target.Node], target.Distance, left); cost > extra && cost < left {
			d.Send(node, target.Via, cost, "all in to take the node")
		} else {
			d.Send(node, target.Via, extra, "attack with what the garrison can spare")
		}
	}
	d.Close(0)
}

// costToTake gives the fewest units that win a node after some turns, or limit if fewer will not do.
func costToTake(r *rules.Rules, plot *rules.Plot, own, enemies, turns, limit int32) int32 {
	then, attrit := []int32{own, enemies}, rules.Find[*rules.Attrit](r)
	for range min(turns-1, foresight) { // the last turn of a route is the rest after landing
		plot.Early.Apply(then)
		plot.Late.Apply(then)
	}
	return int32(sort.Search(int(limit), func(sent int) bool {
		fight := [2]int32{then[0] + int32(sent), then[1]}
		for turn := 0; turn < foresight && fight[0] > 0 && fight[1] > 0; turn++ {
			attrit.Apply(fight[:], 0)
		}
		return fight[0] > fight[1]
	}))
}

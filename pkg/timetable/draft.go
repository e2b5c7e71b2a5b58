package timetable

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/search"
)

const (
	// A draft weighs this many of the nearest sources for a target, and outlets for a surplus.
	sources, outlets = 8, 6
	// whim is how far dice may move a gain, as a share of it.
	whim = 0.5
)

// bars holds what a unit must gain where it lands, in each pass of a draft.
var bars = [...]float32{1.8, 0.3}

// Draft adds sends to our table, greedily: first those that gain much, then those that merely pay,
// and last whatever should leave now in any case. None leaves later than the moment ahead.
// With dice, it makes one of the many drafts that a player might.
func (o *Outlook) Draft(ahead int32, dice *search.Rand) {
	o.ahead, o.dice = ahead, dice
	nodes, first := board.Cell(len(o.worths)), board.Cell(0)
	if dice != nil {
		first = board.Cell(dice.IntN(int(nodes)))
	}
	o.findTargets(first)
	for _, bar := range bars {
		for lands := int32(1); lands <= o.Window; lands++ {
			for _, node := range o.goals {
				o.supply(node, lands, bar)
			}
		}
	}
	for node := range nodes {
		if o.spill(node) {
			o.spill(node)
		}
	}
}

// findTargets lists in goals, from a first node round, those that are not safely ours and have units of ours in reach.
func (o *Outlook) findTargets(first board.Cell) {
	o.goals = o.goals[:0]
	nodes := board.Cell(len(o.worths))
	for i := range nodes {
		node := (first + i) % nodes
		if slices.ContainsFunc(o.Trace(node)[1:], wanting) && slices.ContainsFunc(o.Routes.To(node), func(hop path.Hop) bool {
			return hop.Distance <= o.Window && o.Trace(hop.Node)[min(o.ahead, o.Window-hop.Distance)].Ours+o.Trace(hop.Node)[0].Ours > 0
		}) {
			o.goals = append(o.goals, node)
		}
	}
}

func wanting(m Moment) bool { return m.Theirs > 0 || m.Ours == 0 }

// supply lands on a node, at a moment, just enough to win it or else one unit, if each gains at least bar.
func (o *Outlook) supply(node board.Cell, lands int32, bar float32) {
	then := o.Trace(node)[lands]
	if !wanting(then) {
		return
	}
	spare := int32(0)
	for _, hop := range o.Routes.To(node) {
		if hop.Distance > lands {
			break
		} else if at := lands - hop.Distance; at <= o.ahead {
			spare += o.Trace(hop.Node)[at].Ours
		}
	}
	if spare == 0 {
		return
	}
	enough := then.Theirs - then.Ours + 1
	if enough > 1 {
		enough += then.Theirs / 4 // a narrow win is a slow and costly one
	}
	won := enough > 1 && enough <= spare && o.gather(node, lands, enough, bar)
	if !won && (enough <= 1 || !o.Lacks.Harass) {
		o.gather(node, lands, 1, bar)
	}
}

// gather adds sends that land a number of units together, from the cheapest sources, if it pays.
func (o *Outlook) gather(node board.Cell, lands, count int32, bar float32) bool {
	gain := o.gain(node, lands, count)
	if o.dice != nil {
		gain *= 1 + whim*(2*o.dice.Float32()-1)
	}
	if gain < bar*float32(count) {
		return false
	}
	o.parts = o.parts[:0]
	for left := count; left > 0; {
		part, cost := o.cheapest(node, lands, left)
		if gain -= cost; part.Count == 0 || gain <= 0 {
			return false
		}
		o.parts, left = append(o.parts, part), left-part.Count
	}
	for _, part := range o.parts {
		o.Add(part)
	}
	return true
}

// cheapest finds the source, not yet among the parts, that spares up to count units for least each.
func (o *Outlook) cheapest(node board.Cell, lands, count int32) (best Send, bestCost float32) {
	tried := 0
	for _, hop := range o.Routes.To(node) {
		at := lands - hop.Distance
		if at < 0 || tried == sources {
			break
		}
		have := o.Trace(hop.Node)[at].Ours
		if o.Trace(node)[lands].Theirs > 0 {
			have = o.movable(hop.Node, at)
		}
		if have == 0 || at > o.ahead || o.Lacks.Relay && hop.Via != node || slices.ContainsFunc(o.parts, func(part Send) bool { return part.From == hop.Node }) {
			continue
		}
		tried++
		s := Send{hop.Node, hop.Via, node, at, lands, min(count, max(have-1, 1))}
		if cost := o.cost(s.From, at, s.Count) - o.Progress(s); best.Count == 0 || cost*float32(best.Count) < bestCost*float32(s.Count) {
			best, bestCost = s, cost
		}
	}
	return best, bestCost
}

// spill sends on what a node has too much of or is about to lose, and reports whether it did.
func (o *Outlook) spill(node board.Cell) bool {
	site, now := o.sites[node], o.Trace(node)[0]
	counts := [...]int32{now.Ours - site.ripe, now.Ours + now.Theirs - site.Limit, now.Ours - 1, now.Ours / 2, 0}
	if now.Theirs > 0 || site.peak == 0 {
		counts[len(counts)-1] = now.Ours
	}
	var best Send
	var bestGain float32
	for i, count := range counts {
		if count <= 0 || count > o.movable(node, 0) || slices.Contains(counts[:i], count) {
			continue
		}
		cost := o.cost(node, 0, count)
		consider := func(s Send) {
			if gain := o.gain(s.To, min(s.Lands, o.Window), count) + o.Progress(s) - cost; gain > bestGain {
				best, bestGain = s, gain
			}
		}
		if via := o.front.Via(node); via != board.Nowhere {
			if consider(o.Direct(node, via, 0, count)); o.front.Distance[node] > o.Window {
				continue // far behind the front there is only one way to go
			}
		}
		hops := o.Routes.From(node)
		for _, hop := range hops[:min(len(hops), outlets)] {
			if !o.Lacks.Relay || hop.Via == hop.Node {
				consider(Along(node, hop, 0, count))
			}
		}
	}
	if best.Count > 0 {
		o.Add(best)
	}
	return best.Count > 0
}

// movable is how many of the units on a node may leave it at a moment, other than to claim an empty one.
func (o *Outlook) movable(node board.Cell, at int32) int32 {
	have := o.Trace(node)[at].Ours
	if site := o.sites[node]; site.peak > 0 {
		return max(have-int32(o.Lacks.Daring*float32(site.ripe)), 0)
	}
	return have
}

// gain is what more units landing on a node would be worth.
func (o *Outlook) gain(node board.Cell, at, count int32) float32 {
	in := &o.Ours.on(node)[at].in
	*in += count
	gain := o.Change(node)
	*in -= count
	return gain
}

// cost is what it would cost a node to part with units.
func (o *Outlook) cost(node board.Cell, at, count int32) float32 {
	out := &o.Ours.on(node)[at].out
	*out += count
	cost := -o.Change(node)
	*out -= count
	return cost
}

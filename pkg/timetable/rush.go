package timetable

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Rush is the plain greedy way to play: one unit holds each node, the closest free unit goes to each
// node to be claimed, and the rest go at the nearest enemy. It never relays, so its routes should
// have a toll of 1. It is for one goroutine, and allocates only while it first grows.
type Rush struct {
	Routes *path.Routes
	// Contest claims the enemy's nodes as well as the empty ones.
	Contest bool

	garrisons []int32
	pools     []pool // the first are the nodes' own; each heads a list of the convoys bound there
	queue     []uint64
	enemies   []board.Cell
	front     path.GraphField
	sends     []Send
}

// pool is free units that can leave a node after a wait.
type pool struct {
	count, wait int32
	next        int32 // 0 ends the list
}

// Sends gives a side's first hops, with only From, Via and Count set: claims, then attacks.
// Ties between claims go to the nodes from first round. The results are valid until the next call.
func (r *Rush) Sends(tally *rules.Tally, side int32, first int) (claims, attacks []Send) {
	nodes, free := len(tally.Plots), r.muster(tally, side)
	r.queue, r.sends, r.enemies = r.queue[:0], r.sends[:0], r.enemies[:0]
	for turn := range nodes {
		node := board.Cell((first + turn) % nodes)
		var own, all int32
		for of, count := range r.garrisons[int(node)*tally.Sides:][:tally.Sides] {
			own, all = own+count*world.Flag(!tally.Foes(side, int32(of))), all+count
		}
		if all > own {
			r.enemies = append(r.enemies, node)
		}
		if all == 0 || own == 0 && r.Contest {
			r.queue = append(r.queue, uint64(turn))
		}
	}
	// An entry is a distance and a place in the round. One that is out of date goes back in its place.
	for head := 0; head < len(r.queue) && free > 0; {
		entry := r.queue[head]
		turn := uint32(entry)
		from, hop, distance := r.closest(board.Cell((first + int(turn)) % nodes))
		if current := uint64(distance)<<32 | uint64(turn); from != nil && current != entry {
			behind, _ := slices.BinarySearch(r.queue[head+1:], current)
			copy(r.queue[head:], r.queue[head+1:][:behind])
			r.queue[head+behind] = current
			continue
		}
		if head++; from != nil {
			from.count, free = from.count-1, free-1
			if from.wait == 0 {
				r.sends = append(r.sends, Send{From: hop.Node, Via: hop.Via, Count: 1})
			}
		}
	}
	claimed := len(r.sends)
	r.Routes.Toward(&r.front, r.enemies)
	for node := range board.Cell(nodes) {
		if left := r.pools[node].count; left > 0 {
			if via := r.front.Via(node); via != board.Nowhere {
				r.sends = append(r.sends, Send{From: node, Via: via, Count: left})
			}
		}
	}
	return r.sends[:claimed], r.sends[claimed:]
}

// muster fills the pools, and counts the free units.
func (r *Rush) muster(tally *rules.Tally, side int32) (free int64) {
	r.garrisons, r.pools = tally.Garrisons(r.garrisons), r.pools[:0]
	for node := range tally.Plots {
		r.pools = append(r.pools, pool{count: max(r.garrisons[node*tally.Sides+int(side)]-1, 0)})
	}
	for _, convoys := range [...][]rules.Convoy{tally.Landed, tally.Convoys} {
		for _, c := range convoys {
			if c.Side == side {
				r.pools = append(r.pools, pool{c.Count, c.In + 1, r.pools[c.To].next})
				r.pools[c.To].next = int32(len(r.pools) - 1)
			}
		}
	}
	for _, p := range r.pools {
		free += int64(p.count)
	}
	return free
}

// closest finds the free unit that can reach a node soonest, and its route. It gives nil if there is none.
func (r *Rush) closest(node board.Cell) (best *pool, route path.Hop, distance int32) {
	distance = path.NoRoute
	look := func(hop path.Hop) {
		for p := &r.pools[hop.Node]; ; p = &r.pools[p.next] {
			if p.count > 0 && hop.Distance+p.wait < distance {
				best, route, distance = p, hop, hop.Distance+p.wait
			}
			if p.next == 0 {
				return
			}
		}
	}
	look(path.Hop{Node: node})
	for _, hop := range r.Routes.To(node) {
		if hop.Distance >= distance {
			break
		}
		look(hop)
	}
	return best, route, distance
}

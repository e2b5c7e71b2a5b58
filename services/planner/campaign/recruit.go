package campaign

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// counters is the first choice of build: whatever best answers the enemy's army. Choice n is the nth recruit.
const counters = 0

// preference lists the types to build: the chosen one, and then the rest for builders that cannot make it.
func (g *general) preference(build int) []int32 {
	first := g.recruits[max(build-1, 0)]
	switch {
	case build != counters:
	case g.params.Counters > 0:
		if g.counter == world.Nobody {
			g.counter = g.Counter(g.world, g.side, g.recruits)
		}
		first = g.counter
	default:
		first = g.scarcest()
	}
	g.wanted = append(append(g.wanted[:0], first), g.recruits...)
	return g.wanted
}

// scarcest is the type of fighter that the side has fewest of, so that building it keeps an even mix.
func (g *general) scarcest() int32 {
	count := func(kind int32) (n int) {
		for i := range g.world.Units {
			if u := &g.world.Units[i]; u.Side == g.side && u.Type == kind {
				n++
			}
		}
		return n
	}
	return slices.MinFunc(g.recruits, func(a, b int32) int { return count(a) - count(b) })
}

// recruit adds a builder's builds. One that is beset saves up until what it can field would win,
// rather than feed the enemy one unit at a time, unless it is itself about to fall.
func (g *general) recruit(orders []world.Order, r *fight.Recruiter, builder int32, build int) []world.Order {
	w := g.world
	u := &w.Units[builder]
	if len(g.recruits) == 0 {
		return orders
	}
	kinds := g.preference(build)
	var balance float32
	g.found = g.units.AppendNear(g.found[:0], u.Cell, g.longestReach+vicinity/2)
	for _, i := range g.found {
		other := &w.Units[i]
		reach := g.Types[other.Type].Reach + vicinity/2
		if other.Age > vicinity || float32(w.Board.Squared(other.Cell, u.Cell)) > reach*reach {
			continue
		}
		if !g.hostile(other.Side) {
			balance += g.Strength(other)
		} else {
			balance -= g.Strength(other) * float32(g.params.Margin)
		}
	}
	affordable := float32(*g.Rules.Purse(w, u) / g.Rules.Units[kinds[0]].Cost)
	if g.params.Thrift > 0 && balance+float32(affordable*g.Types[kinds[0]].Might) < 0 && u.Health > g.Rules.Units[u.Type].Health/2 {
		return orders
	}
	return r.Spend(orders, builder, kinds, g.away)
}

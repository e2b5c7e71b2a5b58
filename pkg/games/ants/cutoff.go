package ants

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/world"
)

// A game ends once one contender has had cutoffPercent of the population for cutoffTurns.
const (
	cutoffPercent = 85
	cutoffTurns   = 150
)

// Leaders that are not players.
const (
	nobody  = -1
	theFood = maxPlayers
)

// cutoff counts the turns for which a game has gone nowhere.
type cutoff struct {
	leader, turns int
}

func (c *cutoff) update(w *world.World, hills []int32, razed []world.Site) {
	if len(razed) > 0 {
		c.turns = 0
	}
	switch leader := dominant(w, hills); {
	case leader == nobody:
		*c = cutoff{leader: nobody}
	case leader != c.leader:
		*c = cutoff{leader: leader, turns: 1}
	case !c.contested(w, w.Sites) && !c.contested(w, razed):
		c.turns++
	}
}

func dominant(w *world.World, hills []int32) int {
	var population [theFood + 1]int32
	for seat, side := range w.Sides {
		population[seat] = side.Money * hills[seat] // the contest counts the hive once for each hill
	}
	for i := range w.Units {
		population[w.Units[i].Side]++
	}
	for _, site := range w.Sites {
		if site.Type == food {
			population[theFood]++
		}
	}
	var total int32
	for _, count := range population {
		total += count
	}
	return slices.IndexFunc(population[:], func(count int32) bool { return 100*count >= cutoffPercent*total })
}

// contested reports whether an ant has just died on one of these hills that is not the leader's.
func (c *cutoff) contested(w *world.World, sites []world.Site) bool {
	return slices.ContainsFunc(sites, func(site world.Site) bool {
		return site.Type == hill && int(site.Side) != c.leader &&
			slices.ContainsFunc(w.Fallen, func(u world.Unit) bool { return u.Cell == site.Cell })
	})
}

// earlyEnding names the contest's reason to stop before the turn limit, if there is one.
func (r *referee) earlyEnding() string {
	switch alive := r.alive(); {
	case len(alive) == 0:
		return "extermination"
	case len(alive) == 1:
		return "lone survivor"
	case r.cutoff.turns >= cutoffTurns && r.cutoff.leader == theFood:
		return "food not being gathered"
	case r.cutoff.turns >= cutoffTurns:
		return "ants not razing hills"
	case !slices.ContainsFunc(alive, r.canClimb):
		return "rank stabilized"
	}
	return ""
}

// canClimb reports whether razing every other hill could improve a player's rank.
func (r *referee) canClimb(seat int) bool {
	sides, hills := r.World().Sides, r.hills()
	score := sides[seat].Score
	best := score
	for other := range sides {
		if other != seat {
			best += r.raze.Gain * hills[other]
		}
	}
	for other, side := range sides {
		worst := side.Score - r.raze.Loss*hills[other]
		if other != seat && (score < side.Score && best >= worst || score == side.Score && best > worst) {
			return hills[seat] > 0
		}
	}
	return false
}

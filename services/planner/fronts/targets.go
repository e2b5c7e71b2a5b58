package fronts

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	reasonFront    = "reinforce a front"
	reasonFrontier = "push into unexplored ground"
	reasonSiege    = "attack an enemy base"

	frontSpan    = 7  // a front holds the enemies within this many steps of its first
	siegeSpan    = 18 // the units this near an enemy base are fighting for it
	frontierSpan = 20 // and a frontier, likewise, unexplored ground
	homelandSpan = 40 // fronts nearer our bases than this are worth more
	// Each target costs a search of the board, so there are only so many.
	mostFronts, mostFrontiers, mostSieges = 14, 4, 4
)

// target is somewhere that units are wanted.
type target struct {
	cells  []board.Cell
	reason string
	worth  float32 // of the first unit sent
	demand float32 // the number of units at which one more is worth half as much
	storm  float32 // added to the worth of a unit that is all but there
}

func (c *command) targets() []target {
	return slices.Concat(c.sieges(), c.fronts(), c.frontiers())
}

// homeward orders cells by their distance from our bases.
func (c *command) homeward(a, b board.Cell) int {
	return cmp.Compare(uint32(c.home.Dist[a]), uint32(c.home.Dist[b]))
}

func (c *command) sieges() (targets []target) {
	slices.SortStableFunc(c.enemyBases, c.homeward)
	for _, base := range c.enemyBases[:min(len(c.enemyBases), mostSieges)] {
		share, odds := c.Besiege, c.oddsAt(base)
		if c.stance == attack {
			share, odds = max(share, 0.5), max(odds, 0.5)
		}
		targets = append(targets, target{
			cells: []board.Cell{base}, reason: reasonSiege, worth: float32(c.Siege) * odds,
			demand: 1 + float32(share)*float32(len(c.own)), storm: float32(c.Storm/max(c.March, 1e-3)) * odds,
		})
	}
	return targets
}

// oddsAt goes from 1 for a base with no known defender to 0 where they are as many as we are.
func (c *command) oddsAt(base board.Cell) float32 {
	friends, enemies := float32(1), float32(0)
	c.field.From(base, siegeSpan)
	for _, cell := range c.field.Reached() {
		if unit := c.standing.At(cell); c.isEnemy(unit) {
			enemies++
		} else if c.isFree(unit) {
			friends++
		}
	}
	return max(1-enemies/friends, 0)
}

// fronts groups the enemies, those nearest our bases first.
func (c *command) fronts() (targets []target) {
	var cells []board.Cell
	for i := range c.World.Units {
		if c.isEnemy(int32(i)) {
			cells = append(cells, c.World.Units[i].Cell)
		}
	}
	slices.SortStableFunc(cells, c.homeward)
	grouped := make([]bool, len(c.World.Units))
	for _, first := range cells {
		if grouped[c.standing.At(first)] {
			continue
		}
		if len(targets) == mostFronts {
			break
		}
		t, enemies := target{reason: reasonFront, worth: 1}, float32(0)
		c.field.From(first, frontSpan)
		for _, cell := range c.field.Reached() {
			if unit := c.standing.At(cell); c.isEnemy(unit) && !grouped[unit] {
				grouped[unit], t.cells = true, append(t.cells, cell)
				enemies += 1 - float32(c.World.Units[unit].Age)/float32(c.Recall+1)
			}
		}
		if c.home.Has(first) && c.home.Dist[first] < homelandSpan {
			nearness := 1 - float32(c.home.Dist[first])/homelandSpan
			t.worth += float32(c.Homeland) * nearness * nearness
		}
		if t.demand = float32(c.Match * math.Pow(float64(enemies), c.Depth)); len(t.cells) > 0 {
			targets = append(targets, t)
		}
	}
	return targets
}

// frontiers picks the nearest patches of ground that we have never seen or, failing that, not for long.
func (c *command) frontiers() (targets []target) {
	const longUnseen = 60
	w := c.World
	if w.Age == nil {
		return nil
	}
	ground := c.home.Reached()
	if len(c.bases) == 0 && len(c.own) > 0 {
		c.home.From(w.Units[c.own[0]].Cell, int32(c.board.Size))
		ground = c.home.Reached()
	}
	taken := make([]bool, c.board.Size)
	for _, age := range []uint8{world.NeverSeen, longUnseen} {
		for _, first := range ground {
			if w.Age[first] < age || taken[first] {
				continue
			}
			c.field.From(first, frontierSpan)
			unseen := 0
			for _, cell := range c.field.Reached() {
				taken[cell] = true
				if w.Age[cell] >= age {
					unseen++
				}
			}
			size := min(float32(unseen)/(frontierSpan*frontierSpan/4), 1)
			targets = append(targets, target{cells: []board.Cell{first}, reason: reasonFrontier, worth: float32(c.Frontier) * size, demand: float32(c.Explorers)})
			if len(targets) == mostFrontiers {
				return targets
			}
		}
		if len(targets) > 0 {
			break
		}
	}
	return targets
}

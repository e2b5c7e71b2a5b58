package dominion

import (
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// census sums up the armies and sites for choosing builds. Each build adds only its own unit to it.
type census struct {
	counted      int       // units
	enemyNumbers []float32 // by type, with a wounded unit as a share of one
	enemyWorth   float32
	answered     []float32 // by type: what our army deals to one
	openings     []opening // by type
}

// opening is the sites that a unit type could take, and how many of ours could take them already.
type opening struct {
	capture             *rules.Capture // nil if there are none
	open, prize, takers float32
}

// muster begins the census with the sites.
func (c *council) muster() {
	types, w := len(c.Rules.Units), c.World
	c.census = census{enemyNumbers: make([]float32, types), answered: make([]float32, types), openings: make([]opening, types)}
	for i := range w.Sites {
		site := &w.Sites[i]
		by := c.Start.Captures[site.Type]
		if by == nil || !c.Start.Foes(c.Side, site.Side) {
			continue
		}
		share := float32(0.25) // of the enemy's sites, and half of the others, may be ours one day
		if site.Side == world.Nobody {
			share = 0.5
		}
		for made := range c.openings {
			if o := &c.openings[made]; by.By[made] {
				o.open, o.prize, o.capture = o.open+share, o.prize+share*c.modest(int32(i)), by
			}
		}
	}
}

// count adds the units that have not been counted yet.
func (c *council) count() {
	for r, w := c.Rules, c.World; c.counted < len(w.Units); c.counted++ {
		u := &w.Units[c.counted]
		fit := float32(u.Health) / float32(r.Units[u.Type].Health)
		if c.Counters > 0 && c.Start.Foes(c.Side, u.Side) {
			c.enemyNumbers[u.Type] += fit
			c.enemyWorth += fit * r.Units[u.Type].Worth
		}
		for other := 0; u.Side == c.Side && other < len(r.Units); other++ {
			if c.Counters > 0 {
				c.answered[other] += fit * c.Dealt[u.Type][other]
			}
			if o := &c.openings[other]; o.capture != nil && o.capture.By[u.Type] {
				o.takers += min(fit, 1)
			}
		}
	}
}

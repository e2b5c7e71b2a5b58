// Package dominion plans where whole sides take turns: who takes which site, who hunts whom, and what is built.
package dominion

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/assign"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/sortie"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// fading is what a gain is worth for each turn that it is off.
	fading = 0.65
	// candidates is how many of the nearest sites or enemies a unit considers.
	candidates = 12
	// crippled is the share of its health below which a unit goes to be healed.
	crippled = 0.35
)

// Code is the policy.
var Code = engine.Implement(doctrine.Dominion, survey, nil)

// council is one turn's planning.
type council struct {
	*sortie.Scene
	*doctrine.DominionParams
	turn       *engine.Turn
	directed   []bool // by unit
	leastPrize float32

	census
	cells    []board.Cell
	costs    []float32
	bastions []board.Cell // of what the side loses without
	scouted  []board.Cell // where scouts have been sent
}

func survey(t *engine.Turn, p *doctrine.DominionParams) {
	c := &council{Scene: sortie.Open(t, sortie.RecruitTier), DominionParams: p, turn: t, directed: make([]bool, len(t.World.Units))}
	defer c.Release()
	if len(c.Prize) > 0 {
		c.leastPrize = slices.Min(c.Prize)
	}
	if slices.ContainsFunc(c.Free, c.needsGround) {
		c.Watch()
	}
	c.sendBuildersHome()
	if p.Defend > 0 {
		c.defend()
	}
	if p.Spread > 0 {
		c.shareSites()
	}
	for _, unit := range c.Free {
		if !c.directed[unit] {
			c.employ(unit)
		}
	}
	if c.Start.Builds {
		c.build()
	}
}

// send gives a unit a goal, and what a turn's march towards it gains.
func (c *council) send(unit int32, to board.Cell, gain float32, reason string) {
	c.directed[unit] = true
	c.turn.Report.Goals = append(c.turn.Report.Goals, &api.Goal{Unit: unit, Cell: int32(to), Gain: gain / c.Pace(unit), Reason: reason})
}

// discounts is what a gain at each of some cells is worth to a unit, for the turns that it takes to get there.
// It is valid until the next call.
func (c *council) discounts(unit int32, items []int32, cell func(int32) board.Cell) []float32 {
	c.cells = c.cells[:0]
	for _, item := range items {
		c.cells = append(c.cells, cell(item))
	}
	c.costs = c.AppendCosts(c.costs[:0], unit, c.cells)
	for i, cost := range c.costs {
		turns := float64(cost / c.Pace(unit))
		c.costs[i] = float32(math.Exp(math.Log(fading) * min((turns+math.Ceil(turns))/2, 40)))
	}
	return c.costs
}

func (c *council) siteCell(site int32) board.Cell { return c.World.Sites[site].Cell }

func (c *council) unitCell(unit int32) board.Cell { return c.World.Units[unit].Cell }

// shareSites matches units to the sites that they can take, one to a site, for the greatest total gain.
func (c *council) shareSites() {
	w := c.World
	problem := assign.NewProblem(len(c.Free), candidates+1)
	var units []int32
	for _, unit := range c.Free {
		u := &w.Units[unit]
		if c.directed[unit] {
			continue
		}
		sites := c.NearestPrizes(unit, candidates, func(site int32) bool { return !c.Vital(u) || c.reserved(site) })
		if len(sites) == 0 {
			continue
		}
		units = append(units, unit)
		problem.AddWorker()
		problem.Offer(int32(len(w.Sites))+unit, 0)
		for i, discount := range c.discounts(unit, sites, c.siteCell) {
			site := sites[i]
			gain := c.modest(site) * discount / float32(math.Sqrt(float64(c.Worth[unit]+1)))
			if c.siteCell(site) == u.Cell {
				gain *= 2
			}
			problem.Offer(site, float64(gain))
		}
	}
	for i, site := range problem.Solve() {
		if site != assign.None && int(site) < len(w.Sites) {
			c.send(units[i], c.siteCell(site), c.modest(site)*sortie.Haste, "take the "+c.Rules.Sites[w.Sites[site].Type].Name)
		}
	}
}

// reserved reports whether none but units that the side loses without can take a site.
func (c *council) reserved(site int32) bool {
	for kind, takes := range c.Start.Captures[c.World.Sites[site].Type].By {
		if takes && !c.Stakes[c.Side].Units[kind] {
			return false
		}
	}
	return true
}

// modest is a site's prize as seen from afar. One that wins the game will be defended, so it counts for little more than the others.
func (c *council) modest(site int32) float32 { return min(c.Prize[site], 2*c.leastPrize+1) }

// employ finds work for a unit that has no site to take.
func (c *council) employ(unit int32) {
	u := &c.World.Units[unit]
	switch {
	case c.Start.Steps(u) == 0:
	case c.Vital(u) && slices.ContainsFunc(c.World.Units, func(o world.Unit) bool { return o.Side == c.Side && o.Health > 0 && !c.Vital(&o) }):
		if c.Aid[u.Type] > 0 {
			c.follow(unit)
		}
	case c.Defend > 0 && c.holdOut(unit):
	case c.Scout > 0 && c.scout(unit):
	case c.Hunt > 0 && c.World.MaySend(u, u.Cell) && c.Depot(unit) == board.Nowhere && c.Ward(unit) == world.Nobody && (c.mend(unit) || c.hunt(unit)):
	default:
		c.follow(unit)
	}
}

// follow leaves a unit to its own devices.
func (c *council) follow(unit int32) {
	if goal := c.Nearest(unit); goal != nil {
		c.turn.Report.Goals = append(c.turn.Report.Goals, goal)
	} else {
		c.explore(unit)
	}
}

// mend sends a dear unit that is badly hurt to the nearest site that heals.
func (c *council) mend(unit int32) bool {
	u := &c.World.Units[unit]
	if float32(u.Health) > crippled*float32(c.Rules.FullHealth(c.World, u)) || c.Worth[unit] < 2 {
		return false
	}
	best, most := board.Nowhere, float32(fading*fading*fading)
	sites := c.NearestSites(unit, candidates, func(site int32) bool {
		s := &c.World.Sites[site]
		return s.Side == c.Side && c.Heals[s.Type] && c.Rules.Yards[s.Type] == nil && c.World.MaySend(u, s.Cell)
	})
	for i, near := range c.discounts(unit, sites, c.siteCell) {
		if near > most {
			best, most = c.siteCell(sites[i]), near
		}
	}
	if best != board.Nowhere {
		c.send(unit, best, c.Worth[unit]*float32(c.Push), "fall back and heal")
	}
	return best != board.Nowhere
}

// hunt sends a unit after the enemy that it would gain most by, soonest.
func (c *council) hunt(unit int32) bool {
	w, u := c.World, &c.World.Units[unit]
	prey := c.NearestEnemies(u.Cell, candidates, func(enemy *world.Unit) bool { return c.Deals(u)[enemy.Type] != 0 })
	best, most := int32(world.Nobody), float32(0)
	for i, discount := range c.discounts(unit, prey, c.unitCell) {
		enemy, other := prey[i], &w.Units[prey[i]]
		stake := c.Rules.WorthOf(w, other)
		if c.Start.Prize(enemy, other.Cell) != nil {
			stake += c.Prize[c.Start.SiteAt(other.Cell)]
		}
		dealt := c.Deals(u)[other.Type] * stake
		gain := max(dealt-c.Returned[u.Type][other.Type]*c.Worth[unit], dealt/10) * discount
		if gain > most {
			best, most = enemy, gain
		}
	}
	if best != world.Nobody {
		c.send(unit, w.Units[best].Cell, c.Worth[unit]*float32(c.Push), "hunt the "+c.Rules.Units[w.Units[best].Type].Name)
	}
	return best != world.Nobody
}

// needsGround reports whether a unit builds only from certain terrain.
func (c *council) needsGround(unit int32) bool {
	builder := c.Rules.Kits[c.World.Units[unit].Type].Builder
	return builder != nil && builder.From != nil
}

// sendBuildersHome draws each builder that needs certain ground to the nearest such cell.
func (c *council) sendBuildersHome() {
	w := c.World
	for _, unit := range c.Free {
		if !c.needsGround(unit) {
			continue
		}
		u := &w.Units[unit]
		builder := c.Rules.Kits[u.Type].Builder
		best := board.Nowhere
		for cell := range board.Cell(w.Board.Size) {
			if builder.From[w.Terrain[cell]] && (best == board.Nowhere || w.Board.Steps(u.Cell, cell) < w.Board.Steps(u.Cell, best)) {
				best = cell
			}
		}
		if best != board.Nowhere {
			c.send(unit, best, 1+float32(*c.Rules.Purse(w, u))*c.Coin/2, "stay where it can recruit")
		}
	}
}

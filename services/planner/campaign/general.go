package campaign

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

// vicinity is how many cells from a place, beyond their reach, fighters count as being there.
const vicinity = 6

// posture is what the main body of the army does.
type posture uint8

const (
	opportune posture = iota // it attacks when the odds are good, and holds the front when not
	offensive
	defensive
)

// strategy is a way to use the army.
type strategy struct {
	name    string
	posture posture
	raids   bool // sites behind the enemy are taken too
}

func strategiesFor(r *rules.Rules) []strategy {
	all := []strategy{{"press", opportune, false}, {"assault", offensive, false}, {"guard", defensive, false}}
	if rules.Find[*rules.Capture](r) != nil {
		all = append(all, strategy{"raid", opportune, true})
	}
	return all
}

// task is where a unit is sent, and why.
type task struct {
	cell   board.Cell
	reason string
}

// general turns a strategy into tasks, for either side, in the real world and in playouts alike.
type general struct {
	*fight.Commander
	params           *doctrine.CampaignParams
	atlas            atlas
	siege            muster.Siege
	captured, razed  []bool    // by site type
	pay              []float32 // for each site type, its income a turn
	recruits, wanted []int32
	standard         float32 // the might of the best fighter for the money
	longestReach     int32

	world      *world.World
	side       int32
	free, foes []int32 // fighters; ours are those with no task yet
	home, away board.Cell
	base       int32   // the enemy unit to march on, or Nobody
	theirs     float32 // the enemy's whole strength, less what friends that we do not lead match
	building   bool
	killLead   int32
	struggle   board.Cell // the first site that a detachment is to fight for, or Nowhere
	errands    []*world.Site
	counter    int32 // the type that best answers the enemy, or Nobody until it is needed
	units      board.Index
	found      []int32

	tasks     []task  // by unit
	body      []int32 // the main body
	besiegers []int32
	anchor    int32 // the unit at its heart
}

func newGeneral(c *fight.Commander, w *world.World, params *doctrine.CampaignParams, recruits []int32) *general {
	g := &general{
		Commander: c, params: params, atlas: newAtlas(c.Rules, w), standard: 1, recruits: recruits,
		pay: make([]float32, len(c.Rules.Sites)),
	}
	g.captured, g.razed = c.Rules.Prizes()
	for _, income := range rules.FindAll[*rules.Income](c.Rules) {
		if income.Site != world.Nobody {
			g.pay[income.Site] += float32(income.Amount) / float32(income.Every)
		}
	}
	for i := range c.Types {
		g.longestReach = max(g.longestReach, int32(c.Types[i].Reach)+1)
	}
	if len(recruits) > 0 {
		g.standard = c.Types[recruits[0]].Might
	}
	return g
}

// survey takes stock for a side with at least one unit, on a turn that the commander has begun.
func (g *general) survey(w *world.World, side int32, own []int32, unseen, lost int32) {
	g.world, g.side, g.theirs = w, side, float32(unseen)*g.standard
	g.free, g.foes, g.body = g.free[:0], g.foes[:0], g.body[:0]
	g.tasks = slices.Grow(g.tasks[:0], len(w.Units))[:len(w.Units)]
	clear(g.tasks)
	g.counter = world.Nobody
	w.IndexUnits(&g.units)
	for i := range w.Units {
		switch u := &w.Units[i]; {
		case !g.Fighter(u):
		case u.Side == side && w.MaySend(u, u.Cell):
			g.free = append(g.free, int32(i))
		case g.hostile(u.Side):
			g.foes, g.theirs = append(g.foes, int32(i)), g.theirs+g.Strength(u)
		default:
			g.theirs -= g.Strength(u)
		}
	}
	g.killLead = w.Sides[side].Kills - lost
	g.building = slices.ContainsFunc(own, func(unit int32) bool { return muster.Builds(g.Rules, &w.Units[unit]) })
	g.home = g.findHome(own)
	g.aimFrom(g.home)
}

// hostile reports whether a side, which may be Nobody, is not of our team.
func (g *general) hostile(side int32) bool { return g.Rules.Foes(g.side, side) }

// findHome gives the cell of our fixed unit that is nearest all the others, or else of our oldest.
func (g *general) findHome(own []int32) board.Cell {
	w := g.world
	const mostCompared = 32 // of many, an even sample stands for them all
	home, least := w.Units[own[0]].Cell, int32(-1)
	g.found = slices.DeleteFunc(append(g.found[:0], own...), func(unit int32) bool { return g.Types[w.Units[unit].Type].Mobile })
	for _, i := range g.found {
		var total int32
		for j := 0; j < len(g.found); j += (len(g.found)-1)/mostCompared + 1 {
			total += w.Board.Steps(w.Units[i].Cell, w.Units[g.found[j]].Cell)
		}
		if least < 0 || total < least {
			home, least = w.Units[i].Cell, total
		}
	}
	return home
}

// aimFrom chooses the enemy to march on: the nearest that is vital, or else a builder, or else any that can be hurt.
func (g *general) aimFrom(from board.Cell) {
	for rank := range 3 {
		g.base = muster.Nearest(g.world, from, func(u *world.Unit) bool {
			return g.hostile(u.Side) && (g.Types[u.Type].Vital || rank > 0 && g.Rules.Kits[u.Type].Builder != nil || rank > 1 && g.Assailable(u.Type))
		})
		if g.base != world.Nobody {
			g.away = g.world.Units[g.base].Cell
			return
		}
	}
	g.away = muster.Unexplored(g.Rules, g.world, from)
}

// deploy gives every fighter a task: first the defence of what is vital, then the sites, then the main body's.
func (g *general) deploy(s strategy) {
	w := g.world
	for i := range w.Units {
		u := &w.Units[i]
		if g.hostile(u.Side) || !g.Types[u.Type].Vital || s.posture == offensive || g.params.Guard == 0 {
			continue
		}
		if threat, nearest := g.menace(u.Cell); threat > 0 {
			g.detach(task{w.Units[nearest].Cell, "defend the base"}, threat, true)
		}
	}
	g.listErrands(s.raids)
	g.runErrands()
	g.keepToRanges()
	if w.Age != nil && (slices.Contains(g.captured, true) || slices.Contains(g.razed, true)) {
		g.scout()
	}
	g.lead(s.posture)
}

// runErrands sends detachments to take the sites that are not ours, and to hold those under threat.
func (g *general) runErrands() {
	g.struggle = board.Nowhere
	for _, contested := range [...]bool{false, true} { // an unguarded site costs one unit, so those come first
		for _, site := range g.errands {
			threat, _ := g.menace(site.Cell)
			if contested != (threat > 0) || !g.hostile(site.Side) && (!contested || g.params.Guard == 0) {
				continue
			}
			errand := task{site.Cell, "take a site"}
			if !g.hostile(site.Side) {
				errand.reason = "hold a site"
			}
			if g.detach(errand, threat, false) && contested && g.struggle == board.Nowhere {
				g.struggle = site.Cell
			}
		}
	}
}

// keepToRanges takes out of the main body the fighters that may not follow it, and sends each at an enemy in its range.
func (g *general) keepToRanges() {
	w := g.world
	g.free = slices.DeleteFunc(g.free, func(unit int32) bool {
		u := &w.Units[unit]
		if w.Roams(u) {
			return false
		}
		if foe := muster.Nearest(w, u.Cell, func(e *world.Unit) bool { return g.hostile(e.Side) && g.Assailable(e.Type) && w.MaySend(u, e.Cell) }); foe != world.Nobody {
			g.tasks[unit] = task{w.Units[foe].Cell, "meet an enemy in its range"}
		}
		return true
	})
}

// scout sends the oldest fighters to look for sites: half of them while some ground has never been
// seen, and after that one, if it can be spared.
func (g *general) scout() {
	const mostScouts, spare = 4, 6
	w := g.world
	slices.SortFunc(g.free, func(a, b int32) int { return cmp.Compare(w.Units[b].ID, w.Units[a].ID) })
	var taken []board.Cell
	for len(taken) < min(len(g.free), mostScouts) {
		unit := g.free[len(g.free)-1]
		cell := muster.Unexplored(g.Rules, w, w.Units[unit].Cell, taken...)
		if w.Age[cell] != world.NeverSeen && (len(taken) > 0 || len(g.free) < spare) {
			return
		}
		g.tasks[unit], g.free, taken = task{cell, "scout"}, g.free[:len(g.free)-1], append(taken, cell)
	}
}

// listErrands finds the sites worth having, those that pay most for their distance first.
func (g *general) listErrands(raids bool) {
	w := g.world
	g.errands = g.errands[:0]
	for i := range w.Sites {
		site := &w.Sites[i]
		if g.razed[site.Type] ||
			g.captured[site.Type] && (raids || g.base == world.Nobody || w.Board.Squared(site.Cell, g.home) <= w.Board.Squared(site.Cell, g.away)) {
			g.errands = append(g.errands, site)
		}
	}
	merit := func(site *world.Site) float32 {
		return (g.pay[site.Type] + 0.01) / float32(1+w.Board.Steps(g.home, site.Cell))
	}
	slices.SortStableFunc(g.errands, func(a, b *world.Site) int { return cmp.Compare(merit(b), merit(a)) })
	g.errands = g.errands[:min(len(g.errands), int(g.params.Outposts))]
}

// menace is the presence of the enemy's fighters.
func (g *general) menace(at board.Cell) (strength float32, nearest int32) {
	g.found = slices.DeleteFunc(g.units.AppendNear(g.found[:0], at, g.longestReach+vicinity), func(unit int32) bool {
		u := &g.world.Units[unit]
		return !g.hostile(u.Side) || !g.Fighter(u)
	})
	return g.presence(g.found, at)
}

// presence sums the strength of those fighters that are near a cell, and gives the nearest of them.
func (g *general) presence(fighters []int32, at board.Cell) (strength float32, nearest int32) {
	nearest = world.Nobody
	least := int32(0)
	for _, i := range fighters {
		u := &g.world.Units[i]
		reach := g.Types[u.Type].Reach + vicinity
		if squared := g.world.Board.Squared(u.Cell, at); float32(squared) <= reach*reach {
			strength += g.Strength(u)
			if nearest == world.Nobody || squared < least {
				nearest, least = i, squared
			}
		}
	}
	return strength, nearest
}

// detach sends the nearest free fighters, enough to beat a threat by the margin. If there are too
// few, it sends none, unless it must.
func (g *general) detach(t task, threat float32, must bool) (sentAny bool) {
	w := g.world
	remoteness := func(unit int32) int32 {
		if u := &w.Units[unit]; w.MaySend(u, t.cell) {
			return w.Board.Squared(u.Cell, t.cell)
		}
		return math.MaxInt32
	}
	slices.SortFunc(g.free, func(a, b int32) int { return cmp.Or(cmp.Compare(remoteness(b), remoteness(a)), cmp.Compare(a, b)) })
	left, sent, needed := len(g.free), float32(0), threat*float32(g.params.Margin)
	for left > 0 && sent <= needed && remoteness(g.free[left-1]) < math.MaxInt32 {
		left--
		sent += g.Strength(&w.Units[g.free[left]])
	}
	if sent <= needed && !must {
		return false
	}
	for _, unit := range g.free[left:] {
		g.tasks[unit] = t
	}
	g.free = g.free[:left]
	return true
}

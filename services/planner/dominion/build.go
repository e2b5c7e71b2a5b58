package dominion

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/sortie"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// mostBuilds bounds the builds of a turn.
	mostBuilds = 32
	// unbuilt is the worth of each type that the enemy is assumed to have on the way, as a share of its army's and at least 1.
	unbuilt = 0.03
	// takerShare is the share of an unclaimed site's prize that one more unit to take it is worth.
	takerShare = 0.7
)

// yard is somewhere that can build this turn: a site, or a unit.
type yard struct {
	*rules.Builder
	unit  int32 // or Nobody
	cell  board.Cell
	purse *int32
}

// build spends the side's money, a unit at a time, on the scene's own copy of the world.
func (c *council) build() {
	t := c.Start
	yards, recruits := c.yards()
	remote := map[board.Cell]int32{}
	remoteness := func(at board.Cell) int32 {
		if _, known := remote[at]; !known {
			remote[at] = c.remoteness(at)
		}
		return remote[at]
	}
	var builds []sortie.Step
	var berths []board.Cell
	for range mostBuilds {
		merit, reasons := c.merits()
		best, bestYard, most := sortie.Step{}, -1, float32(0)
		slots := 0
		for _, y := range yards {
			slots += len(t.Berths(berths[:0], y.Builder, y.cell, y.Types[0]))
		}
		for i, y := range yards {
			for _, made := range y.Types {
				berths = t.Berths(berths[:0], y.Builder, y.cell, made)
				if len(berths) == 0 || c.Rules.Units[made].Cost > *y.purse || !c.World.MayBuild(made) {
					continue
				}
				at := slices.MinFunc(berths, func(a, b board.Cell) int { return int(remoteness(a) - remoteness(b)) })
				gain := c.surplus(merit, made)
				if gain <= 0 {
					continue
				}
				// Of equal choices, take the yard nearest the front that wastes the fewest other options.
				rank := gain + c.leftover(merit, y, *y.purse-c.Rules.Units[made].Cost, slots-1) -
					1e-4*float32(remoteness(at)) - 1e-2*float32(len(y.Types))
				order := y.order(made, at)
				if (bestYard < 0 || rank > most) && !c.World.Forbids(&order) {
					best, bestYard, most = sortie.Step{Order: order, Gain: gain, Reason: reasons[made]}, i, rank
				}
			}
		}
		if bestYard < 0 || t.Do(&best.Order, nil) != nil {
			break
		}
		if best.Unit == world.Nobody {
			builds = append(builds, best)
		} else {
			recruits = append(recruits, best)
		}
	}
	c.Propose(c.turn, recruits, sortie.RecruitTier)
	c.Propose(c.turn, builds, sortie.BuildTier)
}

func (y *yard) order(made int32, at board.Cell) world.Order {
	if y.FixedCell {
		at = board.Nowhere
	}
	if y.unit == world.Nobody {
		return rules.SiteBuild(y.cell, made, at)
	}
	return rules.BuildOrder(y.unit, made, at)
}

// yards lists what can build. A unit on a site is taken to leave it; a builder walks to its ground, by the steps given.
func (c *council) yards() (yards []yard, steps []sortie.Step) {
	t, w := c.Start, c.World
	for _, unit := range c.Free {
		u := &w.Units[unit]
		if !c.Recruits(unit) {
			continue
		}
		builder := c.Rules.Kits[u.Type].Builder
		if builder.From != nil && !builder.From[w.Terrain[u.Cell]] {
			cells := t.Reach(unit).Cells
			if i := slices.IndexFunc(cells, func(to board.Cell) bool { return builder.From[w.Terrain[to]] && !c.Menaced(to) && w.MayMove(u, to) }); i > 0 {
				if step := (sortie.Step{Order: world.MoveTo(unit, cells[i]), Reason: "go where it can recruit"}); t.Do(&step.Order, nil) == nil {
					steps = append(steps, step)
				}
			}
		}
		yards = append(yards, yard{builder, unit, u.Cell, c.Rules.Purse(w, u)})
	}
	for i := range w.Sites {
		site := &w.Sites[i]
		builder := c.Rules.Yards[site.Type]
		if builder == nil || site.Side != c.Side {
			continue
		}
		if there := t.UnitAt(site.Cell); builder.Range == (board.Radius{}) && slices.Contains(c.Free, there) &&
			w.Units[there].Moved == 0 && slices.ContainsFunc(t.Reach(there).Cells[1:], func(to board.Cell) bool { return w.MayMove(&w.Units[there], to) }) {
			t.Lift(there)
		}
		yards = append(yards, yard{builder, world.Nobody, site.Cell, &w.Sides[c.Side].Money})
	}
	return yards, steps
}

// remoteness is how far a cell is from where new units are wanted: the nearest enemy, or else the middle of the board.
func (c *council) remoteness(from board.Cell) int32 {
	b := c.World.Board
	if len(c.Enemies) == 0 {
		return b.Steps(from, b.At(b.Width/2, b.Height/2))
	}
	steps := int32(math.MaxInt32)
	for _, enemy := range c.Enemies {
		steps = min(steps, b.Steps(from, c.World.Units[enemy].Cell))
	}
	return steps
}

// surplus is what building a type gains over keeping the money. Money that piles up is worth less.
func (c *council) surplus(merit []float32, made int32) float32 {
	thrift, cost := float32(c.Thrift), float32(c.Rules.Units[made].Cost)
	dearest := slices.MaxFunc(c.Rules.Units, func(a, b world.UnitType) int { return int(a.Cost - b.Cost) }).Cost
	if money := c.World.Sides[c.Side].Money; money > dearest {
		thrift *= float32(dearest) / float32(money)
	}
	return merit[made] - thrift*c.Coin*cost
}

// leftover estimates what some money gains in some more builds, all of one type.
func (c *council) leftover(merit []float32, y yard, money int32, slots int) (most float32) {
	for _, made := range y.Types {
		count := float64(min(int(money/c.Rules.Units[made].Cost), slots) * int(world.Flag(c.World.MayBuild(made))))
		most = max(most, c.surplus(merit, made)*float32(math.Pow(count, 0.8)))
	}
	return most
}

// merits gives what one more unit of each type is worth, and why.
func (c *council) merits() (merit []float32, reasons []string) {
	r := c.Rules
	foes, weights := c.enemyArmy()
	power, best := make([]float64, len(r.Units)), 1e-9
	for made := range r.Units {
		var harm, suffered float32
		for foe := range r.Units {
			harm += weights[foe] * c.Dealt[made][foe] * r.Units[foe].Worth
			suffered += foes[foe] * (c.Dealt[foe][made] + c.Returned[made][foe])
		}
		// By the square law a unit counts for the root of what it deals in its life. Speed brings it to bear sooner.
		pace := math.Pow(float64(c.Start.Gaits[made].Steps)+1, 0.25)
		power[made] = math.Sqrt(float64(harm/(suffered+0.05))) * pace / math.Pow(float64(r.Units[made].Worth), c.Mass)
		if r.Units[made].Cost > 0 && c.World.MayBuild(int32(made)) {
			best = max(best, power[made])
		}
	}
	for made := range int32(len(r.Units)) {
		fights, takes := r.Units[made].Worth*float32(power[made]/best), c.takings(made)
		reason := "it does best against the enemy's army"
		if takes > fights {
			reason = "there are sites to take"
		}
		merit, reasons = append(merit, fights+takes), append(reasons, reason)
	}
	return merit, reasons
}

// enemyArmy gives each type's share of the enemy's numbers, and its share of the blows that our next
// unit should deal: more for the types that our army can do least about.
func (c *council) enemyArmy() (shares, weights []float32) {
	r, w := c.Rules, c.World
	shares, weights = make([]float32, len(r.Units)), make([]float32, len(r.Units))
	answered, total := make([]float32, len(r.Units)), float32(0)
	for i := range w.Units {
		u := &w.Units[i]
		fit := float32(u.Health) / float32(r.Units[u.Type].Health)
		if c.Counters > 0 && c.Start.Foes(c.Side, u.Side) {
			shares[u.Type] += fit
			total += fit * r.Units[u.Type].Worth
		}
		for foe := 0; c.Counters > 0 && u.Side == c.Side && foe < len(answered); foe++ {
			answered[foe] += fit * c.Dealt[u.Type][foe]
		}
	}
	var shareSum, weightSum float32
	for foe := range shares {
		shares[foe] += max(total*unbuilt, 1) / r.Units[foe].Worth
		weights[foe] = shares[foe] / (0.5 + answered[foe]/(shares[foe]+1))
		shareSum, weightSum = shareSum+shares[foe], weightSum+weights[foe]
	}
	for foe := range shares {
		shares[foe], weights[foe] = shares[foe]/shareSum, weights[foe]/weightSum
	}
	return shares, weights
}

// takings is what one more unit of a type is worth for the sites that it could take.
func (c *council) takings(made int32) float32 {
	w := c.World
	var open, prize float32
	var capture *rules.Capture
	for i := range w.Sites {
		site := &w.Sites[i]
		if by := c.Start.Captures[site.Type]; by != nil && by.By[made] && (site.Side == world.Nobody || c.Start.Foes(c.Side, site.Side)) {
			share := float32(0.25) // of the enemy's sites, and half of the others, may be ours one day
			if site.Side == world.Nobody {
				share = 0.5
			}
			open, prize, capture = open+share, prize+share*c.modest(int32(i)), by
		}
	}
	if capture == nil {
		return 0
	}
	var takers float32
	for i := range w.Units {
		if u := &w.Units[i]; u.Side == c.Side && capture.By[u.Type] {
			takers += min(float32(u.Health)/float32(c.Rules.Units[u.Type].Health), 1)
		}
	}
	steps := float32(c.Start.Gaits[made].Steps)
	return takerShare * prize / open * max(1-takers/(open+1), 0) * steps / (steps + 1)
}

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
	// bystanders is how many more enemies than its target a blast is expected to catch.
	bystanders = 0.5
	// retinue is how many units keep one that heals or boosts busy.
	retinue = 4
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
	c.muster()
	for range mostBuilds {
		surplus, reasons := c.merits()
		c.lessCosts(surplus)
		best, bestYard, most := sortie.Step{}, -1, float32(0)
		slots := 0
		for _, y := range yards {
			slots += len(t.Berths(berths[:0], y.Builder, y.cell, y.Types[0]))
		}
		for i, y := range yards {
			for _, made := range y.Types {
				gain := surplus[made]
				if gain <= 0 || c.Rules.Units[made].Cost > *y.purse {
					continue
				}
				if berths = t.Berths(berths[:0], y.Builder, y.cell, made); len(berths) == 0 {
					continue
				}
				at := slices.MinFunc(berths, func(a, b board.Cell) int { return int(remoteness(a) - remoteness(b)) })
				// Of equal choices, take the yard nearest the front that wastes the fewest other options.
				rank := gain + c.leftover(surplus, y, *y.purse-c.Rules.Units[made].Cost, slots-1) -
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
	return b.Steps(from, c.unitCell(c.NearestEnemies(from, 1, func(*world.Unit) bool { return true })[0]))
}

// lessCosts turns each type's merit into what building it gains over keeping the money. Money that piles up is worth less.
func (c *council) lessCosts(merit []float32) {
	thrift := float32(c.Thrift)
	dearest := slices.MaxFunc(c.Rules.Units, func(a, b world.UnitType) int { return int(a.Cost - b.Cost) }).Cost
	if money := c.World.Sides[c.Side].Money; money > dearest {
		thrift *= float32(dearest) / float32(money)
	}
	for made := range merit {
		if merit[made] -= thrift * c.Coin * float32(c.Rules.Units[made].Cost); !c.World.MayBuild(int32(made)) {
			merit[made] = 0
		}
	}
}

// bulk is what each number of builds of one type gains, as a multiple of the first.
var bulk = func() (gains [256]float32) {
	for count := range gains {
		gains[count] = float32(math.Pow(float64(count), 0.8))
	}
	return gains
}()

// leftover estimates what some money gains in some more builds, all of one type.
func (c *council) leftover(surplus []float32, y yard, money int32, slots int) (most float32) {
	for _, made := range y.Types {
		most = max(most, surplus[made]*bulk[max(min(int(money/c.Rules.Units[made].Cost), slots, len(bulk)-1), 0)])
	}
	return most
}

// merits gives what one more unit of each type is worth, and why.
func (c *council) merits() (merit []float32, reasons []string) {
	r := c.Rules
	c.count()
	foes, weights := c.enemyArmy()
	power, best := make([]float64, len(r.Units)), 1e-9
	for made := range r.Units {
		var harm, suffered float32
		for foe := range r.Units {
			harm += weights[foe] * c.Dealt[made][foe] * r.Units[foe].Worth
			suffered += foes[foe] * (c.Dealt[foe][made] + c.Returned[made][foe])
		}
		harm = harm*c.spread(made) + c.help(made)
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

// spread is what a type's blasts add to its damage, as a factor.
func (c *council) spread(made int) (factor float32) {
	for _, weapon := range c.Rules.Kits[made].Weapons {
		if weapon.Blast != nil {
			factor = max(factor, bystanders*float32(weapon.Blast.Factor))
		}
	}
	return 1 + factor
}

// help is the worth that one more of a type would save or add in a turn, by healing and boosts.
func (c *council) help(made int) float32 {
	if c.Aid[made] == 0 {
		return 0
	}
	var wards, helpers, worth float32
	for i := range c.World.Units {
		if u := &c.World.Units[i]; u.Side == c.Side && c.Aid[u.Type] > 0 {
			helpers++
		} else if u.Side == c.Side {
			wards, worth = wards+1, worth+c.Rules.Units[u.Type].Worth
		}
	}
	return c.Aid[made] * worth / max(wards, 1) * min(max(wards/retinue-helpers, 0), 1.5)
}

// enemyArmy gives each type's share of the enemy's numbers, and its share of the blows that our next
// unit should deal: more for the types that our army can do least about.
func (c *council) enemyArmy() (shares, weights []float32) {
	r, answered, total := c.Rules, c.answered, c.enemyWorth
	shares, weights = slices.Clone(c.enemyNumbers), make([]float32, len(r.Units))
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
	o := &c.openings[made]
	if o.capture == nil {
		return 0
	}
	steps := float32(c.Start.Gaits[made].Steps)
	return takerShare * o.prize / o.open * max(1-o.takers/(o.open+1), 0) * steps / (steps + 1)
}

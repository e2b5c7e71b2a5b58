package fight

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// lungeShare is how much an enemy counts for if it must step before it can hit.
	lungeShare = 0.45
	// auraDread multiplies an aura's damage, which unlike an enemy's shot cannot go to someone else.
	auraDread = 20
	// dodgeOdds discounts a target that may step out of range before the shot.
	dodgeOdds = 0.8
	// preference outweighs the merit of any other target.
	preference = 1e6
)

// target chooses whom the unit should hit from a cell, and says how good the shot is: the most
// strength removed for the hits still needed. So fire gathers on one enemy until it is dead.
func (c *Commander) target(from spot) (best *foe, merit float32) {
	weapon := c.Rules.Kits[c.me.Type].Weapon
	if weapon == nil {
		return nil, 0
	}
	for _, f := range c.near {
		g := c.gap(from, f.spot)
		if f.left <= 0 || f.Age > 0 || !c.covers(g, weapon.Range) || c.spares(f) {
			continue
		}
		damage := c.Rules.Damage(c.me, f.Unit)
		if damage == 0 {
			continue
		}
		p, hits := &c.Types[f.Type], (f.left-1)/damage+1
		m := p.Might / (float32(hits) + float32(g.squared())/1024)
		switch {
		case c.Unfocused:
			m = 1 / float32(1+g.squared()+f.remote)
		case f.remote > 0 && hits > 1:
			m /= vitalMight
		case f.nimble && !c.covers(gap{g.dx + 1, g.dy + 1}, weapon.Range) && c.Strike.MayMoveFirst(c.world, c.unit, f.index):
			m *= dodgeOdds
		}
		if c.bound && c.world.Prefers(c.me, f.Unit) {
			m += preference
		}
		if m > merit {
			best, merit = f, m
		}
	}
	return best, merit
}

// ambush chooses an enemy that is out of range, but may step into it before the unit fires from a cell.
func (c *Commander) ambush(from spot) (best *foe) {
	weapon, least := c.Rules.Kits[c.me.Type].Weapon, int32(0)
	for _, f := range c.near {
		g := c.gap(from, f.spot)
		if f.nimble && f.left > 0 && f.Age == 0 && (best == nil || g.squared() < least) && weapon.Against[f.Type] > 0 && !c.spares(f) &&
			c.covers(c.closer(g), weapon.Range) && c.Strike.MayMoveFirst(c.world, c.unit, f.index) {
			best, least = f, g.squared()
		}
	}
	return best
}

// exposure is the share of its full health that the unit stands to lose in a turn on a cell, were
// every enemy that can to aim at it.
func (c *Commander) exposure(at spot) (share float32) {
	for _, f := range c.near {
		bite := c.Types[f.Type].Bite[c.me.Type]
		if bite == 0 || f.left <= 0 {
			continue
		}
		switch g, reach := c.gap(at, f.spot), c.Rules.Kits[f.Type].Weapon.Range; {
		case c.covers(g, reach):
			share += bite
		case c.Types[f.Type].Mobile && c.covers(c.closer(g), reach):
			share += float32(bite * lungeShare)
		}
	}
	return share + auraDread*float32(c.auraAt(at))/float32(c.Rules.Units[c.me.Type].Health)
}

// underFire reports whether an enemy can hit the unit where it stands.
func (c *Commander) underFire() bool {
	return slices.ContainsFunc(c.near, func(f *foe) bool {
		return c.Types[f.Type].Bite[c.me.Type] > 0 && c.covers(c.gap(c.here, f.spot), c.Rules.Kits[f.Type].Weapon.Range)
	})
}

// Peril is the share of its remaining health that the unit last looked at stands to lose in a turn.
func (c *Commander) Peril() float32 {
	return c.exposure(c.here) * float32(c.Rules.Units[c.me.Type].Health) / float32(c.me.Health)
}

// Go orders the unit last looked at to a free neighbouring cell, or to stay on its own, with the best
// shot that the rules allow before or after the step.
func (c *Commander) Go(to board.Cell) world.Order {
	order, there := c.Walk(c.unit, to), c.spot(to)
	moves := to != c.here.cell
	before, after := !moves || c.FireFirst, moves && c.FireAfter
	if !c.Rules.CanStrike(c.me) {
		return order
	}
	var victim *foe
	var merit float32
	if before {
		victim, merit = c.target(c.here)
	}
	if after {
		if other, otherMerit := c.target(there); otherMerit > merit {
			victim, before = other, false
		}
	}
	switch {
	case victim != nil:
		victim.left -= c.Rules.Damage(c.me, victim.Unit)
	case after:
		victim, before = c.ambush(there), false
	case before:
		victim = c.ambush(c.here)
	}
	switch {
	case victim == nil:
	case before:
		order.Actions = [2]world.Action{rules.StrikeAt(victim.index), order.Actions[0]}
	default:
		order.Actions[1] = rules.StrikeAt(victim.index)
	}
	return order
}

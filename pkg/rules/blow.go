package rules

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func (t *Theatre) fitness(d *duellist, health int32) float64 {
	return min(float64(t.Rules.vigour(health, d.full))/float64(d.full), 1)
}

// blow gives the damage of one duellist's nth blow. The conversions forbid fused multiply-adds.
func (t *Theatre) blow(by, on *duellist, n int32, dice Dice) int32 {
	if n >= by.blows || by.health <= 0 {
		return 0
	}
	strike, weapon, m := t.Strike, by.weapon, &by.weapon.matchups[on.unit.Type]
	by.struck = true
	chance := min(max(weapon.Accuracy+by.accuracy-on.cover.Evasion, 0), 1)
	if dice != nil && chance < 1 && !happens(dice, chance) {
		return 0
	}
	scale, added := t.edge(by, on)
	scale *= by.factor
	if by.unit.Count > 1 {
		scale *= float64(min((by.health-1)/by.full+1, by.unit.Count))
	}
	if strike.byHealth > 0 {
		scale *= 1 - float64(strike.byHealth*(1-t.fitness(by, by.health)))
	}
	shelter := on.cover.Share
	if strike.coverByHealth {
		shelter *= t.fitness(on, on.health)
	}
	settle := func(plain float64) int32 {
		damage := float64((plain+added)*scale*(1-shelter)) + strike.roundUp - float64(on.cover.Flat)
		return int32(min(max(damage, float64(strike.least)), world.MaxAmount))
	}
	damage := float64(roll(dice, settle(m.low), settle(m.high)))
	switch {
	case dice == nil:
		damage = float64(damage*chance*(1+float64(weapon.Critical*(weapon.CriticalFactor-1)))) + 0.5
	case weapon.Critical > 0 && happens(dice, weapon.Critical):
		damage *= weapon.CriticalFactor
	}
	return int32(min(damage, world.MaxAmount))
}

// edge sets attack against defence, and gives what damage is multiplied by and what is added to it first.
func (t *Theatre) edge(by, on *duellist) (scale, added float64) {
	spec := t.Rules.Spec.GetAdvantage()
	if spec == nil {
		return 1, 0
	}
	defence := func(d *duellist) int32 {
		return t.Rules.Spec.GetUnitTypes()[d.unit.Type].GetDefence() + d.stats.Defence + d.cover.Defence
	}
	lead := by.weapon.attack + by.attack - defence(on)
	switch spec.GetCurve() {
	case api.Curve_CURVE_FLAT:
		return 1, float64(lead)
	case api.Curve_CURVE_FORCES:
		attacker, defender := by, on
		if by.answers {
			attacker, defender = on, by
		}
		push := float64(float64(max(attacker.weapon.attack+attacker.attack, 0)) * t.fitness(attacker, attacker.began))
		hold := float64(float64(max(defence(defender), 0)) * t.fitness(defender, defender.began))
		if by.answers {
			push, hold = hold, push
		}
		return push / max(push+hold, math.SmallestNonzeroFloat32), 0
	default:
		return advantage(spec, lead), 0
	}
}

func happens(dice Dice, chance float64) bool {
	const faces = 1 << 24
	return float64(dice.IntN(faces)) < chance*faces
}

// Uncertain reports whether dice or fog bear on an order, where sides take turns.
func (r *Rules) Uncertain(o *world.Order) bool {
	return r.SideTurn != nil && (r.Fog && o.Find(world.Move) != nil || r.SideTurn.dicey && o.Find(world.Strike) != nil)
}

// needsDice reports whether any blow's damage is left to chance, or to what fog may hide.
func (r *Rules) needsDice() bool {
	evasion := 0.0
	for _, gait := range r.SideTurn.Gaits {
		evasion = max(evasion, mostEvasion(gait.Covers))
	}
	for _, boost := range slices.Concat(r.SideTurn.Boosts...) {
		evasion += max(-boost.amounts[1], 0) + max(boost.amounts[4], 0)
	}
	evasion += mostEvasion(r.SideTurn.shelters)
	return r.anyWeapon(func(w *Weapon) bool {
		return r.Fog && r.SideTurn.Entangled(w) || w.Accuracy-evasion-mostEvasion(w.resisted) < 1 || w.Critical > 0 ||
			slices.ContainsFunc(w.matchups, func(m Matchup) bool { return m.low != m.high })
	})
}

func mostEvasion(covers []Cover) (most float64) {
	for _, cover := range covers {
		most = max(most, cover.Evasion)
	}
	return most
}

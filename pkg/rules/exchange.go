package rules

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxWeapons bounds the weapons of a unit type.
const maxWeapons = 8

// Vigour is a unit's health as it scales damage and capture.
func (r *Rules) Vigour(w *world.World, u *world.Unit) int32 {
	return r.vigour(u.Health, r.FullHealth(w, u))
}

func (r *Rules) vigour(health, full int32) int32 {
	if r.SideTurn == nil || r.SideTurn.healthParts == 0 {
		return health
	}
	parts := int64(r.SideTurn.healthParts)
	return int32(max((int64(health)*parts+int64(full)-1)/int64(full)*int64(full)/parts, int64(health)))
}

// duellist is one party to an exchange.
type duellist struct {
	unit            *world.Unit
	stats           *world.Stats
	weapon          *Weapon // nil if it does not strike
	cover           Cover
	at              board.Cell
	attack          int32 // beyond its weapon's, as is accuracy
	accuracy        float64
	health, full    int32
	began           int32 // its health before the exchange
	blows           int32
	factor          float64
	answers, struck bool
}

// Outcome is the health that an exchange leaves.
type Outcome struct {
	Own, Other int32

	struck          bool    // the attacker lived to deal a blow
	answer, support *Weapon // those used against it, or nil
	supporter       int32
}

// Exchange works out a strike from a cell, with any supporting fire and retaliation, and changes nothing. The strike must
// be possible. With nil dice each blow does its expected damage.
func (t *Theatre) Exchange(unit int32, from board.Cell, weapon *Weapon, victim int32, dice Dice) Outcome {
	units, strike := t.World.Units, t.Strike
	var a, b duellist
	t.square(&a, &units[unit], from)
	t.square(&b, &units[victim], units[victim].Cell)
	a.weapon, a.blows = weapon, weapon.Blows
	var left Outcome
	if t.supports && !weapon.Unanswered {
		if left.supporter, left.support = t.supporter(b.unit, a.unit, from); left.support != nil {
			a.health = t.volley(left.supporter, units[left.supporter].Cell, left.support, Effect{unit, a.health, from}, left.support.AnswerFactor, dice)
		}
	}
	a.factor *= weapon.Falloff.between(t.World.Board, from, b.unit.Cell)
	if strike.flanking > 0 {
		a.factor *= 1 + float64(strike.flanking*t.flankers(unit, victim))
	}
	if b.weapon = t.answer(b.unit, a.unit, from, weapon); a.health == 0 {
		b.weapon = nil
	} else if b.weapon != nil {
		b.blows, b.factor, b.answers = b.weapon.Blows, b.factor*b.weapon.AnswerFactor, true
	}
	if strike.followUp > 0 {
		if lead := t.Rules.Traits[a.unit.Type].Speed - t.Rules.Traits[b.unit.Type].Speed; lead >= strike.followUp {
			a.blows *= 2
		} else if -lead >= strike.followUp {
			b.blows *= 2
		}
	}
	if t.modified {
		t.modify(&a, &b)
	}
	first, second := &a, &b
	if b.weapon != nil && b.weapon.FirstStrike && !weapon.FirstStrike {
		first, second = second, first
	}
	for blow := int32(0); blow < max(a.blows, b.blows) && a.health > 0 && b.health > 0; blow++ {
		dealt := t.blow(first, second, blow, dice)
		if !strike.AtOnce {
			second.health, dealt = max(second.health-dealt, 0), 0
		}
		first.health = max(first.health-t.blow(second, first, blow, dice), 0)
		second.health = max(second.health-dealt, 0)
	}
	left.Own, left.Other, left.struck, left.answer = a.health, b.health, a.struck, b.weapon
	return left
}

// volley gives the health that a weapon's blows leave a unit that cannot strike back.
func (t *Theatre) volley(unit int32, from board.Cell, weapon *Weapon, victim Effect, factor float64, dice Dice) int32 {
	var a, b duellist
	t.square(&a, &t.World.Units[unit], from)
	t.square(&b, &t.World.Units[victim.Unit], victim.Cell)
	a.weapon, a.blows, a.factor, b.health = weapon, weapon.Blows, a.factor*factor, victim.Health
	a.factor *= weapon.Falloff.between(t.World.Board, from, victim.Cell)
	if t.modified {
		t.modify(&a, &b)
	}
	for blow := int32(0); blow < a.blows && b.health > 0; blow++ {
		b.health = max(b.health-t.blow(&a, &b, blow, dice), 0)
	}
	return b.health
}

// supporter picks the friend next to a victim that fires first on its attacker: the strongest that can.
func (t *Theatre) supporter(victim, attacker *world.Unit, from board.Cell) (unit int32, best *Weapon) {
	most := int64(0)
	for _, c := range t.World.Board.Around(victim.Cell) {
		friend := t.stepper.unitAt(c)
		if friend == world.Nobody || c == victim.Cell || t.Foes(victim.Side, t.World.Units[friend].Side) {
			continue
		}
		u := &t.World.Units[friend]
		for _, weapon := range t.Rules.Kits[u.Type].Weapons {
			if damage := t.backFire(u, weapon, attacker); weapon.Supports && damage > most && t.InRange(u, weapon, c, from) {
				unit, best, most = friend, weapon, damage
			}
		}
	}
	return unit, best
}

// backFire is the plain damage of a unit's weapon to an attacker, or 0 if it is not ready to strike back.
func (t *Theatre) backFire(u *world.Unit, weapon *Weapon, attacker *world.Unit) int64 {
	if weapon.Retaliations >= 0 && u.Retaliated >= weapon.Retaliations || !t.Rules.Loaded(u, weapon) {
		return 0
	}
	return int64(weapon.Against[attacker.Type]) * int64(weapon.Blows)
}

func (t *Theatre) square(d *duellist, u *world.Unit, at board.Cell) {
	d.unit, d.stats, d.cover = u, t.World.StatsOf(u), t.Gaits[u.Type].Covers[t.World.Terrain[at]]
	d.at, d.attack = at, d.stats.Attack
	d.health, d.began, d.full, d.factor = u.Health, u.Health, t.Rules.FullHealth(t.World, u), d.stats.DamageFactor()
}

// flankers counts the victim's enemies next to it, the striker aside.
func (t *Theatre) flankers(unit, victim int32) (count float64) {
	units := t.World.Units
	for _, c := range t.World.Board.Around(units[victim].Cell) {
		if other := t.UnitAt(c); other != world.Nobody && other != unit && t.Foes(units[other].Side, units[victim].Side) {
			count++
		}
	}
	return count
}

// answer picks the weapon with which a unit strikes back: the strongest of the same kind that can. It may be nil.
func (t *Theatre) answer(u, attacker *world.Unit, from board.Cell, against *Weapon) (best *Weapon) {
	if against.Unanswered || t.Strike.adjacentAnswers && t.World.Board.Steps(u.Cell, from) > 1 {
		return nil
	}
	most := int64(0)
	for _, weapon := range t.Rules.Kits[u.Type].Weapons {
		if damage := t.backFire(u, weapon, attacker); damage > most && weapon.Kind == against.Kind && t.InRange(u, weapon, u.Cell, from) {
			best, most = weapon, damage
		}
	}
	return best
}

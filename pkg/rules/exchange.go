package rules

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxWeapons bounds the weapons of a unit type.
const maxWeapons = 8

// Handling is how a weapon is used where sides take turns.
type Handling struct {
	MinRange, Blows, Retaliations int32
	Spends                        int32
	Accuracy, AnswerFactor        float64
	Critical, CriticalFactor      float64
	Kind                          string

	Stands, FirstStrike, Unanswered, Advances bool
	Arcs, Supports                            bool

	attack     int32
	damageType string
}

// Duelling is how the blows of an exchange are weighed where sides take turns.
type Duelling struct {
	byHealth, flanking float64
	coverByHealth      bool
	followUp, least    int32
	roundUp            float64 // added to a damage before it is truncated
	adjacentAnswers    bool
}

func newHandling(in *api.Weapon, reach board.Radius) (Handling, error) {
	h := Handling{
		MinRange: in.GetMinRange(), Blows: cmp.Or(in.GetBlows(), 1), Retaliations: in.GetRetaliations(),
		Accuracy: cmp.Or(in.GetAccuracy(), 1), AnswerFactor: cmp.Or(in.GetRetaliationFactor(), 1),
		Critical: in.GetCritical().GetChance(), CriticalFactor: cmp.Or(in.GetCritical().GetFactor(), 1), Kind: in.GetKind(),
		Stands: in.GetStands(), FirstStrike: in.GetFirstStrike(), Unanswered: in.GetUnanswered(), Advances: in.GetAdvances(),
		Spends: in.GetSpends(), Arcs: in.GetArcs(), Supports: in.GetSupports(), attack: in.GetAttack(), damageType: in.GetDamageType(),
	}
	return h, cmp.Or(
		fault.Range("min_range", h.MinRange, 0, max(reach.Extent(), 1)),
		fault.Range("blows", h.Blows, 1, maxBlows),
		fault.Range("retaliations", h.Retaliations, -1, world.MaxRetaliations),
		fault.Range("accuracy", h.Accuracy, 0.001, 10),
		fault.Range("retaliation_factor", h.AnswerFactor, 0.001, maxFactor),
		fault.Range("critical.chance", h.Critical, 0, 1),
		fault.Range("critical.factor", h.CriticalFactor, 1, maxFactor),
	)
}

func newDuelling(in *api.Strike) (Duelling, error) {
	d := Duelling{
		byHealth: in.GetByHealth(), flanking: in.GetFlanking(), coverByHealth: in.GetCoverByHealth(),
		followUp: in.GetFollowUp(), least: 1 - world.Flag(in.GetHarmlessHits()), adjacentAnswers: in.GetAdjacentRetaliation(),
		roundUp: 1e-9, // so that 55 * 0.2 is never 10
	}
	if in.GetRoundToNearest() {
		d.roundUp += 0.5
	}
	return d, cmp.Or(
		fault.Range("by_health", d.byHealth, 0, 1),
		fault.Range("flanking", d.flanking, 0, maxFactor),
		fault.Range("follow_up", d.followUp, 0, maxSpeed),
	)
}

// MustStand reports whether a weapon cannot be used in a turn in which its unit moves.
func (p *SideTurn) MustStand(weapon *Weapon) bool { return weapon.Stands || p.Strike.InsteadOfMove }

// Range is how far a unit's weapon reaches.
func (t *Theatre) Range(u *world.Unit, weapon *Weapon) board.Radius {
	return weapon.Range.Grown(t.World.StatsOf(u).Range)
}

// InRange reports whether a unit's weapon reaches from one cell to another.
func (t *Theatre) InRange(u *world.Unit, weapon *Weapon, from, to board.Cell) bool {
	b := t.World.Board
	return b.Within(from, to, t.Range(u, weapon)) && (weapon.MinRange <= 1 || b.Steps(from, to) >= weapon.MinRange) &&
		(t.Rules.Opaque == 0 || weapon.Arcs || t.inLine(u, from, to))
}

// inLine reports whether a unit has a line of fire. A side does not fire over ground that it has never seen.
func (t *Theatre) inLine(u *world.Unit, from, to board.Cell) bool {
	w, uncharted := t.World, t.uncharted(u)
	return w.Board.Clear(from, to, func(c board.Cell) bool { return t.Rules.IsOpaque(w, c) || uncharted && w.Age[c] == world.NeverSeen })
}

// Loaded reports whether a unit has the ammunition for one of its weapons.
func (r *Rules) Loaded(u *world.Unit, weapon *Weapon) bool {
	return weapon.Spends == 0 || u.ShotsUsed+weapon.Spends <= r.Kits[u.Type].Ammo
}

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
	if far := weapon.Falloff; far != nil && !t.World.Board.Within(from, b.unit.Cell, far.Beyond) {
		a.factor *= far.Factor
	}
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
	if far := weapon.Falloff; far != nil && !t.World.Board.Within(from, victim.Cell, far.Beyond) {
		a.factor *= far.Factor
	}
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

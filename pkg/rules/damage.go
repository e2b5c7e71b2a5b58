package rules

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Weapon is what a unit type strikes with.
type Weapon struct {
	Range    board.Radius
	Cooldown int32
	Against  []int32 // one creature's average damage to each unit type; 0 if it cannot attack that type
	Mends    []int32 // in place of Against, for a weapon that heals; otherwise nil
	Falloff  *Falloff
	Blast    *Blast
	Push     *Push
	Handling

	matchups []Matchup // by the victim's type
	resisted []Cover   // likewise; nil if no type resists it
}

// Falloff is less damage at a distance.
type Falloff struct {
	Beyond board.Radius
	Factor float64
}

// between is what damage is multiplied by from one cell to another. The falloff may be nil.
func (f *Falloff) between(b *board.Board, from, to board.Cell) float64 {
	if f == nil || b.Within(from, to, f.Beyond) {
		return 1
	}
	return f.Factor
}

// Matchup is the damage that one unit type does to another. The zero value does none.
type Matchup struct {
	low, high float64 // of one creature, with its bonuses
	scale     float64 // for attack against defence
}

// Range gives the least and most that a stack deals, scaled by a factor for its circumstances.
// Games that work in floating point are matched to the last point, so the order of operations is fixed.
func (m *Matchup) Range(count int32, factor float64) (low, high int32) {
	if m.high == 0 || count == 0 {
		return 0, 0
	}
	strikers := float64(count) * factor
	return points(strikers * m.low * m.scale), points(strikers * m.high * m.scale)
}

// points truncates a damage. A hit always takes something.
func points(damage float64) int32 { return int32(min(max(int64(damage), 1), world.MaxAmount)) }

// Mean is one creature's average damage, before rounding.
func (m *Matchup) Mean() float32 { return float32((m.low + m.high) / 2 * m.scale) }

// Matchup gives the damage of one unit type to another.
func (r *Rules) Matchup(attacker, victim int32) Matchup {
	if weapon := r.Kits[attacker].Weapon; weapon != nil {
		return weapon.matchups[victim]
	}
	return Matchup{}
}

func (r *Rules) newWeapon(in *api.Weapon) (*Weapon, error) {
	if in == nil {
		return nil, nil
	}
	radius, err := r.reach("range", in.GetRange())
	weapon := &Weapon{
		Range: radius, Cooldown: cmp.Or(in.GetCooldown(), r.Rate),
		Against: slices.Repeat([]int32{in.GetDamage()}, len(r.Units)),
	}
	for _, name := range slices.Sorted(maps.Keys(in.GetDamageTo())) {
		victim, nameErr := r.UnitNames.Find("damage_to", name)
		weapon.Against[victim] = in.GetDamageTo()[name]
		err = cmp.Or(err, nameErr, fault.Range("damage_to."+name, weapon.Against[victim], 0, world.MaxCount))
	}
	if err == nil && slices.Max(weapon.Against) == 0 {
		err = fault.At("damage", "give the weapon some damage, or leave it out")
	}
	var handlingErr error
	weapon.Handling, handlingErr = newHandling(in, radius)
	return weapon, cmp.Or(err, handlingErr, r.shade(weapon, in), r.addEffects(weapon, in),
		fault.Range("damage", in.GetDamage(), 0, world.MaxCount),
		fault.Range("cooldown", weapon.Cooldown, 1, maxCooldown))
}

// shade works out a weapon's matchups from its plain damage and its traits.
func (r *Rules) shade(weapon *Weapon, in *api.Weapon) error {
	if err := cmp.Or(
		fault.Range("damage_max", cmp.Or(in.GetDamageMax(), in.GetDamage()), in.GetDamage(), world.MaxCount),
		fault.Range("attack", in.GetAttack(), 0, world.MaxCount),
		r.checkBonuses(in.GetBonuses()),
	); err != nil {
		return err
	}
	if in.GetDamage() == 0 && in.GetDamageMax() > 0 {
		return fault.At("damage", "give the least damage too, which is 1 or more")
	}
	for victim, spec := range r.Spec.GetUnitTypes() {
		plain := float64(weapon.Against[victim])
		m := Matchup{plain, plain, advantage(r.Spec.GetAdvantage(), in.GetAttack()-spec.GetDefence())}
		if _, fixed := in.GetDamageTo()[spec.GetName()]; !fixed {
			m.high = max(plain, float64(in.GetDamageMax()))
		}
		factor := 1.0
		for _, bonus := range in.GetBonuses() {
			if goesBy(spec, bonus.GetAgainst()) {
				factor = min(factor*bonus.GetFactor(), maxFactor)
			}
		}
		m.low, m.high = m.low*factor, m.high*factor
		weapon.matchups = append(weapon.matchups, m)
		weapon.Against[victim] = middle(m.Range(1, 1))
	}
	if in.GetFalloff() == nil {
		return nil
	}
	beyond, err := r.reach("falloff.beyond", in.GetFalloff().GetBeyond())
	weapon.Falloff = &Falloff{beyond, in.GetFalloff().GetFactor()}
	return cmp.Or(err, fault.Range("falloff.factor", weapon.Falloff.Factor, 0.001, 1))
}

func goesBy(unitType *api.UnitType, word string) bool {
	return unitType.GetName() == word || slices.Contains(unitType.GetTags(), word)
}

func (r *Rules) checkBonuses(bonuses []*api.Bonus) error {
	if err := fault.AtMost("bonuses", len(bonuses), maxTags); err != nil {
		return err
	}
	for i, bonus := range bonuses {
		err := fault.Range("factor", bonus.GetFactor(), 0.001, maxFactor)
		if !slices.ContainsFunc(r.Spec.GetUnitTypes(), func(t *api.UnitType) bool { return goesBy(t, bonus.GetAgainst()) }) {
			err = fault.At("against", "%.60q is neither a unit type nor one's tag", bonus.GetAgainst())
		}
		if err != nil {
			return fault.InItem("bonuses", i, err)
		}
	}
	return nil
}

func checkTags(spec *api.Rules) error {
	for i, unitType := range spec.GetUnitTypes() {
		if err := fault.AtMost("tags", len(unitType.GetTags()), maxTags); err != nil {
			return fault.InItem("unit_types", i, err)
		}
	}
	return nil
}

func checkAdvantage(in *api.Advantage) error {
	return fault.In("advantage", cmp.Or(
		fault.Range("curve", int32(in.GetCurve()), 0, int32(api.Curve_CURVE_FORCES)),
		fault.Range("gain", in.GetGain(), 0, 1),
		fault.Range("loss", in.GetLoss(), 0, 1),
		fault.Range("gain_points", in.GetGainPoints(), 0, world.MaxCount),
		fault.Range("loss_points", in.GetLossPoints(), 0, world.MaxCount),
	))
}

// advantage scales damage for a lead of attack over defence. The conversions forbid a fused
// multiply-add, which would round differently on some processors.
func advantage(in *api.Advantage, lead int32) float64 {
	if in.GetCurve() == api.Curve_CURVE_COMPOUND {
		lead = max(min(lead, cmp.Or(in.GetGainPoints(), lead)), -cmp.Or(in.GetLossPoints(), -lead))
		return min(math.Pow(1+in.GetGain(), float64(lead)), maxFactor)
	}
	if lead > 0 {
		return min(1+float64(in.GetGain()*float64(min(lead, cmp.Or(in.GetGainPoints(), lead)))), maxFactor)
	}
	return max(1-float64(in.GetLoss()*float64(min(-lead, cmp.Or(in.GetLossPoints(), -lead)))), 0)
}

// Damage is the average health that one strike by an armed unit takes from another, before any falloff.
func (r *Rules) Damage(attacker, victim *world.Unit) int32 {
	weapon := r.Kits[attacker.Type].Weapon
	if attacker.Count == 1 {
		return weapon.Against[victim.Type]
	}
	return middle(weapon.matchups[victim.Type].Range(attacker.Count, 1))
}

// damage rolls one strike by an armed unit.
func (s *Stepper) damage(attacker, victim *world.Unit) int32 {
	weapon, factor := s.rules.Kits[attacker.Type].Weapon, s.world.StatsOf(attacker).DamageFactor()
	factor *= weapon.Falloff.between(s.world.Board, attacker.Cell, victim.Cell)
	low, high := weapon.matchups[victim.Type].Range(attacker.Count, factor)
	return roll(s.dice, low, high)
}

// wound takes health from a live unit, and credits a side with the kill.
func (s *Stepper) wound(victim *world.Unit, damage, by int32) {
	if victim.Health -= damage; victim.Health <= 0 {
		victim.Health = 0
		s.world.Sides[by].Kills = min(s.world.Sides[by].Kills+1, world.MaxAmount)
	} else if victim.Count > 1 {
		victim.Count = min(victim.Count, (victim.Health-1)/s.rules.FullHealth(s.world, victim)+1)
	}
}

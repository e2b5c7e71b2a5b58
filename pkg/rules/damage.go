package rules

import (
	"cmp"
	"maps"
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
	Against  []int32 // one creature's damage to each unit type; 0 if it cannot attack that type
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
	return weapon, cmp.Or(err,
		fault.Range("damage", in.GetDamage(), 0, world.MaxCount),
		fault.Range("cooldown", weapon.Cooldown, 1, maxCooldown))
}

// Damage is the health that one strike by an armed unit takes from another.
func (r *Rules) Damage(attacker, victim *world.Unit) int32 {
	each := r.Kits[attacker.Type].Weapon.Against[victim.Type]
	return int32(min(int64(each)*int64(attacker.Count), world.MaxAmount))
}

// wound takes health from a live unit, and credits a side with the kill.
func (s *Stepper) wound(victim *world.Unit, damage, by int32) {
	if victim.Health -= damage; victim.Health <= 0 {
		victim.Health = 0
		s.world.Sides[by].Kills = min(s.world.Sides[by].Kills+1, world.MaxAmount)
	} else if victim.Count > 1 {
		victim.Count = min(victim.Count, (victim.Health-1)/s.rules.Units[victim.Type].Health+1)
	}
}

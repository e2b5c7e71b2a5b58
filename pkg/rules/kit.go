package rules

import (
	"cmp"
	"errors"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxCooldown keeps counters far from overflow.
const maxCooldown = 1_000_000

// straightWays counts the ways from a square that are not diagonal.
const straightWays = 4

// Kit is what a unit type can do, and how often.
type Kit struct {
	Weapon             *Weapon   // nil if it has none
	Weapons            []*Weapon // that one, and any others
	Builder            *Builder  // nil if it makes nothing
	Straight, Diagonal int32     // the cooldowns of a step
	Ammo               int32
}

var errCooling = errors.New("the unit is still cooling down")

// equip checks the cooldown rate and each unit type's kit.
func (r *Rules) equip() error {
	r.Rate = cmp.Or(r.Spec.GetCooldownRate(), 1)
	if err := fault.Range("cooldown_rate", r.Rate, 1, maxCooldown); err != nil {
		return err
	}
	for i, in := range r.Spec.GetUnitTypes() {
		kit, err := r.newKit(in)
		if err != nil {
			return fault.InItem("unit_types", i, err)
		}
		r.Kits = append(r.Kits, kit)
		r.cools = r.cools || in.GetStepCooldown() > 0 || in.GetDiagonalCooldown() > 0
	}
	for i, in := range r.Spec.GetSiteTypes() {
		builder, err := r.newBuilder(in.GetBuilder())
		if err != nil {
			return fault.InItem("site_types", i, fault.In("builder", err))
		}
		if builder != nil && in.GetBuilder().GetRange() == nil {
			builder.Range = board.Radius{}
		}
		r.Yards = append(r.Yards, builder)
	}
	return nil
}

func (r *Rules) newKit(in *api.UnitType) (Kit, error) {
	weapon, weaponErr := r.newWeapon(in.GetWeapon())
	weapons, othersErr := r.newWeapons(weapon, in.GetOtherWeapons())
	builder, builderErr := r.newBuilder(in.GetBuilder())
	straight := cmp.Or(in.GetStepCooldown(), r.Rate)
	kit := Kit{weapon, weapons, builder, straight, cmp.Or(in.GetDiagonalCooldown(), straight), in.GetAmmo()}
	return kit, cmp.Or(
		fault.In("weapon", weaponErr),
		othersErr,
		fault.In("builder", builderErr),
		fault.Range("step_cooldown", kit.Straight, 1, maxCooldown),
		fault.Range("diagonal_cooldown", kit.Diagonal, 1, maxCooldown),
	)
}

// newWeapons lists a unit type's first weapon and its others.
func (r *Rules) newWeapons(first *Weapon, others []*api.Weapon) ([]*Weapon, error) {
	if first == nil && len(others) > 0 {
		return nil, fault.At("other_weapons", "give the first one as weapon")
	}
	if err := fault.AtMost("other_weapons", len(others), maxWeapons-1); first == nil || err != nil {
		return nil, err
	}
	weapons := []*Weapon{first}
	for i, in := range others {
		weapon, err := r.newWeapon(cmp.Or(in, new(api.Weapon)))
		if err != nil {
			return nil, fault.InItem("other_weapons", i, err)
		}
		weapons = append(weapons, weapon)
	}
	return weapons, nil
}

// StepCooldown is what a step along a way adds to the movement counter.
func (k *Kit) StepCooldown(b *board.Board, way int) int32 {
	if way >= straightWays && b.Shape == api.Shape_SHAPE_SQUARES {
		return k.Diagonal
	}
	return k.Straight
}

// CanStep reports whether a unit is able to move in the turn about to be played.
func (r *Rules) CanStep(u *world.Unit) bool {
	return u.MoveWait < 2*r.Rate && !r.Units[u.Type].Immobile
}

// CanStrike reports whether a unit has a weapon that is ready in the turn about to be played.
func (r *Rules) CanStrike(u *world.Unit) bool {
	return u.ActWait < 2*r.Rate && r.Kits[u.Type].Weapon != nil
}

func (r *Rules) cool(w *world.World) {
	for i := range w.Units {
		u := &w.Units[i]
		u.MoveWait, u.ActWait = max(u.MoveWait-r.Rate, 0), max(u.ActWait-r.Rate, 0)
	}
}

// reach checks a range that is one step when left out.
func (r *Rules) reach(field string, in *api.Radius) (board.Radius, error) {
	radius, err := r.gridRadius(field, in)
	return cmp.Or(radius, board.Radius{Steps: 1}), err
}

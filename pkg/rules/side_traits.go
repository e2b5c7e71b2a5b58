package rules

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	needsSideTurn   = "it needs a side_turn phase"
	needsSideStrike = "it needs the side_turn to have a strike"
	needsFog        = "it needs fog"
	notBySides      = "sides take turns here"
)

// The fields that only sides that take turns honour, and those that they do not.
var (
	sideTerrain = []protoreflect.Name{"cost", "costs", "cover", "covers", "halts", "hides", "opaque", "shelter", "swallows"}
	sideUnit    = []protoreflect.Name{"other_weapons", "hit_and_run", "evasion", "ammo", "moves_on", "boosts", "resists"}
	sideWeapon  = []protoreflect.Name{
		"min_range", "stands", "accuracy", "critical", "first_strike", "retaliation_factor", "kind", "advances",
		"arcs", "blast", "spends", "heals", "push", "supports", "damage_type",
	}
	sideStrike = []protoreflect.Name{"by_health", "cover_by_health", "flanking", "follow_up", "adjacent_retaliation", "round_to_nearest", "harmless_hits"}

	otherUnit   = []protoreflect.Name{"step_cooldown", "diagonal_cooldown", "wide", "regenerates", "faction", "steady", "unease", "dread"}
	otherWeapon = []protoreflect.Name{"cooldown", "pierces", "sweeps", "drain", "cull", "missile"}
)

// refuseSideTurnTraits refuses, in rules without a side_turn, all that would need one.
func (r *Rules) refuseSideTurnTraits() error {
	errs := []error{unused(r.Spec, needsSideTurn, "known_map"), fault.In("advantage", unused(r.Spec.GetAdvantage(), needsSideTurn, "curve"))}
	for i, in := range r.Spec.GetTerrain() {
		errs = append(errs, fault.InItem("terrain", i, unused(in, needsSideTurn, sideTerrain...)))
	}
	for i, in := range r.Spec.GetSiteTypes() {
		errs = append(errs, fault.InItem("site_types", i, unused(in, needsSideTurn, "builder", "sight")))
	}
	for i, in := range r.Spec.GetUnitTypes() {
		errs = append(errs, fault.InItem("unit_types", i, cmp.Or(
			unused(in, needsSideTurn, sideUnit...), r.honourUpkeep(in),
			fault.In("weapon", unused(in.GetWeapon(), needsSideTurn, sideWeapon...)),
			fault.In("builder", unused(in.GetBuilder(), needsSideTurn, "from", "onto")),
		)))
	}
	for i, in := range r.Spec.GetPhases() {
		errs = append(errs, fault.InItem("phases", i, cmp.Or(
			fault.In("strike", unused(in.GetStrike(), needsSideTurn, sideStrike...)),
			fault.In("one_by_one.strike", unused(in.GetOneByOne().GetStrike(), needsSideTurn, sideStrike...)),
			fault.In("capture", unused(in.GetCapture(), needsSideTurn, "ordered")),
			fault.In("regenerate", unused(in.GetRegenerate(), needsSideTurn, "resting", "ammo")),
			fault.In("income", unused(in.GetIncome(), needsSideTurn, "score")),
		)))
	}
	for i, in := range r.Spec.GetVictory().GetDefeats() {
		errs = append(errs, fault.In("victory", fault.InItem("defeats", i, unused(in, needsSideTurn, "after_turn", "enemy_scores", "sides"))))
	}
	return cmp.Or(errs...)
}

func (r *Rules) honourUpkeep(in *api.UnitType) error {
	if Find[*Upkeep](r) != nil {
		return nil
	}
	return unused(in, "it needs an upkeep phase", "upkeep")
}

// fitSideTurn is fitTraits for rules with a side_turn.
func (r *Rules) fitSideTurn() error {
	errs := []error{r.SideTurn.join(r), unused(r.Spec, notBySides, "cooldown_rate")}
	if !r.Fog {
		errs = append(errs, unused(r.Spec, needsFog, "known_map"))
	}
	for i, in := range r.Spec.GetSiteTypes() {
		errs = append(errs, fault.InItem("site_types", i, cmp.Or(
			r.honourBuilder(in.GetBuilder()), fault.In("builder", unused(in.GetBuilder(), "a site has no money", "own_money")),
		)))
	}
	for i, in := range r.Spec.GetUnitTypes() {
		r.Traits = append(r.Traits, Traits{Speed: in.GetSpeed()})
		errs = append(errs, fault.InItem("unit_types", i, r.honourBySides(in)))
	}
	return cmp.Or(errs...)
}

func (r *Rules) honourBuilder(in *api.Builder) error {
	if in != nil && !r.SideTurn.Builds {
		return fault.At("builder", "this would have no effect: it needs the side_turn to allow build")
	}
	return fault.In("builder", unused(in, notBySides, "cooldown"))
}

func (r *Rules) honourBySides(in *api.UnitType) error {
	errs := []error{
		unused(in, notBySides, otherUnit...), r.honourUpkeep(in), r.honourBuilder(in.GetBuilder()),
		fault.In("weapon", r.honourWeapon(in.GetWeapon(), in)), fault.Range("speed", in.GetSpeed(), 0, maxSpeed),
		fault.Range("defence", in.GetDefence(), 0, world.MaxCount), fault.Range("ammo", in.GetAmmo(), 0, world.MaxCount),
	}
	for i, weapon := range in.GetOtherWeapons() {
		errs = append(errs, fault.InItem("other_weapons", i, r.honourWeapon(weapon, in)))
	}
	if strike := r.SideTurn.Strike; strike == nil {
		errs = append(errs, unused(in, needsSideStrike, "weapon", "boosts"))
	} else if strike.followUp == 0 {
		errs = append(errs, unused(in, "it needs the strike to have a follow_up; movement is given as steps", "speed"))
	}
	if r.Spec.GetAdvantage() == nil {
		errs = append(errs, unused(in, needsAdvantage, "defence"))
	}
	if in.GetImmobile() {
		errs = append(errs, unused(in, "the unit is immobile", "steps", "hit_and_run", "moves_on"))
	}
	if in.GetMovesOn() {
		errs = append(errs, unused(in, "a unit that moves_on can do that already", "hit_and_run"))
	}
	if in.GetWeapon().GetSpends() == 0 && !slices.ContainsFunc(in.GetOtherWeapons(), func(w *api.Weapon) bool { return w.GetSpends() != 0 }) {
		errs = append(errs, unused(in, "it needs a weapon that spends it, such as with spends: 1", "ammo"))
	}
	return cmp.Or(errs...)
}

func (r *Rules) honourWeapon(in *api.Weapon, of *api.UnitType) error {
	switch {
	case r.Spec.GetAdvantage() == nil && in.GetAttack() != 0:
		return unused(in, needsAdvantage, "attack")
	case in.GetSpends() < 0 || in.GetSpends() > max(of.GetAmmo(), 0):
		return fault.At("spends", "the unit type has %d ammo; give it more, or spend from 0 to that", of.GetAmmo())
	case in.GetArcs() && r.Opaque == 0 && !r.SideTurn.Shelters():
		return unused(in, "it needs terrain that is opaque or gives shelter", "arcs")
	case in.GetMissile() != nil:
		return unused(in, notBySides+"; use ammo with spends, blows and blast", "missile")
	}
	return unused(in, notBySides, otherWeapon...)
}

// honourStats refuses a unit's own stats where the rules would ignore them.
func (r *Rules) honourStats(w *world.World) error {
	if len(w.Stats) == 0 {
		return nil
	}
	bySides, strikes := r.SideTurn != nil, Find[*Strike](r) != nil
	for i := range w.Units {
		s := w.StatsOf(&w.Units[i])
		for _, stat := range []struct {
			field, why string
			ignored    bool
		}{
			{"steps", needsSideTurn, s.Steps != 0 && !bySides},
			{"range", needsSideTurn, s.Range != 0 && !bySides},
			{"worth", needsSideTurn, s.Worth != 0 && !bySides},
			{"attack", needsSideTurn + " and an advantage", s.Attack != 0 && (!bySides || r.Spec.GetAdvantage() == nil)},
			{"defence", needsSideTurn + " and an advantage", s.Defence != 0 && (!bySides || r.Spec.GetAdvantage() == nil)},
			{"health", "it needs a strike or side_turn phase", s.Health != 0 && !strikes && !bySides},
			{"damage", "it needs a strike, in a phase of its own or in a side_turn", s.Damage != 0 && !strikes},
		} {
			if stat.ignored {
				return fault.InItem("units", i, fault.At("stats."+stat.field, "this would have no effect: %s", stat.why))
			}
		}
	}
	return nil
}

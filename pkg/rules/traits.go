package rules

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Limits on traits.
const (
	maxBlows  = 16
	maxSpeed  = 10_000
	maxFactor = 1000
	maxTags   = 16 // of a unit type, and bonuses of a weapon
)

// Traits is how a unit type moves and fights where turns go by speed.
type Traits struct {
	Weapon // the zero value if it has none
	Missile

	Speed, Steps int32
	Flies, Wide  bool
	Regenerates  bool
	Steady       bool

	Blows, Retaliations         int32 // Retaliations is negative for no limit
	Unanswered, Pierces, Sweeps bool
	Drains                      bool
	Drain                       Drain
	Cull                        Cull

	faction       string
	unease, dread int32
}

// Missile is how a weapon with range shoots.
type Missile struct {
	Ranged              bool
	Shots, Volley       int32
	Splashes, OnTheMove bool
	CloseFactor         float64
}

// Drain is the health that each kill gives, in shares of one creature's.
type Drain struct {
	Own, Victim float64
	Grows       bool
}

// Cull is a chance to cut down a share of a stack.
type Cull struct {
	Chance float32
	Share  float64
}

// fitTraits checks every unit type's traits against the phases, so that none is ever ignored.
func (r *Rules) fitTraits() error {
	initiative := Find[*Initiative](r)
	if initiative != nil {
		if err := cmp.Or(initiative.join(r), unused(r.Spec, noCooldowns, "cooldown_rate")); err != nil {
			return err
		}
	} else if Find[*Strike](r) == nil {
		if err := unused(r.Spec, needsStrikes, "advantage"); err != nil {
			return err
		}
	}
	for i, in := range r.Spec.GetUnitTypes() {
		traits, err := r.newTraits(in, r.Kits[i].Weapon)
		if err := cmp.Or(r.honour(in, initiative), err); err != nil {
			return fault.InItem("unit_types", i, err)
		}
		r.Traits = append(r.Traits, traits)
	}
	return nil
}

const (
	noCooldowns    = "where turns go by speed, units only move and strike, once a round"
	needsStrikes   = "it needs a strike or initiative phase"
	needsSpeed     = "it needs an initiative phase"
	needsAdvantage = "it needs the rules to have an advantage"
)

func (r *Rules) honour(in *api.UnitType, initiative *Initiative) error {
	var errs []error
	refuse := func(why string, ofType, ofWeapon []protoreflect.Name) {
		errs = append(errs, unused(in, why, ofType...), fault.In("weapon", unused(in.GetWeapon(), why, ofWeapon...)))
	}
	type names = []protoreflect.Name
	if initiative == nil {
		refuse(needsSpeed, names{"speed", "steps", "flies", "wide", "regenerates"},
			names{"blows", "retaliations", "unanswered", "pierces", "sweeps", "drain", "cull", "missile"})
	} else {
		refuse(noCooldowns, names{"builder", "step_cooldown", "diagonal_cooldown"}, names{"cooldown"})
	}
	if initiative == nil && Find[*Strike](r) == nil {
		refuse(needsStrikes, names{"weapon"}, nil)
	}
	if initiative == nil || initiative.morale.spec == nil {
		refuse("it needs an initiative phase with morale", names{"faction", "steady", "unease", "dread"}, nil)
	}
	if r.Spec.GetAdvantage() == nil {
		refuse(needsAdvantage, names{"defence"}, names{"attack"})
	}
	if in.GetImmobile() {
		refuse("the unit is immobile", names{"steps", "flies"}, nil)
	}
	if r.Topology.GetShape() == api.Shape_SHAPE_HEXES && bitboard.InColumns(r.Topology.GetStagger()) {
		refuse("it needs squares, or hexes in rows", names{"wide"}, nil)
	}
	return cmp.Or(errs...)
}

// unused refuses the first of some fields that a message sets.
func unused(message proto.Message, why string, fields ...protoreflect.Name) error {
	m := message.ProtoReflect()
	i := slices.IndexFunc(fields, func(name protoreflect.Name) bool { return m.Has(m.Descriptor().Fields().ByName(name)) })
	if i < 0 {
		return nil
	}
	return fault.At(string(fields[i]), "this would have no effect: %s", why)
}

func (r *Rules) newTraits(in *api.UnitType, weapon *Weapon) (Traits, error) {
	t := Traits{
		Speed: in.GetSpeed(), Steps: cmp.Or(in.GetSteps(), in.GetSpeed(), 1), Flies: in.GetFlies(), Wide: in.GetWide(),
		Regenerates: in.GetRegenerates(), Steady: in.GetSteady(),
		faction: in.GetFaction(), unease: in.GetUnease(), dread: in.GetDread(),
	}
	switch {
	case in.GetImmobile():
		t.Steps = 0
	case t.Flies && in.GetSteps() == 0:
		t.Steps = maxSpeed
	}
	t.Steps = min(t.Steps, bitboard.Side*bitboard.Side)
	var err error
	if weapon != nil {
		err = fault.In("weapon", cmp.Or(t.arm(in.GetWeapon(), weapon), r.load(&t, in.GetWeapon())))
	}
	return t, cmp.Or(err,
		fault.Range("speed", t.Speed, 0, maxSpeed),
		fault.Range("steps", in.GetSteps(), 0, maxSpeed),
		fault.Range("defence", in.GetDefence(), 0, world.MaxCount),
		fault.Range("unease", t.unease, 0, world.MaxMorale),
		fault.Range("dread", t.dread, 0, world.MaxMorale),
	)
}

func (t *Traits) arm(in *api.Weapon, weapon *Weapon) error {
	t.Weapon, t.Blows, t.Retaliations = *weapon, cmp.Or(in.GetBlows(), 1), in.GetRetaliations()
	t.Unanswered, t.Pierces, t.Sweeps = in.GetUnanswered(), in.GetPierces(), in.GetSweeps()
	drain, cull := in.GetDrain(), in.GetCull()
	t.Drains, t.Drain = drain != nil, Drain{drain.GetOwn(), drain.GetVictim(), drain.GetGrows()}
	t.Cull = Cull{float32(cull.GetChance()), cull.GetShare()}
	switch {
	case drain != nil && t.Drain.Own == 0 && t.Drain.Victim == 0:
		return fault.At("drain", "give own or victim, the share of health that a kill brings")
	case cull != nil && (t.Cull.Chance == 0 || t.Cull.Share == 0):
		return fault.At("cull", "give both a chance and a share")
	}
	return cmp.Or(
		fault.Range("blows", t.Blows, 1, maxBlows),
		fault.Range("retaliations", t.Retaliations, -1, world.MaxRetaliations),
		fault.Range("drain.own", t.Drain.Own, 0, maxFactor),
		fault.Range("drain.victim", t.Drain.Victim, 0, maxFactor),
		fault.Range("cull.chance", cull.GetChance(), 0, 1),
		fault.Range("cull.share", t.Cull.Share, 0, 1),
	)
}

// load makes a weapon that reaches beyond its neighbours a missile.
func (r *Rules) load(t *Traits, weapon *api.Weapon) error {
	in := weapon.GetMissile()
	t.Missile = Missile{
		Ranged: r.outreaches(t.Range), Shots: in.GetShots(), Volley: cmp.Or(in.GetVolley(), 1),
		Splashes: in.GetSplashes(), OnTheMove: in.GetOnTheMove(), CloseFactor: cmp.Or(in.GetCloseFactor(), 1),
	}
	if !t.Ranged {
		return unused(weapon, "it needs a range beyond the next cell", "missile", "falloff")
	}
	return fault.In("missile", cmp.Or(
		fault.Range("shots", t.Shots, 0, world.MaxCount),
		fault.Range("volley", t.Volley, 1, maxBlows),
		fault.Range("close_factor", t.CloseFactor, 0, maxFactor),
	))
}

// outreaches reports whether a range covers more than a cell's neighbours.
func (r *Rules) outreaches(radius board.Radius) bool {
	fourWays := r.Topology.GetShape() == api.Shape_SHAPE_SQUARES && !r.Topology.GetDiagonals()
	return radius.Extent() > 1 || fourWays && radius.Squared > 1
}

package rules

import (
	"errors"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Strike is the phase in which units hit enemies with their weapons.
type Strike struct {
	AtOnce        bool // hits land together, after all are aimed
	InsteadOfMove bool
	Unprompted    bool
	Order         Precedence
	AfterMoves    bool // every unit has moved by the time it runs
	AmidMoves     bool // units move and strike one by one, so only those of a lower rank have moved

	Duelling
}

var (
	errUnarmed    = errors.New("the unit has no weapon")
	errAlsoMoves  = errors.New("the unit cannot both move and strike in a turn")
	errNotAnEnemy = errors.New("the target is not an enemy")
	errImmune     = errors.New("the weapon cannot hurt the target")
	errUnseen     = errors.New("the target is not in view")
	errDead       = errors.New("the target is already dead")
	errOutOfRange = errors.New("the target is out of range")
)

func (r *Rules) newStrike(in *api.Strike) (*Strike, error) {
	p := &Strike{
		AtOnce: in.GetAtOnce(), InsteadOfMove: in.GetInsteadOfMove(), Unprompted: in.GetUnprompted(),
		AfterMoves: r.Allows(world.Move),
	}
	var err error
	p.Duelling, err = newDuelling(in)
	r.cools = true
	if !slices.ContainsFunc(r.Kits, func(k Kit) bool { return k.Weapon != nil }) {
		return p, fault.At("weapon", "no unit type has one; give some type a weapon")
	}
	return p, err
}

// StrikeAt is the action of striking a unit, wherever it stands.
func StrikeAt(target int32) world.Action {
	return world.Action{Kind: world.Strike, Target: target, Cell: board.Nowhere, From: board.Nowhere}
}

// MayMoveFirst reports whether a victim has its chance to step before an attacker's strike is aimed.
func (p *Strike) MayMoveFirst(w *world.World, attacker, victim int32) bool {
	return p.AfterMoves || p.AmidMoves && p.Order.Rank(w, victim) < p.Order.Rank(w, attacker)
}

func (*Strike) carriesOut(kind world.Kind) bool { return kind == world.Strike }

func (p *Strike) screen(s *screening) { s.rehearse(p) }

func (p *Strike) run(s *Stepper) { p.among(s, performers{world.Strike: p}) }

// among runs the phase along with any other actions that share its sequence.
func (p *Strike) among(s *Stepper, by performers) {
	present := len(s.world.Units)
	s.told = slices.Grow(s.told[:0], present)[:present]
	clear(s.told)
	for i := range s.orders {
		if o := &s.orders[i]; s.stands(i) {
			s.told[o.Unit] |= 1<<o.Actions[0].Kind | 1<<o.Actions[1].Kind
		}
	}
	s.pairs = s.pairs[:0]
	s.inSequence(p.Order, by)
	if p.Unprompted && !s.rehearsing() {
		p.volunteer(s, present)
	}
	// Every hit is weighed before any lands, since a wounded stack hits less hard.
	units := s.world.Units
	damages := s.zeroed(len(s.pairs))
	for i, pair := range s.pairs {
		damages[i] = s.damage(&units[pair[0]], &units[pair[1]])
	}
	for i, pair := range s.pairs {
		if victim := &units[pair[1]]; victim.Health > 0 {
			s.wound(victim, damages[i], units[pair[0]].Side)
		}
	}
}

func (p *Strike) perform(s *Stepper, unit int32, a *world.Action) error {
	w := s.world
	u := &w.Units[unit]
	weapon := s.rules.Kits[u.Type].Weapon
	switch {
	case weapon == nil:
		return errUnarmed
	case u.ActWait >= s.rules.Rate:
		return errCooling
	case p.InsteadOfMove && s.told[unit]&(1<<world.Move) != 0:
		return errAlsoMoves
	}
	target, err := p.aim(s, unit, a)
	if err != nil {
		return err
	}
	p.fire(s, unit, target)
	return nil
}

// aim finds whom a strike hits. It gives Nobody for a shot that is allowed but hits nothing.
func (p *Strike) aim(s *Stepper, unit int32, a *world.Action) (int32, error) {
	w := s.world
	u := &w.Units[unit]
	weapon := s.rules.Kits[u.Type].Weapon
	if a.Cell != board.Nowhere {
		if !w.Board.Within(u.Cell, a.Cell, weapon.Range) {
			return world.Nobody, errOutOfRange
		}
		if there := s.unitAt(a.Cell); there != world.Nobody && s.rules.vulnerable(u, &w.Units[there]) == nil {
			return there, nil
		}
		return world.Nobody, nil
	}
	victim := &w.Units[a.Target]
	if err := s.rules.vulnerable(u, victim); err != nil {
		return world.Nobody, err
	}
	inRange := func(c board.Cell) bool { return w.Board.Within(u.Cell, c, weapon.Range) }
	if inRange(victim.Cell) {
		return a.Target, nil
	}
	if s.rehearsing() && !s.rules.Units[victim.Type].Immobile && p.MayMoveFirst(w, unit, a.Target) &&
		slices.ContainsFunc(w.Board.Around(victim.Cell), inRange) {
		return world.Nobody, nil // it may yet step into range
	}
	return world.Nobody, errOutOfRange
}

// vulnerable says why an armed unit cannot strike another, range aside.
func (r *Rules) vulnerable(attacker, victim *world.Unit) error {
	return r.vulnerableTo(r.Kits[attacker.Type].Weapon, attacker, victim)
}

func (r *Rules) vulnerableTo(weapon *Weapon, attacker, victim *world.Unit) error {
	switch {
	case !r.Foes(attacker.Side, victim.Side):
		return errNotAnEnemy
	case weapon.Against[victim.Type] == 0:
		return errImmune
	case victim.Age > 0:
		return errUnseen
	case victim.Health <= 0:
		return errDead
	}
	return nil
}

func (p *Strike) fire(s *Stepper, unit, target int32) {
	u := &s.world.Units[unit]
	u.ActWait += s.rules.Kits[u.Type].Weapon.Cooldown
	switch {
	case target == world.Nobody:
	case p.AtOnce:
		s.pairs = append(s.pairs, [2]int32{unit, target})
	default:
		victim := &s.world.Units[target]
		s.wound(victim, s.damage(u, victim), u.Side)
	}
}

// volunteer fires the weapons of the first n units that were not told otherwise.
func (p *Strike) volunteer(s *Stepper, n int) {
	busy := uint8(1 << world.Strike)
	if p.InsteadOfMove {
		busy |= 1 << world.Move
	}
	for unit := range int32(n) {
		u := &s.world.Units[unit]
		if s.told[unit]&busy != 0 || u.Health <= 0 || u.ActWait >= s.rules.Rate || s.rules.Kits[u.Type].Weapon == nil {
			continue
		}
		if target := s.rules.nearestTarget(s.world, u); target != world.Nobody {
			p.fire(s, unit, target)
		}
	}
}

// nearestTarget finds the nearest enemy that a unit can hit from where it stands; ties go to the lowest id.
func (r *Rules) nearestTarget(w *world.World, u *world.Unit) int32 {
	nearest, least := int32(world.Nobody), int32(math.MaxInt32)
	reach := r.Kits[u.Type].Weapon.Range
	for i := range w.Units {
		other := &w.Units[i]
		if !r.Foes(u.Side, other.Side) || !w.Board.Within(u.Cell, other.Cell, reach) || r.vulnerable(u, other) != nil {
			continue
		}
		if d := w.Board.Squared(u.Cell, other.Cell); d < least || d == least && other.ID < w.Units[nearest].ID {
			nearest, least = int32(i), d
		}
	}
	return nearest
}

package rules

import (
	"errors"
	"fmt"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// ordered is a phase that carries out a kind of action.
type ordered interface {
	screened
	carriesOut(kind world.Kind) bool
}

// screened is a phase that bears on whether orders are legal.
type screened interface {
	phase
	// screen refuses the orders that this phase would not accept, were the side's earlier orders to succeed.
	screen(s *screening)
}

// screening is one side's orders under judgement.
type screening struct {
	rules  *Rules
	world  *world.World
	side   int32
	orders []world.Order
	faults []error
	trial  *Stepper // nil until a phase rehearses
}

var errNotOurs = errors.New("the unit belongs to another side")

// Screen judges one side's orders, in sequence. For each it gives nil, or why it is illegal.
// An order that the enemy or the fog may foil is not illegal.
func (r *Rules) Screen(w *world.World, side int32, orders []world.Order) []error {
	s := &screening{rules: r, world: w, side: side, orders: orders, faults: make([]error, len(orders))}
	for i := range orders {
		s.faults[i] = s.admit(&orders[i])
	}
	// An order refused halfway through a rehearsal has left traces, so the rest are judged again without it.
	for again := true; again; again = s.trial != nil && s.trial.refused {
		s.endTrial()
		for _, p := range r.phases {
			if judge, ok := p.(screened); ok {
				judge.screen(s)
			}
		}
	}
	s.endTrial()
	return s.faults
}

// rehearse plays a phase on a copy of the world in which the enemy does nothing.
func (s *screening) rehearse(p phase) {
	if s.trial == nil {
		s.trial = &Stepper{rules: s.rules, faults: s.faults}
		s.trial.begin(spareCopy(s.world), s.orders, nil)
	}
	p.run(s.trial)
}

var spareWorlds = sync.Pool{New: func() any { return new(world.World) }}

// spareCopy is Clone, for a copy that will be put back in spareWorlds.
func spareCopy(w *world.World) *world.World {
	spare := spareWorlds.Get().(*world.World)
	spare.CopyFrom(w)
	return spare
}

func (s *screening) endTrial() {
	if s.trial != nil {
		s.trial.Release()
		spareWorlds.Put(s.trial.world)
		s.trial = nil
	}
}

// Legal keeps the orders that pass Screen, in place, and counts the rest.
func (r *Rules) Legal(w *world.World, side int32, orders []world.Order) (legal []world.Order, refused int) {
	legal = orders[:0]
	for i, err := range r.Screen(w, side, orders) {
		if err == nil {
			legal = append(legal, orders[i])
		}
	}
	return legal, len(orders) - len(legal)
}

func (s *screening) admit(o *world.Order) error {
	if err := s.rules.CheckOrder(s.world, o); err != nil {
		return err
	}
	if o.Unit == world.Nobody && s.rules.SideTurn == nil {
		return errNotAYard
	}
	if o.Unit != world.Nobody && s.world.Units[o.Unit].Side != s.side {
		return errNotOurs
	}
	if s.world.Forbids(o) {
		return world.ErrBanned
	}
	for _, a := range o.Actions {
		if a.Kind != world.Hold && !s.rules.Allows(a.Kind) {
			return fmt.Errorf("these rules have no %s action", a.Kind)
		}
	}
	return nil
}

// Allows reports whether any phase carries out a kind of action.
func (r *Rules) Allows(kind world.Kind) bool {
	for _, p := range r.phases {
		if judge, ok := p.(ordered); ok && judge.carriesOut(kind) {
			return true
		}
	}
	return false
}

// refuseSharedActions refuses two phases for one kind of action, since no order could satisfy both.
func (r *Rules) refuseSharedActions() error {
	var taken [world.Capture + 1]bool
	for i, p := range r.phases {
		for kind := range world.Kind(len(taken)) {
			if judge, ok := p.(ordered); ok && judge.carriesOut(kind) {
				if taken[kind] {
					return fault.InItem("phases", i, fault.At("mechanism", "an earlier phase carries out %s actions already; keep one", kind))
				}
				taken[kind] = true
			}
		}
	}
	return nil
}

// each judges the actions of a kind in the orders not yet refused.
func (s *screening) each(kind world.Kind, judge func(unit int32, a *world.Action) error) {
	for i := range s.orders {
		o := &s.orders[i]
		for j := range o.Actions {
			if s.faults[i] == nil && o.Actions[j].Kind == kind {
				if s.faults[i] = judge(o.Unit, &o.Actions[j]); s.faults[i] != nil && s.trial != nil {
					s.trial.refused = true
				}
			}
		}
	}
}

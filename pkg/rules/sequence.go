package rules

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Precedence is the sequence in which units act. The zero value is oldest first.
type Precedence struct {
	RotatingSides bool
}

func newPrecedence(in api.Precedence) (Precedence, error) {
	if _, known := api.Precedence_name[int32(in)]; !known {
		return Precedence{}, fault.At("order", "%d is not a precedence; use one of the PRECEDENCE_ names", in)
	}
	return Precedence{in == api.Precedence_PRECEDENCE_ROTATING_SIDES}, nil
}

// Rank places a unit in the turn about to be played: a lower rank acts sooner.
func (p Precedence) Rank(w *world.World, unit int32) int64 {
	u := &w.Units[unit]
	if !p.RotatingSides {
		return int64(u.ID)
	}
	sides := int32(len(w.Sides))
	return int64((u.Side+sides-(w.Turn+sides-1)%sides)%sides)<<33 + int64(u.ID)
}

// performer carries out one action at once, or says why it cannot and changes nothing.
type performer interface {
	perform(s *Stepper, unit int32, a *world.Action) error
}

// performers says who carries out each kind of action. A kind with none is left for another phase.
type performers [world.Build + 1]performer

// queued is an order waiting for its unit's moment.
type queued struct {
	rank  int64
	order int32
}

// inSequence carries out orders unit by unit, and each unit's in the sequence given.
func (s *Stepper) inSequence(precedence Precedence, by performers) {
	concerns := func(kind world.Kind) bool { return int(kind) < len(by) && by[kind] != nil }
	s.queue = s.queue[:0]
	for i := range s.orders {
		if o := &s.orders[i]; s.stands(i) && (concerns(o.Actions[0].Kind) || concerns(o.Actions[1].Kind)) {
			s.queue = append(s.queue, queued{precedence.Rank(s.world, o.Unit), int32(i)})
		}
	}
	if len(s.queue) == 0 {
		return
	}
	slices.SortFunc(s.queue, func(a, b queued) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return int(a.order - b.order)
	})
	s.locate()
	for _, q := range s.queue {
		o := &s.orders[q.order]
		for i := range o.Actions {
			a := &o.Actions[i]
			if !concerns(a.Kind) || s.world.Units[o.Unit].Health <= 0 {
				continue
			}
			if err := by[a.Kind].perform(s, o.Unit, a); err != nil && s.rehearsing() {
				s.faults[q.order], s.refused = err, true
				break
			}
		}
	}
}

func (s *Stepper) rehearsing() bool { return s.faults != nil }

// stands reports whether an order has not been refused.
func (s *Stepper) stands(order int) bool { return !s.rehearsing() || s.faults[order] == nil }

// OneByOne is the phase in which each unit in turn carries out all its actions.
type OneByOne struct {
	Order Precedence

	by     performers
	strike *Strike
}

func (r *Rules) newOneByOne(in *api.OneByOne) (*OneByOne, error) {
	order, err := newPrecedence(in.GetOrder())
	p, parts := &OneByOne{Order: order}, len(r.parts)
	if in.GetMove() {
		move := &Move{Order: order}
		p.by[world.Move], r.parts = move, append(r.parts, move)
	}
	if in.GetStrike() != nil {
		var strikeErr error
		if p.strike, strikeErr = r.newStrike(in.GetStrike()); p.strike.AtOnce {
			strikeErr = fault.At("at_once", "units that act one by one cannot strike at once; leave it out")
		}
		p.strike.Order, p.strike.AmidMoves = order, in.GetMove()
		p.by[world.Strike], r.parts = p.strike, append(r.parts, p.strike)
		err = cmp.Or(err, fault.In("strike", strikeErr))
	}
	if in.GetBuild() {
		build := &Build{Order: order}
		p.by[world.Build], r.parts = build, append(r.parts, build)
		err = cmp.Or(err, r.needBuilder("build"))
	}
	if len(r.parts) == parts {
		err = fault.At("move", "allow at least one of move, strike and build")
	}
	r.cools = true
	return p, cmp.Or(err, r.needGrid("move"))
}

func (p *OneByOne) carriesOut(kind world.Kind) bool {
	return int(kind) < len(p.by) && p.by[kind] != nil
}

func (p *OneByOne) screen(s *screening) { s.rehearse(p) }

func (p *OneByOne) run(s *Stepper) {
	if p.strike == nil {
		s.inSequence(p.Order, p.by)
		return
	}
	p.strike.among(s, p.by)
}

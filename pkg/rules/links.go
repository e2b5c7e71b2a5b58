package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Transit brings stacks on links a turn nearer, and lands those that are due.
type Transit struct{}

// Send puts parts of stacks on links. An order draws on all that its side has on the node where the
// ordered stack stands when the phase runs, so it may name a stack that has only just landed.
type Send struct{}

var (
	errOnLink = errors.New("the stack is still on a link")
	errNoLink = errors.New("no link leads from the stack's node to that one")
)

// needStacks refuses rules in which units are not plain counts on a graph, or that list a mechanism twice.
func needStacks[P phase](r *Rules) error {
	switch {
	case r.Topology.GetShape() != api.Shape_SHAPE_GRAPH:
		return errors.New("this mechanism needs a board of SHAPE_GRAPH")
	case len(r.Units) != 1 || r.Units[0].Health != 1 || r.Units[0].Immobile:
		return errors.New("this mechanism counts like units; list one unit type, with health 1, that can move")
	case slices.ContainsFunc(r.phases, func(p phase) bool { _, same := p.(P); return same }):
		return errors.New("this mechanism is listed twice; list it once")
	}
	return nil
}

func (r *Rules) newTransit() (*Transit, error) { return &Transit{}, needStacks[*Transit](r) }

func (r *Rules) newSend() (*Send, error) {
	var err error
	if !slices.ContainsFunc(r.Spec.GetPhases(), func(p *api.Phase) bool { return p.GetTransit() != nil }) {
		err = fault.At("transit", "nothing sent would ever land; add a transit phase")
	}
	return &Send{}, cmp.Or(needStacks[*Send](r), err)
}

func (*Transit) run(s *Stepper) {
	for i := range s.world.Units {
		if u := &s.world.Units[i]; u.LandsIn > 0 {
			if u.LandsIn--; u.LandsIn == 0 {
				u.Cell, u.Toward = u.Toward, 0
			}
		}
	}
	s.muster()
}

func (*Send) carriesOut(kind world.Kind) bool { return kind == world.Send }

func (*Send) screen(s *screening) {
	w := spareCopy(s.world)
	defer spareWorlds.Put(w)
	s.rules.runUntilSend(w)
	left := standingCounts(w)
	s.each(world.Send, func(unit int32, a *world.Action) error {
		u := &w.Units[unit]
		have := &left[int(u.Cell)*len(w.Sides)+int(u.Side)]
		switch {
		case u.LandsIn > 0:
			return errOnLink
		case w.Board.Length(u.Cell, a.Cell) == 0:
			return errNoLink
		case a.Count < 1 || a.Count > *have:
			return fmt.Errorf("%d cannot be sent from a node where the side has %d left", a.Count, *have)
		}
		*have -= a.Count
		return nil
	})
}

func (*Send) run(s *Stepper) {
	s.muster()
	for i := range s.orders {
		for _, a := range s.orders[i].Actions {
			if a.Kind == world.Send {
				s.send(s.world.Units[s.orders[i].Unit], a)
			}
		}
	}
}

func (s *Stepper) send(ordered world.Unit, a world.Action) {
	w := s.world
	index, length := s.stacksOn(ordered.Cell)[ordered.Side]-1, w.Board.Length(ordered.Cell, a.Cell)
	if ordered.LandsIn > 0 || index == world.Nobody || length == 0 || len(w.Units) >= world.MaxUnits {
		return
	}
	stack := &w.Units[index]
	if count := min(a.Count, stack.Count); count > 0 {
		s.recount(stack, stack.Count-count)
		sent := s.rules.NewUnit(s.nextID, stack.Side, stack.Type, stack.Cell)
		sent.Count, sent.Health, sent.Toward, sent.LandsIn = count, count, a.Cell, length
		s.nextID++
		w.Units = append(w.Units, sent)
	}
}

// runUntilSend makes a world as it will be when the send phase runs. Units keep their indexes.
func (r *Rules) runUntilSend(w *world.World) {
	s := r.NewStepper()
	s.world = w
	for _, p := range r.phases {
		if _, reached := p.(*Send); reached {
			break
		}
		p.run(s)
	}
}

// standingCounts gives, for each node in turn, each side's units on it.
func standingCounts(w *world.World) []int32 {
	counts := make([]int32, w.Board.Size*len(w.Sides))
	for i := range w.Units {
		if u := &w.Units[i]; u.Health > 0 && u.LandsIn == 0 {
			join(&counts[int(u.Cell)*len(w.Sides)+int(u.Side)], u.Count)
		}
	}
	return counts
}

func join(count *int32, more int32) { *count = min(*count+more, world.MaxCount) }

// stackIndex is a stepper's working storage for stacks on a graph.
type stackIndex struct {
	at      []int32 // for each node in turn, 1 + the index of each side's stack; valid during a phase
	emptied bool    // a stack has left or joined another, which is not a death
}

// muster joins each side's stacks on a node into the first, and indexes them for stacksOn.
func (s *Stepper) muster() {
	w := s.world
	size := w.Board.Size * len(w.Sides)
	s.stacks.at = slices.Grow(s.stacks.at[:0], size)[:size]
	clear(s.stacks.at)
	for i := range w.Units {
		u := &w.Units[i]
		if u.Health <= 0 || u.LandsIn > 0 {
			continue
		}
		slot := &s.stacksOn(u.Cell)[u.Side]
		if *slot == 0 {
			*slot = int32(i) + 1
			continue
		}
		first := &w.Units[*slot-1]
		join(&first.Count, u.Count)
		first.Health = first.Count
		s.recount(u, 0)
	}
}

func (s *Stepper) stacksOn(node board.Cell) []int32 {
	sides := len(s.world.Sides)
	return s.stacks.at[int(node)*sides:][:sides]
}

func (s *Stepper) recount(stack *world.Unit, count int32) {
	stack.Count, stack.Health = count, count
	s.stacks.emptied = s.stacks.emptied || count == 0
}

// dropEmptied removes the stacks that have no one left in them, so that they are not buried.
func (s *Stepper) dropEmptied() {
	if s.stacks.emptied {
		s.world.Units = slices.DeleteFunc(s.world.Units, func(u world.Unit) bool { return u.Count == 0 })
		s.stacks.emptied = false
	}
}

package rules

import (
	"errors"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Theatre is a copy of a world in which a side takes its turn, indexed by cell. The referee and
// searches both play orders on one. After the first few turns it does not allocate. It is for one goroutine.
type Theatre struct {
	*SideTurn
	Rules *Rules
	World *world.World
	Side  int32

	stepper Stepper
	siteOn  []int32 // for each cell, 1 + the index of its site
	unseen  []bool  // in a referee's world under fog: the units that the side was not shown
	sighted bool    // the side has come upon one of them
	walk    Roaming

	boosters []int32 // the units in view that have boosts
	effects  []Effect
	area     []board.Cell
}

var (
	errDone         = errors.New("the unit has already acted")
	errTurnSequence = errors.New("give a move, one other action, or a move and then one other action")
	errNoWeapon     = errors.New("the unit has no such weapon")
	errAimed        = errors.New("a strike names only its target and weapon here; leave the cells out")
	errNoAmmo       = errors.New("the unit has too little ammunition")
	errNoLine       = errors.New("terrain blocks the line of fire")
	errNoPatient    = errors.New("the weapon heals, and the target is not a friend that it can heal")
	errNoPrize      = errors.New("there is no site there that the unit can be ordered to capture")
)

// NewTheatre copies a world for a side's turn. The rules must have a side_turn.
func (r *Rules) NewTheatre(w *world.World, side int32) *Theatre {
	t := &Theatre{SideTurn: r.SideTurn, Rules: r, World: new(world.World)}
	t.stepper = Stepper{rules: r, world: t.World}
	t.Load(w, side)
	return t
}

// Load starts again from a world. Units that are only remembered stand in nobody's way.
func (t *Theatre) Load(w *world.World, side int32) {
	s := &t.stepper
	if len(t.siteOn) != w.Board.Size {
		t.siteOn, s.standing, s.placed = make([]int32, w.Board.Size), make([]int32, w.Board.Size), nil
	} else {
		for i := range t.World.Sites {
			t.siteOn[t.World.Sites[i].Cell] = 0
		}
	}
	t.World.CopyFrom(w)
	t.Side, t.sighted, t.unseen, s.side, s.nextID = side, false, t.unseen[:0], side, 0
	for i := range w.Sites {
		t.siteOn[w.Sites[i].Cell] = int32(i) + 1
	}
	s.locate()
	t.boosters, t.walk.fresh = t.boosters[:0], false
	for i := range w.Units {
		u := &w.Units[i]
		s.nextID = max(s.nextID, u.ID+1)
		t.noteBooster(int32(i))
		if t.Rules.Fog && w.Age == nil {
			t.unseen = append(t.unseen, !t.Rules.Spots(w, side, u))
		}
	}
}

// Foes reports whether two sides are enemies.
func (t *Theatre) Foes(side, other int32) bool { return t.Rules.Foes(side, other) }

// UnitAt gives the live unit that the side knows to be on a cell, or world.Nobody.
func (t *Theatre) UnitAt(c board.Cell) int32 {
	if unit := t.stepper.unitAt(c); unit != world.Nobody && !t.hidden(unit) {
		return unit
	}
	return world.Nobody
}

func (t *Theatre) hidden(unit int32) bool { return int(unit) < len(t.unseen) && t.unseen[unit] }

// SiteAt gives the index of the site on a cell, or world.Nobody.
func (t *Theatre) SiteAt(c board.Cell) int32 { return t.siteOn[c] - 1 }

// Lift takes a unit off the board, so that a search can ask what could happen without it.
func (t *Theatre) Lift(unit int32) {
	t.walk.fresh = false
	if c := t.World.Units[unit].Cell; t.stepper.unitAt(c) == unit {
		t.stepper.standing[c] = 0
	}
}

// Put sets a unit down on a cell, by no rule.
func (t *Theatre) Put(unit int32, c board.Cell) {
	t.Lift(unit)
	t.World.Units[unit].Cell = c
	t.stepper.place(unit)
}

// Do carries out one of the side's orders, or says why it cannot and changes nothing. With nil dice, luck is average.
func (t *Theatre) Do(o *world.Order, dice Dice) error {
	if o.Unit == world.Nobody {
		return t.buildAtSite(&o.Actions[0])
	}
	u := &t.World.Units[o.Unit]
	move, deed, moveFirst, err := t.parse(o)
	if err != nil || move == nil && deed == nil {
		return err
	}
	to, from := u.Cell, u.Cell
	if move != nil {
		if to = move.Cell; !t.reaches(o.Unit, to) {
			return errOutOfReach
		}
	}
	if moveFirst {
		from = to
	}
	if deed != nil {
		if err := t.checkDeed(o.Unit, from, move != nil, deed); err != nil {
			return err
		}
	}
	if moveFirst && !t.travel(o.Unit, to) {
		return nil
	}
	if deed != nil {
		t.doDeed(o.Unit, deed, dice)
	}
	if u = &t.World.Units[o.Unit]; move != nil && !moveFirst && u.Health > 0 && t.reaches(o.Unit, to) {
		t.travel(o.Unit, to)
	}
	return nil
}

// Force plays an order that is known to be legal at average dice, without the cost of finding its way again.
func (t *Theatre) Force(o *world.Order) {
	for i := range o.Actions {
		switch a := &o.Actions[i]; a.Kind {
		case world.Hold:
		case world.Move:
			t.leave(o.Unit)
			t.Put(o.Unit, a.Cell)
			t.World.Units[o.Unit].Moved, t.World.Units[o.Unit].StepsLeft = 1, 0
		default:
			t.doDeed(o.Unit, a, nil)
		}
	}
}

// parse splits an order into its move and its other action, either of which may be nil.
func (t *Theatre) parse(o *world.Order) (move, deed *world.Action, moveFirst bool, err error) {
	u := &t.World.Units[o.Unit]
	for i := range o.Actions {
		switch a := &o.Actions[i]; {
		case a.Kind == world.Hold, a.Kind == world.Move && a.Cell == u.Cell:
		case a.Kind == world.Move && move == nil:
			move, moveFirst = a, deed == nil
		case a.Kind != world.Move && deed == nil:
			deed = a
		default:
			return nil, nil, false, errTurnSequence
		}
	}
	switch {
	case move == nil && deed == nil:
	case u.Side != t.Side:
		err = errNotOurs
	case u.Health > 0 && deed == nil && t.MovesOn(u):
	case u.Health <= 0 || u.Acted != 0:
		err = errDone
	case move != nil && u.Moved != 0:
		err = errMovedTwice
	case move != nil && !moveFirst && (deed.Kind != world.Strike || !t.Gaits[u.Type].HitAndRun):
		err = errTurnSequence
	}
	return move, deed, moveFirst, err
}

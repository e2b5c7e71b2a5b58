package rules

import (
	"errors"
	"slices"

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
		if to = move.Cell; !t.Reach(o.Unit).Ends(to) {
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
	if u = &t.World.Units[o.Unit]; move != nil && !moveFirst && u.Health > 0 && t.Reach(o.Unit).Ends(to) {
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

func (t *Theatre) checkDeed(unit int32, from board.Cell, moves bool, a *world.Action) error {
	u := &t.World.Units[unit]
	switch {
	case !t.carriesOut(a.Kind):
		return errTurnSequence
	case a.Kind == world.Build:
		return t.checkRecruit(unit, from, a)
	case a.Kind == world.Capture:
		if capture := t.Prize(unit, from); capture == nil || !capture.Ordered {
			return errNoPrize
		}
		return nil
	}
	return t.checkStrike(u, from, moves, a)
}

func (t *Theatre) checkStrike(u *world.Unit, from board.Cell, moves bool, a *world.Action) error {
	weapons, victim, b := t.Rules.Kits[u.Type].Weapons, &t.World.Units[a.Target], t.World.Board
	switch {
	case len(weapons) == 0:
		return errUnarmed
	case uint(a.Count) >= uint(len(weapons)):
		return errNoWeapon
	}
	weapon, aim := weapons[a.Count], victim.Cell
	if weapon.Blast != nil && weapon.Blast.AnyCell && a.Cell != board.Nowhere {
		aim = a.Cell
	}
	switch {
	case a.Cell != board.Nowhere && a.Cell != aim || a.From != board.Nowhere && a.From != from:
		return errAimed
	case t.hidden(a.Target):
		return errUnseen
	case (moves || u.Moved != 0) && t.MustStand(weapon):
		return errAlsoMoves
	case !t.Rules.Loaded(u, weapon):
		return errNoAmmo
	case aim != victim.Cell && !t.InBlast(weapon, aim, victim.Cell):
		return errOutOfRange
	case !t.InRange(u, weapon, from, aim):
		if b.Within(from, aim, t.Range(u, weapon)) && b.Steps(from, aim) >= weapon.MinRange {
			return errNoLine
		}
		return errOutOfRange
	case weapon.Mends == nil:
		return t.Rules.vulnerableTo(weapon, u, victim)
	case !t.CanHeal(u, weapon, victim):
		return errNoPatient
	}
	return nil
}

// InBlast reports whether the blast of the side's weapon, aimed at one cell, is known to reach another.
func (t *Theatre) InBlast(weapon *Weapon, aim, c board.Cell) bool {
	return t.World.Board.Within(aim, c, weapon.Blast.Range) && (t.Rules.Opaque == 0 || t.inLine(&world.Unit{Side: t.Side}, aim, c))
}

// CanHeal reports whether a unit's weapon heals another, range aside.
func (t *Theatre) CanHeal(u *world.Unit, weapon *Weapon, patient *world.Unit) bool {
	return weapon.Mends != nil && weapon.Mends[patient.Type] > 0 && patient != u && patient.Health > 0 && patient.Age == 0 && !t.Foes(u.Side, patient.Side)
}

func (t *Theatre) doDeed(unit int32, a *world.Action, dice Dice) {
	u := &t.World.Units[unit]
	if a.Kind != world.Build && u.Moved == 0 && t.Gaits[u.Type].MovesOn {
		u.StepsLeft = t.Steps(u)
	}
	switch a.Kind {
	case world.Build:
		t.recruit(t.Rules.Kits[u.Type].Builder, t.Rules.Purse(t.World, u), u.Cell, a)
	case world.Capture:
		u.Acted = 1
		t.Prize(unit, u.Cell).advance(&t.World.Sites[t.SiteAt(u.Cell)], u.Side, t.Rules.Vigour(t.World, u))
	default:
		u.Acted = 1
		if t.MustStand(t.Rules.Kits[u.Type].Weapons[a.Count]) {
			u.StepsLeft = 0
		}
		t.strike(unit, a, dice)
	}
}

// Prize gives the rule by which a unit could take the site on a cell, or nil if it could not.
func (t *Theatre) Prize(unit int32, c board.Cell) *Capture {
	if t.SiteAt(c) == world.Nobody {
		return nil
	}
	u, site := &t.World.Units[unit], &t.World.Sites[t.SiteAt(c)]
	if capture := t.Captures[site.Type]; capture != nil && capture.By[u.Type] && (site.Side == world.Nobody || t.Foes(u.Side, site.Side)) {
		return capture
	}
	return nil
}

// travel walks a unit to a cell of the last Reach. An unseen enemy in the way stops it short and ends its turn.
func (t *Theatre) travel(unit int32, to board.Cell) (arrived bool) {
	u, end := &t.World.Units[unit], to
	if len(t.unseen) > 0 {
		end = t.ambush(unit, to)
	}
	if end != u.Cell {
		t.leave(unit)
		t.Put(unit, end)
	}
	if u.Moved, u.StepsLeft = 1, 0; end == to && u.Acted == 0 && t.Gaits[u.Type].MovesOn {
		u.StepsLeft = t.walk.Left(to)
	} else if end != to {
		u.Acted, t.sighted = 1, true
	}
	t.lookOut()
	return end == to
}

// leave takes a unit off its cell, and undoes what it had done towards taking a site there.
func (t *Theatre) leave(unit int32) {
	t.Lift(unit)
	if at := t.SiteAt(t.World.Units[unit].Cell); at != world.Nobody {
		site := &t.World.Sites[at]
		if capture := t.Captures[site.Type]; capture != nil && capture.Range == (board.Radius{}) {
			site.Progress, site.Taker = 0, 0
		}
	}
}

// lookOut notes whether an unseen enemy has come into view.
func (t *Theatre) lookOut() {
	for i, unseen := range t.unseen {
		t.sighted = t.sighted || unseen && t.Rules.Spots(t.World, t.Side, &t.World.Units[i])
	}
}

// Spots reports whether a side can see a unit under fog. Ground that hides shows its unit only to a neighbour.
func (r *Rules) Spots(w *world.World, side int32, u *world.Unit) bool {
	hides := r.Legend[w.Terrain[u.Cell]].GetHides() && !r.SideTurn.Gaits[u.Type].Flies
	sees := func(from board.Cell, sight board.Radius) bool {
		return w.Board.Within(from, u.Cell, sight) && (!hides || w.Board.Steps(from, u.Cell) <= 1) && r.InLine(w, from, u.Cell)
	}
	for i := range w.Units {
		if own := &w.Units[i]; r.SeesFor(side, own.Side) && own.Health > 0 && sees(own.Cell, r.SightOf(w, own)) {
			return true
		}
	}
	return r.SeesFor(side, u.Side) || slices.ContainsFunc(w.Sites, func(s world.Site) bool {
		return r.SeesFor(side, s.Side) && r.Sites[s.Type].Sees && sees(s.Cell, r.Sites[s.Type].Sight)
	})
}

package rules

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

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
	if capture := t.Captures[site.Type]; capture != nil && capture.By[u.Type] && t.Foes(u.Side, site.Side) {
		return capture
	}
	return nil
}

package fight

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Stance is a way for a unit to fight.
type Stance uint8

// The stances. In each, a unit fires whenever that does not keep it from a step that it needs.
const (
	// Charge closes until there is a shot, and then stands.
	Charge Stance = iota
	// Kite steps in for a shot, and back out after it.
	Kite
	// Hold comes up to the edge of the enemy's reach and waits there, to have the first strike. Outranged, it charges.
	Hold
	// Withdraw gets away.
	Withdraw
	// Stances counts them.
	Stances
)

// Drill orders the unit last looked at to act by a stance.
func (c *Commander) Drill(stance Stance) world.Order {
	if !c.Rules.CanStep(c.me) {
		return c.Go(c.here.cell)
	}
	return c.Go(c.footwork(stance))
}

// Temper turns a charge into kiting for the unit last looked at, if it outranges its prey, or is
// in peril and can fire as it leaves.
func (c *Commander) Temper(stance Stance) Stance {
	if stance != Charge && stance != Hold || len(c.near) == 0 || c.quarry() == nil || !c.Rules.CanStep(c.me) {
		return stance
	}
	mine, theirs := &c.Types[c.me.Type], &c.Types[c.prey.Type]
	if stance == Charge && theirs.Armed && mine.Reach >= theirs.Reach+1 || c.FireFirst && c.Peril() >= gravePeril {
		return Kite
	}
	return stance
}

// gravePeril is the Peril at which a unit looks to itself.
const gravePeril = 0.2

// Reaches reports whether the unit last looked at may be sent to a cell that is next to it, or is its own.
func (c *Commander) Reaches(cell board.Cell) bool {
	return cell == c.here.cell || c.Rules.CanStep(c.me) && c.enters(cell)
}

// HasShot reports whether the unit last looked at has an enemy in range.
func (c *Commander) HasShot() bool {
	victim, _ := c.target(c.here)
	return victim != nil
}

func (c *Commander) footwork(stance Stance) board.Cell {
	if stance == Withdraw || !c.Types[c.me.Type].Armed {
		return c.retreat()
	}
	if stance == Kite && c.Flatfooted {
		stance = Charge
	}
	shot, ready := c.HasShot(), c.Rules.CanStrike(c.me)
	switch {
	case c.auraAt(c.here) > 0 && shot:
		return c.firingCell()
	case stance == Kite && shot && ready && !c.FireFirst:
		return c.firingCell()
	case stance == Kite && (shot || !ready && c.exposure(c.here) > 0):
		return c.retreat()
	case shot:
		return c.here.cell
	case stance == Hold && !c.underFire():
		return c.approach(true)
	}
	if cell := c.firingCell(); cell != c.here.cell {
		return cell
	}
	return c.approach(false)
}

// firingCell finds the least exposed cell with a shot, or else gives the unit's own.
// A unit that has a shot and would lose it by stepping keeps its cell.
func (c *Commander) firingCell() board.Cell {
	best, least := c.here.cell, float32(math.MaxFloat32)
	if len(c.near) == 0 {
		return best
	}
	if c.HasShot() {
		if least = c.exposure(c.here); !c.FireAfter && !c.FireFirst {
			return best
		}
	}
	for way, cell := range c.board.Around(c.here.cell) {
		if !c.enters(cell) {
			continue
		}
		at := c.spot(cell)
		if _, merit := c.target(at); merit > 0 {
			const tieBreak = 1e-3 // for a better shot, and for the straight steps, which come first
			if risk := c.exposure(at) + float32(tieBreak*(float32(way)/8-min(merit, 1))); risk < least {
				best, least = cell, risk
			}
		}
	}
	return best
}

// approach steps towards the prey, or round whatever is in the way. If wary, it keeps to safe cells.
func (c *Commander) approach(wary bool) board.Cell {
	if c.quarry() == nil {
		return c.here.cell
	}
	return c.toward(c.prey.spot, wary)
}

// Toward gives the free cell by which the unit last looked at best nears a goal, or its own.
func (c *Commander) Toward(goal board.Cell) board.Cell { return c.toward(c.spot(goal), false) }

func (c *Commander) toward(goal spot, wary bool) board.Cell {
	const sidestep = -0.45 // the most ground given up to get round something
	kit, distance := &c.Rules.Kits[c.me.Type], Root(c.gap(c.here, goal).squared())
	best, most := c.here.cell, float32(sidestep)
	if wary || distance < 2 {
		most = 0
	}
	for way, cell := range c.board.Around(c.here.cell) {
		if !c.enters(cell) {
			continue
		}
		at := c.spot(cell)
		gain := distance - Root(c.gap(at, goal).squared())
		if gain > 0 {
			gain *= float32(kit.Straight) / float32(kit.StepCooldown(c.board, way))
		} else if cell == c.me.Came {
			continue
		}
		if gain > most && c.auraAt(at) <= c.auraAt(c.here) && (!wary || c.exposure(at) == 0) {
			best, most = cell, gain
		}
	}
	return best
}

// retreat finds the least exposed cell and, among equals, the one furthest from the enemies in contact.
func (c *Commander) retreat() board.Cell {
	risk := func(at spot) float32 {
		var pressure float32
		for _, f := range c.near {
			pressure += c.Types[f.Type].Bite[c.me.Type] / float32(1+c.gap(at, f.spot).squared())
		}
		return c.exposure(at) + pressure
	}
	best, least := c.here.cell, risk(c.here)
	for _, cell := range c.board.Around(c.here.cell) {
		if c.enters(cell) {
			if r := risk(c.spot(cell)); r < least {
				best, least = cell, r
			}
		}
	}
	return best
}

// Blind reports whether a wall stands on the straight way from one cell to another, so that a
// drill, which looks no further than a step, might not get there.
func (c *Commander) Blind(from, to board.Cell) bool {
	goal := c.spot(to)
	for c.board.Steps(from, to) > 1 {
		next, least := from, c.gap(c.spot(from), goal).squared()
		for _, cell := range c.board.Around(from) {
			if squared := c.gap(c.spot(cell), goal).squared(); squared < least && !c.closed[cell] {
				next, least = cell, squared
			}
		}
		if next == from {
			return true
		}
		from = next
	}
	return false
}

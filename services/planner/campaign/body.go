package campaign

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// quorum is the share of the free fighters that must be together before they set out.
	quorum = 0.5
	// A body whose anchor has missed this many steps is jammed, and those near it push on to clear the way.
	jammed = 3
	// maxCandidates bounds the units tried as the anchor.
	maxCandidates = 24
)

// lead keeps the free fighters together as the main body, and gives it an objective.
func (g *general) lead(p posture) {
	if len(g.free) == 0 {
		return
	}
	w := g.world
	radius := 4 + fight.Root(int32(len(g.free)))/2
	strength, all := g.gather(radius)
	anchor := &w.Units[g.anchor]
	g.aimFrom(anchor.Cell)
	objective, besiege := g.objective(p, strength, all)
	g.besiegers = g.besiegers[:0]
	if float32(anchor.Still) >= jammed*g.Types[anchor.Type].Pace {
		radius *= 2
	}
	for _, unit := range g.free {
		u := &w.Units[unit]
		toObjective := w.Board.Squared(u.Cell, objective.cell)
		switch {
		case besiege && fight.Root(toObjective) <= vicinity+radius/2 && g.near(anchor.Cell, objective.cell, vicinity+radius):
			g.besiegers = append(g.besiegers, unit)
		case g.params.Muster > 0 && objective.reason != rallying && !g.near(u.Cell, anchor.Cell, radius):
			g.tasks[unit] = task{anchor.Cell, "join the main body"}
		case objective.reason == rallying && u.Still > 0 && 2*int(toObjective) <= len(g.free):
			g.tasks[unit] = task{u.Cell, rallying}
		default:
			g.tasks[unit] = objective
		}
	}
	if len(g.besiegers) > 0 {
		for i, post := range g.siege.Assign(g.Commander, w, g.base, g.besiegers) {
			g.tasks[g.besiegers[i]] = task{post, "besiege the enemy's spawn"}
		}
	}
}

func (g *general) near(a, b board.Cell, radius float32) bool {
	return float32(g.world.Board.Squared(a, b)) <= radius*radius
}

// gather finds the anchor, the fighter with the most strength close round it, and the body within a
// radius of it. It gives the strength of the body and of all the free fighters.
func (g *general) gather(radius float32) (strength, all float32) {
	w := g.world
	most, stride := float32(-1), 1+len(g.free)/maxCandidates
	for i := 0; i < len(g.free); i += stride {
		var mass float32
		at := w.Units[g.free[i]].Cell
		for _, other := range g.free {
			u := &w.Units[other]
			mass += float32(g.Types[u.Type].Might * max(0, 2*radius*radius-float32(w.Board.Squared(at, u.Cell))))
		}
		if mass > most || mass == most && w.Units[g.free[i]].ID < w.Units[g.anchor].ID {
			g.anchor, most = g.free[i], mass
		}
	}
	for _, unit := range g.free {
		u := &w.Units[unit]
		if all += g.Strength(u); g.near(u.Cell, w.Units[g.anchor].Cell, radius) {
			g.body, strength = append(g.body, unit), strength+g.Strength(u)
		}
	}
	return strength, all
}

const rallying = "rally"

// objective is where the main body goes, and whether that is to besiege a builder that cannot be hurt.
func (g *general) objective(p posture, strength, all float32) (t task, besiege bool) {
	w := g.world
	superior := strength >= float32(g.params.Nerve)*g.theirs || g.params.Muster == 0
	canFinish := superior && g.base != world.Nobody && g.Types[w.Units[g.base].Type].Vital
	if p == defensive || p == opportune && !canFinish {
		if quarry := g.quarry(p, strength); quarry != world.Nobody {
			return task{w.Units[quarry].Cell, "hunt a weaker group"}, false
		}
	}
	switch {
	case p == opportune && !superior && g.struggle != board.Nowhere:
		return task{g.struggle, rallying}, false
	case p == defensive, !superior && strength < quorum*all:
		return task{g.rally(), rallying}, false
	case p == opportune && !superior && g.canWait():
		return task{g.front(), rallying}, false
	case g.base == world.Nobody:
		return task{g.away, "look for the enemy"}, false
	}
	return task{g.away, "march on the enemy"}, !g.Assailable(w.Units[g.base].Type)
}

// canWait reports whether time may be on our side: we are still building, and unless there are sites
// to hold, we lead in kills or the game is young.
func (g *general) canWait() bool {
	return g.building && (len(g.errands) > 0 || g.world.Turn < g.Rules.TurnLimit()/2 || g.killLead > 0)
}

// quarry finds the nearest enemy, lately seen and not far off, whose group the body can beat by the margin.
func (g *general) quarry(p posture, strength float32) int32 {
	const stale = 4 // steps
	w := g.world
	from, reach := w.Units[g.anchor].Cell, float32(3*vicinity)
	if p == defensive {
		from, reach = g.home, 2*vicinity
	}
	quarry, least := int32(world.Nobody), int32(reach*reach)
	for _, foe := range g.foes {
		u := &w.Units[foe]
		if squared := w.Board.Squared(from, u.Cell); squared < least && float32(u.Age) <= stale*g.Types[u.Type].Pace && !g.Hazardous(u.Cell) {
			if threat, _ := g.presence(g.foes, u.Cell); strength >= threat*float32(g.params.Margin) {
				quarry, least = foe, squared
			}
		}
	}
	return quarry
}

// rally is a place in front of home, far enough out that the army leaves room for builds.
func (g *general) rally() board.Cell {
	g.aimFrom(g.home)
	return g.atlas.along(g.home, g.away, vicinity/2+1+int(fight.Root(int32(len(g.free))/3)))
}

// front is the site of ours nearest the enemy, if it lies ahead of the rally.
func (g *general) front() board.Cell {
	front, b := g.rally(), g.world.Board
	for _, site := range g.errands {
		if !g.hostile(site.Side) && b.Squared(site.Cell, g.away) < b.Squared(front, g.away) && b.Squared(site.Cell, g.home) <= b.Squared(site.Cell, g.away) {
			front = site.Cell
		}
	}
	return front
}

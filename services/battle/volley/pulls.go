package volley

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	auraLoss = 1
	// drift is far below the gain of any goal, so it tells only where the planner is silent.
	drift = 1e-5
)

// shunAuras keeps the units outside any plan from walking into an enemy's aura.
func shunAuras(t *engine.Turn, c *fight.Commander) {
	hazards := c.AppendHazards(nil)
	if len(hazards) == 0 {
		return
	}
	threaten(t, hazards)
	pull := t.Pull("keep out of the enemy's aura")
	for _, unit := range t.World.UnitsOf(t.Side) {
		if u := &t.World.Units[unit]; t.Rules.CanStep(u) {
			for way, cell := range slices.Concat(t.World.Board.Around(u.Cell), []board.Cell{u.Cell}) {
				if c.Hazardous(cell) {
					pull.Gains(unit)[way] -= auraLoss
				}
			}
		}
	}
}

// standIn keeps the side building and advancing when there is no planner. Any word from one outweighs it.
func standIn(t *engine.Turn, c *fight.Commander) {
	w, b := t.World, t.World.Board
	goal := b.At(b.Width/2, b.Height/2)
	if i := slices.IndexFunc(w.Units, func(u world.Unit) bool { return t.Rules.Foes(t.Side, u.Side) && c.Assailable(u.Type) }); i >= 0 {
		goal = w.Units[i].Cell
	}
	var recruiter fight.Recruiter
	recruiter.Begin(c)
	pull, recruits := t.Pull("seek the enemy"), c.Recruits()
	for _, unit := range w.UnitsOf(t.Side) {
		u := &w.Units[unit]
		if c.Fighter(u) && t.Rules.CanStep(u) {
			fight.PullStraight(pull.Gains(unit), b, u.Cell, goal, drift)
		}
		if t.Rules.Kits[u.Type].Builder != nil && rules.Find[*rules.Build](t.Rules) != nil {
			if orders := recruiter.Spend(nil, unit, recruits, goal); len(orders) > 0 {
				t.Propose(orders, 0, "build the best fighter for the money").Tier = fight.TierStandIn
			}
		}
	}
}

package volley

import (
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Reflex has each unit deal with the enemies in its own sight. It fires at the one soonest killed, and
// moves only to get a shot. It fires at a structure in range, but going to one is the planner's choice.
func Reflex(t *engine.Turn, _ *doctrine.PlainParams) {
	w := t.World
	c := fight.NewStats(t.Rules).NewCommander(w)
	c.OwnSight = true
	c.InferWaits(w, t.Side)
	for _, unit := range c.Begin(w, t.Side) {
		u := &w.Units[unit]
		if !c.Types[u.Type].Armed || !c.Look(unit) || c.Prey() == world.Nobody {
			continue
		}
		prey := &w.Units[c.Prey()]
		if !c.HasShot() && (!c.Types[prey.Type].Mobile || c.Peril() == 0 && c.Blind(u.Cell, prey.Cell)) {
			continue
		}
		order := c.Drill(fight.Charge)
		plan := t.Propose([]world.Order{order}, 0, describe(c, w, &order, fight.Charge))
		if t.Rules.Kits[u.Type].Builder != nil {
			plan.Tier = fight.TierBuilderStrike
		}
	}
	shunAuras(t, c)
}

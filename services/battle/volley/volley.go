// Package volley fights with health, weapons and cooldowns.
package volley

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	thinkMilliseconds = 6
	maxSearches       = 8
)

// Survey finds the engagements, and fights each by the stance that its odds suggest.
func Survey(t *engine.Turn, params *doctrine.VolleyParams) {
	c := newCommander(fight.NewStats(t.Rules), t.World, params)
	for _, e := range engagements(t, c) {
		t.Report.Engagements = append(t.Report.Engagements, &api.Engagement{Units: e.members(), Odds: e.chance()})
		plan := e.instinct(params)
		e.propose(t, c, plan, max(e.ours-e.theirs, 0))
		if plan.stance == fight.Withdraw {
			e.reportThreats(t)
		}
		if e.open() {
			t.AskToThink(thinkMilliseconds)
		}
	}
	c.Begin(t.World, t.Side)
	shunAuras(t, c)
	standIn(t, c)
	if t.Explain {
		showFire(t, c.Stats)
	}
}

// Refine searches the engagements whose outcome is open, the largest first.
func Refine(t *engine.Turn, params *doctrine.VolleyParams) {
	c := newCommander(fight.NewStats(t.Rules), t.World, params)
	open := slices.DeleteFunc(engagements(t, c), func(e *engagement) bool { return !e.open() })
	slices.SortStableFunc(open, func(a, b *engagement) int { return cmp.Compare(len(b.index), len(a.index)) })
	open = open[:min(len(open), maxSearches)]
	lanes := len(open) * t.Budget.Copies(len(open))
	climbs, weights := make([]*climb, lanes), make([]int, lanes)
	for i := range climbs {
		e := open[i%len(open)]
		climbs[i], weights[i] = newClimb(e, c, params, t.Seed+uint64(i)), len(e.steppers)
		defer climbs[i].stepper.Release()
	}
	t.Budget.Run(weights, func(lane int) { climbs[lane].step() })
	for first, best := range climbs[:len(open)] {
		for i := first; i < lanes; i += len(open) { // playouts roll no dice, so the copies' scores compare
			if climbs[i].tried > 0 && (best.tried == 0 || climbs[i].bestScore > best.bestScore) {
				best = climbs[i]
			}
		}
		best.report(t)
	}
}

// newCommander makes a commander with the doctrine's skills.
func newCommander(stats *fight.Stats, w *world.World, params *doctrine.VolleyParams) *fight.Commander {
	c := stats.NewCommander(w)
	c.Unfocused, c.Flatfooted = params.Focus == 0, params.Kite == 0
	return c
}

// showFire reports how much of the enemy's fire reaches each cell.
func showFire(t *engine.Turn, stats *fight.Stats) {
	w := t.World
	fire := make([]float32, w.Board.Size)
	for i := range w.Units {
		u := &w.Units[i]
		if weapon := t.Rules.Kits[u.Type].Weapon; t.Rules.Foes(t.Side, u.Side) && u.Age == 0 && weapon != nil {
			for _, cell := range w.Board.AppendWithin(nil, u.Cell, weapon.Range) {
				fire[cell] += stats.Strength(u)
			}
		}
	}
	t.ShowOverlay("enemy fire", fire)
}

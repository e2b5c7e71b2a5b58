// Package priorities is a scripted commander: it saves for one unit at a time, and sends its whole
// army after the first of five aims that applies.
package priorities

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

const notesFormat = 'p'

// stage is how far the game has come.
type stage = int32

const (
	opening stage = iota
	advance
	routine
)

// script is one turn of the commander.
type script struct {
	*muster.Staff
	*doctrine.PriorityParams

	home, away board.Cell // the two bases
	enemyBase  int32      // or Nobody
	near, far  []*world.Site
	closest    int32 // the enemy unit nearest our base, or Nobody

	// Carried in the notes.
	stage   stage
	saving  int32   // the unit type to build next, or Nobody before the first choice
	openers []int32 // the ids of the first units
}

// Survey plans a turn.
func Survey(t *engine.Turn, params *doctrine.PriorityParams) {
	s := &script{Staff: muster.NewStaff(t), PriorityParams: params, saving: world.Nobody}
	if len(s.Own) == 0 {
		return
	}
	if n := muster.Numbers(t.Notes, notesFormat); len(n) >= 2 && len(n) <= 2+int(params.Openers) {
		s.stage, s.saving, s.openers = min(max(n[0], opening), routine), n[1], n[2:]
	}
	s.chart()
	s.build()
	t.Report.Strategy = &api.Strategy{Name: s.command()}
	s.Cover()
	t.Report.Notes = muster.AppendNumbers(nil, notesFormat, append([]int32{s.stage, s.saving}, s.openers...)...)
}

// chart finds the bases, and sorts the points into those no nearer the enemy's base than ours, and the rest.
// Each list begins furthest behind its base, so the middle comes last of the near ones.
func (s *script) chart() {
	w := s.World
	s.home = w.Units[s.Own[0]].Cell
	if base := s.nearest(func(u *world.Unit) bool { return u.Side == s.Side && muster.Builds(s.Rules, u) }); base != world.Nobody {
		s.home = w.Units[base].Cell
	}
	s.enemyBase = s.nearest(func(u *world.Unit) bool { return s.Rules.Foes(s.Side, u.Side) && muster.Builds(s.Rules, u) })
	s.closest = s.nearest(s.hostile)
	switch {
	case s.enemyBase != world.Nobody:
		s.away = w.Units[s.enemyBase].Cell
	case s.closest != world.Nobody:
		s.away = w.Units[s.closest].Cell
	default:
		s.away = muster.Unexplored(s.Rules, w, s.home)
	}
	capture := rules.Find[*rules.Capture](s.Rules)
	lean := func(site *world.Site) int32 {
		return w.Board.Squared(site.Cell, s.home) - w.Board.Squared(site.Cell, s.away)
	}
	for i := range w.Sites {
		if site := &w.Sites[i]; capture.Sites[site.Type] && lean(site) <= 0 {
			s.near = append(s.near, site)
		} else if capture.Sites[site.Type] {
			s.far = append(s.far, site)
		}
	}
	slices.SortStableFunc(s.near, func(a, b *world.Site) int { return cmp.Compare(lean(a), lean(b)) })
	slices.SortStableFunc(s.far, func(a, b *world.Site) int { return cmp.Compare(lean(b), lean(a)) })
}

func (s *script) nearest(match func(u *world.Unit) bool) int32 {
	return muster.Nearest(s.World, s.home, match)
}

// hostile reports whether a unit is an enemy in view, other than a base.
func (s *script) hostile(u *world.Unit) bool {
	return s.Rules.Foes(s.Side, u.Side) && u.Age == 0 && s.Commander.Types[u.Type].Mobile
}

// intruding reports whether the closest enemy is nearer our base than a radius.
func (s *script) intruding(radius float64) bool {
	return s.closest != world.Nobody && s.inside(s.World.Units[s.closest].Cell, s.home, radius)
}

func (s *script) inside(c, centre board.Cell, radius float64) bool {
	return float64(s.World.Board.Squared(c, centre)) < radius*radius
}

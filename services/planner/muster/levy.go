package muster

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Levy is for games that numbers decide. Builders make as many units as they can, of the cheapest type
// that moves, and of those first the ones that can capture. Any unit with a weapon fires at what is in range.
func Levy(t *engine.Turn, _ *doctrine.PlainParams) {
	r, b := t.Rules, t.World.Board
	if !r.Allows(world.Build) && !r.Allows(world.Strike) {
		return
	}
	var kinds []int32
	for kind := range int32(len(r.Units)) {
		if !r.Units[kind].Immobile {
			kinds = append(kinds, kind)
		}
	}
	capture := rules.Find[*rules.Capture](r)
	idle := func(kind int32) int32 { return world.Flag(capture != nil && !capture.By[kind]) }
	slices.SortStableFunc(kinds, func(a, b int32) int {
		return cmp.Or(cmp.Compare(idle(a), idle(b)), cmp.Compare(r.Units[a].Cost, r.Units[b].Cost))
	})
	s := NewStaff(t)
	for _, unit := range s.Own {
		if Builds(r, &t.World.Units[unit]) {
			s.Build(unit, s.Recruiter.Spend(nil, unit, kinds, b.At(b.Width/2, b.Height/2)), "build as many units as there is money for")
		}
	}
	if r.Allows(world.Strike) {
		s.Cover()
	}
}

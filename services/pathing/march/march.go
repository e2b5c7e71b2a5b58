// Package march moves the units that are not fighting, where whole sides take turns.
package march

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/sortie"
)

// Code is the policy.
var Code = engine.Implement(doctrine.Marches, survey, refine)

// survey sends the units that are out of the enemy's reach to whatever is nearest.
func survey(t *engine.Turn, p *doctrine.MarchParams) {
	s := sortie.Open(t, sortie.MarchTier)
	s.Watch()
	_, quiet := s.Split()
	s.Free = slices.DeleteFunc(quiet, s.Recruits)
	march(t, s, p)
}

// refine sends all that battle and the planner have left to the planner's goals.
func refine(t *engine.Turn, p *doctrine.MarchParams) {
	s := sortie.Open(t, sortie.MarchTier)
	if len(s.Free) > 0 {
		s.Watch()
		march(t, s, p)
	}
}

func march(t *engine.Turn, s *sortie.Scene, p *doctrine.MarchParams) {
	s.Aim(t.Survey)
	m := s.NewMarshal(sortie.Skills{Judgement: true, Caution: float32(p.Caution)})
	s.Propose(t, m.Command(nil, s.Free), sortie.MarchTier)
}

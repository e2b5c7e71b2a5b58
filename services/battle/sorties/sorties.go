// Package sorties fights where whole sides take turns, by searching over a side's whole turn.
package sorties

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/sortie"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// appetite is the milliseconds asked for each engaged unit.
	appetite = 2
	// searchShare is the share of the thinking time that is searched, so that the whole answer fits in it.
	searchShare = 0.75
)

// Code is the policy.
var Code = engine.Implement(doctrine.Sorties, survey, refine)

func skills(p *doctrine.SortieParams) sortie.Skills {
	return sortie.Skills{Judgement: p.Judgement > 0, Caution: float32(p.Caution), Focus: float32(p.Focus), Mend: p.Mend > 0, Protect: float32(p.Protect)}
}

// survey gives each engaged unit the order that looks best at once, and asks to think if there are any.
func survey(t *engine.Turn, p *doctrine.SortieParams) {
	noteCalm(t)
	s := sortie.Open(t, sortie.FightTier)
	s.Watch()
	for c := range board.Cell(t.World.Board.Size) {
		if s.Menaced(c) {
			t.Report.Threats = append(t.Report.Threats, int32(c))
		}
	}
	engaged, _ := s.Split()
	if len(engaged) == 0 {
		return
	}
	t.Report.Engagements = []*api.Engagement{{Units: slices.Concat(engaged, s.Enemies), Odds: odds(s, engaged)}}
	if p.Search > 0 {
		t.AskToThink(appetite * float64(len(engaged)))
	}
	s.Free = slices.DeleteFunc(engaged, s.Recruits)
	s.Aim(nil)
	s.Discount(float32(p.Land))
	s.Propose(t, s.NewMarshal(skills(p)).Command(nil, s.Free), sortie.FightTier)
}

// odds is the engaged units' share of the two armies' strength, by the square law.
func odds(s *sortie.Scene, engaged []int32) float32 {
	strength := func(units []int32) (sum float32) {
		for _, unit := range units {
			sum += s.Rules.WorthLeft(s.World, &s.World.Units[unit])
		}
		return sum*sum + 1e-6
	}
	ours := strength(engaged)
	return ours / (ours + strength(s.Enemies))
}

// refine searches the engaged units' orders. The other units then follow their goals over what is left
// of the board, in the same plan, since every move depends on those before it.
func refine(t *engine.Turn, p *doctrine.SortieParams) {
	s := sortie.Open(t, sortie.FightTier)
	s.Free = append(s.Free, s.Recruiters...)
	s.Watch()
	s.Aim(t.Survey)
	s.Discount(float32(p.Land))
	engaged, quiet := s.Split()
	if len(engaged) == 0 {
		return
	}
	if p.Ambush > 0 {
		s.Anticipate(engaged)
	}
	p = emboldened(t, p)
	climbs := make([]*climb, t.Budget.Width())
	for lane := range climbs {
		climbs[lane] = newClimb(s, p, engaged, search.NewRand(t.Seed, uint64(lane)))
	}
	t.Budget.Trim(searchShare)
	t.Budget.Run(slices.Repeat([]int{1}, len(climbs)), func(lane int) {
		if climbs[lane].iterate() {
			t.Budget.Settle()
		}
	})
	best := climbs[0]
	for _, c := range climbs {
		if c.bestScore > best.bestScore {
			best = c
		}
	}
	m, steps := s.NewMarshal(skills(p)), best.best
	for i := range steps {
		if t.Explain {
			runnerUp(t, m, &steps[i])
		}
		m.Play(&steps[i])
	}
	s.Propose(t, m.Command(steps, quiet), sortie.FightTier)
}

// runnerUp lists what a unit would have done on its own account, where the search chose otherwise.
func runnerUp(t *engine.Turn, m *sortie.Marshal, chosen *sortie.Step) {
	if own := m.Choose(chosen.Unit); own.Order != chosen.Order {
		t.Propose([]world.Order{own.Order}, own.Gain, "best for this unit alone, but worse for the whole turn").Aside = true
	}
}

package sample

import (
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Survey finds the engagements and threats, learns from the enemy's last moves, and orders each
// fight by the quick rule.
func Survey(t *engine.Turn, p *doctrine.SampleParams) {
	th := newTheatre(t, p)
	defer th.release()
	habits := readHabits(t.Notes)
	learnt := habits.learn(t.World, float32(p.Learning))
	groups := th.cluster()
	friends := 0
	for i, f := range th.fights(groups) {
		friends += len(f.ours)
		ours, theirs := float32(f.friends()), float32(len(f.theirs))
		odds := ours * ours / (ours*ours + theirs*theirs)
		t.Report.Engagements = append(t.Report.Engagements, &api.Engagement{Units: groups[i], Odds: odds})
		plan, reason := f.quickRule()
		t.Propose(f.orders(t.World, plan.choice), 0, reason)
		habits.watch(th, f)
	}
	th.reportThreats()
	th.keepWaysOut()
	if learnt || friends > 0 {
		t.Report.Notes = habits.notes()
	}
	if friends > 0 {
		t.AskToThink(min(p.Think, p.ThinkEach*float64(friends)))
	}
}

// reportThreats lists the cells in range of an enemy in view.
func (th *theatre) reportThreats() {
	listed := make([]bool, th.board.Size)
	for i := range th.World.Units {
		if u := &th.World.Units[i]; th.Rules.Foes(th.Side, u.Side) && u.Age == 0 {
			th.board.Spans(u.Cell, th.combat.Range, func(from, to board.Cell) {
				for c := from; c < to; c++ {
					if !listed[c] {
						listed[c], th.Report.Threats = true, append(th.Report.Threats, int32(c))
					}
				}
			})
		}
	}
}

// quickRule attacks with greater numbers, holds with even ones, and otherwise retreats.
func (f *fight) quickRule() (*plan, string) {
	p := f.newPlan(true, rules.AllLanes)
	switch {
	case f.friends() > len(f.theirs):
		p.restyle(f.ours, func(o *option) float32 { return o.closing })
		return p, "attack: we outnumber them"
	case f.friends() < len(f.theirs):
		p.restyle(f.ours, func(o *option) float32 { return -o.closing })
		return p, "retreat: they outnumber us"
	}
	return p, "hold: the numbers are even"
}

// Refine searches each engagement, for combat and for the survey's pulls together.
func Refine(t *engine.Turn, p *doctrine.SampleParams) {
	th := newTheatre(t, p)
	defer th.release()
	habits, pulls := readHabits(t.Notes), th.positionGains()
	groups := th.cluster()
	fights := th.fights(slices.Repeat(groups, t.Budget.Copies(len(groups))))
	samplers, weights := make([]*sampler, len(fights)), make([]int, len(fights))
	for i, f := range fights {
		th.valuePositions(f, pulls)
		samplers[i], weights[i] = th.newSampler(f, habits, search.NewRand(t.Seed, uint64(i))), len(f.ours)
	}
	t.Budget.Run(weights, func(lane int) { samplers[lane].iterate() })
	for first := range groups {
		var copies []*sampler
		for i := first; i < len(samplers); i += len(groups) {
			if samplers[i].rounds > 0 {
				copies = append(copies, samplers[i])
			}
		}
		if len(copies) > 0 {
			bestOf(copies).propose(th)
		}
	}
}

// bestOf chooses among searches of one fight. Each has foreseen other moves by the enemy, so each plan is tried against them all.
func bestOf(copies []*sampler) *sampler {
	if len(copies) == 1 {
		return copies[0]
	}
	plans, totals := make([][]uint8, len(copies)), make([]float32, len(copies))
	for i, s := range copies {
		plans[i] = slices.Clone(s.own.choice)
	}
	for own, s := range copies {
		for n := range plans {
			other := (own + 1 + n) % len(plans) // its own comes last, and stays
			for _, i := range s.ours {
				s.own.move(i, plans[other][i])
			}
			totals[other] += s.value(s.own)
		}
	}
	return copies[slices.Index(totals, slices.Max(totals))]
}

// positionGains adds up the survey's pulls. The other engines' take no account of the enemy in the
// way, so they are discounted.
func (th *theatre) positionGains() []float32 {
	choices := th.board.Ways + 1
	sums := make([]float32, len(th.World.Units)*choices)
	engine.EachPull(th.World, th.Survey, func(from, _ string, unit int32, gains []float32) {
		weight := float32(th.Position)
		if from == doctrine.Battle {
			weight = 1
		}
		for way, gain := range gains {
			sums[int(unit)*choices+way] += weight * gain
		}
	})
	return sums
}

func (th *theatre) valuePositions(f *fight, pulls []float32) {
	for i := range f.fighters {
		fighter := &f.fighters[i]
		for n := range fighter.options {
			o := &fighter.options[n]
			if o.gain = float32(th.Approach) * o.closing; fighter.ours {
				o.gain += pulls[int(fighter.unit)*(th.board.Ways+1)+o.way]
			}
			if fighter.allies > fighter.rivals {
				o.gain += float32(th.Press) * o.closing
			}
		}
	}
}

func (s *sampler) propose(th *theatre) {
	reasons := make([]string, len(s.ours))
	for n, i := range s.ours {
		reasons[n] = s.describe(i)
	}
	th.Propose(s.orders(th.World, s.own.choice), s.value(s.own)-s.peace, reasons...)
	if th.Explain {
		s.proposeRunnersUp(th)
	}
}

// describe says what a fighter's order is for.
func (s *sampler) describe(i int32) string {
	const likely = 20 // lanes
	kills, chosen := rules.Lanes(0), s.own.choice[i]
	for n := range s.Contacts(i) {
		if contact := s.Contact(i, n); contact.Reach[chosen] != 0 {
			kills |= s.Dead(contact.Enemy)
		}
	}
	killing, dying := bits.OnesCount64(kills) >= likely, bits.OnesCount64(s.Dead(i)) >= likely
	switch closing := s.fighters[i].options[chosen].closing; {
	case killing && dying:
		return "fight: trade lives"
	case killing:
		return "fight: outnumber and kill"
	case chosen == 0:
		return "fight: hold the line"
	case closing > 0:
		return "fight: press forward"
	}
	return "fight: give ground"
}

// proposeRunnersUp values each fighter's other options, with the rest of the plan as it is.
func (s *sampler) proposeRunnersUp(th *theatre) {
	for _, i := range s.ours {
		fighter, chosen, best := &s.fighters[i], s.own.choice[i], s.value(s.own)
		for n, o := range fighter.options {
			if s.own.holder[o.spot] == vacant {
				s.own.move(i, uint8(n))
				orders := []world.Order{th.World.Step(fighter.unit, o.cell)}
				th.Propose(orders, (best-s.peace)/float32(len(s.ours))+s.value(s.own)-best, s.describe(i)).Aside = true
				s.own.move(i, chosen)
			}
		}
	}
}

package initiative

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Tree is the code of the tree search policy.
var Tree = engine.Implement(doctrine.Tree, survey, refine)

// runnersUp is how many rejected acts an explanation lists.
const runnersUp = 4

// turn is a brief in which one of the side's units is to act.
type turn struct {
	*engine.Turn

	battle  *rules.Battle
	tactics *tactics
}

// begin gives nil if there is nothing to decide.
func begin(t *engine.Turn) *turn {
	b, err := t.Rules.NewBattle(t.World) // the gateway has refused any position that fails
	if err != nil || b.Over() || b.Active == world.Nobody || b.Fighters[b.Active].Side != int(t.Side) {
		return nil
	}
	return &turn{t, b, newTactics(b, tuned)}
}

func (t *turn) propose(a rules.Act, gain float32, reason string) *api.Plan {
	return t.Propose([]world.Order{t.battle.Order(a)}, gain, reason)
}

// engage reports the whole board as one engagement.
func (t *turn) engage(odds float32) {
	engagement := &api.Engagement{Odds: odds}
	for unit := range int32(len(t.World.Units)) {
		engagement.Units = append(engagement.Units, unit)
	}
	t.Report.Engagements = append(t.Report.Engagements, engagement)
}

func survey(brief *engine.Turn, p *doctrine.TreeParams) {
	t := begin(brief)
	if t == nil {
		return
	}
	options := (&lister{tactics: t.tactics}).list(t.battle, t.idleRounds() >= p.Patience)
	for i, o := range options[:min(len(options), 1+runnersUp)] {
		if i == 0 || t.Explain {
			t.propose(o.Act, t.gain(o.Act), t.describe(o)).Aside = i > 0
		}
	}
	t.engage(t.tactics.share(int(t.Side)))
	if len(options) > 1 {
		t.AskToThink(p.Think)
	}
}

// verdict is what the lanes, together, found of one arm.
type verdict struct {
	*arm

	merit  float32
	trials float64
	mean   [3]float64 // value, wins and gain
}

func refine(brief *engine.Turn, p *doctrine.TreeParams) {
	t := begin(brief)
	if t == nil || !t.Budget.Allowed() {
		return
	}
	at, pressed := newStakes(t.Rules, t.battle, int(t.Side), p), t.idleRounds() >= p.Patience
	searches := make([]*lane, min(t.Budget.Width(), mostLanes))
	for i := range searches {
		searches[i] = newLane(t.battle, t.tactics, at, p, pressed, uint64(search.NewRand(t.Seed, uint64(i))))
		defer searches[i].release()
	}
	t.Budget.Run(slices.Repeat([]int{1}, len(searches)), func(i int) { searches[i].step() })

	var shown []rules.Act
	for _, v := range judge(searches) {
		if len(shown) > runnersUp || len(shown) > 0 && !t.Explain {
			break
		}
		if slices.Contains(shown, v.act) {
			continue
		}
		reason := t.describe(v.option)
		if v.how.meals != 0 && !t.tactics.growers.Has(t.battle.Active) && !v.option.Attacks() {
			reason += ", leaving the kills to a stack that grows on them"
		}
		reason += fmt.Sprintf("; won %.0f%% of %.0f play-outs", 100*v.mean[1], v.trials)
		t.propose(v.act, float32(v.mean[2]), reason).Aside = len(shown) > 0
		if len(shown) == 0 {
			t.engage(float32(v.mean[1]))
		}
		shown = append(shown, v.act)
	}
}

// mostLanes bounds the memory of one search.
const mostLanes = 32

// judge ranks the arms that were tried, the best first. One lane goes by its own proofs; several,
// by where they spent their play-outs.
func judge(searches []*lane) (verdicts []verdict) {
	for i := range searches[0].arms {
		v := verdict{arm: &searches[0].arms[i]}
		for _, s := range searches {
			v.trials += float64(s.arms[i].visits)
			for j, total := range s.arms[i].total {
				v.mean[j] += total
			}
		}
		if v.merit = float32(math.Inf(-1)); len(searches) == 1 {
			v.merit = searches[0].merit(v.arm)
		}
		for j := range v.mean {
			v.mean[j] /= v.trials
		}
		if v.trials > 0 {
			verdicts = append(verdicts, v)
		}
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(b.trials, a.trials), cmp.Compare(b.mean[0], a.mean[0]))
	})
	return verdicts
}

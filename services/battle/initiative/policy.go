package initiative

import (
	"cmp"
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
	// overlooked are the enemies that the quick rule does not think of attacking.
	overlooked rules.Band
}

// begin gives nil if there is nothing to decide.
func begin(t *engine.Turn) *turn {
	b, err := t.Rules.NewBattle(t.World) // the gateway has refused any position that fails
	if err != nil || b.Over() || b.Active == world.Nobody || t.World.Units[b.Fighters[b.Active].Unit].Side != t.Side {
		return nil
	}
	tactics := newTactics(b, tuned)
	tactics.heed(t.World, b)
	return &turn{Turn: t, battle: b, tactics: tactics}
}

func (t *turn) party() int { return t.Rules.Party(t.Side) }

func (t *turn) propose(a rules.Act, gain float32, reason string) *api.Plan {
	return t.Propose([]world.Order{t.battle.Order(a)}, gain, reason)
}

// reject lists a runner-up, valued by how far it falls short of the chosen act.
func (t *turn) reject(a, chosen rules.Act, lead float32, reason string) {
	t.propose(a, t.gain(chosen)+min(lead, 0), reason).Aside = true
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
	t.withSkills(p)
	options := (&lister{tactics: t.tactics}).listFirst(t.battle, t.overlooked, t.idleRounds() >= p.Patience)
	chosen, army := options[0], t.worth()
	t.propose(chosen.Act, t.gain(chosen.Act), t.describe(chosen))
	for _, o := range options[1:min(len(options), 1+runnersUp)] {
		if t.Explain {
			t.reject(o.Act, chosen.Act, (t.appeal(o.Act)-t.appeal(chosen.Act))*army, t.describe(o))
		}
	}
	t.engage(t.tactics.share(t.party()))
	if len(options) > 1 {
		t.AskToThink(p.Think)
	}
}

// verdict is what the lanes, together, found of one arm.
type verdict struct {
	*arm

	merit, lead, won float32
	trials           int
}

func refine(brief *engine.Turn, p *doctrine.TreeParams) {
	t := begin(brief)
	if t == nil || !t.Budget.Allowed() {
		return
	}
	at, pressed := newStakes(t.Rules, t.battle, t.party(), p), t.idleRounds() >= p.Patience
	searches := make([]*lane, min(t.Budget.Width(), mostLanes))
	for i := range searches {
		searches[i] = newLane(t.battle, t.tactics, at, p, pressed, uint64(search.NewRand(t.Seed, uint64(i))))
		defer searches[i].release()
	}
	t.Budget.Run(slices.Repeat([]int{1}, len(searches)), func(i int) { searches[i].step() })

	verdicts := judge(searches)
	if len(verdicts) == 0 {
		return
	}
	chosen := verdicts[0]
	t.propose(chosen.act, t.gain(chosen.act), t.account(chosen))
	t.engage(chosen.won)
	shown := []rules.Act{chosen.act}
	for _, v := range verdicts {
		if t.Explain && len(shown) <= runnersUp && !slices.Contains(shown, v.act) {
			t.reject(v.act, chosen.act, (v.lead-chosen.lead)*t.worth()/max(at.margin, leastMargin), t.account(v))
			shown = append(shown, v.act)
		}
	}
}

// leastMargin keeps a difference in value finite when it is given in worth.
const leastMargin = 0.1

// mostLanes bounds the memory of one search.
const mostLanes = 32

// judge ranks the arms that were tried, the best first. One lane goes by its own proofs; several,
// by where they spent their play-outs.
func judge(searches []*lane) (verdicts []verdict) {
	for i := range searches[0].arms {
		v := verdict{arm: &searches[0].arms[i]}
		for _, s := range searches {
			a := &s.arms[i]
			lead, _ := s.lead(a)
			v.trials, v.won, v.lead = v.trials+int(a.visits), v.won+float32(a.wins), v.lead+lead*float32(a.visits)
		}
		if len(searches) == 1 {
			v.merit = searches[0].merit(v.arm)
		}
		if v.trials > 0 {
			v.won, v.lead = v.won/float32(v.trials), v.lead/float32(v.trials)
			verdicts = append(verdicts, v)
		}
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(b.trials, a.trials), cmp.Compare(b.lead, a.lead))
	})
	return verdicts
}

package initiative

import (
	"fmt"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/services/battle/victim"
)

// Feeding is the code of the policy for units that gain from kills. The others follow the quick rule.
var Feeding = engine.Implement(doctrine.Feeding, feed, nil)

var classNames = map[api.TargetClass]string{
	api.TargetClass_TARGET_CLASS_DEADLY:          "deadly",
	api.TargetClass_TARGET_CLASS_NOT_INTERESTING: "not interesting",
	api.TargetClass_TARGET_CLASS_BEST_VICTIM:     "best victim",
	api.TargetClass_TARGET_CLASS_MOST_HARMFUL:    "most harmful to the enemy",
}

// menu is what one fighter could attack.
type menu struct {
	targets []victim.Target
	acts    []rules.Act // for each target; only its Target is set if that is out of reach
}

// appraise scores and classes a fighter's targets.
func (t *tactics) appraise(r *rules.Rules, b *rules.Battle, f *rules.Fighter) (m menu) {
	reach := b.Reach(f)
	for i := range (f.Prey & b.Alive).All {
		foe := &b.Fighters[i]
		a, inReach := rules.Act{Deed: rules.Melee, Target: uint8(i)}, false
		if b.CanShoot(f) {
			a, inReach = shot(b, f, foe)
		} else if stands := contacts(b, f, rules.Only(i)).And(reach); !stands.Empty() {
			a, inReach = t.melee(b, f, foe, stands, 0), true
		}
		trade := b.Exchange(f, foe, a.Deed)
		target := victim.Target{
			Unit: foe.Unit, InReach: inReach,
			Kills: float64(trade.Kills), Losses: float64(trade.Losses), Score: float64(trade.Own.Count),
			Net:  float64(profit(r, b, f, foe, a.Deed)),
			Harm: float64(b.Stacks[i].Health - trade.Other.Health), Threat: float64(t.damage[i]) * float64(b.Stacks[i].Count),
		}
		if f.Drains {
			target.Net = float64(trade.Own.Count - b.Stacks[f.Index].Count)
		}
		m.targets, m.acts = append(m.targets, target), append(m.acts, a)
	}
	victim.Classify(m.targets)
	return m
}

// best gives the target in reach that a test admits and a measure puts first, or -1.
// Ties go to the greater threat.
func (m menu) best(admit func(i int) bool, measure func(t *victim.Target) float64) int {
	found := -1
	for i := range m.targets {
		if t := &m.targets[i]; t.InReach && admit(i) {
			if found < 0 || measure(t) > measure(&m.targets[found]) ||
				measure(t) == measure(&m.targets[found]) && t.Threat > m.targets[found].Threat {
				found = i
			}
		}
	}
	return found
}

func byNet(t *victim.Target) float64    { return t.Net }
func byThreat(t *victim.Target) float64 { return t.Threat }

// selfish keeps the active stack alive and growing: the best victim, unless a shooter would kill
// the stack even so, and no attack that shrinks it while there is time to wait for a better.
func (t *turn) selfish(b *rules.Battle) (a rules.Act, why string) {
	f := &b.Fighters[b.Active]
	m := t.tactics.appraise(t.Rules, b, f)
	meal := m.best(func(i int) bool { return m.targets[i].Net >= 0 }, byNet)
	fed := *b
	if meal >= 0 {
		fed.Stacks[f.Index] = b.Exchange(f, &b.Fighters[m.acts[meal].Target], m.acts[meal].Deed).Own
	}
	archer := m.best(func(i int) bool {
		foe := &b.Fighters[m.acts[i].Target]
		return m.targets[i].Score > 0 && b.CanShoot(foe) && fed.Exchange(foe, f, rules.Shoot).Other.Count == 0
	}, byThreat)
	switch {
	case archer >= 0 && archer != meal:
		return m.acts[archer], "its shots would kill the stack"
	case meal >= 0:
		return m.acts[meal], classNames[m.targets[meal].Class]
	}
	least := m.best(func(i int) bool { return m.targets[i].Score > 0 }, byNet)
	if least >= 0 && (b.Lull > 1 || b.Alive&b.Sides[f.Side] == rules.Only(f.Index)) {
		return m.acts[least], "every attack costs, and this one least"
	}
	if a = t.tactics.act(b, 0, 0); a.Attacks() && b.Lull < wariness {
		return rules.Act{}, "every target in reach is deadly"
	}
	return a, "no victim is in reach"
}

// breather is the average fate, but for a side's units losing their next turn if they ever can.
type breather struct {
	rules.Average

	hoped rules.Band
}

func (f *breather) Happens(event rules.Event, fighter *rules.Fighter, _ float32) bool {
	lost := event == rules.LostTurn && f.hoped.Has(fighter.Index)
	if lost {
		f.hoped &^= rules.Only(fighter.Index)
	}
	return lost
}

// survival plays on selfishly at average damage, and counts the further turns that the active stack gets.
func (t *turn) survival(horizon int32, hoped rules.Band) (rounds int, lives bool) {
	b, fate := *t.battle, &breather{hoped: hoped}
	self := b.Active
	for rounds = -1; !b.Over() && b.Alive.Has(self) && b.Rounds < horizon; {
		a := t.tactics.act(&b, 0, 0)
		if b.Fighters[b.Active].Drains && b.Sides[t.party()].Has(b.Active) {
			a, _ = t.selfish(&b)
		}
		if b.Active == self && a.Deed != rules.Wait {
			rounds++
		}
		b.Play(a, fate)
	}
	return rounds, b.Alive.Has(self)
}

// kamikaze sells a doomed stack dearly.
func (t *turn) kamikaze(m menu, rounds int) (a rules.Act, why string) {
	b, f := t.battle, &t.battle.Fighters[t.battle.Active]
	kills := func(i int) bool { return m.targets[i].Kills > 0 }
	pick := m.best(func(i int) bool { return kills(i) && m.targets[i].Class == api.TargetClass_TARGET_CLASS_MOST_HARMFUL }, byThreat)
	if pick < 0 {
		pick = m.best(kills, func(target *victim.Target) float64 {
			return target.Kills * float64(t.Rules.Units[t.World.Units[target.Unit].Type].Worth)
		})
	}
	if pick >= 0 {
		return m.acts[pick], classNames[m.targets[pick].Class]
	}
	if a = t.tactics.act(b, 0, 0); rounds == 0 && a.Deed != rules.Shoot && b.Lull < wariness {
		prey := f.Prey & b.Alive
		if prey&b.Armed != 0 {
			prey &= b.Armed
		}
		return walk(b, f, nearest(b, f, b.Reach(f), contacts(b, f, prey))), "no attack would kill, so it gambles on the enemy losing a turn"
	}
	return a, "no attack would kill yet"
}

// heeding gives an act or, if the game forbids it or prefers another victim, the first that it allows.
func (t *turn) heeding(a rules.Act) rules.Act {
	if t.tactics.banned|t.tactics.preferred == 0 || !a.Attacks() {
		return a
	}
	options := (&lister{tactics: t.tactics}).listFirst(t.battle, 0, false)
	if slices.ContainsFunc(options, func(o option) bool { return o.Attacks() && o.Target == a.Target }) {
		return a
	}
	return options[0].Act
}

func feed(brief *engine.Turn, p *doctrine.FeedingParams) {
	t := begin(brief)
	if t == nil {
		return
	}
	t.engage(t.tactics.share(t.party()))
	b, f := t.battle, &t.battle.Fighters[t.battle.Active]
	if !f.Drains {
		a := t.heeding(t.tactics.act(b, 0, 0))
		t.propose(a, t.gain(a), t.describe(option{Act: a, aim: toAdvance}))
		return
	}
	m := t.tactics.appraise(t.Rules, b, f)
	a, why := t.selfish(b)
	mood := "selfish"
	if rounds, lives := t.survival(int32(p.Horizon), 0); !lives {
		if _, spared := t.survival(int32(p.Horizon), b.Foes(f)); rounds == 0 && spared {
			mood = "doomed unless the enemy loses a turn, and gambling on it"
		} else {
			mood = fmt.Sprintf("kamikaze, with %d more rounds to live", rounds)
			a, why = t.kamikaze(m, rounds)
		}
	}
	if heeded := t.heeding(a); heeded != a {
		a, why = heeded, "as directed"
	}
	t.propose(a, t.gain(a), fmt.Sprintf("%s; %s (%s)", t.describe(option{Act: a, aim: toAdvance}), why, mood))
	for i, target := range m.targets {
		if other := m.acts[i]; t.Explain && target.InReach && other != a {
			t.propose(other, t.gain(other), t.describe(option{Act: other})+"; "+classNames[target.Class]).Aside = true
		}
	}
}

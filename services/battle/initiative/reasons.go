package initiative

import (
	"fmt"

	"github.com/turnmesh/turnmesh/pkg/rules"
)

var aims = [...]string{
	toHold:    "hold",
	toAdvance: "advance on the enemy",
	toClose:   "close in without attacking",
	toGuard:   "guard a shooter",
	toRetreat: "fall back",
	toShift:   "change position",
}

// describe says in plain words what an option does.
func (t *turn) describe(o option) string {
	switch o.Deed {
	case rules.Skip:
		return aims[toHold]
	case rules.Wait:
		return "wait for the others to act"
	case rules.Walk:
		return aims[o.aim]
	case rules.Melee, rules.Shoot:
	}
	b := t.battle
	f, target := &b.Fighters[b.Active], &b.Fighters[o.Target]
	verb := "strike"
	if o.Deed == rules.Shoot {
		verb = "shoot"
	}
	trade := b.Exchange(f, target, o.Deed)
	count := b.Stacks[f.Index].Count
	text := fmt.Sprintf("%s %s: kills about %d of %d", verb, t.Rules.UnitNames[target.Type], trade.Kills, b.Stacks[o.Target].Count)
	switch {
	case trade.Own.Count > count:
		text += fmt.Sprintf(", grows from %d to %d", count, trade.Own.Count)
	case trade.Own.Count < count:
		text += fmt.Sprintf(", loses about %d of %d", count-trade.Own.Count, count)
	}
	return text
}

// account describes an option, and how it fared in the search.
func (t *turn) account(v verdict) string {
	text := t.describe(v.option)
	if v.how.meals != 0 && !t.tactics.growers.Has(t.battle.Active) && !v.option.Attacks() {
		text += ", leaving the kills to a stack that grows on them"
	}
	return fmt.Sprintf("%s; won %.0f%% of %d play-outs", text, 100*v.won, v.trials)
}

// appeal is the quick rule's score for an act, as a share of an army.
func (t *turn) appeal(a rules.Act) float32 {
	if !a.Attacks() {
		return 0
	}
	b, f := t.battle, &t.battle.Fighters[t.battle.Active]
	return t.tactics.score(b, f, &b.Fighters[a.Target], a.Deed) + t.tactics.spill(b, f, a)
}

// worth is that of the team's whole army.
func (t *turn) worth() (worth float32) {
	for _, u := range t.World.Units {
		if !t.Rules.Foes(t.Side, u.Side) {
			worth += t.Rules.Units[u.Type].Worth * float32(u.Count)
		}
	}
	return worth
}

// gain is the worth that an act kills, less what it loses, at average damage.
func (t *turn) gain(a rules.Act) float32 {
	if !a.Attacks() {
		return 0
	}
	b := t.battle
	return profit(t.Rules, b, &b.Fighters[b.Active], &b.Fighters[a.Target], a.Deed)
}

func profit(r *rules.Rules, b *rules.Battle, f, target *rules.Fighter, deed rules.Deed) float32 {
	trade := b.Exchange(f, target, deed)
	return r.Units[target.Type].Worth*float32(b.Stacks[target.Index].Count-trade.Other.Count) -
		r.Units[f.Type].Worth*float32(b.Stacks[f.Index].Count-trade.Own.Count)
}

// Package initiative fights battles in which units take turns by speed: by a quick rule, by the
// scoring of units that feed on their kills, or by tree search.
package initiative

import (
	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

// weights are the quick rule's tastes. They were tuned by self-play.
type weights struct {
	offence  float32 // the share of a creature's power that lies in its damage, not its health
	shooter  float32 // the factors on the damage of one that shoots,
	free     float32 // draws no retaliation,
	crowd    float32 // hits several,
	feeder   float32 // or gains from kills
	swift    float32 // the share added for each step that it moves
	wounds   float32 // what harm short of a kill counts for
	due      float32 // the share added for harm to one that has yet to act
	finish   float32 // and for the end of a whole stack
	loss     float32 // what the attacker's own losses count for
	growth   float32 // and its gains
	block    float32 // the share of a shooter's power that standing next to it is worth
	outshot  float32 // walkers charge once the enemy's lead in shooting is this share of its damage
	refusal  float32 // an attack is refused if it costs this share of the attacker's power, net
	wavering float32 // the spread of the noise on scores in play-outs
}

var tuned = weights{
	offence: 0.9, shooter: 2.8, free: 1.5, crowd: 1.7, feeder: 2.9, swift: 0.19, wounds: 0.7, due: 0.25, finish: -0.4,
	loss: 1, growth: 0.8, block: 0.2, outshot: 0.08, refusal: 0.75, wavering: 0.3,
}

const (
	// wariness is the rounds without a death for which the quick rule will hang back.
	wariness = 4
	// longestWalk caps the steps that add to a creature's power.
	longestWalk = 10
)

// tactics is the quick rule, fitted to one battle. It never changes, so lanes share it.
type tactics struct {
	weights

	wariness int32
	power    [rules.MaxFighters]float32 // of one creature, as a share of its army's
	frailty  [rules.MaxFighters]float32 // the share of a creature that one point of health is
	damage   [rules.MaxFighters]float32 // of one creature, as a share of its army's
	strength [2]float32                 // each army's damage times its health
	sweepers rules.Band
	growers  rules.Band
	// The enemies that the fighter to act now must leave alone, and that it is to attack if it can.
	banned, preferred rules.Band
}

func newTactics(b *rules.Battle, w weights) *tactics {
	t := &tactics{weights: w, wariness: wariness}
	var health [rules.MaxFighters]float32
	var armyDamage, armyHealth [2]float32
	for i := range b.Alive.All {
		f, count := &b.Fighters[i], float32(b.Stacks[i].Count)
		t.damage[i], health[i] = t.prowess(b, f)
		armyDamage[f.Side] += t.damage[i] * count
		armyHealth[f.Side] += health[i] * count
		t.frailty[i] = 1 / float32(f.Life)
		if f.Sweeps {
			t.sweepers |= rules.Only(i)
		}
		if f.Drain.Grows {
			t.growers |= rules.Only(i)
		}
	}
	for i := range b.Alive.All {
		side := b.Fighters[i].Side
		t.damage[i] /= max(armyDamage[side], 1e-9)
		t.power[i] = t.offence*t.damage[i] + (1-t.offence)*health[i]/armyHealth[side]
		if b.Vital(i) {
			t.power[i] += 1 / float32(b.Stacks[i].Count)
		}
		t.strength[side] = armyDamage[side] * armyHealth[side]
	}
	return t
}

// prowess gives one creature's damage in a turn, and the plain damage that it takes to kill,
// both against this enemy.
func (t *tactics) prowess(b *rules.Battle, f *rules.Fighter) (damage, health float32) {
	var foeHealth, taken, usual float32
	friends := b.Alive & b.Sides[f.Side]
	for i := range b.Foes(f).All {
		foe, s := &b.Fighters[i], &b.Stacks[i]
		damage += f.Punch(foe) * float32(s.Health)
		foeHealth += float32(s.Health)
		taken += foe.Punch(f) * float32(s.Count)
		for j := range friends.All {
			usual += foe.Punch(&b.Fighters[j]) * float32(s.Count) / float32(friends.Len())
		}
	}
	damage /= max(foeHealth, 1)
	if b.Armed.Has(f.Index) {
		damage *= t.shooter * float32(f.Volley)
	} else {
		damage *= float32(f.Blows) * (1 + t.swift*float32(min(f.Steps, longestWalk)))
	}
	if f.Unanswered {
		damage *= t.free
	}
	if f.Pierces || f.Sweeps || f.Splashes {
		damage *= t.crowd
	}
	if f.Drains {
		damage *= t.feeder
	}
	const mostArmour = 8
	return damage, float32(f.Life) * min((usual+1)/(taken+1), mostArmour)
}

// harm is the power that a fighter loses in becoming a stack. It is negative if it has grown.
func (t *tactics) harm(b *rules.Battle, i int, after rules.Stack) float32 {
	before := &b.Stacks[i]
	dead, hurt := float32(before.Count-after.Count), float32(before.Health-after.Health)*t.frailty[i]
	harm := (dead + t.wounds*(hurt-dead)) * t.power[i]
	if after.Count == 0 {
		harm += harm * t.finish
	}
	return harm
}

// score values an attack as the power that the target loses, plus what the attacker gains from its
// kills, less what it loses in return.
func (t *tactics) score(b *rules.Battle, f, target *rules.Fighter, deed rules.Deed) float32 {
	trade := b.Exchange(f, target, deed)
	score := t.harm(b, target.Index, trade.Other)
	if b.Due.Has(target.Index) {
		score += score * t.due
	}
	if deed == rules.Shoot && !f.Drains {
		return score
	}
	if b.Armed.Has(target.Index) && deed == rules.Melee && b.CanShoot(target) {
		score += t.block * t.power[target.Index] * float32(trade.Other.Count)
	}
	cost := t.harm(b, f.Index, trade.Own)
	if cost < 0 {
		return score - cost*t.growth
	}
	return score - cost*t.loss
}

// spill values what an attack does to bystanders.
func (t *tactics) spill(b *rules.Battle, f *rules.Fighter, a rules.Act) (score float32) {
	for i := range b.Bystanders(f, a).All {
		damage := min(f.Punch(&b.Fighters[i])*float32(b.Stacks[f.Index].Count), float32(b.Stacks[i].Health))
		if b.Fighters[i].Side == f.Side {
			damage = -damage
		}
		score += damage * t.frailty[i] * t.power[i]
	}
	return score
}

// act is the quick rule: the best attack there is, or else an approach. It leaves alone the enemies
// that are spared. Each byte of noise, if there is any, shifts one target's score.
func (t *tactics) act(b *rules.Battle, spared rules.Band, noise uint64) rules.Act {
	f := &b.Fighters[b.Active]
	prey := f.Prey & b.Alive &^ spared
	if prey == 0 {
		return rules.Act{}
	}
	if b.CanShoot(f) {
		return t.shoot(b, f, prey, noise)
	}
	reach := b.Reach(f)
	var target *rules.Fighter
	var stands bitboard.Set
	var best float32
	for i := range prey.All {
		foe := &b.Fighters[i]
		if spots := f.Touching(b.Around(foe)).And(reach); !spots.Empty() {
			if score := t.waver(t.score(b, f, foe, rules.Melee), noise, i); target == nil || score > best {
				target, stands, best = foe, spots, score
			}
		}
	}
	switch {
	case target == nil:
		return t.approach(b, f, reach, contacts(b, f, prey))
	case b.Lull < t.wariness && best < -t.refusal*t.power[f.Index]*float32(b.Stacks[f.Index].Count) && !t.hurried(b, f.Side):
		return rules.Act{}
	}
	return t.melee(b, f, target, stands, noise)
}

func (t *tactics) waver(score float32, noise uint64, target int) float32 {
	return score + score*t.wavering*float32(int8(noise>>(target%8*8)))/128
}

func (t *tactics) shoot(b *rules.Battle, f *rules.Fighter, prey rules.Band, noise uint64) (best rules.Act) {
	var most float32
	for i := range prey.All {
		foe := &b.Fighters[i]
		a, possible := shot(b, f, foe)
		if !possible {
			continue
		}
		score := t.score(b, f, foe, rules.Shoot)
		if f.Splashes {
			score += t.spill(b, f, a)
		}
		if score = t.waver(score, noise, i); !best.Attacks() || score > most {
			best, most = a, score
		}
	}
	if !best.Attacks() {
		return t.approach(b, f, b.Reach(f), contacts(b, f, prey))
	}
	return best
}

// shot finds a way for a free shooter to hit a target, moving first only if it must and may.
func shot(b *rules.Battle, f, target *rules.Fighter) (a rules.Act, possible bool) {
	a = shotFrom(b, f, b.Stacks[f.Index].At, target)
	if possible = b.InRange(f, a.To, a.At); possible || !f.OnTheMove {
		return a, possible
	}
	spots := firingSpots(b, f, target).And(b.Reach(f))
	if spots.Empty() {
		return a, false
	}
	return shotFrom(b, f, spots.Avoid(danger(b, f)).First(), target), true
}

func shotFrom(b *rules.Battle, f *rules.Fighter, head bitboard.Spot, target *rules.Fighter) rules.Act {
	return rules.Act{Deed: rules.Shoot, To: head, At: b.Aim(f, head, target), Target: uint8(target.Index)}
}

func blowFrom(b *rules.Battle, f *rules.Fighter, head bitboard.Spot, target *rules.Fighter) rules.Act {
	from, at, _ := b.Line(f, head, target)
	return rules.Act{Deed: rules.Melee, To: head, From: from, At: at, Target: uint8(target.Index)}
}

// melee chooses where to strike a target from.
func (t *tactics) melee(b *rules.Battle, f, target *rules.Fighter, stands bitboard.Set, noise uint64) (best rules.Act) {
	if f.Pierces || f.Sweeps {
		var most float32
		for spot := range stands.All {
			a := blowFrom(b, f, spot, target)
			if score := t.spill(b, f, a); !best.Attacks() || score > most {
				best, most = a, score
			}
		}
		return best
	}
	others := b.Foes(f) &^ rules.Only(target.Index)
	for i := range (others & t.sweepers).All {
		stands = stands.Avoid(f.Touching(b.Around(&b.Fighters[i])))
	}
	for i := range (others & b.Armed).All {
		stands = stands.Prefer(f.Touching(b.Around(&b.Fighters[i])))
	}
	if here := b.Stacks[f.Index].At; stands.Has(here) {
		return blowFrom(b, f, here, target)
	}
	return blowFrom(b, f, stands.Nth(int(noise>>56)*stands.Len()>>8), target)
}

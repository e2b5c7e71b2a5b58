// Package fight is tactics for units with health, weapons and cooldowns: what each type is worth in a
// fight, and the drills by which a unit strikes and steps. The battle engine searches over the drills,
// and the planner plays strategies forward with them.
package fight

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// straggle lengthens the time that a body needs to close, since it does not all arrive at once.
	straggle = 1.5
	// widestMatch bounds how many of one type another is taken to be a match for.
	widestMatch = 12
	// The might of a type that cannot move, in units of the mightiest that can.
	vitalMight, structureMight = 25, 3
	// An unarmed unit that moves is worth this share of a fighter of its cost.
	unarmedShare = 0.5
	// alive is the share of a unit's strength that it keeps to its last point of health.
	alive = 0.25
)

// Stats is what follows from the rules about fighting.
type Stats struct {
	Rules  *rules.Rules
	Strike *rules.Strike
	Auras  []*rules.Aura
	Types  []Profile
	// FireFirst and FireAfter tell whether a unit may strike before, and after, a step of the same turn.
	FireFirst, FireAfter bool
}

// Profile sums up a unit type.
type Profile struct {
	Armed, Mobile bool
	Vital         bool    // a side with none left has lost
	Reach         float32 // of its weapon, in cells
	Pace, Reload  float32 // turns a step, and a strike
	// Might is a fresh one's fighting value. Mights add up: the greater sum wins a pitched battle.
	// For the type that gives most for its worth, it equals that worth.
	Might float32
	// Bite is the share of each type's health that it takes in a turn.
	Bite []float32
	// Offence and Frailty are its mean Bite of the types that move, and theirs of it.
	Offence, Frailty float32
}

// NewStats works out the figures for a game on a grid.
func NewStats(r *rules.Rules) *Stats {
	s := &Stats{Rules: r, Strike: rules.Find[*rules.Strike](r), Auras: rules.FindAll[*rules.Aura](r), Types: make([]Profile, len(r.Units))}
	s.Strike = cmp.Or(s.Strike, new(rules.Strike)) // a game with no strikes may still build
	s.FireFirst = !s.Strike.InsteadOfMove && !s.Strike.AfterMoves
	s.FireAfter = !s.Strike.InsteadOfMove && (s.Strike.AfterMoves || s.Strike.AmidMoves)
	for i := range s.Types {
		s.Types[i] = newProfile(r, int32(i))
	}
	for i := range s.Types {
		for j := range s.Types {
			if a, b := &s.Types[i], &s.Types[j]; a.Mobile && b.Mobile {
				a.Offence += a.Bite[j]
				b.Frailty += a.Bite[j]
			}
		}
	}
	s.weigh()
	return s
}

func newProfile(r *rules.Rules, kind int32) Profile {
	kit := &r.Kits[kind]
	p := Profile{
		Armed: kit.Weapon != nil, Mobile: !r.Units[kind].Immobile,
		Pace: max(1, float32(kit.Straight)/float32(r.Rate)), Bite: make([]float32, len(r.Units)),
	}
	for _, defeat := range r.Spec.GetVictory().GetDefeats() {
		p.Vital = p.Vital || defeat.GetNoUnit() == r.Units[kind].Name
	}
	if p.Armed {
		p.Reach = max(float32(kit.Weapon.Range.Steps), Root(kit.Weapon.Range.Squared))
		p.Reload = max(1, float32(kit.Weapon.Cooldown)/float32(r.Rate))
		for victim, damage := range kit.Weapon.Against {
			p.Bite[victim] = min(1, float32(damage)/float32(r.Units[victim].Health)) / p.Reload
		}
	}
	return p
}

// Match is how many of type b a body of type a is a match for, one for one. By Lanchester's square law
// that is the root of their bites' ratio; the one with more reach also kills while the other closes.
func (s *Stats) Match(a, b int32) float32 {
	const floor = 1e-5 // for a type that cannot hurt the other
	p, q := &s.Types[a], &s.Types[b]
	if p.Reach < q.Reach {
		return 1 / s.Match(b, a)
	}
	retreat := q.Pace / p.Pace // as a share of the pursuer's speed
	if s.Strike.InsteadOfMove {
		retreat *= 1 - 1/p.Reload
	}
	closing := straggle * (p.Reach - q.Reach) * q.Pace / (1 - min(retreat, 1)/2)
	return min(max(Root(max(p.Bite[b], floor)/max(q.Bite[a], floor))+float32(closing*p.Bite[b]), 1.0/widestMatch), widestMatch)
}

// weigh takes a fighter's might to be the geometric mean of its matches against all fighters.
func (s *Stats) weigh() {
	var fighters []int32
	for i := range s.Types {
		if s.Types[i].Offence > 0 {
			fighters = append(fighters, int32(i))
		}
	}
	var bargain, mightiest float32
	for _, a := range fighters {
		var logs float64
		for _, b := range fighters {
			logs += math.Log(float64(s.Match(a, b)))
		}
		s.Types[a].Might = float32(math.Exp(logs / float64(len(fighters))))
		bargain = max(bargain, s.Types[a].Might/s.Rules.Units[a].Worth)
	}
	for i := range s.Types {
		switch p := &s.Types[i]; {
		case p.Offence > 0:
			p.Might /= bargain
		case p.Mobile:
			p.Might = unarmedShare * s.Rules.Units[i].Worth
		}
		mightiest = max(mightiest, s.Types[i].Might)
	}
	for i := range s.Types {
		switch p := &s.Types[i]; {
		case p.Vital:
			p.Might = vitalMight * max(mightiest, 1)
		case !p.Mobile:
			p.Might = structureMight * max(mightiest, 1)
		}
	}
}

// Root is the square root.
func Root[N int32 | float32](n N) float32 { return float32(math.Sqrt(float64(n))) }

// Worth is what a unit is worth to its side as it stands. A wounded fighter hits as hard as a fresh
// one, so it loses worth more slowly than health.
func (s *Stats) Worth(u *world.Unit) float32 {
	p, health := &s.Types[u.Type], float32(u.Health)/float32(s.Rules.Units[u.Type].Health)
	if !p.Mobile {
		return float32(p.Might * health)
	}
	count := float32(u.Count)
	return float32(p.Might * (float32(alive*count) + float32((1-alive)*Root(count*health))))
}

// Strength is what a unit adds to a fight.
func (s *Stats) Strength(u *world.Unit) float32 {
	switch p := &s.Types[u.Type]; {
	case !p.Armed:
		return 0
	case p.Vital:
		return s.Worth(u) / vitalMight
	}
	return s.Worth(u)
}

// Balance is the worth of a side's team's units less that of its enemies'.
func (s *Stats) Balance(w *world.World, side int32) (balance float32) {
	for i := range w.Units {
		if u := &w.Units[i]; !s.Rules.Foes(side, u.Side) {
			balance += s.Worth(u)
		} else {
			balance -= s.Worth(u)
		}
	}
	return balance
}

// Fighter reports whether a unit both moves and strikes.
func (s *Stats) Fighter(u *world.Unit) bool { return s.Types[u.Type].Armed && s.Types[u.Type].Mobile }

// Assailable reports whether any weapon can hurt a unit type.
func (s *Stats) Assailable(kind int32) bool {
	return slices.ContainsFunc(s.Types, func(p Profile) bool { return p.Bite[kind] > 0 })
}

// Recruits lists the fighters that some builder makes, the most might for the money first.
func (s *Stats) Recruits() []int32 {
	var kinds []int32
	for _, kit := range s.Rules.Kits {
		if kit.Builder == nil {
			continue
		}
		for _, kind := range kit.Builder.Types {
			if s.Types[kind].Offence > 0 && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	value := func(kind int32) float32 { return s.Types[kind].Might / float32(s.Rules.Units[kind].Cost) }
	slices.SortStableFunc(kinds, func(a, b int32) int { return cmp.Compare(value(b), value(a)) })
	return kinds
}

// Edge is how much better than their mights suggest a side's fighters are suited to the others', as a factor.
func (s *Stats) Edge(w *world.World, side int32) float32 {
	ours, theirs := make([]float32, len(s.Types)), make([]float32, len(s.Types))
	for i := range w.Units {
		if u := &w.Units[i]; s.Fighter(u) && !s.Rules.Foes(side, u.Side) {
			ours[u.Type] += s.Worth(u)
		} else if s.Fighter(u) {
			theirs[u.Type] += s.Worth(u)
		}
	}
	var logs, weights float64
	for a := range s.Types {
		for b := range s.Types {
			if weight := float64(ours[a] * theirs[b]); weight > 0 {
				logs += float64(weight * math.Log(float64(s.Match(int32(a), int32(b))*s.Types[b].Might/s.Types[a].Might)))
				weights += weight
			}
		}
	}
	if weights == 0 {
		return 1
	}
	return float32(math.Exp(logs / weights))
}

// Counter gives, of some fighter types, the one that would most cheaply match the enemy's fighters.
func (s *Stats) Counter(w *world.World, side int32, kinds []int32) int32 {
	best, least := kinds[0], float32(math.MaxFloat32)
	for _, kind := range kinds {
		var needed float32
		for _, next := range kinds { // the enemy may build any of them next, for the same money
			needed += float32(s.Rules.Units[kinds[0]].Cost) / float32(s.Rules.Units[next].Cost) / s.Match(kind, next)
		}
		for i := range w.Units {
			if u := &w.Units[i]; s.Rules.Foes(side, u.Side) && s.Fighter(u) {
				needed += float32(u.Count) / s.Match(kind, u.Type)
			}
		}
		if price := needed * float32(s.Rules.Units[kind].Cost); price < least {
			best, least = kind, price
		}
	}
	return best
}

// InferWaits fills in the movement counters that a game hides: an enemy that has just stepped is cooling down.
func (s *Stats) InferWaits(w *world.World, side int32) {
	for i := range w.Units {
		if u := &w.Units[i]; u.Side != side && u.MoveWait == 0 && u.Came != board.Nowhere && u.Came != u.Cell {
			u.MoveWait = s.Rules.Kits[u.Type].Straight
		}
	}
}

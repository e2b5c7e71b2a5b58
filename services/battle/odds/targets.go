package odds

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/battle/victim"
)

func (f *brawl) Targets(unit int32) (targets []victim.Target) {
	u := &f.start.Units[unit]
	weapon := f.rules.Kits[u.Type].Weapon
	for i := range f.start.Units {
		other := &f.start.Units[i]
		var t victim.Target
		switch {
		case !f.rules.Foes(u.Side, other.Side):
			continue
		case weapon != nil && weapon.Against[other.Type] > 0:
			t = f.exchange(u, other)
		case f.outnumber != nil:
			t = f.confront(unit, other)
		default:
			continue
		}
		t.Unit, t.Score, t.Net = int32(i), float64(u.Count)-t.Losses, t.Kills*f.worth(other)-t.Losses*f.worth(u)
		targets = append(targets, t)
	}
	victim.Classify(targets)
	return targets
}

// exchange weighs one strike against what the target deals while the attacker's weapon cools.
// Most strikes kill nothing outright, so both count in fractions of a creature.
func (f *brawl) exchange(u, other *world.Unit) victim.Target {
	r, b := f.rules, f.start.Board
	weapon, answer := r.Kits[u.Type].Weapon, r.Kits[other.Type].Weapon
	harm := min(r.Damage(u, other), other.Health)
	t := victim.Target{
		Harm: float64(harm), Kills: float64(harm) / float64(r.Units[other.Type].Health),
		InReach: r.CanStrike(u) && b.Within(u.Cell, other.Cell, weapon.Range),
	}
	if answer == nil {
		return t
	}
	t.Threat = float64(r.Damage(other, u)) / float64(answer.Cooldown)
	if harm < other.Health && (b.Within(other.Cell, u.Cell, answer.Range) || answer.Range.Extent() >= weapon.Range.Extent()) {
		t.Losses = min(t.Threat*float64(weapon.Cooldown), float64(u.Health)) / float64(r.Units[u.Type].Health)
	}
	return t
}

// confront plays the turn in which the unit steps towards the target, and all others stand.
func (f *brawl) confront(unit int32, other *world.Unit) victim.Target {
	w, u := &f.world, &f.start.Units[unit]
	w.CopyFrom(f.start)
	to := u.Cell
	if f.moves && f.rules.CanStep(u) {
		for _, c := range w.Board.Around(u.Cell) {
			if f.field.Dist[c] >= 0 && f.vacant(c) && w.Board.Squared(c, other.Cell) < w.Board.Squared(to, other.Cell) {
				to = c
			}
		}
	}
	t := victim.Target{Threat: f.worth(other), InReach: w.Board.Within(to, other.Cell, f.outnumber.Range)}
	if !t.InReach {
		return t
	}
	f.stepper.Step(w, []world.Order{w.Step(unit, to)}, nil)
	if w.IndexOf(other.ID) == world.Nobody {
		t.Kills, t.Harm = float64(other.Count), float64(other.Health)
	}
	if w.IndexOf(u.ID) == world.Nobody {
		t.Losses = float64(u.Count)
	}
	return t
}

func (f *brawl) vacant(c board.Cell) bool {
	return !slices.ContainsFunc(f.start.Units, func(u world.Unit) bool { return u.Cell == c })
}

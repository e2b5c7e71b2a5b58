package odds

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/sortie"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/battle/victim"
)

// whim stands in for the ways in which real players differ, without which a game with no dice would have one outcome.
const whim = 0.05

// alternation is a fight in which whole sides take turns, and every unit closes and makes its best strike.
type alternation struct {
	*bout
}

func newAlternation(b *bout) *alternation {
	if rules.ActiveSide(b.start) == world.Nobody {
		b.start.Sides[b.side].Active = 1
	}
	b.stepper.Undefeated = true
	return &alternation{b}
}

func (f *alternation) Trial(n int, counts, lived []int32) (winner, rounds int32) {
	rounds = 1
	clear(lived)
	winner, _ = f.fight(n, func(int32) {
		rounds = f.world.Turn - f.start.Turn + 1
		f.command()
	}, func(int32) {
		for _, u := range f.world.Fallen {
			lived[f.start.IndexOf(u.ID)] = rounds - 1
		}
	})
	clear(counts)
	for _, u := range f.world.Units {
		i := f.start.IndexOf(u.ID)
		counts[i], lived[i] = u.Count, rounds
	}
	return winner, rounds
}

// command has the active side fight. It takes no sites, and under fog it knows where to look.
func (f *alternation) command() {
	s := sortie.NewScene(f.rules, &f.world, max(rules.ActiveSide(&f.world), 0), nil)
	s.Watch()
	s.Charge()
	m := s.NewMarshal(sortie.Skills{Judgement: true, Focus: 0.2})
	m.Whim, m.Rand = whim, f.dice
	for _, step := range m.Command(nil, s.Free) {
		if !step.Holds() {
			f.orders = append(f.orders, step.Order)
		}
	}
	f.dice = m.Rand
}

func (f *alternation) Cost(rounds int32) int {
	return 1 + int(rounds)*len(f.start.Units)*(30+f.start.Board.Size/10)
}

// Targets weighs the best attack on each enemy: from a cell in reach if there is one, or else from any in range.
func (f *alternation) Targets(unit int32) (targets []victim.Target) {
	t := f.rules.NewTheatre(f.start, f.start.Units[unit].Side)
	w, values := t.World, sortie.ValuesOf(f.rules)
	u, reach := &w.Units[unit], t.Reach(unit)
	for i := range int32(len(w.Units)) {
		other := &w.Units[i]
		var options []victim.Target
		for _, weapon := range f.rules.Kits[u.Type].Weapons {
			if !t.Foes(u.Side, other.Side) || weapon.Against[other.Type] == 0 {
				continue
			}
			for _, c := range w.Board.AppendWithin(nil, other.Cell, t.Range(u, weapon)) {
				if c == other.Cell || !t.InRange(u, weapon, c, other.Cell) {
					continue
				}
				left, stands := t.Exchange(unit, c, weapon, i, nil), t.MustStand(weapon)
				o := victim.Target{
					Unit: i, Harm: float64(other.Health - left.Other), Threat: float64(values.Dealt[other.Type][u.Type]),
					Losses:  float64(u.Health-left.Own) / float64(f.rules.FullHealth(w, u)),
					InReach: u.Acted == 0 && (c == u.Cell && (!stands || u.Moved == 0) || reach.Ends(c) && !stands && u.Moved == 0),
				}
				o.Kills = o.Harm / float64(f.rules.FullHealth(w, other))
				o.Score, o.Net = float64(u.Count)-o.Losses, o.Kills*f.worth(other)-o.Losses*f.worth(u)
				options = append(options, o)
			}
		}
		if len(options) > 0 {
			targets = append(targets, slices.MaxFunc(options, better))
		}
	}
	victim.Classify(targets)
	return targets
}

func better(a, b victim.Target) int {
	if a.InReach != b.InReach {
		return int(world.Flag(a.InReach) - world.Flag(b.InReach))
	}
	return cmp.Compare(a.Net, b.Net)
}

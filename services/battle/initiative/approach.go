package initiative

import (
	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

// approach walks towards a goal, stopping short of the enemy's reach unless there is cause to hurry.
func (t *tactics) approach(b *rules.Battle, f *rules.Fighter, reach, goal bitboard.Set) rules.Act {
	if b.Lull < t.wariness && !t.hurried(b, f.Side) {
		reach = reach.Avoid(danger(b, f))
	}
	return walk(b, f, nearest(b, f, reach, goal))
}

// hurried reports whether a side loses by standing off.
func (t *tactics) hurried(b *rules.Battle, side int) bool {
	var fire [2]float32
	for i := range (b.Alive & b.Armed).All {
		fire[b.Fighters[i].Side] += t.damage[i] * float32(b.Stacks[i].Count)
	}
	return fire[1-side]-fire[side] > t.outshot
}

// nearest gives the positions within reach that leave a fighter the shortest way to a goal. If
// other units bar every way, it goes by the ground alone.
func nearest(b *rules.Battle, f *rules.Fighter, reach, goal bitboard.Set) bitboard.Set {
	if room := b.Room(f); !f.Flies {
		if spots, _ := b.Nearest(goal.And(room), room, reach); !spots.Empty() {
			return spots
		}
	}
	ground := b.Open
	if f.Flies {
		ground = b.Whole
	}
	spots, _ := b.Nearest(goal, ground, reach)
	return spots
}

// walk goes to one of some positions. It skips if there are none, or if the fighter is on one.
func walk(b *rules.Battle, f *rules.Fighter, spots bitboard.Set) rules.Act {
	if spots.Empty() || spots.Has(b.Stacks[f.Index].At) {
		return rules.Act{}
	}
	return rules.Act{Deed: rules.Walk, To: spots.Nth(spots.Len() / 2)}
}

// contacts gives the positions from which a fighter could attack any of some enemies.
func contacts(b *rules.Battle, f *rules.Fighter, prey rules.Band) (spots bitboard.Set) {
	shoots := b.CanShoot(f)
	for i := range prey.All {
		if foe := &b.Fighters[i]; shoots {
			spots = spots.Or(firingSpots(b, f, foe))
		} else {
			spots = spots.Or(f.Touching(b.Around(foe)))
		}
	}
	return spots
}

func firingSpots(b *rules.Battle, f, target *rules.Fighter) bitboard.Set {
	return b.Sights(f, target).Without(f.Touching(b.Spread(b.Held[target.Side])))
}

// danger gives the positions in which a fighter could be struck in melee next, leaving out the
// enemies from which there is no hiding.
func danger(b *rules.Battle, f *rules.Fighter) bitboard.Set {
	var stands bitboard.Set
	for i := range (b.Foes(f) &^ b.Armed).All {
		if foe := &b.Fighters[i]; foe.Steps < bitboard.Side && foe.Prey.Has(f.Index) {
			stands = stands.Or(foe.Covering(b.Reach(foe)))
		}
	}
	return f.Touching(b.Spread(stands))
}

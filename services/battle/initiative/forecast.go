package initiative

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/battle/victim"
)

// Forecaster plays one battle out again and again, to find its odds. It is for one goroutine.
type Forecaster struct {
	rules   *rules.Rules
	root    *rules.Battle
	tactics *tactics
	seed    uint64

	battle  rules.Battle
	players [2]tactics
	luck    uneven
}

// NewForecaster lays out a world whose rules have an initiative phase.
func NewForecaster(r *rules.Rules, w *world.World, seed uint64) (*Forecaster, error) {
	b, err := r.NewBattle(w)
	if err != nil {
		return nil, err
	}
	if b.Active == world.Nobody {
		b.Muster()
	}
	return &Forecaster{rules: r, root: b, tactics: newTactics(b, tuned), seed: seed}, nil
}

// uneven is luck with one side in better form than the other.
type uneven struct {
	luck

	form [2]float32 // what each side's damage is multiplied by
}

// Real players differ from the quick rule and from each other, so odds from the dice alone would be
// too sure of themselves. Each trial therefore gives one side an edge, up to this share of damage
// for each unit beyond a duel's two, as each adds room for skill.
const edgePerUnit, mostEdge = 0.06, 0.24

func (u *uneven) Damage(by, on *rules.Fighter, low, high int32) int32 {
	damage := u.luck.Damage(by, on, low, high)
	if u.form[by.Side] == 1 || damage == 0 {
		return damage
	}
	rounding := float64(u.draw(on.Index, noiseStream)>>40) / (1 << 24)
	return int32(min(float64(damage)*float64(u.form[by.Side])+rounding, world.MaxAmount))
}

// Trial plays the battle out for the nth time. It writes each unit's final count and the rounds
// that it lived through, and gives a winning side, or world.Nobody.
func (f *Forecaster) Trial(n int, counts, lived []int32) (winner, rounds int32) {
	b, dice := &f.battle, search.NewRand(f.seed, ^uint64(n))
	*b = *f.root
	f.luck.deal(f.seed, n)
	edge := min(edgePerUnit*float32(b.Alive.Len()-2), mostEdge) * (dice.Float32() - dice.Float32())
	f.luck.form = [2]float32{1 + edge, 1 - edge}
	for side := range f.players {
		p := &f.players[side]
		*p = *f.tactics
		p.wavering, p.outshot = 1.5*dice.Float32(), dice.Float32()/2-0.1
		p.wariness, p.loss = int32(dice.IntN(2*wariness)), p.loss*(0.2+dice.Float32())
	}
	if b.Active == world.Nobody {
		b.Start(&f.luck)
	}
	clear(lived)
	for last := b.Turn + longestTrial; !b.Over() && b.Turn < last; {
		alive, round := b.Alive, b.Rounds
		b.Play(f.players[b.Fighters[b.Active].Side].act(b, 0, f.luck.draw(b.Active, noiseStream)), &f.luck)
		for i := range (alive &^ b.Alive).All {
			lived[b.Fighters[i].Unit] = round
		}
	}
	for i := range b.Fighters {
		unit := b.Fighters[i].Unit
		if counts[unit] = b.Stacks[i].Count; counts[unit] > 0 {
			lived[unit] = b.Rounds + 1
		}
	}
	if winner = int32(b.Winner()); winner == 1 {
		winner = f.rules.FirstFoe(0)
	}
	return winner, b.Rounds + 1
}

// longestTrial bounds a trial, in turns. One that runs out is a draw.
const longestTrial = 5000

// Cost is roughly the microseconds that a trial of so many rounds takes.
func (f *Forecaster) Cost(rounds int32) int {
	n := len(f.root.Fighters)
	return 1 + int(rounds)*n*(n+10)/100
}

// Targets scores and classes a unit's targets.
func (f *Forecaster) Targets(unit int32) []victim.Target {
	i := slices.IndexFunc(f.root.Fighters, func(fighter rules.Fighter) bool { return fighter.Unit == unit })
	return f.tactics.appraise(f.rules, f.root, &f.root.Fighters[i]).targets
}

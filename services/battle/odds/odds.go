// Package odds forecasts a fight under any kind of combat, by playing it out many times.
package odds

import (
	"cmp"
	"context"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/battle/initiative"
	"github.com/turnmesh/turnmesh/services/battle/victim"
)

// Limits on a request.
const (
	MaxTrials = 100_000
	MaxUnits  = 500
	MaxTime   = 10 * time.Second
)

// Unless told, a forecast plays as many trials as fit in usualCost microseconds, within these bounds.
const (
	fewestTrials, usualTrials = 20, 1000
	usualCost                 = 50_000
)

// cutOff is the winner of a trial that the deadline stopped.
const cutOff = world.Nobody - 1

// combat is one fight, under one kind of combat.
type combat interface {
	// Trial plays the fight out for the nth time. It writes each unit's final count and the rounds
	// that it lived through, and gives the winning side or world.Nobody.
	Trial(n int, counts, lived []int32) (winner, rounds int32)
	// Cost is roughly the microseconds that a trial of so many rounds takes.
	Cost(rounds int32) int
	// Targets scores and classes a unit's targets.
	Targets(unit int32) []victim.Target
}

// Forecast answers a request for odds.
func Forecast(ctx context.Context, in *api.OddsRequest) (*api.OddsResponse, error) {
	r, err := rules.New(in.GetRules())
	if err != nil {
		return nil, fault.In("rules", err)
	}
	if err := cmp.Or(
		fault.Range("trials", in.GetTrials(), 0, MaxTrials),
		fault.AtMost("observation.units", len(in.GetObservation().GetUnits()), MaxUnits),
	); err != nil {
		return nil, err
	}
	w, err := r.NewPosition(in.GetBoard(), "observation", in.GetObservation())
	if err != nil {
		return nil, err
	}
	w.Turn = max(w.Turn, 1)
	unit, err := attacker(r, w, in)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	fight, err := newCombat(ctx, r, w, in)
	if err != nil {
		return nil, err
	}
	out := &api.OddsResponse{Unit: w.Units[unit].ID, Targets: encodeTargets(w, fight.Targets(unit))}
	t := newTally(r, w, in.GetSide())
	if t.play(ctx, fight, int(in.GetTrials())); t.trials == 0 {
		return nil, status.Error(codes.DeadlineExceeded, "the time ran out before one trial was played; allow more, or give fewer units")
	}
	t.write(out)
	if _, exact := fight.(*march); exact {
		out.Low, out.High = out.GetWin(), out.GetWin()
	}
	return out, nil
}

// attacker checks that there is a fight, and finds the unit whose targets are wanted.
func attacker(r *rules.Rules, w *world.World, in *api.OddsRequest) (int32, error) {
	own := w.UnitsOf(in.GetSide())
	switch {
	case len(own) == 0:
		return 0, fault.At("side", "side %d has no units in the observation", in.GetSide())
	case r.CountFoes(w, in.GetSide()) == 0:
		return 0, fault.At("observation.units", "all are side %d's or its allies'; give its enemies too", in.GetSide())
	case in.Unit == nil:
		return own[max(slices.IndexFunc(own, func(i int32) bool { return w.Units[i].Active != 0 }), 0)], nil
	}
	unit := w.IndexOf(in.GetUnit())
	if unit == world.Nobody {
		return 0, fault.At("unit", "no unit has id %d", in.GetUnit())
	}
	return unit, nil
}

func newCombat(ctx context.Context, r *rules.Rules, w *world.World, in *api.OddsRequest) (combat, error) {
	switch {
	case rules.Find[*rules.Initiative](r) != nil:
		return initiative.NewForecaster(r, w, in.GetSeed())
	case r.SideTurn != nil && r.SideTurn.Strike != nil:
		return newAlternation(newBout(ctx, r, w, in)), nil
	case rules.Find[*rules.Attrit](r) != nil:
		return newMarch(newBout(ctx, r, w, in)), nil
	case rules.Find[*rules.Strike](r) != nil, rules.Find[*rules.Outnumber](r) != nil, rules.Find[*rules.Aura](r) != nil:
		return newBrawl(newBout(ctx, r, w, in)), nil
	}
	return nil, fault.At("rules.phases", "there is no combat to forecast; it takes an initiative, strike, outnumber, aura or attrit phase")
}

func encodeTargets(w *world.World, targets []victim.Target) (out []*api.TargetOdds) {
	slices.SortFunc(targets, func(a, b victim.Target) int { return cmp.Compare(a.Unit, b.Unit) })
	for _, t := range targets {
		out = append(out, &api.TargetOdds{
			Id: w.Units[t.Unit].ID, Class: t.Class, Score: t.Score, Kills: t.Kills, Losses: t.Losses, InReach: t.InReach,
		})
	}
	return out
}

// tally adds up trials.
type tally struct {
	rules *rules.Rules
	world *world.World
	side  int32

	trials, wins, draws, rounds int
	units                       []struct{ survived, count, lived int64 }
	counts, lived               []int32 // of the last trial
}

func newTally(r *rules.Rules, w *world.World, side int32) *tally {
	n := len(w.Units)
	return &tally{
		rules: r, world: w, side: side,
		units: make([]struct{ survived, count, lived int64 }, n), counts: make([]int32, n), lived: make([]int32, n),
	}
}

// play runs so many trials or, given 0, as many as the first shows to be affordable.
func (t *tally) play(ctx context.Context, fight combat, trials int) {
	run := func(n int) {
		search.NewBudget(ctx, &api.Allowance{Iterations: int64(n)}).Run([]int{1}, func(int) { t.add(fight) })
	}
	run(1)
	if _, exact := fight.(*march); exact || t.trials == 0 {
		return
	}
	run(cmp.Or(trials, min(max(usualCost/fight.Cost(int32(t.rounds)), fewestTrials), usualTrials)) - 1)
}

func (t *tally) add(fight combat) {
	winner, rounds := fight.Trial(t.trials, t.counts, t.lived)
	switch {
	case winner == cutOff:
		return
	case winner == world.Nobody:
		t.draws++
	case !t.rules.Foes(t.side, winner):
		t.wins++
	}
	t.trials++
	t.rounds += int(rounds)
	for i := range t.units {
		u := &t.units[i]
		u.survived += int64(min(t.counts[i], 1))
		u.count += int64(t.counts[i])
		u.lived += int64(t.lived[i])
	}
}

func (t *tally) write(out *api.OddsResponse) {
	n := float64(t.trials)
	out.Trials, out.Win, out.Draw, out.Rounds = int32(t.trials), float64(t.wins)/n, float64(t.draws)/n, float64(t.rounds)/n
	out.Low, out.High = search.Interval(out.GetWin(), t.trials)
	for i, sums := range t.units {
		u := &t.world.Units[i]
		lost := float64(u.Count) - float64(sums.count)/n
		out.Units = append(out.Units, &api.UnitOdds{
			Id: u.ID, Side: u.Side, Survival: float64(sums.survived) / n, Lost: lost, RoundsSurvived: float64(sums.lived) / n,
		})
		// One stack's growth does not make up for another's dead.
		if worth := max(lost, 0) * float64(t.rules.Units[u.Type].Worth); !t.rules.Foes(t.side, u.Side) {
			out.WorthLost += worth
		} else {
			out.WorthKilled += worth
		}
	}
}

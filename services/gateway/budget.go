package gateway

import (
	"cmp"
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

const (
	defaultDeadline = time.Second
	maxDeadline     = 10 * time.Minute
	maxDefaultThink = 10 * time.Millisecond
	maxLanes        = 1 << 14
)

func checkBudget(b *api.Budget) error {
	duration := func(field string, d *durationpb.Duration) error {
		if d != nil && (!d.IsValid() || d.AsDuration() < 0 || d.AsDuration() > maxDeadline) {
			return fault.At(field, "give a time from 0 to %v, such as \"0.05s\"", maxDeadline)
		}
		return nil
	}
	for _, call := range b.GetRepeat() {
		counts := call.GetIterations()
		if len(counts) > maxLanes || slices.ContainsFunc(counts, func(n int64) bool { return n < 0 || n > doctrine.MaxIterations }) {
			return fault.At("repeat", "give the calls of an earlier answer, unchanged")
		}
	}
	return cmp.Or(
		duration("deadline", b.GetDeadline()),
		duration("think", b.GetThink()),
		fault.Range("iterations", b.GetIterations(), 0, doctrine.MaxIterations),
	)
}

// timeAllowed is the time from a turn's arrival to its deadline.
func timeAllowed(ctx context.Context, b *api.Budget, arrived time.Time) time.Duration {
	allowed := cmp.Or(b.GetDeadline().AsDuration(), defaultDeadline)
	if deadline, ok := ctx.Deadline(); ok {
		allowed = min(allowed, deadline.Sub(arrived))
	}
	return allowed
}

// enginesDue is when the engines must have answered. What is left pays for the merge and the way back.
func enginesDue(ctx context.Context, b *api.Budget, arrived time.Time) time.Time {
	allowed := timeAllowed(ctx, b, arrived)
	return arrived.Add(allowed - min(allowed/4, 100*time.Millisecond))
}

// partWay is when one part in so many of the time left will have gone. So a step has its share however late it begins.
func partWay(deadline time.Time, parts time.Duration) time.Time {
	now := time.Now()
	return now.Add(deadline.Sub(now) / parts)
}

// allowance is an engine's share of the budget, or nil if it is not to search.
func (t *turn) allowance(own *api.Report, thinkShare float64) *api.Allowance {
	appetite := func(r *api.Report) time.Duration { return min(max(r.GetAppetite().AsDuration(), 0), maxDeadline) }
	b := t.budget
	count, counted := t.iterations(own.GetEngine())
	switch {
	case appetite(own) == 0:
		return nil
	case len(b.GetRepeat()) > 0:
		for _, call := range b.GetRepeat() {
			switch {
			case call.GetEngine() != own.GetEngine():
			case len(call.GetIterations()) > 0:
				return &api.Allowance{Repeat: call.GetIterations()}
			case call.GetWave() == api.Wave_WAVE_REFINE: // it was asked, and answered without a search
				return &api.Allowance{Repeat: []int64{0}}
			}
		}
		return nil
	case counted && count == 0:
		return nil
	case counted:
		return &api.Allowance{Iterations: count}
	}
	var wanted time.Duration
	for _, r := range t.survey {
		if _, counted := t.iterations(r.GetEngine()); !counted {
			wanted += appetite(r)
		}
	}
	think := min(wanted, maxDefaultThink)
	if b.GetThink() != nil {
		think = b.GetThink().AsDuration()
	}
	if think == 0 {
		return nil
	}
	return &api.Allowance{Think: durationpb.New(time.Duration(thinkShare * float64(think) * float64(appetite(own)) / float64(wanted)))}
}

// iterations gives an engine's count, the lower of the doctrine's and the budget's, unless neither sets one.
func (t *turn) iterations(engine string) (count int64, counted bool) {
	count, counted = doctrine.Iterations(t.doctrine, engine, len(t.world.Units))
	if b := t.budget; b != nil && b.Iterations != nil && (!counted || b.GetIterations() < count) {
		return b.GetIterations(), true
	}
	return count, counted
}

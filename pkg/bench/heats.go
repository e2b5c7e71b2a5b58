package bench

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"time"
)

// A heat gets at least this many rounds, since one alone is at the mercy of a hiccup, and more if a target
// rests on it. For them it may run over its time by a factor.
const fewRounds, judgedRounds, overtime = 3, 11, 5

// heat is a row, with all those that a target compares with it. A machine's speed can change from one second to
// the next, so their passes are run back to back, and as many of each.
type heat struct {
	runners []*runner
	rounds  int
	spent   time.Duration // for each row
}

// runner is a task and its measurements.
type runner struct {
	task
	watch stopwatch
}

func heatsOf(runners []*runner) (heats []*heat) {
	for _, r := range runners {
		joined := new(heat)
		heats = slices.DeleteFunc(heats, func(h *heat) bool {
			joins := slices.ContainsFunc(h.runners, func(other *runner) bool { return compared(r.name, other.name) })
			if joins {
				joined.runners = append(joined.runners, h.runners...)
			}
			return joins
		})
		joined.runners = append(joined.runners, r)
		heats = append(heats, joined)
	}
	return heats
}

// timeTasks repeats each task for a time, and gives their rows in the same order.
func timeTasks(ctx context.Context, tasks []task, each time.Duration) (rows []Row, err error) {
	var runners []*runner
	for _, t := range tasks {
		r := &runner{task: t}
		runners = append(runners, r)
		// A first pass makes the inputs and warms the caches, and is not counted.
		if err := r.run(ctx, new(stopwatch)); err != nil {
			return nil, err
		}
	}
	for heats := heatsOf(runners); len(heats) > 0; {
		next := slices.MinFunc(heats, func(a, b *heat) int { return cmp.Compare(a.spent, b.spent) })
		if err := next.round(ctx); err != nil {
			return nil, err
		}
		heats = slices.DeleteFunc(heats, func(h *heat) bool { return h.done(each) })
	}
	for _, r := range runners {
		rows = append(rows, r.watch.row(r.name))
	}
	return rows, nil
}

func (r *runner) run(ctx context.Context, w *stopwatch) error {
	if err := cmp.Or(ctx.Err(), r.pass(w)); err != nil {
		return fmt.Errorf("%s: %w", r.name, err)
	}
	return nil
}

// round runs one pass of each row. A pass that gives way lets the others go on until they do.
func (h *heat) round(ctx context.Context) (err error) {
	start := time.Now()
	var waiting []func() (struct{}, bool)
	for _, r := range h.runners {
		resume, stop := iter.Pull(func(yield func(struct{}) bool) {
			r.watch.yield = yield
			failure := r.run(ctx, &r.watch)
			err = cmp.Or(err, failure)
		})
		defer stop()
		waiting = append(waiting, resume)
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if _, unfinished := waiting[0](); unfinished {
			waiting = append(waiting, waiting[0])
		}
	}
	h.rounds, h.spent = h.rounds+1, h.spent+time.Since(start)/time.Duration(len(h.runners))
	return err
}

func (h *heat) done(each time.Duration) bool {
	enough := fewRounds
	if len(h.runners) > 1 {
		enough = judgedRounds
	}
	return h.rounds > 0 && h.spent >= each && (h.rounds >= enough || h.spent >= overtime*each)
}

package search_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/search"
)

func run(ctx context.Context, allowance *api.Allowance, weights ...int) (*search.Budget, []int64) {
	budget, steps := search.NewBudget(ctx, allowance), make([]int64, len(weights))
	budget.Run(weights, func(lane int) { steps[lane]++ })
	return budget, steps
}

func TestIterationsAreSharedByWeight(t *testing.T) {
	budget, steps := run(t.Context(), &api.Allowance{Iterations: 100}, 1, 3)
	if want := []int64{25, 75}; !slices.Equal(steps, want) || !slices.Equal(budget.Done(), want) || budget.CutShort() {
		t.Errorf("ran %v and reported %v, want %v", steps, budget.Done(), want)
	}
}

func TestWorkDoneAgainstTheClockCanBeRepeated(t *testing.T) {
	timed, steps := run(t.Context(), &api.Allowance{Think: durationpb.New(20 * time.Millisecond)}, 2, 1, 5)
	if _, again := run(t.Context(), &api.Allowance{Repeat: timed.Done()}, 2, 1, 5); !slices.Equal(steps, again) {
		t.Errorf("ran %v, then %v", steps, again)
	}
}

func TestNoAllowanceRunsNothing(t *testing.T) {
	if budget, steps := run(t.Context(), nil, 1); budget.Allowed() || steps[0] != 0 {
		t.Errorf("ran %v", steps)
	}
}

func TestTheDeadlineCutsASearchShort(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if budget, _ := run(ctx, &api.Allowance{Iterations: 1e15}, 1); !budget.CutShort() {
		t.Error("the search was not marked as cut short")
	}
}

func TestAPanicInAnyLaneReachesTheCaller(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	defer func() {
		if cause := recover(); cause != "boom" {
			t.Errorf("recovered %v", cause)
		}
	}()
	search.NewBudget(ctx, &api.Allowance{Think: durationpb.New(time.Minute)}).Run([]int{1, 1}, func(lane int) {
		if lane == 1 {
			panic("boom")
		}
	})
}

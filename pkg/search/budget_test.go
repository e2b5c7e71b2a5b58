package search_test

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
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

func TestCopiesFollowTheLanesOfAnEarlierAnswer(t *testing.T) {
	for _, c := range []struct{ lanes, searches, want int }{{0, 1, 1}, {1, 3, 1}, {3, 3, 1}, {2, 1, 2}, {6, 3, 2}, {1000, 1, 8}, {2, 0, 2}} {
		if got := search.NewBudget(t.Context(), &api.Allowance{Repeat: make([]int64, c.lanes)}).Copies(c.searches); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestSearchesThatLastUntilTheirDeadlineTakeTurns(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var group sync.WaitGroup
	var begun atomic.Int32
	searches := int32(runtime.GOMAXPROCS(0) + 1)
	for range searches {
		group.Go(func() {
			count := sync.OnceFunc(func() {
				if begun.Add(1) == searches {
					cancel()
				}
			})
			search.NewBudget(ctx, &api.Allowance{Think: durationpb.New(time.Hour)}).Run([]int{1}, func(int) { count() })
		})
	}
	if group.Wait(); begun.Load() != searches {
		t.Errorf("only %d of %d searches had a core", begun.Load(), searches)
	}
}

func TestASettledSearchCountsNoMoreIterations(t *testing.T) {
	budget := search.NewBudget(t.Context(), &api.Allowance{Think: durationpb.New(time.Minute)})
	if budget.Run([]int{1}, func(int) { budget.Settle() }); budget.Done()[0] != 1 {
		t.Errorf("it ran %v", budget.Done())
	}
}

// Package search runs anytime searches within a budget of CPU time or iterations.
package search

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// yieldEvery is how long a search holds a core before it lets answers and new requests through.
const yieldEvery = 500 * time.Microsecond

// cores holds a token for each running search, so that there are never more than can run at once.
// It is made on first use, once a program has had the chance to cap its threads.
var cores = sync.OnceValue(func() chan struct{} { return make(chan struct{}, runtime.GOMAXPROCS(0)) })

// waiting counts the requests in this process that are searching or want to.
var waiting atomic.Int32

// queued counts the workers that wait for a core.
var queued atomic.Int32

// Budget is one request's right to search. It is for one goroutine.
//
// A search is a set of independent lanes, each advanced an iteration at a time. A lane's state must
// depend only on how many iterations it has run, never on the clock: then the counts that Done
// reports reproduce the result on any number of cores.
type Budget struct {
	cancelled  <-chan struct{}
	stop       time.Time // zero if there is no deadline
	think      time.Duration
	iterations int64
	repeat     []int64

	width    int
	done     []int64
	cutShort bool
	settled  atomic.Bool
}

// NewBudget grants an allowance. Searches also stop a margin before the context's deadline.
func NewBudget(ctx context.Context, allowance *api.Allowance) *Budget {
	b := &Budget{
		cancelled: ctx.Done(), think: allowance.GetThink().AsDuration(),
		iterations: allowance.GetIterations(), repeat: allowance.GetRepeat(),
	}
	if deadline, ok := ctx.Deadline(); ok {
		b.stop = deadline.Add(-max(time.Until(deadline)/8, time.Millisecond))
	}
	return b
}

// Allowed reports whether there is anything to spend.
func (b *Budget) Allowed() bool { return b.think > 0 || b.iterations > 0 || len(b.repeat) > 0 }

// Trim keeps only a share of the thinking time.
func (b *Budget) Trim(share float64) { b.think = time.Duration(float64(b.think) * share) }

// Settle gives back the rest of the thinking time. A step may call it. Counted iterations are still all run.
func (b *Budget) Settle() { b.settled.Store(true) }

// Width is how many copies of an indivisible search to run as lanes. It is above 1 only when the
// deadline leaves one core too little time to spend the thinking time.
func (b *Budget) Width() int {
	if len(b.repeat) > 0 {
		return len(b.repeat)
	}
	return b.workers()
}

// Copies is how many times over to run some searches as lanes, so that every core in use has one.
func (b *Budget) Copies(searches int) int {
	const most = 8 // the best of the copies is chosen after the time is up
	return min((b.Width()-1)/max(searches, 1)+1, most)
}

// workers is fixed when first asked for, since the lanes are made to suit it. A busy process gives a search only one.
func (b *Budget) workers() int {
	if b.width == 0 {
		b.width = 1
		if b.think > 0 && !b.stop.IsZero() && int(waiting.Load()) < cap(cores()) {
			left := max(time.Until(b.stop), 1)
			b.width = min(int((b.think+left-1)/left), cap(cores()))
		}
	}
	return b.width
}

// Run spends the whole budget on lanes, in proportion to their positive weights. Call it once.
// Different lanes may be stepped at the same time. An iteration should take from 1 to 500 µs.
func (b *Budget) Run(weights []int, step func(lane int)) {
	if !b.Allowed() || len(weights) == 0 {
		return
	}
	b.done = make([]int64, len(weights))
	quotas := b.quotas(weights)
	workers := min(b.workers(), len(weights))
	waiting.Add(1)
	defer waiting.Add(-1)

	var group sync.WaitGroup
	var failure atomic.Value
	for first := 1; first < workers; first++ {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store([1]any{cause})
				}
			}()
			b.work(first, workers, weights, quotas, step)
		})
	}
	b.work(0, workers, weights, quotas, step)
	group.Wait()
	if cause, failed := failure.Load().([1]any); failed {
		panic(cause[0]) // on the request's goroutine, where the server recovers it
	}
	b.cutShort = quotas != nil && !slices.Equal(b.done, quotas)
}

// quotas gives each lane's iterations, or nil when the clock decides.
func (b *Budget) quotas(weights []int) []int64 {
	if len(b.repeat) == 0 && b.iterations == 0 {
		return nil
	}
	quotas := make([]int64, len(weights))
	if copy(quotas, b.repeat) > 0 {
		return quotas
	}
	total := int64(0)
	for _, weight := range weights {
		total += int64(weight)
	}
	for lane, weight := range weights {
		quotas[lane] = (b.iterations*int64(weight) + total - 1) / total
	}
	return quotas
}

// work steps every stride-th lane, always the one furthest behind its share.
func (b *Budget) work(first, stride int, weights []int, quotas []int64, step func(lane int)) {
	held := b.acquire()
	if !held {
		return
	}
	defer func() {
		if held {
			<-cores()
		}
	}()
	start := time.Now()
	limit := time.Duration(1<<63 - 1)
	if !b.stop.IsZero() {
		limit = b.stop.Sub(start)
	}
	share := limit
	if quotas == nil {
		share = b.think / time.Duration(stride)
	}
	// A search that would keep its core for most of the time left takes turns with those that wait, or they would get none.
	takesTurns := quotas == nil && share > limit/2
	done := make([]int64, len(weights)) // private, so that workers share no cache line
	defer func() {
		for lane := first; lane < len(done); lane += stride {
			b.done[lane] = done[lane]
		}
	}()
	for yielded, away := time.Duration(0), time.Duration(0); ; {
		next := -1
		for lane := first; lane < len(weights); lane += stride {
			open := quotas == nil || done[lane] < quotas[lane]
			if open && (next < 0 || done[lane]*int64(weights[next]) < done[next]*int64(weights[lane])) {
				next = lane
			}
		}
		spent := time.Since(start)
		if next < 0 || spent >= limit || spent-away >= share || quotas == nil && b.settled.Load() {
			return
		}
		if spent-yielded >= yieldEvery {
			yielded = spent
			if runtime.Gosched(); b.abandoned() {
				return
			}
			if crowd := int(waiting.Load()); quotas == nil && crowd > cap(cores()) {
				share = b.think * time.Duration(cap(cores())) / time.Duration(crowd*stride)
			}
			if takesTurns && queued.Load() > 0 {
				<-cores()
				if held = b.acquire(); !held {
					return
				}
				if yielded = time.Since(start); yielded >= limit {
					return
				}
				away += yielded - spent
			}
		}
		step(next)
		done[next]++
	}
}

// acquire waits for a core, unless the time runs out first.
func (b *Budget) acquire() bool {
	select {
	case cores() <- struct{}{}:
		return true
	default:
	}
	queued.Add(1)
	defer queued.Add(-1)
	var expired <-chan time.Time
	if !b.stop.IsZero() {
		expired = time.After(time.Until(b.stop))
	}
	select {
	case cores() <- struct{}{}:
		return true
	case <-expired:
	case <-b.cancelled:
	}
	return false
}

func (b *Budget) abandoned() bool {
	select {
	case <-b.cancelled:
		return true
	default:
		return false
	}
}

// Done gives the iterations that each lane ran.
func (b *Budget) Done() []int64 { return b.done }

// CutShort reports whether the deadline stopped a search before its iterations were done.
func (b *Budget) CutShort() bool { return b.cutShort }

package gateway

import (
	"context"
	"runtime"
	"sync"
	"time"
)

const (
	placesPerCore = 8
	// lease is the longest that a turn keeps its place, so that a frozen engine cannot stop the queue.
	lease = 100 * time.Millisecond
	// congestionTime is how long the queue must stand, never emptying, to be more than a burst.
	congestionTime = 250 * time.Millisecond
)

// queue bounds the turns being decoded and surveyed at once. Without it, overload would make requests
// wait for a core before anything had noted their arrival, and that time would come out of no budget.
type queue struct {
	places chan struct{}

	mu      sync.Mutex
	waiting int
	formed  time.Time // when it was last empty
}

func newQueue() *queue {
	return &queue{places: make(chan struct{}, placesPerCore*runtime.GOMAXPROCS(0))}
}

// enter waits for a place, first come first served. At the latest time it goes ahead without one.
func (q *queue) enter(ctx context.Context, latest time.Time) (leave func()) {
	select {
	case q.places <- struct{}{}:
	default:
		if !q.wait(ctx, latest) {
			return func() {}
		}
	}
	free := func() { <-q.places }
	expiry := time.AfterFunc(lease, free)
	return func() {
		if expiry.Stop() {
			free()
		}
	}
}

func (q *queue) wait(ctx context.Context, latest time.Time) (placed bool) {
	_, span := tracer().Start(ctx, "queue")
	defer span.End()
	q.grow(1)
	defer q.grow(-1)
	select {
	case q.places <- struct{}{}:
		return true
	case <-time.After(time.Until(latest)):
	case <-ctx.Done():
	}
	return false
}

func (q *queue) grow(by int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiting == 0 {
		q.formed = time.Now()
	}
	q.waiting += by
}

// state gives the number of turns waiting, and whether the queue has stood too long.
func (q *queue) state() (waiting int, congested bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.waiting, q.waiting > 0 && time.Since(q.formed) > congestionTime
}

// thinkShare is the part of its thinking time that each turn may spend: the longer the queue, the less.
func (q *queue) thinkShare() float64 {
	waiting, _ := q.state()
	return float64(cap(q.places)) / float64(cap(q.places)+waiting)
}

package gateway

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	failuresToOpen = 3
	// openTime is how long a failure keeps a breaker open.
	openTime   = time.Second
	probeEvery = 100 * time.Millisecond
)

var (
	errSkipped  = errors.New("the engine has been failing")
	errNoReport = errors.New("the engine sent no report")
)

// breakers holds a breaker for each engine and wave. Each Match message has its own set, so that rules
// or a doctrine that upset an engine do not take it away from other games.
type breakers struct{ byCall sync.Map }

func (all *breakers) of(engine string, wave api.Wave) *breaker {
	key := struct {
		engine string
		wave   api.Wave
	}{engine, wave}
	b, found := all.byCall.Load(key)
	if !found {
		b, _ = all.byCall.LoadOrStore(key, new(breaker))
	}
	return b.(*breaker)
}

// breaker keeps turns from waiting on an engine that is failing. While it is open, some turns' calls
// are still made, in the background, and the first to succeed closes it.
type breaker struct {
	mu        sync.Mutex
	failures  int // in a row
	failedAt  time.Time
	tooLittle time.Duration // the most time in which the engine has failed to answer
	probing   bool
	probedAt  time.Time
}

// check says whether to skip a call that has this much time, and if so whether to probe with it.
func (b *breaker) check(allowed time.Duration) (skip, probe bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failures < failuresToOpen || time.Since(b.failedAt) > openTime || allowed/2 > b.tooLittle {
		return false, false
	}
	if probe = !b.probing && time.Since(b.probedAt) >= probeEvery; probe {
		b.probing, b.probedAt = true, time.Now()
	}
	return true, probe
}

func (b *breaker) record(err error, allowed time.Duration, probe bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.probing = b.probing && !probe
	switch status.Code(err) {
	case codes.OK:
		b.failures, b.tooLittle = 0, 0
	case codes.Canceled: // the caller left, which says nothing of the engine
	case codes.DeadlineExceeded:
		b.failures, b.failedAt, b.tooLittle = b.failures+1, time.Now(), max(b.tooLittle, allowed)
	default:
		b.failures, b.failedAt, b.tooLittle = b.failures+1, time.Now(), math.MaxInt64
	}
}

// ask gets a usable report from an engine, unless its breaker is open. The context has a deadline.
func (t *turn) ask(ctx context.Context, p *peer, wave api.Wave, brief *api.Brief) (*api.Report, error) {
	deadline, _ := ctx.Deadline()
	allowed, b := time.Until(deadline), t.breakers.of(p.name, wave)
	skip, probe := b.check(allowed)
	if !skip {
		report, err := usableReport(ctx, p, wave, brief, t.rules.Catalog, t.world)
		b.record(err, allowed, false)
		return report, err
	}
	if probe {
		brief, catalog, w := proto.CloneOf(brief), t.rules.Catalog, t.world.Clone() // the match moves on meanwhile
		go func() {
			ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
			defer cancel()
			_, err := usableReport(ctx, p, wave, brief, catalog, w)
			b.record(err, allowed, true)
		}()
	}
	return nil, errSkipped
}

func usableReport(ctx context.Context, p *peer, wave api.Wave, brief *api.Brief, c *world.Catalog, w *world.World) (*api.Report, error) {
	report, err := p.ask(ctx, wave, brief)
	switch {
	case err != nil:
		return nil, err
	case report == nil:
		return nil, errNoReport
	}
	return report, engine.CheckReport(c, w, report)
}

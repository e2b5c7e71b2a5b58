package mesh

import (
	"context"
	"sync"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// Spans are passed on after this long, or once there are this many.
const gatherTime, gatherSpans = 50 * time.Millisecond, 128

// gatherer passes ended spans on in bunches. The SDK's batcher wakes a thread for each that it is
// given, which on a short turn costs more than recording them.
type gatherer struct {
	sdktrace.SpanProcessor
	mu    sync.Mutex
	spans []sdktrace.ReadOnlySpan
}

func (g *gatherer) OnEnd(span sdktrace.ReadOnlySpan) {
	g.mu.Lock()
	g.spans = append(g.spans, span)
	held := len(g.spans)
	g.mu.Unlock()
	switch held {
	case 1:
		time.AfterFunc(gatherTime, g.pass)
	case gatherSpans:
		go g.pass()
	}
}

// pass holds the lock throughout, so that a flush cannot overtake it. The batcher never blocks.
func (g *gatherer) pass() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, span := range g.spans {
		g.SpanProcessor.OnEnd(span)
	}
	g.spans = nil
}

func (g *gatherer) ForceFlush(ctx context.Context) error {
	g.pass()
	return g.SpanProcessor.ForceFlush(ctx)
}

func (g *gatherer) Shutdown(ctx context.Context) error {
	g.pass()
	return g.SpanProcessor.Shutdown(ctx)
}

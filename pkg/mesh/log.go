// Package mesh serves, dials, traces and logs, in the same way for all four services.
package mesh

import (
	"context"

	"github.com/hashicorp/go-hclog"
	"go.opentelemetry.io/otel/trace"
)

// WithTrace gives a logger whose lines carry the id of the context's trace, if it has one.
func WithTrace(ctx context.Context, log hclog.Logger) hclog.Logger {
	if span := trace.SpanContextFromContext(ctx); span.HasTraceID() {
		return log.With("trace_id", span.TraceID().String())
	}
	return log
}

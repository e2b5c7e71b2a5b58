package gateway

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// play answers a turn once, however often it is sent, and gives it a span, metrics and log lines.
func (s *Service) play(ctx context.Context, m *match, in *api.Turn, arrived time.Time, opts ...trace.SpanStartOption) (*api.Answer, error) {
	return m.once(in, func() (answer *api.Answer, err error) {
		ctx, span := tracer().Start(ctx, "turn", append(opts, trace.WithTimestamp(arrived))...)
		defer span.End()
		if answer, err = s.answer(ctx, m, in, arrived); err != nil {
			span.SetStatus(codes.Error, mesh.SpanText(err.Error()))
			return nil, err
		}
		elapsed := time.Since(arrived)
		answer.Elapsed = durationpb.New(elapsed)
		if id := span.SpanContext().TraceID(); id.IsValid() {
			answer.TraceId = id.String()
		}
		left := timeAllowed(ctx, in.GetBudget(), arrived) - elapsed
		describeTurn(span, m, answer, left)
		if !errors.Is(ctx.Err(), context.Canceled) { // a caller that hangs up is no failure of the engines
			s.metrics.count(answer, left)
			s.logAnswer(answer)
		}
		m.keep(in, answer)
		return answer, nil
	})
}

func describeTurn(span trace.Span, m *match, answer *api.Answer, left time.Duration) {
	if !span.IsRecording() {
		return
	}
	span.SetAttributes(
		attribute.String("turnmesh.game", mesh.SpanText(m.rules.Spec.GetName())),
		attribute.Int("turnmesh.turn", int(answer.GetTurn())),
		attribute.Int("turnmesh.orders", len(answer.GetOrders())),
		attribute.Bool("turnmesh.degraded", answer.GetDegraded()),
		mesh.TimeLeft(left),
	)
	var missing []string
	for _, call := range answer.GetCalls() {
		if call.GetOutcome() != api.Outcome_OUTCOME_OK {
			missing = append(missing, call.GetEngine()+" "+waveNames[call.GetWave()]+" "+outcomeName(call))
		}
	}
	if answer.GetDegraded() {
		span.SetStatus(codes.Error, "degraded: "+cmp.Or(strings.Join(missing, ", "), "directives ran out of time"))
	}
}

// describeCall marks the gateway's span of a call, which is there even if the engine is dead.
func describeCall(span trace.Span, call *api.Call) {
	if !span.IsRecording() {
		return
	}
	var iterations int64
	for _, n := range call.GetIterations() {
		iterations += n
	}
	span.SetAttributes(
		attribute.String("turnmesh.outcome", outcomeName(call)),
		attribute.Int("turnmesh.searches", len(call.GetIterations())),
		attribute.Int64("turnmesh.iterations", iterations),
	)
	if call.GetOutcome() != api.Outcome_OUTCOME_OK {
		span.SetStatus(codes.Error, mesh.SpanText(call.GetError()))
	}
}

func (s *Service) logAnswer(answer *api.Answer) {
	for _, call := range answer.GetCalls() {
		// Under load, an outage would otherwise write thousands of lines a second.
		if call.GetError() != "" && s.warnings.Allow() {
			s.log.Warn("engine failed", "trace_id", answer.GetTraceId(), "turn", answer.GetTurn(),
				"engine", call.GetEngine(), "outcome", outcomeName(call), "error", call.GetError())
		}
	}
	if s.log.IsDebug() {
		s.log.Debug("answered", "trace_id", answer.GetTraceId(), "turn", answer.GetTurn(),
			"orders", len(answer.GetOrders()), "elapsed", answer.GetElapsed().AsDuration())
	}
}

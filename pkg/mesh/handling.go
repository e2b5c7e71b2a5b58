package mesh

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"go.opentelemetry.io/otel"
	otelcodes "go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// ownMethods starts the name of every method but those of health checks and reflection, which are not traced.
const ownMethods = "/turnmesh.v1."

// handling is what surrounds every call that a service takes: a span, a log of failures, and recovery from panics.
type handling struct{ log hclog.Logger }

func (h handling) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
	if name, own := strings.CutPrefix(info.FullMethod, ownMethods); own {
		var span trace.Span
		ctx, span = otel.Tracer(tracerName).Start(receiveTrace(ctx), name, trace.WithSpanKind(trace.SpanKindServer))
		if deadline, ok := ctx.Deadline(); ok && span.IsRecording() {
			span.SetAttributes(TimeLeft(time.Until(deadline)))
		}
		defer func() {
			if err != nil {
				span.SetStatus(otelcodes.Error, SpanText(status.Convert(err).Message()))
			}
			span.End()
		}()
	}
	defer h.finish(ctx, info.FullMethod, &err)
	return handler(ctx, request)
}

// stream starts no span, since one would gather a whole match into a single trace.
func (h handling) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) (err error) {
	ctx := receiveTrace(stream.Context())
	defer h.finish(ctx, info.FullMethod, &err)
	return handler(service, &serverStream{stream, ctx})
}

func (h handling) finish(ctx context.Context, method string, err *error) {
	if cause := recover(); cause != nil {
		WithTrace(ctx, h.log).Error("recovered from a panic", "method", method, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
		*err = status.Error(codes.Internal, "the service failed; its log has the details")
		return
	}
	if *err == nil {
		return
	}
	result, ok := status.FromError(*err)
	if !ok {
		result = status.FromContextError(cmp.Or(ctx.Err(), *err)) // once the caller has hung up, a send fails in many ways
	}
	*err = result.Err()
	level := hclog.Debug // the caller is told, and can fix it
	if code := result.Code(); code == codes.Internal || code == codes.Unknown {
		level = hclog.Error
	}
	WithTrace(ctx, h.log).Log(level, "call failed", "method", method, "code", result.Code(), "error", result.Message())
}

type serverStream struct {
	grpc.ServerStream
	ctx context.Context
}

func (s *serverStream) Context() context.Context { return s.ctx }

func (s *serverStream) RecvMsg(into any) error { return tryDecoding(s.ServerStream.RecvMsg, into) }

package mesh

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/hashicorp/go-hclog"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc/metadata"
)

const (
	tracerName = "github.com/turnmesh/turnmesh/pkg/mesh"
	// flushTime is the most that a dead collector can delay an exit.
	flushTime = time.Second
)

// StartTracing sets the process's tracer provider from the standard OTEL_* variables. Unless they name an
// exporter or an endpoint, turns get trace ids but nothing is recorded or sent. Call stop before exiting.
func StartTracing(ctx context.Context, service string, log hclog.Logger) (stop func(), err error) {
	// OpenTelemetry's own messages quote the settings that it cannot parse, and a header may hold a secret.
	withoutValues := funcr.Options{RenderArgsHook: func([]any) []any { return nil }}
	otel.SetLogger(funcr.New(func(_, message string) { log.Warn("tracing is set up wrongly", "detail", message) }, withoutValues))
	exporter, err := newExporter(ctx)
	if err != nil {
		return nil, err
	}
	options := []sdktrace.TracerProviderOption{sdktrace.WithSampler(sdktrace.NeverSample())}
	if exporter != nil {
		self, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", service)), resource.WithTelemetrySDK(), resource.WithFromEnv())
		if err != nil {
			return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
		}
		batcher := &gatherer{SpanProcessor: sdktrace.NewBatchSpanProcessor(exporter)}
		options = []sdktrace.TracerProviderOption{sdktrace.WithSpanProcessor(batcher), sdktrace.WithResource(self)}
	}
	provider := sdktrace.NewTracerProvider(options...)
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("tracing failed", "error", err) }))
	otel.SetTracerProvider(provider)
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTime)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			log.Warn("the last spans were not sent", "error", err)
		}
	}, nil
}

// newExporter gives nil if none is asked for.
func newExporter(ctx context.Context) (sdktrace.SpanExporter, error) {
	otlp := func(setting string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+setting), os.Getenv("OTEL_EXPORTER_OTLP_"+setting))
	}
	switch name := os.Getenv("OTEL_TRACES_EXPORTER"); {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), name == "none", name == "" && otlp("ENDPOINT") == "":
		return nil, nil
	case name != "" && name != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER is %q; use otlp or none", name)
	}
	switch protocol := otlp("PROTOCOL"); protocol {
	case "grpc":
		return otlptracegrpc.New(ctx)
	case "http/protobuf", "":
		return otlptracehttp.New(ctx)
	default:
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q; use grpc or http/protobuf", protocol)
	}
}

// TimeLeft is the span attribute for the time until a deadline.
func TimeLeft(left time.Duration) attribute.KeyValue {
	return attribute.Float64("turnmesh.time_left_ms", float64(left.Microseconds())/1000)
}

// SpanText makes a caller's text fit for a span. One string that is not UTF-8 would lose a whole batch of spans.
func SpanText(text string) string { return strings.ToValidUTF8(text[:min(len(text), 500)], "?") }

// sendTrace puts the context's span in the headers of its calls.
func sendTrace(ctx context.Context) context.Context {
	if !trace.SpanContextFromContext(ctx).IsValid() {
		return ctx
	}
	headers := outgoingHeaders{ctx: ctx}
	propagation.TraceContext{}.Inject(ctx, &headers)
	return headers.ctx
}

// receiveTrace makes the caller's span the context's own.
func receiveTrace(ctx context.Context) context.Context {
	return propagation.TraceContext{}.Extract(ctx, incomingHeaders{ctx: ctx})
}

type outgoingHeaders struct {
	propagation.MapCarrier // for the methods that Inject does not call
	ctx                    context.Context
}

func (h *outgoingHeaders) Set(key, value string) {
	h.ctx = metadata.AppendToOutgoingContext(h.ctx, key, value)
}

type incomingHeaders struct {
	propagation.MapCarrier // for the methods that Extract does not call
	ctx                    context.Context
}

func (h incomingHeaders) Get(key string) string {
	if values := metadata.ValueFromIncomingContext(h.ctx, key); len(values) > 0 {
		return values[0]
	}
	return ""
}

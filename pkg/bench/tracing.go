package bench

import (
	"io"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/hashicorp/go-hclog"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/trace"

	"github.com/turnmesh/turnmesh/pkg/mesh"
)

const endpointSetting = "OTEL_EXPORTER_OTLP_ENDPOINT"

// forgetTraceSettings keeps the user's collector, and their sampling, out of the run and its children.
func forgetTraceSettings() {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "OTEL_") {
			_ = os.Unsetenv(name)
		}
	}
}

// collector gives the address of a server in this process that takes spans and drops them.
func (l *lab) collector() (string, error) {
	return shared(l, "collector", func() (string, error) {
		listener, err := new(net.ListenConfig).Listen(l.ctx, "tcp", loopback+"0")
		if err != nil {
			return "", err
		}
		sink := &http.Server{ReadHeaderTimeout: startWait, Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
		})}
		go func() { _ = sink.Serve(listener) }() // it ends only when closed
		l.onClose(func() { _ = sink.Close() })
		return "http://" + listener.Addr().String(), nil
	})
}

// tracedFour is four processes that record and send every span.
func tracedFour(l *lab) (*venue, error) {
	return shared(l, "traced four", func() (*venue, error) {
		endpoint, err := l.collector()
		if err != nil {
			return nil, err
		}
		return l.cluster([]string{endpointSetting + "=" + endpoint}, serveCommand, serveCommand)
	})
}

// traced runs a pass with this process recording and sending every span.
func (l *lab) traced(pass func(*stopwatch) error) func(*stopwatch) error {
	return func(w *stopwatch) error {
		defer otel.SetTracerProvider(otel.GetTracerProvider())
		provider, err := shared(l, "provider", func() (trace.TracerProvider, error) {
			endpoint, err := l.collector()
			if err != nil {
				return nil, err
			}
			_ = os.Setenv(endpointSetting, endpoint) // the name is sound
			defer forgetTraceSettings()
			stop, err := mesh.StartTracing(l.ctx, "turnmesh", hclog.Default())
			if err == nil {
				l.onClose(stop)
			}
			return otel.GetTracerProvider(), err
		})
		if err != nil {
			return err
		}
		otel.SetTracerProvider(provider)
		return pass(w)
	}
}

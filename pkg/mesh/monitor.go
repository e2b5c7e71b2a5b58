package mesh

import (
	"net"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// NewRegistry holds the metrics that every process has: memory, CPU, goroutines and garbage collection.
func NewRegistry() *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return registry
}

// Monitor answers /metrics, /healthz and /readyz over plain HTTP, as Prometheus and Kubernetes probes ask
// for them, until it is closed. Its Addr is the address bound. Only insecure lets it listen beyond loopback.
func Monitor(address string, insecure bool, metrics prometheus.Gatherer, ready func() bool) (*http.Server, error) {
	resolved, err := Access{Insecure: insecure}.Resolve(address)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	routes.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !ready() {
			http.Error(w, "shutting down", http.StatusServiceUnavailable)
		}
	})
	server := &http.Server{
		Addr: listener.Addr().String(), Handler: routes,
		ReadTimeout: handshakeWait, WriteTimeout: handshakeWait, IdleTimeout: maxIdle, MaxHeaderBytes: maxHeaders,
	}
	go func() { _ = server.Serve(listener) }() // it ends only when closed
	return server, nil
}

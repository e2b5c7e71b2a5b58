// Package gateway answers a game's turns: it keeps the match's memory, asks the engines, and merges
// their proposals into legal orders.
package gateway

import (
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"github.com/turnmesh/turnmesh/internal/cache"
	"github.com/turnmesh/turnmesh/pkg/api"
)

// DefaultIdleTime is how long a stream may wait between turns before it is handed its memory and ended.
const DefaultIdleTime = 10 * time.Minute

// Engines are the services that the gateway asks.
type Engines struct {
	Planner api.PlannerServiceClient
	Pathing api.PathingServiceClient
	Battle  api.BattleServiceClient
}

// Service is the gateway.
type Service struct {
	api.UnimplementedGatewayServiceServer

	engines   []*peer
	settings  *cache.Cache[string, *setting]
	encodings *cache.Cache[string, *setting] // by the bytes that callers sent, which differ with the order of maps
	admission *admission
	recorder  Recorder // may be nil

	idleTime, stallTime time.Duration
	draining            <-chan struct{}
	drain               func()

	log      hclog.Logger
	warnings *rate.Limiter
	registry prometheus.Registerer
	metrics  *metrics
}

// Option changes a gateway's defaults.
type Option func(*Service)

// WithMaxMatches sets how many matches the gateway takes on at once. The default is 128 a core.
func WithMaxMatches(n int) Option { return func(s *Service) { s.admission.maxMatches = n } }

// WithIdleTime replaces DefaultIdleTime.
func WithIdleTime(d time.Duration) Option { return func(s *Service) { s.idleTime = d } }

// WithMetrics publishes the gateway's metrics.
func WithMetrics(registry prometheus.Registerer) Option {
	return func(s *Service) { s.registry = registry }
}

// New makes a gateway in front of three engines.
func New(engines Engines, log hclog.Logger, options ...Option) *Service {
	draining := make(chan struct{})
	s := &Service{
		engines: peers(engines), settings: cache.New[string, *setting](cachedSettings), admission: newAdmission(),
		encodings: cache.New[string, *setting](cachedEncodings),
		idleTime:  DefaultIdleTime, stallTime: stallTime, draining: draining, drain: sync.OnceFunc(func() { close(draining) }),
		log: log, warnings: rate.NewLimiter(2, 20),
	}
	for _, option := range options {
		option(s)
	}
	s.metrics = newMetrics(s.registry, s.admission)
	return s
}

package gateway

import (
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/turnmesh/turnmesh/pkg/api"
)

type metrics struct {
	turns          prometheus.Histogram
	late, degraded prometheus.Counter
	calls          *prometheus.HistogramVec
	outcomes       *prometheus.CounterVec
}

// newMetrics registers nothing if the registry is nil.
func newMetrics(registry prometheus.Registerer, a *admission) *metrics {
	add := promauto.With(registry)
	seconds := []float64{.0005, .001, .002, .005, .01, .02, .05, .1, .2, .5, 1, 2, 5}
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "turnmesh_matches", Help: "Open Play streams, and Decide calls in hand."}, func() float64 {
		matches, _ := a.counts()
		return float64(matches)
	})
	add.NewCounterFunc(prometheus.CounterOpts{Name: "turnmesh_matches_refused_total", Help: "Matches refused for lack of room."}, func() float64 {
		_, refused := a.counts()
		return float64(refused)
	})
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "turnmesh_turns_waiting", Help: "Turns in the queue."}, func() float64 {
		waiting, _ := a.queue.state()
		return float64(waiting)
	})
	return &metrics{
		turns:    add.NewHistogram(prometheus.HistogramOpts{Name: "turnmesh_turn_seconds", Help: "Time from a turn's arrival to its answer.", Buckets: seconds}),
		late:     add.NewCounter(prometheus.CounterOpts{Name: "turnmesh_turns_late_total", Help: "Turns answered after their deadline."}),
		degraded: add.NewCounter(prometheus.CounterOpts{Name: "turnmesh_turns_degraded_total", Help: "Turns answered without all of an engine's work."}),
		calls: add.NewHistogramVec(prometheus.HistogramOpts{Name: "turnmesh_engine_seconds", Help: "Time that a call to an engine took.", Buckets: seconds},
			[]string{"engine", "wave"}),
		outcomes: add.NewCounterVec(prometheus.CounterOpts{Name: "turnmesh_engine_calls_total", Help: "Calls to engines, by how they ended."},
			[]string{"engine", "outcome"}),
	}
}

func (m *metrics) count(answer *api.Answer, left time.Duration) {
	m.turns.Observe(answer.GetElapsed().AsDuration().Seconds())
	if left < 0 {
		m.late.Inc()
	}
	if answer.GetDegraded() {
		m.degraded.Inc()
	}
	for _, call := range answer.GetCalls() {
		m.outcomes.WithLabelValues(call.GetEngine(), outcomeName(call)).Inc()
		if call.GetOutcome() != api.Outcome_OUTCOME_SKIPPED {
			m.calls.WithLabelValues(call.GetEngine(), waveNames[call.GetWave()]).Observe(call.GetElapsed().AsDuration().Seconds())
		}
	}
}

func outcomeName(call *api.Call) string {
	return strings.ToLower(strings.TrimPrefix(call.GetOutcome().String(), "OUTCOME_"))
}

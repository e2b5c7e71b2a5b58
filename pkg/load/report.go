package load

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// Report is what the clients saw.
type Report struct {
	Seconds float64 `json:"seconds"`

	Opened      int    `json:"opened"`      // matches played
	Peak        int    `json:"peak"`        // the most at once
	Refused     int    `json:"refused"`     // attempts to open one that got ResourceExhausted
	Unreachable int    `json:"unreachable"` // attempts that found no gateway
	Resumes     int    `json:"resumes"`     // moves to a new stream in mid-match
	Lost        int    `json:"lost"`        // matches that ended in an error
	FirstError  string `json:"first_error,omitempty"`

	Turns     int     `json:"turns"`
	Late      int     `json:"late"`
	WorstLate float64 `json:"worst_late_ms"` // by how much
	Degraded  int     `json:"degraded"`
	Illegal   int     `json:"illegal"` // orders

	Latency Latency `json:"latency_ms"`
}

// Latency is the distribution of the time from sending a turn to having its answer, in milliseconds.
type Latency struct {
	Median float64 `json:"p50"`
	P90    float64 `json:"p90"`
	P99    float64 `json:"p99"`
	P999   float64 `json:"p999"`
	Max    float64 `json:"max"`
}

// Summarize gives the distribution of times, which it sorts.
func Summarize(times []time.Duration) Latency {
	if len(times) == 0 {
		return Latency{}
	}
	slices.Sort(times)
	at := func(share float64) float64 { return milliseconds(times[int(math.Ceil(share*float64(len(times))))-1]) }
	return Latency{at(.5), at(.9), at(.99), at(.999), at(1)}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

type tally struct {
	deadline time.Duration

	mu    sync.Mutex
	sums  Report
	open  int
	times []time.Duration
}

func newTally(deadline time.Duration) *tally { return &tally{deadline: deadline} }

func (t *tally) edit(change func(*Report)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.sums)
}

func (t *tally) opened(matches int) {
	t.edit(func(r *Report) {
		t.open += matches
		r.Opened, r.Peak = r.Opened+matches, max(r.Peak, t.open)
	})
}

func (t *tally) anyOpened() (opened bool) {
	t.edit(func(r *Report) { opened = r.Opened > 0 })
	return opened
}

func (t *tally) closed(matches, resumes int) {
	t.edit(func(r *Report) { t.open, r.Resumes = t.open-matches, r.Resumes+resumes })
}

func (t *tally) turnedAway(refused bool) {
	t.edit(func(r *Report) {
		if refused {
			r.Refused++
		} else {
			r.Unreachable++
		}
	})
}

func (t *tally) lost(errs []error) {
	t.edit(func(r *Report) {
		if r.Lost += len(errs); r.FirstError == "" {
			r.FirstError = errs[0].Error()
		}
	})
}

func (t *tally) stepped(illegal []int) {
	t.edit(func(r *Report) {
		for _, n := range illegal {
			r.Illegal += n
		}
	})
}

// answered gives the number of turns so far.
func (t *tally) answered(answer *api.Answer, took time.Duration) (turns int) {
	t.edit(func(r *Report) {
		if took > t.deadline {
			r.Late, r.WorstLate = r.Late+1, max(r.WorstLate, milliseconds(took-t.deadline))
		}
		if answer.GetDegraded() {
			r.Degraded++
		}
		t.times = append(t.times, took)
		turns = len(t.times)
	})
	return turns
}

// report is called once all games have stopped.
func (t *tally) report(elapsed time.Duration) *Report {
	t.sums.Seconds, t.sums.Turns, t.sums.Latency = milliseconds(elapsed)/1000, len(t.times), Summarize(t.times)
	return &t.sums
}

package gateway

import (
	"runtime"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const (
	matchesPerCore = 128
	// A gateway is congested when, for a whole congestionTime, more than queuePerCore turns a core have
	// been in hand and not one has been surveyed within easySurvey. A burst clears sooner than that,
	// one huge board makes no queue, and long searches do not slow a survey.
	congestionTime = 250 * time.Millisecond
	queuePerCore   = 4
	easySurvey     = 25 * time.Millisecond
)

// admission decides which matches a gateway takes on.
type admission struct {
	maxMatches, maxQueue int

	mu       sync.Mutex
	matches  int // open streams, and calls to Decide
	turns    int // being answered
	lastEasy time.Time
	refused  int
}

func newAdmission() *admission {
	cores := runtime.GOMAXPROCS(0)
	return &admission{maxMatches: matchesPerCore * cores, maxQueue: queuePerCore * cores}
}

// admit takes a place, to be released. A running match, one that comes with memory, is let in
// regardless of load up to twice the limit, so that a gateway can take over from one that died.
func (a *admission) admit(running bool) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	var why string
	switch {
	case a.matches >= 2*a.maxMatches, a.matches >= a.maxMatches && !running:
		why = "holds as many matches as it may"
	case a.congestedLocked() && !running:
		why = "is too busy for another match"
	default:
		a.matches++
		return nil
	}
	a.refused++
	return status.Errorf(codes.ResourceExhausted, "this gateway %s; try again later, or add a replica", why)
}

func (a *admission) release() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.matches--
}

func (a *admission) congestedLocked() bool {
	return a.turns > a.maxQueue && time.Since(a.lastEasy) > congestionTime
}

func (a *admission) turnBegan() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.turns <= a.maxQueue {
		a.lastEasy = time.Now()
	}
	a.turns++
}

// turnEnded notes how long the turn's survey took.
func (a *admission) turnEnded(survey time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if survey <= easySurvey {
		a.lastEasy = time.Now()
	}
	a.turns--
}

func (a *admission) counts() (matches, refused int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.matches, a.refused
}

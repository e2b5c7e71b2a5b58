package gateway

import (
	"runtime"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const matchesPerCore = 128

// admission decides which matches a gateway takes on.
type admission struct {
	maxMatches int
	queue      *queue

	mu      sync.Mutex
	matches int // open streams, and calls to Decide
	refused int
}

func newAdmission() *admission {
	return &admission{maxMatches: matchesPerCore * runtime.GOMAXPROCS(0), queue: newQueue()}
}

// admit takes a place, to be released. A running match, one that comes with memory, is let in
// regardless of load up to twice the limit, so that a gateway can take over from one that died.
func (a *admission) admit(running bool) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	_, congested := a.queue.state()
	var why string
	switch {
	case a.matches >= 2*a.maxMatches, a.matches >= a.maxMatches && !running:
		why = "holds as many matches as it may"
	case congested && !running:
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

func (a *admission) counts() (matches, refused int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.matches, a.refused
}

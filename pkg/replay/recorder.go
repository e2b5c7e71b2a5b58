package replay

import (
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/hashicorp/go-hclog"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/tape"
	"github.com/turnmesh/turnmesh/services/gateway"
)

// maxParked bounds the files kept open for matches that may go on. Past it, the longest parked is closed.
const maxParked = 256

// Recorder keeps a file for each side that a gateway plays. Calls to Decide share a file for as long as
// each brings the memory that the last one returned. A recording that fails is logged, and play goes on.
type Recorder struct {
	files   *tape.Files
	log     hclog.Logger
	closing sync.WaitGroup

	mu     sync.Mutex
	parked map[uint64]*gatewayTape // by the hash of a memory
	open   map[*gatewayTape]bool
}

// NewRecorder makes a recorder, to be closed after the gateway has stopped.
func NewRecorder(files *tape.Files, log hclog.Logger) *Recorder {
	return &Recorder{files: files, log: log, parked: map[uint64]*gatewayTape{}, open: map[*gatewayTape]bool{}}
}

// gatewayTape makes its file at the first turn, so that a match that is only checked leaves none.
type gatewayTape struct {
	*Recorder
	match    *api.Match
	memory   []byte
	track    *tape.Track
	path     string
	parkedAt time.Time
}

// Open implements gateway.Recorder.
func (r *Recorder) Open(match *api.Match, memory []byte) gateway.Tape {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := xxhash.Sum64(memory)
	if t := r.parked[key]; t != nil && t.match.GetDoctrine().String() == match.GetDoctrine().String() {
		delete(r.parked, key)
		return t
	}
	return &gatewayTape{Recorder: r, match: match, memory: memory}
}

func (t *gatewayTape) Add(turn *api.Turn, answer *api.Answer) {
	if t.track == nil {
		w, path, err := t.files.Create(t.match.GetRules().GetName())
		if err != nil {
			t.log.Warn("recording failed", "error", err)
		}
		t.track, t.path, t.memory = w.Seat(int(t.match.GetSide()), t.match, t.memory), path, nil
		t.mu.Lock()
		t.open[t] = true
		t.mu.Unlock()
	}
	t.track.Add(turn, answer)
}

func (t *gatewayTape) Park(memory []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.track == nil || len(memory) == 0 {
		t.finishLocked(t)
		return
	}
	key := xxhash.Sum64(memory)
	t.finishLocked(t.parked[key])
	t.parked[key], t.parkedAt = t, time.Now()
	if len(t.parked) > maxParked {
		for other, parked := range t.parked {
			if parked.parkedAt.Before(t.parked[key].parkedAt) {
				key = other
			}
		}
		t.finishLocked(t.parked[key])
		delete(t.parked, key)
	}
}

func (r *Recorder) finishLocked(t *gatewayTape) {
	if !r.open[t] {
		return
	}
	delete(r.open, t)
	r.closing.Go(func() {
		if err := t.track.Close(); err != nil {
			r.log.Warn("recording failed", "file", t.path, "error", err)
		}
	})
}

// Close finishes every replay.
func (r *Recorder) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for t := range r.open {
		r.finishLocked(t)
	}
	r.closing.Wait()
	return nil
}

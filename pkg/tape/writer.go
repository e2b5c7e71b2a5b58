// Package tape writes replays, which package replay reads. The format is in docs/watching.md.
package tape

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/turnmesh/turnmesh/pkg/account"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// A replay is the magic, a version byte, and entries. Each is its length, then a Zstandard frame of its
// own, so any turn can be read alone and a file that is cut short loses only its last entry.
const (
	Magic   = "turnmesh replay\n"
	Version = 1
	// MaxEntry holds the largest request with the largest answer.
	MaxEntry = 2 * mesh.MaxMessage
	// maxBacklog is how many bytes may wait for a slow disk.
	maxBacklog = 2 * MaxEntry
	// When turns come faster than this, they are written together, which costs far less than one by one.
	linger = 50 * time.Millisecond
)

var errBacklog = errors.New("the disk cannot keep up")

var quick, thorough = compressor(zstd.SpeedFastest), compressor(zstd.SpeedDefault)

func compressor(level zstd.EncoderLevel) func() *zstd.Encoder {
	return sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithAllLitEntropyCompression(true)) // fails only for a bad option
		return encoder
	})
}

// compress tries harder on a large entry, which makes up most of a file and whose turn took long anyway.
func compress(frame, data []byte) []byte {
	const large = 6 << 10
	if len(data) > large {
		return thorough().EncodeAll(data, frame)
	}
	return quick().EncodeAll(data, frame)
}

// Writer writes one replay. Its methods never wait for the disk and never fail: entries are compressed and
// written in the background, and Close reports what went wrong. It is safe for many goroutines.
// A nil Writer records nothing.
type Writer struct {
	out      io.WriteCloser
	refereed bool
	terrain  []byte // as of the last scene
	busy     sync.WaitGroup
	closing  chan struct{}
	finish   sync.Once
	result   error // of finishing

	mu       sync.Mutex
	waiting  [][]byte
	backlog  int
	draining bool
	closed   bool
	err      error
}

// NewWriter starts a replay, and takes over out.
func NewWriter(out io.WriteCloser) *Writer {
	_, err := out.Write(append([]byte(Magic), Version))
	return &Writer{out: out, closing: make(chan struct{}), err: err}
}

// Lineup says who plays. A referee calls it first.
func (w *Writer) Lineup(rules *api.Rules, start *world.World, players []string) {
	if w == nil {
		return
	}
	w.refereed = true
	lineup := &api.Lineup{Match: &api.Match{Rules: rules, Board: start.Board.Layout()}, Players: players}
	w.add(&api.ReplayEntry{Kind: &api.ReplayEntry_Lineup{Lineup: lineup}})
}

// Scene records the whole truth. Call it from one goroutine, before each turn and after the last.
func (w *Writer) Scene(truth *world.World) {
	if w == nil {
		return
	}
	scene := &api.Scene{
		Turn: truth.Turn, Units: foldUnits(truth.Units), Fallen: foldUnits(truth.Fallen),
		Sites: account.FoldRows(truth.Sites), Sides: account.FoldRows(truth.Sides), Stats: account.FoldRows(truth.Stats),
	}
	if !bytes.Equal(w.terrain, truth.Terrain) {
		w.terrain = bytes.Clone(truth.Terrain)
		scene.Terrain = w.terrain
	}
	w.add(&api.ReplayEntry{Kind: &api.ReplayEntry_Scene{Scene: scene}})
}

// foldUnits leaves out where each unit came from, which the last scene shows.
func foldUnits(units []world.Unit) *api.Columns {
	rows := append([]world.Unit(nil), units...)
	for i := range rows {
		rows[i].Came, rows[i].Still = 0, 0
	}
	return account.FoldRows(rows)
}

// End records the result.
func (w *Writer) End(ranks []int, reason string) {
	ending := &api.Ending{Reason: reason}
	for _, rank := range ranks {
		ending.Ranks = append(ending.Ranks, int32(rank))
	}
	w.add(&api.ReplayEntry{Kind: &api.ReplayEntry_Ending{Ending: ending}})
}

// Track is one seat's part of a replay. It is for one goroutine.
type Track struct {
	*Writer
	seat  int32
	turns int
	notes map[string][]byte // of the last turn
}

// Seat records that the mesh takes a seat. The memory is empty unless the match is under way.
func (w *Writer) Seat(seat int, match *api.Match, memory []byte) *Track {
	w.add(&api.ReplayEntry{Kind: &api.ReplayEntry_Seating{Seating: &api.Seating{Seat: int32(seat), Match: match, Memory: memory}}})
	return &Track{Writer: w, seat: int32(seat)}
}

// Add records a turn whose answer has its record. It keeps the record's notes, which must not change.
func (t *Track) Add(turn *api.Turn, answer *api.Answer) {
	if t.turns%NotesChain == 0 {
		t.notes = nil
	}
	record := answer.GetRecord()
	out := &api.RecordedTurn{
		Seat: t.seat, Turn: turn,
		Record: &api.Record{Account: record.GetAccount(), Notes: changes(record.GetNotes(), t.notes), Traced: record.GetTraced()},
		Answer: &api.Answer{
			Turn: answer.GetTurn(), Calls: answer.GetCalls(), Degraded: answer.GetDegraded(),
			TraceId: answer.GetTraceId(), Elapsed: answer.GetElapsed(), Strategy: answer.GetStrategy(),
		},
	}
	if t.Writer != nil && !t.refereed { // a referee's scenes have ids of their own
		out.Record.Ids = record.GetIds()
	}
	t.turns, t.notes = t.turns+1, record.GetNotes()
	t.add(&api.ReplayEntry{Kind: &api.ReplayEntry_Turn{Turn: out}})
}

func (w *Writer) add(entry *api.ReplayEntry) {
	if w == nil {
		return
	}
	data, err := entry.MarshalVT()
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.closed || w.err != nil:
	case err != nil:
		w.err = err
	case len(data) > MaxEntry:
		w.err = fmt.Errorf("a turn takes over %d MiB", MaxEntry>>20)
	case w.backlog+len(data) > maxBacklog:
		w.err = errBacklog
	default:
		w.waiting, w.backlog = append(w.waiting, data), w.backlog+len(data)
		if !w.draining {
			w.draining = true
			w.busy.Go(w.drain)
		}
	}
}

// drain writes entries until none waits. After a failure it writes no more, so the file has no gap.
func (w *Writer) drain() {
	var frame, out []byte
	for err := error(nil); ; {
		w.mu.Lock()
		batch := w.waiting
		w.waiting, w.backlog, w.err = nil, 0, cmp.Or(w.err, err)
		more := len(batch) > 0 && err == nil
		w.draining = more
		w.mu.Unlock()
		if !more {
			return
		}
		out = out[:0]
		for _, data := range batch {
			frame = compress(frame[:0], data)
			out = append(binary.AppendUvarint(out, uint64(len(frame))), frame...)
		}
		_, err = w.out.Write(out)
		select {
		case <-time.After(linger):
		case <-w.closing:
		}
	}
}

func (w *Writer) isClosed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.closed
}

// Close finishes the replay. After an error, it still opens as far as it was written.
func (w *Writer) Close() error {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.finish.Do(func() {
		close(w.closing)
		w.busy.Wait()
		if err := cmp.Or(w.err, w.out.Close()); err != nil {
			w.result = fmt.Errorf("the replay is incomplete: %w", err)
		}
	})
	return w.result
}

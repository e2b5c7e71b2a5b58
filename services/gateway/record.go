package gateway

import (
	"context"
	"maps"
	"slices"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/turnmesh/turnmesh/pkg/account"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Recorder keeps a replay of every match that a gateway plays. It must not make a turn wait.
type Recorder interface {
	// Open starts a match's tape, or goes on with the one that was parked at this memory.
	Open(match *api.Match, memory []byte) Tape
}

// Tape is the replay of one side of one match. It is for one goroutine.
type Tape interface {
	// Add appends a turn, whose answer has its record. It keeps only the record's notes.
	Add(turn *api.Turn, answer *api.Answer)
	// Park ends the tape, unless a later request comes with this memory.
	Park(memory []byte)
}

// WithRecorder has every match recorded.
func WithRecorder(r Recorder) Option { return func(s *Service) { s.recorder = r } }

// startTape records a match from its next turn on, if the gateway keeps replays.
func (s *Service) startTape(m *match, in *api.Match, memory []byte, played []*api.PlayedTurn) {
	if s.recorder == nil {
		return
	}
	if len(played) > 0 {
		memory = m.save()
	}
	m.tape = s.recorder.Open(in, memory)
}

// parkTape stops recording a match, which may be nil. With memory, a later request may take it up again.
func (m *match) parkTape(memory []byte) {
	if m != nil && m.tape != nil {
		m.tape.Park(memory)
		m.tape = nil
	}
}

// beginRecord notes what a turn starts from, if anyone wants its record.
func (t *turn) beginRecord(ctx context.Context, in *api.Turn) *api.Record {
	if !in.GetRecord() && t.tape == nil {
		return nil
	}
	return &api.Record{Notes: maps.Clone(t.notes), Traced: trace.SpanFromContext(ctx).IsRecording()}
}

// endRecord completes a record, which may be nil, with the proposals and orders.
func (t *turn) endRecord(record *api.Record, in *api.Turn, choices []choice) *api.Record {
	if record == nil {
		return nil
	}
	record.Account = account.Encode(t.world, accounted(choices), t.survey, t.refinement)
	if seen := in.GetObservation().GetUnits(); len(seen) > 0 && (seen[0] == nil || seen[0].Id == nil) {
		record.Ids = make([]int32, len(seen))
		for i := range seen {
			record.Ids[i] = t.world.Units[i].ID
		}
	}
	return record
}

func accounted(choices []choice) []account.Choice {
	out := make([]account.Choice, len(choices))
	for i, c := range choices {
		out[i] = account.Choice{Order: c.Order, Engine: c.engine, Reason: c.reason, Gain: c.gain}
	}
	return out
}

// keep puts a finished turn on the match's tape, and leaves its record in the answer only if it was asked for.
func (m *match) keep(in *api.Turn, answer *api.Answer) {
	if m.tape != nil {
		m.tape.Add(in, answer)
	}
	if !in.GetRecord() {
		answer.Record = nil
	}
}

// missed reports whether the turn being repeated went without this call. It must then do so again.
func missed(b *api.Budget, engine string, wave api.Wave) bool {
	return slices.ContainsFunc(b.GetRepeat(), func(c *api.Call) bool {
		failed := c.GetOutcome() == api.Outcome_OUTCOME_LATE || c.GetOutcome() == api.Outcome_OUTCOME_FAILED || c.GetOutcome() == api.Outcome_OUTCOME_SKIPPED
		return failed && c.GetEngine() == engine && c.GetWave() == wave
	})
}

// Retracing follows one side through recorded turns, as the gateway that played them did, but asks no engine.
type Retracing struct{ match *match }

// Retrace starts from a match's beginning, or from memory bytes.
func Retrace(in *api.Match, memory []byte) (*Retracing, error) {
	set, err := newSetting(in)
	if err != nil {
		return nil, fault.In("match", err)
	}
	m, err := set.resume(memory)
	return &Retracing{m}, err
}

// Observe takes in a turn, and gives what the side then knew. It is valid until the next call.
func (r *Retracing) Observe(seen *api.Observation) (*world.World, error) {
	t, err := r.match.begin(&api.Turn{Observation: seen})
	if err != nil {
		return nil, err
	}
	return t.world, nil
}

// ObserveDirected is Observe with the limits that the turn's directives set, which take more work.
func (r *Retracing) ObserveDirected(seen *api.Observation) (*world.World, error) {
	t, err := r.match.begin(&api.Turn{Observation: seen})
	if err != nil {
		return nil, err
	}
	err = t.direct(seen, time.Time{})
	return t.world, err
}

// Expect takes in the orders of the turn just observed.
func (r *Retracing) Expect(orders []world.Order) { r.match.memory.Expect(orders) }

// Memory gives the bytes from which to play the next turn, with these notes of the engines.
func (r *Retracing) Memory(notes map[string][]byte) []byte {
	r.match.notes, r.match.last = notes, lastTurn{}
	return r.match.save()
}

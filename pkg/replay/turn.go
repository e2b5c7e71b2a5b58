package replay

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/account"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/tape"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/gateway"
)

const (
	// bookmarks is how many memories a seat keeps, so that going back need not start from the first turn.
	bookmarks = 48
	// repeatDeadline leaves a slower machine the time to repeat a turn's work.
	repeatDeadline = 10 * time.Minute
)

// seat is the mesh's part in a match. A game may tell it other rules, sides and ids than the referee's.
type seat struct {
	seating []byte // its entry
	rules   *rules.Rules
	start   *world.World
	side    int32
	turns   []*Turn

	mu       sync.Mutex
	match    *api.Match
	memories map[int][]byte // before some of the turns
	latest   int            // the turn whose memory is kept only because it was the last asked for
}

// Turn is one seat's turn: what charts need of it, and where to find the rest.
type Turn struct {
	Seat              int
	Elapsed, Deadline time.Duration
	Engines           [3]time.Duration // over both waves, in the order of doctrine.Engines
	Degraded          bool
	Strategy          string

	seat  *seat
	index int
	entry []byte
}

func (s *seat) add(in *api.RecordedTurn, frame []byte) *Turn {
	answer := in.GetAnswer()
	t := &Turn{
		Seat: int(in.GetSeat()), Elapsed: answer.GetElapsed().AsDuration(), Degraded: answer.GetDegraded(),
		Deadline: cmp.Or(in.GetTurn().GetBudget().GetDeadline().AsDuration(), time.Second),
		Strategy: fmt.Sprintf("%.100s", answer.GetStrategy().GetName()),
		seat:     s, index: len(s.turns), entry: frame,
	}
	for _, call := range answer.GetCalls() {
		if i := slices.Index(doctrine.Engines[:], call.GetEngine()); i >= 0 {
			t.Engines[i] += call.GetElapsed().AsDuration()
		}
	}
	s.turns = append(s.turns, t)
	return t
}

// Played is a turn as it was recorded.
type Played struct {
	Rules   *rules.Rules
	Side    int32        // as the mesh was told it
	Shown   *world.World // the observation; without a referee, with the ids that the mesh gave
	Choices []account.Choice
	Answer  *api.Answer // without its orders
	Traced  bool

	request *api.Turn
	account account.Account
	ground  []world.Ground
}

// Open reads the turn.
func (t *Turn) Open() (*Played, error) {
	entry, _, err := unpack(t.entry)
	if err != nil {
		return nil, err
	}
	in, s := entry.GetTurn(), t.seat
	sighting, err := s.rules.Decode(s.start.Board, in.GetTurn().GetObservation())
	if err != nil {
		return nil, fault.In("observation", err)
	}
	p := &Played{
		Rules: s.rules, Side: s.side, Shown: &world.World{Board: s.start.Board}, Answer: in.GetAnswer(),
		Traced: in.GetRecord().GetTraced(), request: in.GetTurn(), ground: sighting.Ground,
	}
	sighting.Ground, sighting.Turn = nil, p.Answer.GetTurn()
	p.Shown.Populate(sighting)
	if ids := in.GetRecord().GetIds(); len(ids) == len(p.Shown.Units) {
		for i, id := range ids {
			p.Shown.Units[i].ID = id
		}
	}
	if p.account, err = account.Decode(in.GetRecord().GetAccount()); err != nil {
		return nil, err
	}
	p.Choices, err = p.account.Choices(s.rules.Catalog, p.Shown)
	return p, fault.In("account", err)
}

// Request is the turn, complete in itself. The release that played it answers it with the same orders.
func (t *Turn) Request() (*api.DecideRequest, error) {
	p, err := t.Open()
	if err != nil {
		return nil, err
	}
	match, memory, err := t.seat.before(t.index)
	if err != nil {
		return nil, err
	}
	if t.index > 0 {
		notes, err := t.seat.notesBefore(t.index)
		if err != nil {
			return nil, err
		}
		retracing, err := retrace(match, memory)
		if err != nil {
			return nil, err
		}
		memory = retracing.Memory(notes)
	}
	budget := &api.Budget{Deadline: durationpb.New(repeatDeadline)}
	for _, call := range p.Answer.GetCalls() {
		budget.Repeat = append(budget.Repeat, &api.Call{
			Engine: call.GetEngine(), Wave: call.GetWave(), Outcome: call.GetOutcome(), Iterations: call.GetIterations(),
		})
	}
	turn := &api.Turn{Observation: p.request.GetObservation(), Seed: p.request.GetSeed(), Budget: budget}
	return &api.DecideRequest{Match: match, Turn: turn, Memory: memory}, nil
}

// Decision is all that the side knew in the turn, with the proposals and orders as they were recorded.
func (t *Turn) Decision() (*gateway.Decision, error) {
	p, err := t.Open()
	if err != nil {
		return nil, err
	}
	match, memory, err := t.seat.before(t.index)
	if err != nil {
		return nil, err
	}
	retracing, err := retrace(match, memory)
	if err != nil {
		return nil, err
	}
	known, err := retracing.ObserveDirected(p.request.GetObservation())
	if err != nil {
		return nil, err
	}
	d := &gateway.Decision{Rules: p.Rules, World: known, Side: p.Side, Choices: p.Choices}
	d.Survey, d.Refinement = p.account.Reports(p.Rules.Catalog, known)
	return d, nil
}

// retrace leaves out the doctrine, which has no bearing on memory and which a later release may not have.
func retrace(match *api.Match, memory []byte) (*gateway.Retracing, error) {
	return gateway.Retrace(&api.Match{Rules: match.GetRules(), Board: match.GetBoard(), Side: match.GetSide()}, memory)
}

// before gives the seat's match, and its memory before a turn. Past the first turn, that has no notes.
func (s *seat) before(index int) (*api.Match, []byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.memories == nil {
		entry, _, err := unpack(s.seating)
		if err != nil {
			return nil, nil, err
		}
		s.match, s.memories = entry.GetSeating().GetMatch(), map[int][]byte{0: entry.GetSeating().GetMemory()}
	}
	at, stride := index, len(s.turns)/bookmarks+1
	for at > 0 && s.memories[at] == nil {
		at--
	}
	if at == index {
		return s.match, s.memories[at], nil
	}
	retracing, err := retrace(s.match, s.memories[at])
	for ; err == nil && at < index; at++ {
		if err = s.turns[at].follow(retracing); err == nil && ((at+1)%stride == 0 || at+1 == index) {
			s.memories[at+1] = retracing.Memory(nil)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if s.latest%stride != 0 {
		delete(s.memories, s.latest)
	}
	s.latest = index
	return s.match, s.memories[index], nil
}

// notesBefore gives the engines' notes as a turn began.
func (s *seat) notesBefore(index int) (last map[string][]byte, err error) {
	for _, t := range s.turns[index-index%tape.NotesChain : index+1] {
		entry, _, err := unpack(t.entry)
		if err != nil {
			return nil, err
		}
		notes := entry.GetTurn().GetRecord().GetNotes()
		if err := tape.RestoreNotes(notes, last); err != nil {
			return nil, err
		}
		last = notes
	}
	return last, nil
}

func (t *Turn) follow(retracing *gateway.Retracing) error {
	p, err := t.Open()
	if err != nil {
		return err
	}
	if _, err := retracing.Observe(p.request.GetObservation()); err != nil {
		return err
	}
	orders := make([]world.Order, len(p.Choices))
	for i, c := range p.Choices {
		orders[i] = c.Order
	}
	retracing.Expect(orders)
	return nil
}

func everyCell(terrain []byte) []world.Ground {
	ground := make([]world.Ground, len(terrain))
	for c, kind := range terrain {
		ground[c] = world.Ground{Cell: board.Cell(c), Terrain: kind}
	}
	return ground
}

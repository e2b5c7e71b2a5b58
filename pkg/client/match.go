package client

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

const (
	// defaultDeadline is the gateway's own, for a budget that gives none.
	defaultDeadline = time.Second
	defaultPatience = 30 * time.Second
	// minGrace is the least time past its deadline after which a silent gateway is taken to be frozen.
	minGrace     = 500 * time.Millisecond
	openWait     = 2 * time.Second
	openAttempts = 3
	maxPause     = 250 * time.Millisecond
)

var (
	errStalled = status.Error(codes.Unavailable, "the gateway did not answer in time")
	errEnded   = status.Error(codes.Unavailable, "the gateway ended the stream")
	errClosed  = status.Error(codes.Canceled, "the match has been closed")
)

// Options are the same for every turn of a match.
type Options struct {
	Budget *api.Budget // nil for the gateway's defaults
	Seed   uint64
	// Patience is how long a turn goes on looking for a gateway after losing its own. 0 means 30 s.
	Patience time.Duration
}

// Match is one side of one match. If its gateway drains, dies or freezes, it resumes on another from the
// last memory that it was sent and the turns played since. It is for one goroutine.
type Match struct {
	gateway api.GatewayServiceClient
	life    context.Context // carries the opener's values, such as its trace, to every stream
	match   *api.Match
	options Options

	stream api.GatewayService_PlayClient // nil between gateways
	hangUp context.CancelCauseFunc
	opened int // streams that have been answered
	closed bool

	memory []byte
	played []exchanged
}

// Open starts a match, and has the gateway check it. The context bounds only this call.
func (c *Client) Open(ctx context.Context, match *api.Match, options Options) (*Match, error) {
	m := &Match{gateway: c.gateway, life: context.WithoutCancel(ctx), match: proto.CloneOf(match), options: options}
	for attempt := 0; ; attempt++ {
		_, err := m.exchange(ctx, nil, openWait<<attempt)
		if err == nil {
			return m, nil
		}
		if status.Code(err) != codes.Unavailable || attempt == openAttempts-1 {
			return nil, err
		}
	}
}

// Turn gives the orders for what the side sees. The context's deadline, if it is sooner, replaces the budget's.
// After an error the match stands as it did before the call, and may go on.
func (m *Match) Turn(ctx context.Context, seen *api.Observation) (*api.Answer, error) {
	return m.Play(ctx, &api.Turn{Observation: seen, Budget: m.options.Budget, Seed: m.options.Seed})
}

// Play is Turn with a budget and seed of the turn's own.
func (m *Match) Play(ctx context.Context, turn *api.Turn) (*api.Answer, error) {
	if m.closed {
		return nil, errClosed
	}
	turn = cmp.Or(turn, new(api.Turn))
	start, allowed := time.Now(), cmp.Or(turn.GetBudget().GetDeadline().AsDuration(), defaultDeadline)
	patience, grace := allowed+cmp.Or(m.options.Patience, defaultPatience), max(allowed/2, minGrace)
	for attempt, left := 0, allowed; ; attempt++ {
		if deadline, ok := ctx.Deadline(); ok {
			left = min(left, max(time.Until(deadline), 1))
		}
		sent := turn
		if left < allowed && left > 0 {
			sent = withDeadline(turn, left)
		}
		request, err := (&api.PlayRequest{Turn: sent}).MarshalVT()
		if err != nil {
			return nil, err
		}
		response, err := m.exchange(ctx, request, max(left, 0)+grace)
		if err == nil {
			return response.GetAnswer(), nil
		}
		if errors.Is(err, errStalled) {
			grace *= 2 // in case it is this machine that is slow
		}
		full := status.Code(err) == codes.ResourceExhausted && len(request) < mesh.MaxMessage/2
		if status.Code(err) != codes.Unavailable && !full || time.Since(start) > patience {
			return nil, err
		}
		mesh.Sleep(ctx, min(time.Duration(attempt*attempt)*time.Millisecond, maxPause))
		// A turn that is late already still gets time enough for sound orders.
		left = max(allowed-time.Since(start), allowed/2)
	}
}

// SetDoctrine changes how the side plays from its next turn on, as a difficulty menu does. All that it has seen
// is kept. After an error the match goes on with the doctrine that it had.
func (m *Match) SetDoctrine(ctx context.Context, doctrine *api.Doctrine) error {
	if m.closed {
		return errClosed
	}
	before := m.match.GetDoctrine()
	m.hangUp(nil)
	m.stream, m.match.Doctrine = nil, proto.CloneOf(doctrine)
	if _, err := m.exchange(ctx, nil, openWait); err != nil {
		m.match.Doctrine = before
		return err
	}
	m.opened-- // the old stream was not lost
	return nil
}

// exchange sends an encoded request with a turn, or none, and waits for the response. After any error there is no stream.
func (m *Match) exchange(ctx context.Context, request []byte, wait time.Duration) (*api.PlayResponse, error) {
	if err := ctx.Err(); err != nil {
		return nil, status.FromContextError(err).Err()
	}
	var life context.Context
	if m.stream == nil {
		life, m.hangUp = context.WithCancelCause(m.life)
	}
	hangUp := m.hangUp
	stall := time.AfterFunc(wait, func() { hangUp(context.DeadlineExceeded) })
	keep := context.AfterFunc(ctx, func() { hangUp(ctx.Err()) })
	response, err := m.roundTrip(life, request)
	stalled, abandoned := !stall.Stop(), !keep()
	if err == nil && response.GetClosing() {
		err = errEnded
	}
	if err != nil || stalled || abandoned {
		hangUp(nil)
		m.stream = nil
	}
	switch {
	case err == nil:
		return response, nil
	case abandoned:
		err = status.FromContextError(ctx.Err()).Err()
	case stalled:
		err = errStalled
	case errors.Is(err, io.EOF):
		err = errEnded
	}
	return nil, err
}

// exchanged is a turn's request and response as they crossed the wire, where no caller can change them.
type exchanged struct{ request, response []byte }

// roundTrip passes the turn and the response as unknown fields, which any codec leaves as they are.
// So each is encoded only once, to be both sent and kept.
func (m *Match) roundTrip(life context.Context, turn []byte) (_ *api.PlayResponse, err error) {
	request, opening := new(api.PlayRequest), m.stream == nil
	if opening {
		if request, err = m.opening(); err != nil {
			return nil, err
		}
		if m.stream, err = m.gateway.Play(life); err != nil {
			return nil, err
		}
	}
	request.ProtoReflect().SetUnknown(turn)
	if err := m.stream.Send(request); err != nil && !errors.Is(err, io.EOF) { // after io.EOF, receiving gives the cause
		return nil, err
	}
	unread, response := new(emptypb.Empty), new(api.PlayResponse)
	if err := m.stream.RecvMsg(unread); err != nil {
		return nil, err
	}
	encoded := unread.ProtoReflect().GetUnknown()
	if err := mesh.Decode(encoded, response); err != nil {
		return nil, err
	}
	if opening {
		m.opened++
	}
	if len(response.GetMemory()) > 0 {
		m.memory, m.played = response.GetMemory(), nil
	} else if turn != nil {
		m.played = append(m.played, exchanged{turn, encoded})
	}
	return response, nil
}

// opening is what a new stream must be told: the match, its last memory, and the turns played since.
func (m *Match) opening() (*api.PlayRequest, error) {
	out := &api.PlayRequest{Match: m.match, Memory: m.memory}
	for _, e := range m.played {
		request, response := new(api.PlayRequest), new(api.PlayResponse)
		if err := cmp.Or(request.UnmarshalVT(e.request), response.UnmarshalVT(e.response)); err != nil {
			return nil, err
		}
		out.Played = append(out.Played, &api.PlayedTurn{Turn: request.GetTurn(), Answer: response.GetAnswer()})
	}
	return out, nil
}

// withDeadline copies a turn, but not its observation.
func withDeadline(turn *api.Turn, deadline time.Duration) *api.Turn {
	out := new(api.Turn)
	turn.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		out.ProtoReflect().Set(field, value)
		return true
	})
	out.Budget = cmp.Or(proto.CloneOf(turn.GetBudget()), new(api.Budget))
	out.Budget.Deadline = durationpb.New(deadline)
	return out
}

// Checkpoint is the last memory that the gateway sent. It may be some turns old.
func (m *Match) Checkpoint() []byte { return m.memory }

// Resumes counts the times that the match has had to open a new stream.
func (m *Match) Resumes() int { return m.opened - 1 }

// Close ends the match.
func (m *Match) Close() error {
	m.closed = true
	m.hangUp(nil)
	return nil
}

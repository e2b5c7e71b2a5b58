package gateway

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

const (
	// A stream sends its memory with its first answer, and again after this many turns or this many
	// bytes of them, which bounds what a client must keep in order to resume.
	checkpointTurns = 25
	checkpointBytes = 2 << 20
	// largestUnsealed is the most bytes of a request that is kept decoded, when it may take a hundred times as much.
	largestUnsealed = 64 << 10
	// stallTime is how long a client may take to send its first request, or to make room for a response.
	stallTime = 10 * time.Second
)

var (
	errDraining = status.Error(codes.Unavailable, "this gateway is shutting down; resume on another from the last memory")
	errIdle     = status.Error(codes.Unavailable, "the stream was idle for too long; resume on a new one from the last memory")
	errStalled  = status.Error(codes.DeadlineExceeded, "the client neither sent its match nor read its responses in time")
)

// session is one Play stream. Reads and writes on a stream block until its handler returns, so they
// run on another goroutine, and the handler only watches for a reason to end.
type session struct {
	*Service
	stream api.GatewayService_PlayServer
	idle   *time.Timer // runs between turns
	stall  *time.Timer // runs while the client is waited on to open the match or to read

	busy         chan struct{} // a lock, held from a request's arrival until its response is sent
	match        *match        // nil until it is opened
	closed       bool
	seen         *api.Observation // in the last request; the match may still refer to it
	turns, bytes int              // since the last checkpoint
}

// playRequest knows its size on the wire.
type playRequest struct {
	*api.PlayRequest
	size int
}

// UnmarshalVT is called by the codec.
func (r *playRequest) UnmarshalVT(data []byte) error {
	r.size = len(data)
	return r.PlayRequest.UnmarshalVT(data)
}

// Play answers a match's turns, holding its memory while the stream is open.
func (s *Service) Play(stream api.GatewayService_PlayServer) error {
	p := &session{
		Service: s, stream: stream, idle: time.NewTimer(s.idleTime), stall: time.NewTimer(s.stallTime),
		busy: make(chan struct{}, 1), turns: checkpointTurns,
	}
	served, handedOver := make(chan error, 1), make(chan error, 1)
	go func() { served <- p.serve() }()
	for draining := s.draining; ; {
		select {
		case err := <-served:
			return err
		case err := <-handedOver:
			return err
		case <-p.stall.C:
			return errStalled
		case <-p.idle.C:
			go p.handOver(errIdle, handedOver)
		case <-draining:
			draining = nil
			go p.handOver(errDraining, handedOver)
		}
	}
}

func (p *session) serve() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p.log.Error("recovered from a panic", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			err = status.Error(codes.Internal, "the gateway failed; its log has the details")
		}
	}()
	defer func() {
		p.busy <- struct{}{}
		defer func() { <-p.busy }()
		p.match.parkTape(nil)
	}()
	for first := true; ; first = false {
		in := &playRequest{PlayRequest: new(api.PlayRequest)}
		if err := p.stream.RecvMsg(in); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		arrived := time.Now()
		if in.size == 0 { // it came by another codec
			in.size = in.SizeVT()
		}
		if first {
			if err := p.admission.admit(len(in.GetMemory()) > 0); err != nil {
				return err
			}
			defer p.admission.release()
		}
		if err := p.respond(in, arrived); err != nil {
			return err
		}
	}
}

func (p *session) respond(in *playRequest, arrived time.Time) (err error) {
	p.busy <- struct{}{}
	defer func() { <-p.busy }()
	if p.closed {
		return nil // the client has its memory, and will ask elsewhere
	}
	p.idle.Stop()
	p.stall.Stop()
	p.closed = true // unless all goes well: the memory of a turn that failed must not be handed over
	opening := p.match == nil
	if opening {
		if p.match, err = p.open(in.GetMatch(), in.GetMemory()); err != nil {
			return err
		}
		if err := p.match.catchUp(in.GetPlayed()); err != nil {
			return err
		}
		p.startTape(p.match, in.GetMatch(), in.GetMemory(), in.GetPlayed())
	} else if in.GetMatch() != nil || len(in.GetMemory()) > 0 || len(in.GetPlayed()) > 0 {
		return fault.At("match", "only the first request on a stream gives the match, the memory and the turns played")
	}
	out := new(api.PlayResponse)
	if in.GetTurn() != nil || !opening {
		// A whole match would not fit one trace, so each turn starts its own, linked to the caller's.
		ctx := p.stream.Context()
		if out.Answer, err = p.play(ctx, p.match, in.GetTurn(), arrived, trace.WithNewRoot(), trace.WithLinks(trace.LinkFromContext(ctx))); err != nil {
			return err
		}
		p.turns, p.bytes = p.turns+1, p.bytes+in.size+out.SizeVT()
		if p.turns >= checkpointTurns || p.bytes >= checkpointBytes {
			out.Memory, p.turns, p.bytes = p.match.save(), 0, 0
		}
	}
	if err := p.send(out); err != nil {
		return err
	}
	recycle(p.seen)
	if p.closed, p.seen = false, in.GetTurn().GetObservation(); in.size > largestUnsealed || oversized(p.seen) {
		p.match.seal()
		recycle(p.seen)
		p.seen = nil
	}
	p.idle.Reset(p.idleTime)
	return nil
}

func (p *session) send(out *api.PlayResponse) error {
	p.stall.Reset(p.stallTime)
	defer p.stall.Stop()
	return p.stream.Send(out)
}

// handOver lets the turn in hand finish, gives the client its memory, and reports why the stream ends.
func (p *session) handOver(why error, done chan<- error) {
	p.busy <- struct{}{}
	defer func() { <-p.busy }()
	if p.closed {
		return
	}
	p.closed = true
	if p.match != nil {
		_ = p.send(&api.PlayResponse{Memory: p.match.save(), Closing: true}) // if the client has gone, it needs none
	}
	done <- why
}

// Drain hands every stream its memory and ends it, now and from now on. It does not wait.
func (s *Service) Drain() { s.drain() }

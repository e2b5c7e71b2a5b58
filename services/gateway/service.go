// Package gateway answers a game's turns: it keeps the match's memory, asks the engines, and merges
// their proposals into legal orders.
package gateway

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/hashicorp/go-hclog"
	lru "github.com/hashicorp/golang-lru/v2"
	"go.opentelemetry.io/otel/trace"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// checkpointEvery is how many turns pass between the memories that a stream sends back.
const checkpointEvery = 25

// Engines are the services that the gateway asks.
type Engines struct {
	Planner api.PlannerServiceClient
	Pathing api.PathingServiceClient
	Battle  api.BattleServiceClient
}

// Service is the gateway.
type Service struct {
	api.UnimplementedGatewayServiceServer

	engines  []*peer
	settings *lru.Cache[string, *setting]
	log      hclog.Logger
}

// New makes a gateway in front of three engines.
func New(engines Engines, log hclog.Logger) *Service {
	settings, _ := lru.New[string, *setting](cachedSettings) // fails only for a size below 1
	return &Service{engines: peers(engines), settings: settings, log: log}
}

// Decide answers one turn, with the memory in the caller's hands.
func (s *Service) Decide(ctx context.Context, in *api.DecideRequest) (*api.DecideResponse, error) {
	arrived := time.Now()
	m, err := s.open(in.GetMatch(), in.GetMemory())
	if err != nil {
		return nil, err
	}
	answer, err := s.answer(ctx, m, in.GetTurn(), arrived)
	if err != nil {
		return nil, err
	}
	return &api.DecideResponse{Answer: answer, Memory: m.save()}, nil
}

// Play answers a match's turns, holding its memory while the stream is open.
func (s *Service) Play(stream api.GatewayService_PlayServer) error {
	var m *match
	// A stream is one long span, so each turn starts a trace of its own that links to it.
	ownTrace := []trace.SpanStartOption{trace.WithNewRoot(), trace.WithLinks(trace.LinkFromContext(stream.Context()))}
	for answered := 0; ; {
		in, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		arrived, opening := time.Now(), m == nil
		if opening {
			if m, err = s.open(in.GetMatch(), in.GetMemory()); err != nil {
				return err
			}
		} else if in.GetMatch() != nil || len(in.GetMemory()) > 0 {
			return fault.At("match", "only the first request on a stream gives the match and memory")
		}
		out := new(api.PlayResponse)
		if in.GetTurn() != nil || !opening {
			if out.Answer, err = s.answer(stream.Context(), m, in.GetTurn(), arrived, ownTrace...); err != nil {
				return err
			}
			if answered++; answered%checkpointEvery == 0 {
				out.Memory = m.save()
			}
		}
		if err := stream.Send(out); err != nil {
			return err
		}
	}
}

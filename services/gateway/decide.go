package gateway

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// Offer puts the gateway on a server.
func (s *Service) Offer(server grpc.ServiceRegistrar) {
	service := api.GatewayService_ServiceDesc
	service.Methods = []grpc.MethodDesc{{MethodName: "Decide", Handler: s.handleDecide}}
	server.RegisterService(&service, s)
}

func (s *Service) handleDecide(_ any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
	in := &decideRequest{DecideRequest: new(api.DecideRequest), gateway: s}
	if err := decode(in); err != nil {
		return nil, err
	}
	defer recycle(in.GetTurn().GetObservation())
	handle := func(ctx context.Context, _ any) (any, error) { return s.decide(ctx, in) }
	if intercept == nil {
		return handle(ctx, in)
	}
	return intercept(ctx, in, &grpc.UnaryServerInfo{Server: s, FullMethod: api.GatewayService_Decide_FullMethodName}, handle)
}

// decideRequest leaves out a match whose very bytes have come before. Every turn repeats it, and
// with many unit types it takes longer to decode than the turn does to play.
type decideRequest struct {
	*api.DecideRequest
	gateway *Service
	encoded string   // the match, if it came first in protobuf
	known   *setting // what it stands for, in place of Match
}

// UnmarshalVT is called by the codec.
func (r *decideRequest) UnmarshalVT(data []byte) error {
	const matchTag = 1<<3 | byte(protowire.BytesType)
	if len(data) > 0 && data[0] == matchTag && r.gateway.recorder == nil {
		if match, size := protowire.ConsumeBytes(data[1:]); size > 0 && r.DecideRequest.UnmarshalVT(data[1+size:]) == nil && r.Match == nil {
			r.encoded = string(match)
			if r.known, _ = r.gateway.encodings.Get(r.encoded); r.known != nil {
				return nil
			}
			return r.DecideRequest.UnmarshalVT(data[:1+size])
		}
		r.Reset()
	}
	return r.DecideRequest.UnmarshalVT(data)
}

// Decide answers one turn, with the memory in the caller's hands.
func (s *Service) Decide(ctx context.Context, in *api.DecideRequest) (*api.DecideResponse, error) {
	return s.decide(ctx, &decideRequest{DecideRequest: in})
}

func (s *Service) decide(ctx context.Context, in *decideRequest) (_ *api.DecideResponse, err error) {
	arrived := time.Now()
	if err := s.admission.admit(len(in.GetMemory()) > 0); err != nil {
		return nil, err
	}
	defer s.admission.release()
	var m *match
	if in.known != nil {
		m, err = in.known.resume(in.GetMemory())
	} else if m, err = s.open(in.GetMatch(), in.GetMemory()); err == nil && in.encoded != "" {
		s.encodings.Add(in.encoded, m.setting, m.start.Board.Size, len(in.encoded))
	}
	if err != nil {
		return nil, err
	}
	s.startTape(m, in.GetMatch(), in.GetMemory(), nil)
	answer, err := s.play(ctx, m, in.GetTurn(), arrived)
	if err != nil {
		m.parkTape(in.GetMemory())
		return nil, err
	}
	memory := m.save()
	m.parkTape(memory)
	return &api.DecideResponse{Answer: answer, Memory: memory}, nil
}

package gateway

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// rig is a gateway on an in-process channel, with engines that propose nothing. A test says how its battle engine behaves.
type rig struct {
	*Service
	client   api.GatewayServiceClient
	position *sketch.Position
	battle   atomic.Pointer[behaviour]
	asked    atomic.Int32 // calls to the battle engine
}

type behaviour func(context.Context, *api.Brief) (*api.Report, error)

func sound(context.Context, *api.Brief) (*api.Report, error) { return new(api.Report), nil }

func takes(d time.Duration) behaviour {
	return func(ctx context.Context, _ *api.Brief) (*api.Report, error) {
		if !mesh.Sleep(ctx, d) {
			return nil, status.FromContextError(ctx.Err()).Err()
		}
		return new(api.Report), nil
	}
}

func dead(context.Context, *api.Brief) (*api.Report, error) {
	return nil, status.Error(codes.Unavailable, "connection refused")
}

type behavingBattle struct {
	api.UnimplementedBattleServiceServer
	rig *rig
}

func (b behavingBattle) Survey(ctx context.Context, in *api.BattleServiceSurveyRequest) (*api.BattleServiceSurveyResponse, error) {
	b.rig.asked.Add(1)
	report, err := (*b.rig.battle.Load())(ctx, in.GetBrief())
	return &api.BattleServiceSurveyResponse{Report: report}, err
}

func newRig(t testing.TB, options ...Option) *rig {
	channel := mesh.NewChannel(hclog.NewNullLogger())
	r := &rig{
		Service: New(Engines{Battle: api.NewBattleServiceClient(channel)}, hclog.NewNullLogger(), options...),
		client:  api.NewGatewayServiceClient(channel), position: sketch.Draw(t, "A..*.... ......b. ........", sketch.Fog(5)),
	}
	for _, p := range r.engines {
		if p.name != "battle" {
			p.ask = func(context.Context, api.Wave, *api.Brief) (*api.Report, error) { return new(api.Report), nil }
		}
	}
	r.behave(sound)
	api.RegisterBattleServiceServer(channel, behavingBattle{rig: r})
	r.Offer(channel)
	return r
}

func (r *rig) behave(b behaviour) { r.battle.Store(&b) }

func (r *rig) turn(number int32) *api.Turn {
	seen := proto.CloneOf(r.position.Observation)
	seen.Turn = number
	return &api.Turn{Observation: seen}
}

func (r *rig) decide(t testing.TB, turn *api.Turn, memory []byte) *api.DecideResponse {
	t.Helper()
	out, err := r.client.Decide(t.Context(), &api.DecideRequest{Match: r.position.Match, Turn: turn, Memory: memory})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func (r *rig) stream(t testing.TB) api.GatewayService_PlayClient {
	t.Helper()
	stream, err := r.client.Play(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runtime.KeepAlive(stream) }) // its finalizer must not cancel it from outside a synctest bubble
	return stream
}

func (r *rig) opened(t testing.TB) api.GatewayService_PlayClient {
	t.Helper()
	stream := r.stream(t)
	exchange(t, stream, &api.PlayRequest{Match: r.position.Match})
	return stream
}

func try(stream api.GatewayService_PlayClient, in *api.PlayRequest) (*api.PlayResponse, error) {
	_ = stream.Send(in) // if the stream has ended, Recv says why
	return stream.Recv()
}

func exchange(t testing.TB, stream api.GatewayService_PlayClient, in *api.PlayRequest) *api.PlayResponse {
	t.Helper()
	out, err := try(stream, in)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func battleOutcome(answer *api.Answer) api.Outcome {
	for _, call := range answer.GetCalls() {
		if call.GetEngine() == "battle" {
			return call.GetOutcome()
		}
	}
	return api.Outcome_OUTCOME_UNSPECIFIED
}

package bench

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// Empty calls make a turn's hops with nothing in them but one field of zeros, as long as the real message.
// A request says what to do in its budget: each Call is one to make, with the sizes of its request and
// response as its iterations, and the seed is the size of the answer.

var zeros = sync.OnceValue(func() []byte { return make([]byte, mesh.MaxMessage) })

func padding[N int | int64 | uint64](size N) []byte {
	return zeros()[:min(uint64(size), mesh.MaxMessage)]
}

func offerEmpty(server grpc.ServiceRegistrar, name string, engines map[string]grpc.ClientConnInterface) {
	if !slices.Contains(doctrine.Engines[:], name) {
		api.RegisterGatewayServiceServer(server, emptyGateway{engines: engines})
		return
	}
	offerWaves(server, name, func(_ context.Context, _ api.Wave, brief *api.Brief) (*api.Report, error) {
		return &api.Report{Notes: padding(brief.GetSeed())}, nil
	})
}

type emptyGateway struct {
	api.UnimplementedGatewayServiceServer
	engines map[string]grpc.ClientConnInterface
}

func (g emptyGateway) Play(stream api.GatewayService_PlayServer) error {
	for {
		in, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		calls := in.GetTurn().GetBudget().GetRepeat()
		err = errors.Join(
			g.wave(stream.Context(), "Survey", api.Wave_WAVE_SURVEY, calls),
			g.wave(stream.Context(), "Refine", api.Wave_WAVE_REFINE, calls),
		)
		if err == nil {
			err = stream.Send(&api.PlayResponse{Memory: padding(in.GetTurn().GetSeed())})
		}
		if err != nil {
			return err
		}
	}
}

// wave makes its calls at the same time, as the gateway does.
func (g emptyGateway) wave(ctx context.Context, method string, wave api.Wave, calls []*api.Call) (err error) {
	calls = slices.DeleteFunc(slices.Clone(calls), func(c *api.Call) bool {
		return c.GetWave() != wave || len(c.GetIterations()) != 2 || g.engines[c.GetEngine()] == nil
	})
	failures := make(chan error, len(calls))
	mesh.Together(calls, func(c *api.Call) {
		request := &api.BattleServiceSurveyRequest{Brief: &api.Brief{Match: padding(c.GetIterations()[0]), Seed: uint64(c.GetIterations()[1])}}
		failures <- g.engines[c.GetEngine()].Invoke(ctx, "/"+serviceOf(c.GetEngine())+"/"+method, request, new(api.BattleServiceSurveyResponse))
	})
	for range calls {
		err = cmp.Or(<-failures, err)
	}
	return err
}

func emptyInside(l *lab) (*venue, error) {
	return shared(l, "empty inside", func() (*venue, error) {
		channel, engines := mesh.NewChannel(hclog.Default()), map[string]grpc.ClientConnInterface{}
		for _, name := range doctrine.Engines {
			engines[name] = channel
			offerEmpty(channel, name, nil)
		}
		offerEmpty(channel, "gateway", engines)
		return within(channel), nil
	})
}

func emptyFour(l *lab) (*venue, error) {
	return shared(l, "empty four", func() (*venue, error) { return l.cluster(nil, []string{StandInCommand}, []string{StandInCommand}) })
}

func (in input) playEmpty(w *stopwatch, s *scene, v *venue) error {
	turns, err := in.script()
	if err != nil {
		return err
	}
	requests := make([]*api.PlayRequest, len(turns))
	for i, turn := range turns {
		requests[i] = turn.empty()
	}
	ctx, hangUp := context.WithCancel(in.ctx)
	defer hangUp()
	stream, err := api.NewGatewayServiceClient(v.Conn()).Play(ctx)
	if err != nil {
		return err
	}
	return timeTurns(w, s, v.payers, func(i int) error {
		if err := stream.Send(requests[i]); err != nil {
			return err
		}
		_, err := stream.Recv()
		return err
	})
}

func (e *exchange) empty() *api.PlayRequest {
	turn := &api.Turn{Budget: new(api.Budget), Seed: uint64(e.answer.SizeVT())}
	for _, c := range e.Calls {
		wave := api.Wave_WAVE_SURVEY
		if c.Refine {
			wave = api.Wave_WAVE_REFINE
		}
		turn.Budget.Repeat = append(turn.Budget.Repeat, &api.Call{Engine: c.Engine, Wave: wave, Iterations: []int64{int64(c.Request), int64(len(c.Report))}})
	}
	return &api.PlayRequest{Turn: turn, Memory: padding(max(e.turn.SizeVT()-turn.SizeVT(), 0))}
}

// messages encodes and decodes each turn's request and answer once, as any client and gateway must.
func (in input) messages(w *stopwatch, s *scene, _ *venue) error {
	turns, err := in.script()
	if err != nil {
		return err
	}
	return timeTurns(w, s, here, func(i int) error {
		turn, answer := new(api.Turn), new(api.Answer)
		request, _ := turns[i].turn.MarshalVT() // neither can fail
		response, _ := turns[i].answer.MarshalVT()
		defer func() { turn.GetObservation().ReturnToVTPool() }()
		return cmp.Or(turn.UnmarshalVT(request), answer.UnmarshalVT(response))
	})
}

package bench

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// answerer is an engine's two waves.
type answerer func(ctx context.Context, wave api.Wave, brief *api.Brief) (*api.Report, error)

// The three engines' waves have the same messages but for their names, so one pair of types serves for all.
func offerWaves(server grpc.ServiceRegistrar, name string, answer answerer) {
	service := &grpc.ServiceDesc{ServiceName: serviceOf(name), HandlerType: (*any)(nil)}
	for method, wave := range map[string]api.Wave{"Survey": api.Wave_WAVE_SURVEY, "Refine": api.Wave_WAVE_REFINE} {
		info := &grpc.UnaryServerInfo{FullMethod: "/" + service.ServiceName + "/" + method}
		handle := func(ctx context.Context, request any) (any, error) {
			report, err := answer(ctx, wave, request.(*api.BattleServiceSurveyRequest).GetBrief())
			return &api.BattleServiceSurveyResponse{Report: report}, err
		}
		service.Methods = append(service.Methods, grpc.MethodDesc{
			MethodName: method,
			Handler: func(_ any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
				request := new(api.BattleServiceSurveyRequest)
				if err := decode(request); err != nil {
					return nil, err
				}
				return intercept(ctx, request, info, handle)
			},
		})
	}
	server.RegisterService(service, answer)
}

func serviceOf(engine string) string {
	return "turnmesh.v1." + strings.ToUpper(engine[:1]) + engine[1:] + "Service"
}

// offerIdle offers an engine that does all but think: it reads and checks each brief, and answers from a script.
func offerIdle(server grpc.ServiceRegistrar, name string, turns script) error {
	reports := map[bool]map[uint64]*api.Report{false: {}, true: {}}
	for _, turn := range turns {
		for _, c := range turn.Calls {
			if c.Engine == name {
				reports[c.Refine][c.Seed] = new(api.Report)
				if err := reports[c.Refine][c.Seed].UnmarshalVT(c.Report); err != nil {
					return err
				}
			}
		}
	}
	recite := func(reports map[uint64]*api.Report) func(*engine.Turn, any) {
		return func(t *engine.Turn, _ any) { t.Report = reports[t.Seed] }
	}
	var codes []engine.Code
	for _, policy := range doctrine.Policies(name) {
		codes = append(codes, engine.Code{Policy: policy, Survey: recite(reports[false]), Refine: recite(reports[true])})
	}
	offerWaves(server, name, engine.NewHost(name, codes...).Answer)
	return nil
}

// idleInside is a real gateway with idle engines, in this process.
func (in input) idleInside(l *lab) (*venue, error) {
	return shared(l, "idle inside "+in.size, func() (*venue, error) {
		turns, err := in.script()
		if err != nil {
			return nil, err
		}
		channel := mesh.NewChannel(hclog.Default())
		var options []local.Option
		for _, name := range doctrine.Engines {
			if err := offerIdle(channel, name, turns); err != nil {
				return nil, err
			}
			options = append(options, local.WithEngine(name, channel))
		}
		return l.embed(options...)
	})
}

// idleFour is a real gateway with idle engines, each in its own process.
func (in input) idleFour(l *lab) (*venue, error) {
	return shared(l, "idle four "+in.size, func() (*venue, error) {
		turns, err := in.script()
		if err != nil {
			return nil, err
		}
		text, _ := json.Marshal(turns) // plain data
		path, err := l.write("script.json", text)
		if err != nil {
			return nil, err
		}
		return l.cluster(nil, serveCommand, []string{StandInCommand, "--script", path})
	})
}

// StandInCommand is the command by which a run starts a process that calls OfferStandIn.
const StandInCommand = "bench-stand-in"

// OfferStandIn offers a service that does not think. Given a script file, it is an engine that answers from
// it. Otherwise it is an engine, or the gateway of some engines, that only makes and takes empty calls.
func OfferStandIn(server grpc.ServiceRegistrar, name, scriptFile string, engines map[string]grpc.ClientConnInterface) error {
	if scriptFile == "" {
		offerEmpty(server, name, engines)
		return nil
	}
	text, err := os.ReadFile(scriptFile)
	if err != nil {
		return err
	}
	var turns script
	if err := json.Unmarshal(text, &turns); err != nil {
		return err
	}
	return offerIdle(server, name, turns)
}

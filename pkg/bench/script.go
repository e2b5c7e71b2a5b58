package bench

import (
	"context"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/local"
)

// script is what crossed the mesh in each turn of a scene, for stand-ins to repeat.
type script []exchange

// exchange is one turn. A stand-in is sent only its calls.
type exchange struct {
	turn   *api.Turn
	answer *api.Answer
	Calls  []call
}

// call is one of the gateway's to an engine.
type call struct {
	Engine  string
	Refine  bool
	Seed    uint64
	Request int    // in bytes
	Report  []byte // encoded
}

// spy notes the calls that pass to one engine.
type spy struct {
	grpc.ClientConnInterface
	engine string
	note   func(call)
}

func (s spy) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	if err := s.ClientConnInterface.Invoke(ctx, method, request, response, options...); err != nil {
		return err
	}
	brief := request.(interface{ GetBrief() *api.Brief }).GetBrief()
	report, err := response.(interface{ GetReport() *api.Report }).GetReport().MarshalVT()
	s.note(call{s.engine, strings.HasSuffix(method, "/Refine"), brief.GetSeed(), brief.SizeVT(), report})
	return err
}

func (in input) script() (script, error) {
	return shared(in.lab, in.game.name+" script "+in.size, func() (script, error) {
		var turns script
		err := in.on(inside, func(_ *stopwatch, s *scene, engines *venue) error {
			var mu sync.Mutex
			var calls []call
			var options []local.Option
			for _, name := range doctrine.Engines {
				options = append(options, local.WithEngine(name, spy{engines.Conn(), name, func(c call) {
					mu.Lock()
					defer mu.Unlock()
					calls = append(calls, c)
				}}))
			}
			v, err := in.embed(options...)
			if err != nil {
				return err
			}
			return in.stream(s, v, &api.Turn{Budget: noSearch}, func(ask asker) error {
				for i := range s.seen {
					turn, answer, err := ask(i)
					if _, err := sound(answer, err); err != nil {
						return err
					}
					turns, calls = append(turns, exchange{turn, answer, slices.Clone(calls)}), nil
				}
				return nil
			})
		})(new(stopwatch))
		return turns, err
	})
}

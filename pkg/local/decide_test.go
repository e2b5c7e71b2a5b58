package local_test

import (
	"math"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
)

const skirmishPicture = `
	....................
	.A..a...*....#......
	....a........#..b...
	....a...b....#......
	.*..a...b........1..
	....................`

func localConn(t testing.TB) grpc.ClientConnInterface {
	t.Helper()
	mesh := testmesh.Start(t)
	return mesh.Conn()
}

func localGateway(t testing.TB) api.GatewayServiceClient {
	t.Helper()
	return api.NewGatewayServiceClient(localConn(t))
}

func sameOrders(a, b *api.Answer) bool {
	return proto.Equal(&api.Answer{Orders: a.GetOrders()}, &api.Answer{Orders: b.GetOrders()})
}

func TestBadRequestsNameTheFieldAndTheFix(t *testing.T) {
	gateway, p := localGateway(t), sketch.Draw(t, skirmishPicture, sketch.Fog(77))
	first, err := gateway.Decide(t.Context(), p.Request(0))
	if err != nil {
		t.Fatal(err)
	}
	memory := first.GetMemory()
	type request = *api.DecideRequest
	unit := func(r request) *api.Unit { return r.GetTurn().GetObservation().GetUnits()[1] }
	policy := func(p *api.Policy) *api.Doctrine { return &api.Doctrine{Battle: p} }
	for want, spoil := range map[string]func(request){
		"match: give the rules":                              func(r request) { r.Match = nil },
		"match.side: 99 is out of range; use 0 to 15":        func(r request) { r.Match.Side = 99 },
		"match.rules.topology.shape: set it to":              func(r request) { r.Match.Rules.Topology = nil },
		"match.rules.unit_types[0].sight.squared: under fog": func(r request) { r.Match.Rules.UnitTypes[0].Sight = nil },
		"match.rules.unit_types[0].worth: NaN":               func(r request) { r.Match.Rules.UnitTypes[0].Worth = math.NaN() },
		`phases[2].raze.site: "den" is not in the rules`:     func(r request) { r.Match.Rules.Phases[2].GetRaze().Site = "den" },
		"match.rules.phases[1].mechanism":                    func(r request) { r.Match.Rules.Phases[1] = new(api.Phase) },
		"match.board.rows[1]: this row has 3 cells":          func(r request) { r.Match.Board.Rows[1] = "..." },
		`match.doctrine.base: "best" is not`:                 func(r request) { r.Match.Doctrine = &api.Doctrine{Base: "best"} },
		`match.doctrine.battle.name: "luck"`:                 func(r request) { r.Match.Doctrine = policy(&api.Policy{Name: "luck"}) },
		`has no parameter "kil"`:                             func(r request) { r.Match.Doctrine = policy(&api.Policy{Params: map[string]float64{"kil": 1}}) },
		"needs an outnumber phase": func(r request) {
			r.Match.Doctrine, r.Match.Rules.Phases = &api.Doctrine{Base: "influence"}, r.Match.Rules.Phases[:1]
		},
		"turn.observation: give what":                      func(r request) { r.Turn = nil },
		"turn.observation.units[1].x: 20 is off the board": func(r request) { unit(r).X = 20 },
		`turn.observation.units[1].type: "queen"`:          func(r request) { unit(r).Type = "queen" },
		"units[1].id: give an id for every unit or":        func(r request) { unit(r).Id = new(int32(4)) },
		"turn.budget.think: give a time":                   func(r request) { r.Turn.Budget.Think = durationpb.New(-1) },
		"memory: these are not memory bytes":               func(r request) { r.Memory = []byte("hello, this is no memory") },
		"memory: it is damaged or cut short":               func(r request) { r.Memory = memory[:len(memory)-1] },
		"memory: it belongs to other rules":                func(r request) { r.Memory, r.Match.Side = memory, 1 },
	} {
		request := p.Request(0)
		spoil(request)
		if _, err := gateway.Decide(t.Context(), request); status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want InvalidArgument with %q", err, want)
		}
	}
}

func TestATurnPlayedAgainstTheClockCanBeRepeated(t *testing.T) {
	gateway, request := localGateway(t), sketch.Draw(t, skirmishPicture).Request(0)
	request.Turn.Budget = &api.Budget{Think: durationpb.New(300_000), Deadline: durationpb.New(60e9)}
	timed, err := gateway.Decide(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	request.Turn.Budget.Repeat = timed.GetAnswer().GetCalls()
	again, err := gateway.Decide(t.Context(), request)
	if err != nil || len(timed.GetAnswer().GetOrders()) == 0 || !sameOrders(timed.GetAnswer(), again.GetAnswer()) {
		t.Errorf("got %v, then %v (%v)", timed.GetAnswer(), again.GetAnswer(), err)
	}
}

func TestPlayGoesOnWithAnyEngineOff(t *testing.T) {
	off := &api.Policy{Off: true}
	for name, doctrine := range map[string]*api.Doctrine{"planner": {Planner: off}, "pathing": {Pathing: off}, "battle": {Battle: off}} {
		request := sketch.Draw(t, skirmishPicture).Request(20)
		request.Match.Doctrine = doctrine
		response, err := localGateway(t).Decide(t.Context(), request)
		if answer := response.GetAnswer(); err != nil || len(answer.GetOrders()) == 0 || answer.GetDegraded() {
			t.Errorf("without %s: %v, %v", name, answer, err)
		}
		for _, call := range response.GetAnswer().GetCalls() {
			if call.GetEngine() == name {
				t.Errorf("%s was asked", name)
			}
		}
	}
}

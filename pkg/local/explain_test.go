package local_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/internal/taped"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
)

func explained(t *testing.T, request *api.DecideRequest, question *api.Question) *api.Answer {
	t.Helper()
	request.Turn.Explain = question
	response, err := localGateway(t).Decide(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return response.GetAnswer()
}

func sameActions(a, b []*api.Action) bool {
	return proto.Equal(&api.Order{Actions: a}, &api.Order{Actions: b})
}

// checkExplanation holds an explanation of every unit to the answer that it came with.
func checkExplanation(t *testing.T, answer *api.Answer) {
	t.Helper()
	told := map[int32][]*api.Action{}
	for _, order := range answer.GetOrders() {
		told[order.GetUnit()] = append(told[order.GetUnit()], order.GetActions()...)
	}
	for _, u := range answer.GetExplanation().GetUnits() {
		chosen := u.GetChosen()
		if !sameActions(chosen.GetActions(), told[u.GetUnit()]) || chosen.GetEngine() == "" || chosen.GetReason() == "" {
			t.Errorf("unit %d was told %v, but is explained as %v", u.GetUnit(), told[u.GetUnit()], chosen)
		}
		delete(told, u.GetUnit())
		for i, o := range append([]*api.Option{chosen}, u.GetRunnersUp()...) {
			var sum float64
			for _, share := range o.GetShares() {
				sum += float64(share.GetValue())
			}
			switch {
			case o.GetText() == "" || math.Abs(sum-float64(o.GetValue())) > 1e-3*(1+math.Abs(sum)):
				t.Errorf("%v has no words, or is not the sum of its shares", o)
			case i > 0 && (sameActions(o.GetActions(), chosen.GetActions()) || (o.GetValue() > chosen.GetValue()) != (o.GetObstacle() != "")):
				t.Errorf("%v is no runner-up to %v", o, chosen)
			case i > 1 && o.GetValue() > u.GetRunnersUp()[i-2].GetValue():
				t.Errorf("%v is out of order", o)
			}
		}
	}
	if len(told) > 0 {
		t.Errorf("orders went unexplained: %v", told)
	}
}

func TestEveryUnitIsExplainedAndTheOrdersStayTheSame(t *testing.T) {
	p := sketch.Draw(t, skirmishPicture, sketch.Fog(20))
	plain, answer := explained(t, p.Request(20), nil), explained(t, p.Request(20), &api.Question{Picture: true})
	if !sameOrders(plain, answer) || plain.GetExplanation() != nil {
		t.Errorf("got %v, then %v", plain, answer)
	}
	checkExplanation(t, answer)
	units, picture := answer.GetExplanation().GetUnits(), answer.GetExplanation().GetPicture()
	if len(units) != 5 || slices.ContainsFunc(units, func(u *api.UnitExplanation) bool { return len(u.GetRunnersUp()) == 0 }) {
		t.Errorf("explained %v", units)
	}
	if len(picture.GetHeat()) == 0 || len(picture.GetEngagements()) == 0 || len(picture.GetThreats()) == 0 || len(picture.GetErrands()) == 0 {
		t.Errorf("the picture is %v", picture)
	}
	one := explained(t, p.Request(20), &api.Question{Units: []int32{units[2].GetUnit(), 999}}).GetExplanation()
	if !proto.Equal(one, &api.Explanation{Units: units[2:3]}) {
		t.Errorf("asking about one unit gave %v", one)
	}
}

func TestAProposedOrderIsValuedOrRefused(t *testing.T) {
	p := sketch.Draw(t, `
		a#.....*..
		..........
		..........`)
	move := func(fromX, x, y int32) *api.Order {
		return &api.Order{X: fromX, Actions: []*api.Action{{Kind: &api.Action_Move{Move: &api.Position{X: x, Y: y}}}}}
	}
	wait := &api.Order{Actions: []*api.Action{{Kind: &api.Action_Wait{Wait: new(api.WaitAction)}}}}
	question := &api.Question{Orders: []*api.Order{move(0, 9, 0), move(0, 0, 1), {}, move(0, 1, 0), move(0, 5, 2), move(3, 4, 0), move(0, 0, 70), wait}}
	verdicts := explained(t, p.Request(0), question).GetExplanation().GetVerdicts()
	west, south, hold := verdicts[0], verdicts[1], verdicts[2]
	if west.GetOption().GetText() != "step west" || west.GetRegret() != 0 || west.GetOption().GetValue() <= 0 {
		t.Errorf("the step to the food: %v", west)
	}
	if south.GetRegret() <= 0 || south.GetIllegal() != "" || hold.GetOption().GetText() != "hold" || hold.GetRegret() <= 0 {
		t.Errorf("worse orders: %v, %v", south, hold)
	}
	for i, want := range []string{"", "", "no such unit", "off the board", "no wait action"} {
		if v := verdicts[3+i]; v.GetIllegal() == "" || !strings.Contains(v.GetIllegal(), want) || v.GetOption() != nil {
			t.Errorf("order %d: got %v, want it refused with %q", 3+i, v, want)
		}
	}
	request := p.Request(0)
	request.Turn.Explain = &api.Question{Orders: slices.Repeat([]*api.Order{wait}, 101)}
	if _, err := localGateway(t).Decide(t.Context(), request); err == nil || !strings.Contains(err.Error(), "turn.explain.orders") {
		t.Errorf("too many orders gave %v", err)
	}
}

func TestEveryGamesOrdersAreExplainedAndJudged(t *testing.T) {
	for _, name := range builtin.Names() {
		t.Run(name, func(t *testing.T) {
			game, _ := builtin.Find(name)
			referee, err := game.NewReferee(games.Setup{Seed: 2})
			if err != nil {
				t.Fatal(err)
			}
			mesh, memories, judged := taped.Mesh(t), map[int][]byte{}, 0
			decide := func(seat int, seen *api.Observation, q *api.Question) *api.DecideResponse {
				turn := &api.Turn{Observation: seen, Budget: &api.Budget{Iterations: new(int64(4))}, Explain: q}
				response, err := mesh.Decide(t.Context(), &api.DecideRequest{Match: referee.Match(seat), Turn: turn, Memory: memories[seat]})
				if err != nil {
					t.Fatal(err)
				}
				return response
			}
			for turn := 0; turn < 8 && len(referee.ToAct()) > 0; turn++ {
				orders := make([][]*api.Order, len(referee.World().Sides))
				for _, seat := range referee.ToAct() {
					seen := referee.Observe(seat)
					response := decide(seat, seen, new(api.Question))
					checkExplanation(t, response.GetAnswer())
					orders[seat] = response.GetAnswer().GetOrders()
					own := orders[seat][:min(len(orders[seat]), 10)]
					for i, v := range decide(seat, seen, &api.Question{Orders: own}).GetAnswer().GetExplanation().GetVerdicts() {
						if judged++; !sameActions(v.GetOption().GetActions(), own[i].GetActions()) {
							t.Errorf("the mesh's own %v is judged %v", own[i], v)
						}
					}
					memories[seat] = response.GetMemory()
				}
				referee.Step(orders)
			}
			if judged == 0 {
				t.Error("no order was judged")
			}
		})
	}
}

func TestAnOrderThatNoEngineWeighedIsPlayedOut(t *testing.T) {
	game, err := builtin.Find("../games/conquest/game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	referee, _ := game.NewReferee(games.Setup{})
	off := &api.Policy{Off: true}
	request := &api.DecideRequest{Match: referee.Match(0), Turn: &api.Turn{Observation: referee.Observe(0)}}
	request.Match.Doctrine = &api.Doctrine{Planner: off, Battle: off}
	send := func(count int32) *api.Order {
		return &api.Order{Node: "west", Actions: []*api.Action{{Kind: &api.Action_Send{Send: &api.SendAction{To: "hub", Count: count}}}}}
	}
	verdicts := explained(t, request, &api.Question{Orders: []*api.Order{send(10), send(11)}}).GetExplanation().GetVerdicts()
	referee.Step(nil)
	forgone := float32(referee.World().Units[0].Count - 10) // what the ten grow by if they stay
	if o := verdicts[0].GetOption(); o.GetText() != "send 10 to hub" || o.GetEngine() != "gateway" || verdicts[0].GetRegret() != forgone || forgone == 0 {
		t.Errorf("sending all: %v", verdicts[0])
	}
	if verdicts[1].GetIllegal() == "" {
		t.Errorf("sending too many: %v", verdicts[1])
	}
}

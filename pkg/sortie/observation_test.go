package sortie_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// request asks for side 0's turn of the example game, on an open field.
func request(t testing.TB, observation string) *api.DecideRequest {
	t.Helper()
	seen := new(api.Observation)
	if _, err := games.ParseMessage("observation.yaml", observation, seen); err != nil {
		t.Fatal(err)
	}
	return &api.DecideRequest{
		Match: &api.Match{Rules: load(t, example).Spec.GetRules(), Board: &api.Board{Width: 24, Height: 16}},
		Turn:  &api.Turn{Observation: seen, Budget: &api.Budget{Iterations: new(int64(100))}},
	}
}

// brief writes orders as "unit:actions+offer", in their sequence.
func brief(answer *api.Answer) string {
	var words []string
	for _, o := range answer.GetOrders() {
		word := fmt.Sprint(o.GetUnit(), ":")
		for _, a := range o.GetActions() {
			m := a.ProtoReflect()
			word += string(m.WhichOneof(m.Descriptor().Oneofs().Get(0)).Name())[:1]
		}
		words = append(words, strings.TrimSuffix(word+"+"+o.GetOffer(), "+"))
	}
	return strings.Join(words, " ")
}

func TestOffersBansAndStats(t *testing.T) {
	mesh := testmesh.Client(t)
	duel := func(tank string) string {
		return "units: [{id: 1, type: tank, " + tank + "}, {id: 2, side: 1, type: mortar, x: 5}]"
	}
	const works = "sites: [{type: works, side: 0}]\nsides: [{money: 10}]\n"
	for name, c := range map[string]struct{ observation, want string }{
		"nothing":       {duel(""), "1:ms"},
		"poor offer":    {duel("offers: [{name: dig, value: 0.5}]"), "1:ms"},
		"rich offer":    {duel("offers: [{name: dig, value: 0.5}, {name: loot, value: 50, actions: [{move: {y: 2}}]}]"), "1:m+loot"},
		"illegal offer": {duel("offers: [{name: loot, value: 50, actions: [{move: {x: 20}}]}]"), "1:ms"},
		"free offers":   {duel("offers: [{name: a, value: 1, free: true, group: g}, {name: b, value: 2, free: true, group: g}]"), "1:+b 1:ms"},
		"banned":        {duel("ban: {all: true}"), ""},
		"only offers":   {duel("ban: {all: true}, offers: [{name: flee, value: 0.1, actions: [{move: {y: 1}}]}]"), "1:m+flee"},
		"banned target": {duel("ban: {targets: [2]}"), "1:m"},
		"longer range":  {duel("ban: {move: true}, stats: {range: 4}"), "1:s"},
		"has acted":     {duel("acted: true"), ""},
		"has moved":     {duel("moved: true, x: 4"), "1:s"},
		"cheap gain":    {works + "offers: [{name: study, value: 0.01, cost: 10}]", "0:b"},
		"dear gain":     {works + "offers: [{name: study, value: 9, cost: 10}]", "0:+study"},
		"unaffordable":  {works + "offers: [{name: study, value: 9, cost: 11}]", "0:b"},
		"makes room":    {works + "units: [{id: 1, type: mortar}]", "1:m 0:b"},
		"walled in":     {duel("") + "\nground: [{terrain: hill, x: 1}, {terrain: hill, y: 1}]", ""},
	} {
		response, err := mesh.Decide(t.Context(), request(t, c.observation))
		if got := brief(response.GetAnswer()); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestOffersAndBansWhereAllMoveAtOnce(t *testing.T) {
	mesh := testmesh.Client(t)
	for name, c := range map[string]struct {
		change func(*api.Unit)
		want   func(*api.Order) bool
	}{
		"poor offer": {
			func(u *api.Unit) { u.Offers = []*api.Offer{{Name: "nap", Value: 1e-4}} },
			func(o *api.Order) bool { return o.GetOffer() == "" && len(o.GetActions()) == 1 },
		},
		"rich offer": {
			func(u *api.Unit) { u.Offers = []*api.Offer{{Name: "nap", Value: 9}} },
			func(o *api.Order) bool { return o.GetOffer() == "nap" && len(o.GetActions()) == 0 },
		},
		"banned": {func(u *api.Unit) { u.Ban = &api.Ban{Move: true} }, func(o *api.Order) bool { return o == nil }},
	} {
		in := sketch.Draw(t, "........................\na..*........b...........\n........................").Request(0)
		c.change(in.GetTurn().GetObservation().GetUnits()[0])
		response, err := mesh.Decide(t.Context(), in)
		if orders := append(response.GetAnswer().GetOrders(), nil); err != nil || !c.want(orders[0]) {
			t.Errorf("%s: got %v, %v", name, orders, err)
		}
	}
}

func TestBadObservationsAreNamed(t *testing.T) {
	mesh := testmesh.Client(t)
	for want, observation := range map[string]string{
		"active_side: it is side 1's": "active_side: 1",
		"units[0].stats.attack":       "units: [{type: tank, stats: {attack: 1}}]",
		"units[0].stats.steps":        "units: [{type: tank, stats: {steps: 999}}]",
		"units[0].ban.cells[0].x":     "units: [{type: tank, ban: {cells: [{x: 99}]}}]",
		"units[0].offers: the unit":   "units: [{type: tank, side: 1, offers: [{name: dig}]}]",
		"offers[0].name":              "offers: [{value: 1}]",
		"offers[0].actions":           "offers: [{name: dig, actions: [{capture: {}}]}]",
	} {
		if _, err := mesh.Decide(t.Context(), request(t, observation)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOddsFavourTheCounter(t *testing.T) {
	in := request(t, "units: [{id: 1, type: flak}, {id: 2, side: 1, type: gyro, x: 4}, {id: 3, side: 1, type: rifles, x: 20}]")
	odds, err := api.NewBattleServiceClient(testmesh.Client(t).Conn()).Odds(t.Context(), &api.OddsRequest{
		Rules: in.GetMatch().GetRules(), Board: in.GetMatch().GetBoard(), Observation: in.GetTurn().GetObservation(), Trials: 10,
	})
	if targets := odds.GetTargets(); err != nil || odds.GetWin() != 1 || len(targets) != 2 ||
		targets[0].GetKills() != 1 || !targets[0].GetInReach() || targets[1].GetInReach() {
		t.Errorf("got %v, %v", odds, err)
	}
}

// armies faces two sides of some units each, in contact along the whole front.
func armies(t testing.TB, each int) *api.DecideRequest {
	in := request(t, "sites: [{type: works, side: 0}, {type: town, x: 12, y: 15}]\nsides: [{money: 80}]")
	types, seen := in.GetMatch().GetRules().GetUnitTypes(), in.GetTurn().GetObservation()
	for i := range int32(2 * each) {
		side, n := i%2, i/2
		seen.Units = append(seen.Units, &api.Unit{Id: &i, Side: side, Type: types[int(n)%len(types)].GetName(), X: 10 + 3*side + (2*side-1)*(n/12), Y: n % 12})
	}
	return in
}

func TestTheSameIterationsGiveTheSameTurnEvenWhenExplainedAndRecorded(t *testing.T) {
	mesh, in := testmesh.Client(t), armies(t, 8)
	first, err := mesh.Decide(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	in.Turn.Explain, in.Turn.Record = &api.Question{Picture: true}, true
	second, err := mesh.Decide(t.Context(), in)
	orders := first.GetAnswer().GetOrders()
	if err != nil || len(orders) == 0 || !slices.EqualFunc(orders, second.GetAnswer().GetOrders(), func(a, b *api.Order) bool { return proto.Equal(a, b) }) {
		t.Errorf("%v: %s, then %s", err, brief(first.GetAnswer()), brief(second.GetAnswer()))
	}
}

func BenchmarkTurn(b *testing.B) {
	mesh := testmesh.Client(b)
	for _, each := range []int{30, 120} {
		for _, think := range []time.Duration{0, 50 * time.Millisecond} {
			in := armies(b, each)
			in.Turn.Budget = &api.Budget{Think: durationpb.New(think)}
			b.Run(fmt.Sprintf("%d a side, think %v", each, think), func(b *testing.B) {
				var slowest time.Duration
				var turns int64
				for b.Loop() {
					response, err := mesh.Decide(b.Context(), in)
					if err != nil {
						b.Fatal(err)
					}
					slowest = max(slowest, response.GetAnswer().GetElapsed().AsDuration())
					for _, call := range response.GetAnswer().GetCalls() {
						for _, n := range call.GetIterations() {
							turns += n
						}
					}
				}
				b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
				b.ReportMetric(float64(turns)/float64(b.N), "iterations/op")
			})
		}
	}
}

package games_test

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

func wantView(t *testing.T, got *api.Observation, text string) {
	t.Helper()
	want := new(api.Observation)
	must(games.ParseMessage("want", text, want))
	if !proto.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func move(unit, x, y int32) *api.Order {
	return &api.Order{Unit: &unit, Actions: []*api.Action{{Kind: &api.Action_Move{Move: &api.Position{X: x, Y: y}}}}}
}

func TestFogHidesAllThatIsOutOfSight(t *testing.T) {
	referee := must(start(bees))
	if layout := referee.Match(0).GetBoard(); len(layout.GetCells())+len(layout.GetRows()) > 0 {
		t.Errorf("the match gives away the terrain: %v", layout)
	}
	wantView(t, referee.Observe(0), `{turn: 1, units: [{id: 0}], sites: [{type: flower, x: 1, y: 1}], sides: [{side: 0}, {side: 1}], ground: [{terrain: wall, x: 2}]}`)
	referee.Step([][]*api.Order{{move(0, 1, 0)}, nil})
	wantView(t, referee.Observe(0), `{turn: 2, units: [{id: 0, x: 1}], sides: [{side: 0, money: 1}, {side: 1}]}`)
}

func TestWithoutFogAllIsShown(t *testing.T) {
	referee := must(start(strings.Replace(bees, "fog: true", "fog: false", 1)))
	seen := referee.Observe(0)
	if len(seen.GetUnits()) != 2 || seen.GetSides()[1].GetScore() != 4 || referee.Match(0).GetBoard().GetCells()[8] != 1 {
		t.Errorf("got %v", seen)
	}
}

func TestIllegalOrdersAreCountedAndIgnored(t *testing.T) {
	referee := must(start(bees))
	illegal := referee.Step([][]*api.Order{{move(1, 8, 1), move(7, 1, 0), move(0, 5, 0), move(0, 0, 1), move(0, 1, 0)}, nil})
	if units := referee.World().Units; !slices.Equal(illegal, []int{4, 0}) || units[0].Cell != 10 || units[1].Cell != 19 {
		t.Errorf("illegal %v, units %+v", illegal, units)
	}
}

func TestTheTurnLimitEndsAMatch(t *testing.T) {
	referee := must(start(strings.Replace(bees, "turn_limit: 3", "turn_limit: 3\n    ranking: [MEASURE_SCORE]", 1)))
	for len(referee.ToAct()) > 0 {
		referee.Step(nil)
	}
	if got := referee.Result(); got.Turns != 3 || !slices.Equal(got.Ranks, []int{1, 0}) || got.Ending != "turn limit reached" {
		t.Errorf("got %+v", got)
	}
}

const recorded = `{"played": [{"orders": [{"actions": [{"move": {"x": 1}}]}]}], "after": {"units": [{"id": 70, "x": 1}, {"id": 80, "side": 1, "x": 9, "y": 1}], "sites": [{"type": "hive", "side": 1, "x": 9, "y": 1}], "sides": [{"money": 1}]}}

{"played": [{"side": 1, "orders": [{"unit": 80, "actions": [{"move": {"x": 9}}]}]}], "after": {"units": [{"side": 1, "x": 9}, {"x": 1}], "sites": [{"type": "hive", "side": 1, "x": 9, "y": 1}]}}
{"board": {"width": 3, "height": 1}, "before": {"units": [{}, {"side": 1, "x": 1}]}, "after": {}}
`

func TestTransitionsShowTheFirstDifference(t *testing.T) {
	if agreed, err := games.CheckTransitions(must(start(bees)), "turns", recorded); agreed != 3 || err != nil {
		t.Fatalf("%d agreed: %v", agreed, err)
	}
	for _, c := range []struct{ old, new, want string }{
		{`"money": 1`, `"money": 2`, "turns:1: turn 1 differs from the rules:\n  side 0: the rules give {Money:1"},
		{`{"side": 1, "x": 9}`, `{"side": 1, "x": 7}`, "turns:3: turn 2 differs from the rules:\n  only by the rules:     unit {\"side\":1,\"x\":9}\n  only in the recording: unit {\"side\":1,\"x\":7}"},
		{`{"x": 9}`, `{"x": 5}`, "turns:3: turn 2: the rules refuse played[0].orders[0]: the cell is not next to the unit"},
		{`"unit": 80`, `"unit": 81`, "turns:3: played[0].orders[0].unit"},
		{`"side": 1, "orders"`, `"side": 9, "orders"`, "turns:3: played[0].side"},
		{`"side": 1, "x": 1}`, `"side": 1, "x": 3}`, "turns:4: before.units[1].x"},
		{`, "after": {}`, "", "turns:4: after"},
		{"played", "plaid", `unknown field "plaid"`},
		{recorded, "\n", "the file is empty"},
	} {
		_, err := games.CheckTransitions(must(start(bees)), "turns", strings.Replace(recorded, c.old, c.new, 1))
		wantError(t, err, c.want)
	}
}

func FuzzTransitions(f *testing.F) {
	f.Add(recorded)
	f.Add(`{"before": {}, "played": [{}], "after": {"active": 3, "units": [{"id": 3}], "sides": [{"side": 15}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if agreed, err := games.CheckTransitions(must(start(bees)), "turns", text); err == nil && agreed == 0 {
			t.Error("nothing was checked, yet all is well")
		}
	})
}

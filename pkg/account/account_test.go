package account_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/account"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func TestTablesUnfoldAsTheyWereFolded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		columns, rows := 1+random.IntN(5), random.IntN(6)
		values := make([]int32, columns*rows)
		for i := range values {
			values[i] = []int32{0, 0, 0, 7, -1, math.MaxInt32, math.MinInt32}[random.IntN(7)]
		}
		table, err := account.Unfold(account.Fold(columns, values), columns, rows)
		if err != nil || !slices.Equal(table, values) {
			t.Fatalf("%v came back as %v (%v)", values, table, err)
		}
	}
}

func TestOrdersAreKeptExactlyAndGainsNearly(t *testing.T) {
	turn := sketch.Draw(t, "a.a..\n.....\n...b.").Turn(0)
	strike := world.Action{Kind: world.Strike, Target: 2, Cell: board.Nowhere, From: board.Nowhere}
	choices := []account.Choice{
		{Order: world.Order{Unit: 1, Actions: [2]world.Action{{Kind: world.Move, Cell: 7}, strike}}, Engine: "battle", Reason: "kill", Gain: -0.5},
		{Order: world.Order{Unit: 0}, Engine: "pathing", Reason: "rest"},
	}
	gains := []float32{0.031, -0.0123, 0, 0.0004, 0.02}
	copy(turn.Pull("gather").Gains(1), gains)
	turn.Report.Goals, turn.Report.Threats = []*api.Goal{{Unit: 1, Cell: 9, Gain: 2, Tier: 1, Reason: "raze"}}, []int32{12, 3}

	turn.Report.Engagements = []*api.Engagement{{Units: []int32{0}, Odds: 1}, {Units: []int32{1, 2}, Odds: 0.25}}
	orders := []world.Order{choices[0].Order, choices[1].Order}
	turn.Propose(orders[:1], 1, "also ran").Aside = true
	turn.Propose(orders, 4, "kill", "rest").Tier = 2

	a, err := account.Decode(account.Encode(turn.World, choices, nil, []*api.Report{turn.Report}))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := a.Choices(turn.Rules.Catalog, turn.World); err != nil || !slices.Equal(got, choices) {
		t.Errorf("got %v, %v", got, err)
	}
	_, reports := a.Reports(turn.Rules.Catalog, turn.World)
	got := reports[0]
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= 0.015*0.031 }
	if !slices.EqualFunc(got.GetPulls()[0].GetGains(), gains, near) || !slices.Equal(got.GetThreats(), []int32{3, 12}) ||
		got.GetEngagements()[1].String() != turn.Report.GetEngagements()[1].String() ||
		len(got.GetPlans()) != 1 || got.GetPlans()[0].String() != turn.Report.GetPlans()[1].String() ||
		got.GetGoals()[0].String() != turn.Report.GetGoals()[0].String() {
		t.Errorf("got %v", got)
	}
}

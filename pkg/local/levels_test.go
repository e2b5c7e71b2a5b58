package local_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
)

const tacticsFile = "../../examples/tactics/game.yaml"

// gradedGames has a game of each family, with enough matches to tell two levels apart, and a turn by which there is fighting.
var gradedGames = map[string]struct{ matches, fighting int }{
	"ants": {2, 100}, "conquest": {12, 4}, "heroes": {12, 4}, "frontier": {2, 39}, "launchers": {2, 79}, tacticsFile: {2, 16},
}

func eachGradedGame(t *testing.T, test func(t *testing.T, game games.Game, matches, fighting int)) {
	t.Helper()
	for name, g := range gradedGames {
		game, err := builtin.Find(name)
		stage.Must(t, err)
		t.Run(strings.TrimPrefix(name, "../../"), func(t *testing.T) { test(t, game, g.matches, g.fighting) })
	}
}

func entrant(d *api.Doctrine) arena.Entrant {
	return arena.Entrant{Name: d.GetBase(), Doctrine: &games.Doctrine{Spec: d}}
}

func idle() *api.Doctrine {
	off := &api.Policy{Off: true}
	return &api.Doctrine{Planner: off, Pathing: off, Battle: off}
}

func TestEveryLevelTakesAnIdleSidesKeep(t *testing.T) {
	game, err := builtin.Find(tacticsFile)
	stage.Must(t, err)
	a := &arena.Arena{Game: game, Mesh: arena.Mesh{Client: testmesh.Client(t), Budget: &api.Budget{Deadline: durationpb.New(time.Minute)}}}
	for _, level := range doctrine.Levels {
		record, err := a.Play(t.Context(), games.Setup{}, []arena.Entrant{entrant(&api.Doctrine{Base: level})}, entrant(idle()))
		stage.Must(t, err)
		if record.Ranks[1] == 0 || record.Turns > 20 {
			t.Errorf("%s: %s after %d turns", level, record.Ending, record.Turns)
		}
	}
}

func TestEachLevelBeatsTheOneBelowAndEasyBeatsAnIdleSide(t *testing.T) {
	ladder := []*api.Doctrine{idle(), {Base: doctrine.Easy}, {Base: doctrine.Normal}, {Base: doctrine.Hard}}
	budget := &api.Budget{Deadline: durationpb.New(time.Minute), Iterations: new(int64(60))} // hard's own counts would take too long
	mesh := arena.Mesh{Client: testmesh.Client(t), Budget: budget}
	eachGradedGame(t, func(t *testing.T, game games.Game, matches, _ int) {
		a := &arena.Arena{Game: game, Mesh: mesh, Turns: 200, Adjudication: arena.Adjudication{Ratio: 2, Turns: 30}}
		for i, upper := range ladder[1:] {
			var lead float64 // in worth at the end, which breaks a tie
			s, err := a.Run(t.Context(), arena.Series{
				Venues: arena.Venues{Seed: 1}, First: entrant(upper), Second: entrant(ladder[i]), Games: matches,
				Progress: func(o arena.Outcome, _ *arena.Summary) { lead += o.Worth[o.Seat] - o.Worth[1-o.Seat] },
			})
			stage.Must(t, err)
			if s.Score < 0.5 || s.Score == 0.5 && lead <= 0 || s.Illegal > 0 {
				t.Errorf("%s won %d and lost %d against %s, with %d illegal orders", upper.GetBase(), s.Wins, s.Losses, cmp.Or(ladder[i].GetBase(), "nobody"), s.Illegal)
			}
		}
	})
}

// playOn plays a match by Decide, and hands each request to a test, which gives the response to go on from.
func playOn(t *testing.T, game games.Game, turns int, decide func(turn int, in *api.DecideRequest) *api.DecideResponse) {
	t.Helper()
	referee, err := game.NewReferee(games.Setup{Seed: 3})
	stage.Must(t, err)
	var memories [2][]byte
	for turn := 0; turn < turns && len(referee.ToAct()) > 0; turn++ {
		orders := make([][]*api.Order, len(memories))
		for _, side := range referee.ToAct() {
			out := decide(turn, &api.DecideRequest{
				Match: referee.Match(side), Memory: memories[side], Turn: &api.Turn{Observation: referee.Observe(side), Seed: 5},
			})
			orders[side], memories[side] = out.GetAnswer().GetOrders(), out.GetMemory()
		}
		if illegal := referee.Step(orders); slices.Max(illegal) > 0 {
			t.Fatalf("turn %d: %v orders are illegal", turn, illegal)
		}
	}
}

func decideAt(t *testing.T, mesh api.GatewayServiceClient, in *api.DecideRequest, level string, budget *api.Budget) *api.DecideResponse {
	t.Helper()
	budget.Deadline = cmp.Or(budget.GetDeadline(), durationpb.New(time.Minute))
	in.Match.Doctrine, in.Turn.Budget = &api.Doctrine{Base: level}, budget
	out, err := mesh.Decide(t.Context(), in)
	if err != nil || out.GetAnswer().GetDegraded() {
		t.Fatalf("%s: %v, %v", level, err, out.GetAnswer().GetCalls())
	}
	return out
}

func searched(answer *api.Answer) (counts []int64) {
	for _, call := range answer.GetCalls() {
		counts = append(counts, call.GetIterations()...)
	}
	return counts
}

// To a search by the clock, a tenth of the time is a machine ten times slower, and more than the deadline is a call for more cores.
func TestALevelPlaysTheSameWhateverTheThinkingTime(t *testing.T) {
	mesh := localGateway(t)
	eachGradedGame(t, func(t *testing.T, game games.Game, _, fighting int) {
		hardSearched := false
		playOn(t, game, fighting+1, func(turn int, in *api.DecideRequest) *api.DecideResponse {
			if turn < fighting {
				return decideAt(t, mesh, in, doctrine.Normal, new(api.Budget))
			}
			var usual *api.DecideResponse
			for _, level := range doctrine.Levels {
				usual = decideAt(t, mesh, in, level, new(api.Budget))
				want := usual.GetAnswer()
				hardSearched = hardSearched || level == doctrine.Hard && len(searched(want)) > 0
				for _, budget := range []*api.Budget{
					{Think: durationpb.New(0)}, {Think: durationpb.New(time.Microsecond)}, {Think: durationpb.New(10 * time.Minute)},
					{Iterations: new(int64(doctrine.MaxIterations))}, {Repeat: want.GetCalls()},
				} {
					if got := decideAt(t, mesh, in, level, budget).GetAnswer(); !sameOrders(got, want) || !slices.Equal(searched(got), searched(want)) {
						t.Errorf("%s plays otherwise with %v: %v iterations, not %v", level, budget, searched(got), searched(want))
					}
				}
				if counts := searched(decideAt(t, mesh, in, level, &api.Budget{Iterations: new(int64(0))}).GetAnswer()); len(counts) > 0 {
					t.Errorf("%s searched %v with search off", level, counts)
				}
			}
			return usual
		})
		if !hardSearched {
			t.Error("hard had nothing to search, so this shows nothing")
		}
	})
}

func TestTheDeadlineOutranksADoctrinesIterations(t *testing.T) {
	mesh := localGateway(t)
	game, err := builtin.Find("heroes")
	stage.Must(t, err)
	playOn(t, game, 1, func(_ int, in *api.DecideRequest) *api.DecideResponse {
		in.Match.Doctrine = &api.Doctrine{Base: doctrine.Hard, Battle: &api.Policy{Iterations: new(int64(doctrine.MaxIterations))}}
		in.Turn.Budget = &api.Budget{Deadline: durationpb.New(100 * time.Millisecond)}
		out, err := mesh.Decide(t.Context(), in)
		if err != nil || !out.GetAnswer().GetDegraded() {
			t.Fatalf("got %v, %v", out.GetAnswer(), err)
		}
		return out
	})
}

func TestTheLevelCanChangeInMidMatch(t *testing.T) {
	mesh, menu := localGateway(t), []string{"hard", "easy", "normal", "hard", "normal", "easy", "auto"}
	strategies := map[string]bool{}
	eachGradedGame(t, func(t *testing.T, game games.Game, _, fighting int) {
		playOn(t, game, fighting+2*len(menu), func(turn int, in *api.DecideRequest) *api.DecideResponse {
			level := menu[turn%len(menu)]
			out := decideAt(t, mesh, in, level, &api.Budget{Iterations: new(int64(100))})
			// Only strategies that are played forward have a margin. A level that cannot review one must not be left in it.
			if s := out.GetAnswer().GetStrategy(); s.GetMargin() != 0 {
				strategies[level] = true
			}
			return out
		})
	})
	if !strategies[doctrine.Hard] || strategies[doctrine.Normal] || strategies[doctrine.Easy] {
		t.Errorf("these followed a strategy that hard or auto chose: %v", strategies)
	}
}

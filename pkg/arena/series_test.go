package arena_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// standoff has one, three and one units that never meet. Side 1 or side 2 is ahead on score.
const standoff = `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types: [{name: pawn}]
  phases: [{move: {collision: COLLISION_KILLS}}, {outnumber: {range: {squared: 1}}}]
  victory: {turn_limit: 120, defeats: [{no_units: true}], ranking: [MEASURE_SCORE]}
board: {rows: ["..#.#.#.#.."]}
start:
  units: [{side: 0}, {side: 1, x: 3}, {side: 1, x: 5}, {side: 1, x: 7}, {side: 2, x: 10}]
  sides: [{side: 1, score: 1}]
`

// hosted is a game file whose outside bots do what their address says.
type hosted struct{ *games.File }

type host struct{ games.Referee }

type scripted string

func (h hosted) NewReferee(setup games.Setup) (games.Referee, error) {
	referee, err := h.File.NewReferee(setup)
	return host{referee}, err
}

func (host) Invite(_ context.Context, _ int, address string) (games.Player, error) {
	return scripted(address), nil
}

func (s scripted) Turn(_ context.Context, seen *api.Observation) (*api.Answer, error) {
	switch {
	case s == "stalls":
		return nil, games.ErrTimeout
	case s == "never runs", s == "crashes" && seen.GetTurn() > 1:
		return nil, errors.New("it exited")
	case s == "cheats":
		return &api.Answer{Orders: []*api.Order{{X: -1}}}, nil
	}
	return new(api.Answer), nil
}

func (scripted) Close() error { return nil }

func newArena(t *testing.T, text string) *arena.Arena {
	t.Helper()
	file, err := games.Parse("standoff", text)
	if err != nil {
		t.Fatal(err)
	}
	return &arena.Arena{Game: hosted{file}, Mesh: arena.Mesh{Client: testmesh.Client(t), Budget: stage.Budget(0)}}
}

func series(first, second string, count int) arena.Series {
	return arena.Series{First: arena.Entrant{Name: first}, Second: arena.Entrant{Name: second}, Games: count}
}

func run(t *testing.T, a *arena.Arena, s arena.Series) *arena.Summary {
	t.Helper()
	summary, err := a.Run(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestTheFirstPlayerTakesEverySeat(t *testing.T) {
	a, s := newArena(t, standoff), series("cheats", "holds", 6)
	a.Jobs = 3
	var seats []int
	seeds := map[uint64]int{}
	s.Progress = func(o arena.Outcome, _ *arena.Summary) {
		seats = append(seats, o.Seat)
		seeds[o.Seed]++
	}
	got := run(t, a, s)
	if !reflect.DeepEqual(seats, []int{0, 1, 2, 0, 1, 2}) || len(seeds) != 2 || got.Wins != 2 || got.Losses != 4 {
		t.Errorf("seats %v, seeds %v, summary %+v", seats, seeds, got)
	}
	if got.Illegal != 0 || got.Players[0].Illegal != 6*120 || got.Players[1].Turns != 2*6*120 {
		t.Errorf("an outside bot's faults are its own: %+v, %+v", got, got.Players[0])
	}
	if census := got.Units[100]; census.Games != 6 || census.First < 1.66 || census.First > 1.67 || got.Units[200] != nil {
		t.Errorf("census %+v", got.Units)
	}
}

func TestFailingBots(t *testing.T) {
	a := newArena(t, standoff)
	kept := series("holds", "stalls", 3)
	kept.KeepTimeouts = true
	for _, c := range []struct {
		series                   arena.Series
		games, leftOut, failures int
	}{{series("holds", "stalls", 3), 0, 3, 6}, {kept, 3, 0, 6}, {series("stalls", "holds", 3), 3, 0, 0}, {series("holds", "crashes", 3), 3, 0, 6}} {
		got := run(t, a, c.series)
		if opponent := got.Players[1]; got.Games != c.games || got.LeftOut != c.leftOut || opponent.Timeouts+opponent.Crashes != c.failures {
			t.Errorf("%s against %s: %+v, %+v", c.series.First.Name, c.series.Second.Name, got, opponent)
		}
	}
	if _, err := a.Run(t.Context(), series("holds", "never runs", 3)); err == nil || !strings.Contains(err.Error(), "seat 1 (never runs): it exited") {
		t.Errorf("got %v", err)
	}
}

func TestEarlyEndings(t *testing.T) {
	level := strings.Replace(standoff, "score: 1", "score: 0", 1)
	for _, c := range []struct {
		game       string
		ratio      float64
		cap, turns int
		ending     string
		ranks      []int
	}{
		{level, 3, 0, 9, "adjudicated", []int{1, 0, 1}},
		{level, 3.1, 0, 120, "turn limit reached", []int{0, 0, 0}},
		{strings.Replace(standoff, "side: 1, score", "side: 2, score", 1), 2, 0, 120, "turn limit reached", []int{1, 1, 0}},
		{standoff, 0, 7, 7, "stopped at the turn cap", []int{1, 0, 1}},
		{strings.Replace(level, "turn_limit: 120, ", "", 1), 0, 0, arena.EndlessTurns, "stopped at the turn cap", []int{0, 0, 0}},
	} {
		a := newArena(t, c.game)
		a.Turns, a.Adjudication = c.cap, arena.Adjudication{Ratio: c.ratio, Turns: 10}
		got, err := a.Play(t.Context(), games.Setup{}, nil, arena.Entrant{Name: "holds"})
		if err != nil || got.Turns != c.turns || got.Ending != c.ending || !reflect.DeepEqual(got.Ranks, c.ranks) || (got.Winner == nil) != (c.ranks[0] == 0) {
			t.Errorf("ratio %v, cap %d: got %+v, %v", c.ratio, c.cap, got, err)
		}
	}
}

func TestASequentialTestEndsTheSeries(t *testing.T) {
	a, s := newArena(t, standoff), series("holds", "holds", 3000)
	a.Jobs, a.Turns = 2, 1
	s.Test, _ = arena.NewSPRT(0.5, 0.6)
	if got := run(t, a, s); got.Test.Verdict != arena.Failed || got.Games != 3*got.Test.Rounds || got.Games > 100 {
		t.Errorf("after %d games: %+v", got.Games, got.Test)
	}
}

func TestAnInterruptedSeriesKeepsItsResults(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	s := series("holds", "holds", 1_000_000)
	s.Progress = func(arena.Outcome, *arena.Summary) { interrupt() }
	if got, err := newArena(t, standoff).Run(ctx, s); !errors.Is(err, context.Canceled) || got.Games == 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

// hasty is a game that allows a turn no time at all.
type hasty struct{ hosted }

type hastyReferee struct{ games.Referee }

func (h hasty) NewReferee(setup games.Setup) (games.Referee, error) {
	referee, err := h.File.NewReferee(setup)
	return hastyReferee{referee}, err
}

func (hastyReferee) TurnTime() time.Duration { return time.Nanosecond }

func TestLateAnswersAreCounted(t *testing.T) {
	a := newArena(t, standoff)
	a.Game, a.Turns, a.Mesh.Budget = hasty{a.Game.(hosted)}, 2, nil
	auto, _ := arena.NewEntrant("auto")
	if got, err := a.Play(t.Context(), games.Setup{}, nil, auto); err != nil || got.Late != 6 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAPlayerTakesEverySeatOfATeam(t *testing.T) {
	text := strings.NewReplacer("rules:", "rules:\n  teams: [sides: [0, 2]]", "sides: [{side: 1, score: 1}]", "sides: [{score: 2}, {side: 1, score: 3}, {side: 2, score: 2}]").Replace(standoff)
	file, err := games.Parse("teams.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	var seen []string
	a := &arena.Arena{Game: hosted{file}}
	summary, err := a.Run(t.Context(), arena.Series{First: arena.Entrant{Name: "a"}, Second: arena.Entrant{Name: "b"}, Games: 2, Progress: func(o arena.Outcome, _ *arena.Summary) {
		seen = append(seen, fmt.Sprint(o.Seats[0].Player+o.Seats[1].Player+o.Seats[2].Player, *o.Winner, o.Ranks, o.Teams))
	}})
	if want := []string{"aba0 [0 1 0] [0 1 0]", "bab0 [0 1 0] [0 1 0]"}; err != nil || !reflect.DeepEqual(seen, want) || summary.Wins != 1 || summary.Losses != 1 {
		t.Errorf("got %q, %+v and %v, want %q with a win and a loss", seen, summary, err, want)
	}
}

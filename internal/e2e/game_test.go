//go:build linux

package e2e

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func budget(deadline time.Duration, iterations int64) *api.Budget {
	return &api.Budget{Deadline: durationpb.New(deadline), Iterations: &iterations}
}

// game is a refereed game with the mesh in every seat.
type game struct {
	referee games.Referee
	seats   []*client.Match
	slowest time.Duration
}

func newGame(t testing.TB, gateway *client.Client, name string, b *api.Budget) *game {
	t.Helper()
	g := &game{referee: must(must(builtin.Find(name))(t).NewReferee(games.Setup{Sides: 2, Seed: 3}))(t)}
	for seat := range g.referee.World().Sides {
		match := must(gateway.Open(t.Context(), g.referee.Match(seat), client.Options{Budget: b, Seed: uint64(seat)}))(t)
		t.Cleanup(func() { _ = match.Close() })
		g.seats = append(g.seats, match)
	}
	return g
}

// play plays up to some turns, and requires every order to be legal.
func (g *game) play(t testing.TB, turns int) (answers []*api.Answer) {
	t.Helper()
	for ; turns > 0 && len(g.referee.ToAct()) > 0; turns-- {
		orders := make([][]*api.Order, len(g.seats))
		for _, seat := range g.referee.ToAct() {
			seen, start := g.referee.Observe(seat), time.Now()
			answer := must(g.seats[seat].Turn(t.Context(), seen))(t)
			g.slowest, orders[seat], answers = max(g.slowest, time.Since(start)), answer.GetOrders(), append(answers, answer)
		}
		if illegal := g.referee.Step(orders); slices.Max(illegal) > 0 {
			t.Fatalf("turn %d had illegal orders: %v", g.referee.World().Turn, illegal)
		}
	}
	return answers
}

func outcomeOf(answer *api.Answer, engine string) api.Outcome {
	for _, call := range answer.GetCalls() {
		if call.GetEngine() == engine {
			return call.GetOutcome()
		}
	}
	return api.Outcome_OUTCOME_UNSPECIFIED
}

// memoryHeader is the length of the magic, version and checksum before the encoded api.Memory.
const memoryHeader = 12

// checkMap keeps its own record of the ground that a match has seen, and when, and holds each checkpoint to it.
func checkMap(t testing.TB, checked func()) func(*api.Match, *client.Match) func(*api.Observation, *api.Answer) {
	return func(match *api.Match, player *client.Match) func(*api.Observation, *api.Answer) {
		r := must(rules.New(match.GetRules()))(t)
		start := must(r.NewWorld(match.GetBoard()))(t)
		own := world.NewMemory(r.Catalog, start, match.GetSide())
		return func(seen *api.Observation, _ *api.Answer) {
			sighting, err := r.Decode(start.Board, seen)
			if err == nil {
				err = own.Observe(sighting)
			}
			saved := new(api.Memory)
			if err == nil {
				err = saved.UnmarshalVT(player.Checkpoint()[memoryHeader:])
			}
			if err != nil {
				t.Error(err)
			}
			if saved.GetWorld().GetTurn() != own.World.Turn {
				return
			}
			checked()
			for cell, age := range own.World.Age {
				if age != world.NeverSeen && (saved.GetWorld().GetAge()[cell] != age || saved.GetWorld().GetTerrain()[cell] != own.World.Terrain[cell]) {
					t.Errorf("turn %d: the gateway has forgotten what was seen at cell %d", own.World.Turn, cell)
					return
				}
			}
		}
	}
}

func sameOrders(a, b *api.Answer) bool {
	encode := func(answer *api.Answer) []byte {
		encoded, _ := (&api.Answer{Orders: answer.GetOrders()}).MarshalVT()
		return encoded
	}
	return bytes.Equal(encode(a), encode(b))
}

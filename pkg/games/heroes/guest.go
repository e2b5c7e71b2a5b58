package heroes

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// guestTime is how long an outside bot has for each answer.
const guestTime = 10 * time.Second

// Invite seats an outside bot that speaks the protocol on its standard input and output.
func (r *Referee) Invite(ctx context.Context, _ int, address string) (games.Player, error) {
	process, err := games.StartProcess(ctx, address)
	if err != nil {
		return nil, err
	}
	return &guest{Process: process, referee: r}, nil
}

type guest struct {
	*games.Process

	referee *Referee
	begun   bool
}

// Turn asks the bot. Nothing is hidden in this game, so the state comes straight from the referee.
func (g *guest) Turn(_ context.Context, seen *api.Observation) (*api.Answer, error) {
	var request bytes.Buffer
	lines := json.NewEncoder(&request)
	if !g.begun {
		g.begun = true
		_ = lines.Encode(g.referee.opening) // plain numbers and names, into memory
	}
	_ = lines.Encode(question{seen.Active, g.referee.round, stateOf(g.referee.World())})

	var reply action
	var unreadable error
	if err := g.Exchange(request.Bytes(), guestTime, func(line []byte) bool {
		unreadable = json.Unmarshal(line, &reply)
		return len(bytes.TrimSpace(line)) > 0
	}); err != nil {
		return nil, err
	}
	if unreadable != nil {
		return nil, fmt.Errorf("the bot's answer is not a JSON action: %w", unreadable)
	}
	order, err := reply.order(seen.GetActive())
	if err != nil {
		return nil, fmt.Errorf("the bot's answer: %w", err)
	}
	return &api.Answer{Turn: seen.GetTurn(), Orders: []*api.Order{order}}, nil
}

func stateOf(w *world.World) [][]int32 {
	state := make([][]int32, len(w.Units))
	for i, u := range w.Units {
		state[i] = []int32{u.ID, u.Count, u.Health, int32(u.Cell), traitsOf(&u).Shots - u.ShotsUsed, u.Acted, u.Retaliated}
	}
	return state
}

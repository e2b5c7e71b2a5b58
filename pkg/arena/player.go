// Package arena plays matches and series of matches, and fits doctrines by play.
package arena

import (
	"context"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/tape"
)

// Entrant is someone who can take a seat: a doctrine on the mesh, or an outside bot.
type Entrant struct {
	Name     string          // for an outside bot, its address
	Doctrine *games.Doctrine // nil for an outside bot
}

// NewEntrant takes a doctrine's name or file, "exec:COMMAND", or an HTTP address.
func NewEntrant(name string) (Entrant, error) {
	for _, prefix := range []string{games.ExecPrefix, "http://", "https://"} {
		if strings.HasPrefix(name, prefix) {
			return Entrant{Name: name}, nil
		}
	}
	doctrine, err := games.LoadDoctrine(name)
	return Entrant{name, doctrine}, err
}

// Mesh is where doctrines play, and with what budget.
type Mesh struct {
	Client *client.Client
	Budget *api.Budget
	// Replays is where matches are recorded. It may be nil.
	Replays *tape.Files

	refereed *tape.Writer // the replay of the match whose seat this is, if an arena runs it
	seat     int
}

// defaultDeadline is the gateway's.
const defaultDeadline = time.Second

// Opener starts matches for a doctrine.
func (m Mesh) Opener(doctrine *games.Doctrine, seed uint64) games.Opener {
	return func(ctx context.Context, match *api.Match, turnTime time.Duration) (games.Player, error) {
		if _, err := doctrine.Resolve(match.GetRules()); err != nil {
			return nil, err // the gateway would refuse it too, but cannot name the line
		}
		match = proto.CloneOf(match)
		match.Doctrine = doctrine.Spec
		budget := new(api.Budget)
		proto.Merge(budget, m.Budget)
		if budget.Deadline == nil && turnTime > 0 {
			// A fifth is kept for the game's own reading and polling, and for a busy machine.
			budget.Deadline = durationpb.New(max(turnTime*4/5-10*time.Millisecond, turnTime/2))
		}
		options := client.Options{Budget: budget, Seed: seed}
		player, err := m.Client.Open(ctx, match, options)
		if err != nil {
			return nil, fmt.Errorf("opening the match: %w", err)
		}
		return m.taped(player, match, options)
	}
}

// due is the time after which an answer is late.
func (m Mesh) due(turnTime time.Duration) time.Duration {
	switch {
	case m.Budget.GetDeadline() != nil:
		return m.Budget.GetDeadline().AsDuration()
	case turnTime > 0:
		return turnTime
	}
	return defaultDeadline
}

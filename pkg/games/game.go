// Package games says what a playable game is, and referees game files. Each built-in game is a
// package below it; package builtin lists them.
package games

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Game sets up matches.
type Game interface {
	// NewReferee sets up one match. The same set-up always gives the same match.
	NewReferee(setup Setup) (Referee, error)
}

// Setup chooses a match.
type Setup struct {
	Map   string // a file in the game's own format; empty to generate one
	Sides int    // how many players there are; 0 leaves it to the map
	Seed  uint64
}

// Fits refuses a game or map that is for another number of players than was asked for.
func (s Setup) Fits(name string, sides int) error {
	if s.Sides != 0 && s.Sides != sides {
		return fmt.Errorf("%s is for %d players, not %d", name, sides, s.Sides)
	}
	return nil
}

// Referee runs one match. It is for one goroutine.
type Referee interface {
	// World is the whole truth. A seat is a side of it.
	World() *world.World
	// Match is what a seat is told at the start. It has no doctrine.
	Match(seat int) *api.Match
	// ToAct lists the seats to ask next. It is empty once the match is over.
	ToAct() []int
	// Observe is what a seat is shown. It is called once for each seat of ToAct before each Step.
	Observe(seat int) *api.Observation
	// Step plays each seat's orders, and counts the illegal ones of each.
	Step(orders [][]*api.Order) (illegal []int)
	// Result is how the match stands.
	Result() Result
}

// Result is how a match ended.
type Result struct {
	Turns  int
	Ranks  []int  // for each seat, how many teams did strictly better
	Ending string // why it ended, in plain words
}

// Winner gives the first seat of the team that came first alone, or world.Nobody.
func (r Result) Winner(teams *world.Teams) int {
	first := slices.Index(r.Ranks, 0)
	for seat, rank := range r.Ranks {
		if rank == 0 && teams.Foes(int32(first), int32(seat)) {
			return world.Nobody
		}
	}
	return first
}

// Player plays one seat of one match.
type Player interface {
	Turn(ctx context.Context, seen *api.Observation) (*api.Answer, error)
	Close() error
}

// Host is a Referee that can seat outside bots, which speak the game's own protocol.
type Host interface {
	// Invite starts the bot at an address: "exec:COMMAND" or "http://...".
	Invite(ctx context.Context, seat int, address string) (Player, error)
}

// Dropper is a Referee with a rule for outside bots that fail. Without one, such a bot gives no orders.
type Dropper interface {
	// Drop comes in place of the seat's orders. The cause is ErrTimeout, or any other error for a crash.
	Drop(seat int, cause error)
}

// ErrTimeout is what an outside bot's Turn gives when its time runs out.
var ErrTimeout = errors.New("the bot did not answer in time")

// Timed is a Referee whose game limits the time for a turn.
type Timed interface {
	TurnTime() time.Duration
}

// Metered is a Player that knows, once closed, how much CPU time it used.
type Metered interface {
	CPU() time.Duration
}

// Opener starts a match on a mesh. Each answer is due within the game's turn time, which is 0 if it
// sets none; the opener keeps a safe margin.
type Opener func(ctx context.Context, match *api.Match, turnTime time.Duration) (Player, error)

// StreamBot is a Game with a protocol of its own on standard input and output.
type StreamBot interface {
	// Bot plays until the input or the game ends.
	Bot(ctx context.Context, in io.Reader, out io.Writer, open Opener) error
}

// WebBot is a Game with a protocol of its own over HTTP.
type WebBot interface {
	// Handler answers the game's requests. Matches that it opens last until ctx ends.
	Handler(ctx context.Context, open Opener) http.Handler
}

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/alecthomas/kong"
	"github.com/hashicorp/go-hclog"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// gatewayFlags say which mesh to use.
type gatewayFlags struct {
	Gateway string `help:"Use the gateway at this address, not a mesh inside this process." placeholder:"ADDR"`
	accessFlags
}

// connect reaches the mesh. Call release when done with it.
func (f *gatewayFlags) connect(ctx context.Context, std *streams) (c *client.Client, release func(), err error) {
	log := hclog.New(&hclog.LoggerOptions{Name: "turnmesh", Level: hclog.Warn, Output: std.log})
	stopTracing, err := mesh.StartTracing(ctx, "turnmesh", log)
	if err != nil {
		return nil, nil, err
	}
	var opened io.Closer
	if f.Gateway != "" {
		c, err = f.dial(f.Gateway)
		opened = c
	} else {
		var inside *local.Mesh
		if inside, err = local.Start(local.WithLog(log)); err == nil {
			c, opened = client.New(inside.Conn()), inside
		}
	}
	if err != nil {
		stopTracing()
		return nil, nil, err
	}
	return c, func() { _ = opened.Close(); stopTracing() }, nil
}

// meshFlags say which mesh to use, and how long it may take.
type meshFlags struct {
	gatewayFlags
	budgetFlags
}

type budgetFlags struct {
	Think      *time.Duration `help:"CPU time to search each turn, such as 10ms. Left out, the doctrine chooses. A level of difficulty ignores it." placeholder:"TIME"`
	Iterations *int64         `help:"Search this many iterations in place of a thinking time, which makes play repeatable. 0 turns search off. A level never runs more than its own." placeholder:"N"`
	Deadline   *time.Duration `help:"Answer each turn within this time. Left out, it follows the game's limit, or is 1s." placeholder:"TIME"`
}

// over sets what the flags give in a budget.
func (f *budgetFlags) over(budget *api.Budget) (*api.Budget, error) {
	switch {
	case f.Think != nil && *f.Think < 0, f.Iterations != nil && *f.Iterations < 0:
		return nil, errors.New("--think and --iterations cannot be negative")
	case f.Deadline != nil && *f.Deadline <= 0:
		return nil, errors.New("--deadline must be above 0")
	case f.Iterations != nil:
		budget.Think, budget.Iterations, budget.Repeat = nil, f.Iterations, nil
	case f.Think != nil:
		budget.Think, budget.Iterations, budget.Repeat = durationpb.New(*f.Think), nil, nil
	}
	if f.Deadline != nil {
		budget.Deadline = durationpb.New(*f.Deadline)
	}
	return budget, nil
}

func (f *meshFlags) open(ctx context.Context, std *streams) (m arena.Mesh, release func(), err error) {
	if m.Budget, err = f.over(new(api.Budget)); err != nil {
		return m, nil, err
	}
	m.Client, release, err = f.connect(ctx, std)
	return m, release, err
}

// matchFlags are shared by the commands that play whole matches.
type matchFlags struct {
	meshFlags
	Seed            uint64  `default:"1" help:"Seeds maps, dice and players." placeholder:"N"`
	Sides           uint8   `help:"Seats in a match. Left out, the map decides, or there are two." placeholder:"N"`
	Turns           uint32  `help:"Stop a match after this many turns, ranked as it stands. The players are not told." placeholder:"N"`
	Adjudicate      float64 `help:"Give a match to a side whose units stay worth this many times any other's, such as 2." placeholder:"RATIO"`
	AdjudicateTurns uint32  `default:"50" help:"How long that lead must last (default: ${default})." placeholder:"N"`
	JSON            bool    `help:"Print the result as one line of JSON."`
}

func (f *matchFlags) arena(ctx context.Context, std *streams, gameName string) (a *arena.Arena, release func(), err error) {
	if f.Adjudicate != 0 && !(f.Adjudicate > 1) { //nolint:staticcheck // this form refuses NaN too
		return nil, nil, errors.New("--adjudicate takes a ratio above 1, such as 2")
	}
	if f.Sides == 1 {
		return nil, nil, errors.New("--sides takes 2 or more")
	}
	a = &arena.Arena{Turns: int(f.Turns), Adjudication: arena.Adjudication{Ratio: f.Adjudicate, Turns: int(f.AdjudicateTurns)}}
	if a.Game, err = builtin.Find(gameName); err != nil {
		return nil, nil, err
	}
	a.Mesh, release, err = f.open(ctx, std)
	return a, release, err
}

// seriesFlags are shared by the commands that play many matches.
type seriesFlags struct {
	matchFlags
	Map  fileList `help:"Play these maps in turn. Left out, the game's own, or generated ones." placeholder:"FILE..."`
	Jobs uint8    `default:"1" help:"Matches to play at once." placeholder:"N"`
}

func (f *seriesFlags) arena(ctx context.Context, std *streams, gameName string) (a *arena.Arena, release func(), err error) {
	if a, release, err = f.matchFlags.arena(ctx, std, gameName); err == nil {
		a.Jobs = int(f.Jobs)
	}
	return a, release, err
}

func (f *seriesFlags) venues() arena.Venues {
	return arena.Venues{Maps: f.Map, Sides: int(f.Sides), Seed: f.Seed}
}

// fileList is a flag that takes every word up to the next flag, as a shell's wildcard gives them.
type fileList []string

// Decode implements kong.MapperValue.
func (l *fileList) Decode(ctx *kong.DecodeContext) error {
	for first := true; first || ctx.Scan.Peek().IsValue(); first = false {
		word, err := ctx.Scan.PopValue("file")
		if err != nil {
			return err
		}
		*l = append(*l, fmt.Sprint(word.Value))
	}
	return nil
}

func gameAndDoctrine(gameName, doctrineName string) (games.Game, *games.Doctrine, error) {
	game, gameErr := builtin.Find(gameName)
	doctrine, doctrineErr := games.LoadDoctrine(doctrineName)
	return game, doctrine, cmp.Or(gameErr, doctrineErr)
}

func entrants(names ...string) ([]arena.Entrant, error) {
	all := make([]arena.Entrant, len(names))
	for i, name := range names {
		var err error
		if all[i], err = arena.NewEntrant(name); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// jsonLine prints a value as one line of JSON.
func jsonLine(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/load"
)

var _ = command[loadCmd]("load", "Play many matches at once against a gateway, and report their latency.")

type loadCmd struct {
	Game     string        `arg:"" default:"ants" help:"A built-in game (${games}) or a game file."`
	Matches  uint16        `default:"20" placeholder:"N" help:"Matches at once (default: ${default}). Each is one seat on one stream, so a game makes two."`
	Rate     float64       `default:"2" placeholder:"N" help:"Turns a second in each game (default: ${default}). 0 plays without a pause."`
	Duration time.Duration `placeholder:"TIME" help:"Stop after this long. With neither this nor --turns, 30s."`
	Turns    uint32        `placeholder:"N" help:"Stop after this many answers in all."`
	Map      fileList      `placeholder:"FILE..." help:"Play these two-sided maps in turn. Left out, the game's own, or generated ones."`
	Doctrine string        `default:"auto" placeholder:"NAME|FILE" help:"Plays every seat."`
	Seed     uint64        `default:"1" placeholder:"N" help:"Seeds maps, dice and players."`
	JSON     bool          `help:"Print the result as one line of JSON."`
	meshFlags
}

func (c *loadCmd) Run(ctx context.Context, std *streams) error {
	if inRange := c.Rate == 0 || c.Rate >= 0.001 && c.Rate <= 1e6; !inRange || c.Duration < 0 {
		return errors.New("--rate takes 0, or 0.001 to 1000000, and --duration cannot be negative")
	}
	if c.Duration == 0 && c.Turns == 0 {
		c.Duration = 30 * time.Second
	}
	game, doctrine, err := gameAndDoctrine(c.Game, c.Doctrine)
	if err != nil {
		return err
	}
	m, release, err := c.open(ctx, std)
	if err != nil {
		return err
	}
	defer release()
	if m.Budget.GetDeadline() == nil {
		m.Budget.Deadline = durationpb.New(time.Second)
	}
	test := load.Test{
		Client: m.Client, Game: game, Maps: c.Map, Doctrine: doctrine.Spec, Budget: m.Budget, Seed: c.Seed,
		Matches: int(c.Matches), Rate: c.Rate, Duration: c.Duration, Turns: int(c.Turns),
	}
	report, err := test.Run(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return jsonLine(std.out, report)
	}
	printLoad(std.out, report, m.Budget.GetDeadline().AsDuration())
	return nil
}

func printLoad(out io.Writer, r *load.Report, deadline time.Duration) {
	fmt.Fprintf(out, "Matches: %d played, %d at once, %d resumed, %d lost. New ones: %d refused, %d found no gateway.\n",
		r.Opened, r.Peak, r.Resumes, r.Lost, r.Refused, r.Unreachable)
	fmt.Fprintf(out, "Turns:   %d in %.1f s (%.0f a second), %d degraded, %d illegal orders.\n",
		r.Turns, r.Seconds, float64(r.Turns)/r.Seconds, r.Degraded, r.Illegal)
	l := r.Latency
	fmt.Fprintf(out, "Latency: median %.2f ms, p90 %.2f, p99 %.2f, p99.9 %.2f, max %.2f. %d past the deadline of %v.\n",
		l.Median, l.P90, l.P99, l.P999, l.Max, r.Late, deadline)
	if r.FirstError != "" {
		fmt.Fprintln(out, "The first match lost:", r.FirstError)
	}
}

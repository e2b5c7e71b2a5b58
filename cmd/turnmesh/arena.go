package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/tape"
)

var _ = command[arenaCmd]("arena", "Play many matches between two players, from every seat, and score the first.")

type arenaCmd struct {
	Game         string    `arg:"" help:"A built-in game (${games}) or a game file."`
	First        string    `arg:"" help:"The player to score: ${doctrines}, exec:COMMAND, or an http:// address."`
	Second       string    `arg:"" help:"Its opponent, which takes every other seat."`
	Games        uint32    `default:"20" help:"How many matches (default: ${default})." placeholder:"N"`
	SPRT         []float64 `help:"Stop once it is 95% clear which of two scores is nearer the truth, such as 0.5,0.55." placeholder:"LOW,HIGH"`
	KeepTimeouts bool      `help:"Count the matches in which an outside opponent timed out."`
	Each         bool      `help:"Print each match as a line of JSON too."`
	Replay       string    `help:"Record each match in a new file of this folder." placeholder:"DIR"`
	seriesFlags
}

func (c *arenaCmd) series() (s arena.Series, err error) {
	players, err := entrants(c.First, c.Second)
	if err != nil {
		return s, err
	}
	s = arena.Series{Venues: c.venues(), First: players[0], Second: players[1], Games: int(c.Games), KeepTimeouts: c.KeepTimeouts}
	switch {
	case c.Games == 0:
		err = errors.New("--games takes 1 or more")
	case len(c.SPRT) == 2:
		s.Test, err = arena.NewSPRT(c.SPRT[0], c.SPRT[1])
	case len(c.SPRT) != 0:
		err = errors.New("--sprt takes two scores, such as 0.5,0.55")
	}
	return s, err
}

func (c *arenaCmd) Run(ctx context.Context, std *streams) error {
	a, release, err := c.arena(ctx, std, c.Game)
	if err != nil {
		return err
	}
	defer release()
	series, err := c.series()
	if err != nil {
		return err
	}
	if a.Mesh.Replays, err = replaysAt(c.Replay, tape.InFolder); err != nil {
		return err
	}
	var printErr error
	series.Progress = func(o arena.Outcome, s *arena.Summary) {
		printProgress(std.log, o, s, series.Games)
		if c.Each {
			printErr = cmp.Or(printErr, jsonLine(std.out, o))
		}
	}
	summary, err := a.Run(ctx, series)
	switch {
	case summary.Games+summary.LeftOut == 0:
	case c.JSON:
		printErr = cmp.Or(printErr, jsonLine(std.out, summary))
	default:
		printSummary(std.out, summary)
	}
	if err == nil && summary.Games == 0 {
		err = errors.New("the opponent timed out in every match, so there is no score; use a quieter machine, or --keep-timeouts")
	}
	return cmp.Or(err, printErr)
}

func printProgress(log io.Writer, o arena.Outcome, s *arena.Summary, games int) {
	verdict := [...]string{"loss", "draw", "win"}[int(2*o.Score(o.Seat))]
	if o.LeftOut {
		verdict = "left out"
	}
	line := fmt.Sprintf("%d/%d %s: seat %d, seed %d", s.Games+s.LeftOut, games, verdict, o.Seat, o.Seed)
	if o.Map != "" {
		line += ", " + filepath.Base(o.Map)
	}
	line += fmt.Sprintf(", %d turns, %s", o.Turns, o.Ending)
	for _, turn := range arena.CensusTurns {
		if counts := o.Units[turn]; counts != nil {
			first, second := o.Means(counts, o.Seat)
			line += fmt.Sprintf(", units at %d: %.0f v %.0f", turn, first, second)
		}
	}
	for _, conduct := range o.Seats {
		if conduct.Failure != "" {
			line += fmt.Sprintf(", %s failed on %s", conduct.Player, conduct.Failure)
		}
	}
	line += fmt.Sprintf(" | +%d =%d -%d, %.1f%%", s.Wins, s.Draws, s.Losses, 100*s.Score)
	if s.Test != nil {
		line += fmt.Sprintf(", LLR %.2f", s.Test.LLR)
	}
	if o.Replay != "" {
		line += " | " + o.Replay
	}
	fmt.Fprintln(log, line)
}

func printSummary(out io.Writer, s *arena.Summary) {
	fmt.Fprintf(out, "%s scored %.1f%% against %s (95%% interval %.1f%% to %.1f%%).\n",
		s.Players[0].Player, 100*s.Score, s.Players[1].Player, 100*s.Low, 100*s.High)
	fmt.Fprintf(out, "%d games of %.0f turns on average: %d wins (first place alone), %d draws, %d losses.\n",
		s.Games, s.MeanTurns, s.Wins, s.Draws, s.Losses)
	if s.LeftOut > 0 {
		fmt.Fprintf(out, "%d more were left out, because the opponent timed out.\n", s.LeftOut)
	}
	if t := s.Test; t != nil {
		fmt.Fprintf(out, "Sequential test of %v against %v: %s after %d rounds (LLR %.2f, bounds ±%.2f).\n",
			t.Upper, t.Lower, t.Verdict, t.Rounds, t.LLR, arena.SPRTBound)
	}
	for _, turn := range arena.CensusTurns {
		if census := s.Units[turn]; census != nil {
			fmt.Fprintf(out, "Mean units after turn %d: %.1f v %.1f, in %d games.\n", turn, census.First, census.Second, census.Games)
		}
	}
	for _, conduct := range s.Players {
		fmt.Fprintln(out, describe(conduct))
	}
}

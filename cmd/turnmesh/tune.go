package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/games"
)

var _ = command[tuneCmd]("tune", "Fit a doctrine's parameters by play, and write a doctrine file.")

type tuneCmd struct {
	Game        string   `arg:"" help:"A built-in game (${games}) or a game file."`
	Out         string   `required:"" help:"The doctrine file to write. It is brought up to date after every step." placeholder:"FILE"`
	Doctrine    string   `default:"auto" help:"Where to start." placeholder:"NAME|FILE"`
	Params      []string `help:"Fit only these, such as 'battle.*,planner.reach'." placeholder:"PATTERN"`
	Against     string   `help:"The opponent. Left out, trial settings play each other." placeholder:"PLAYER"`
	Games       uint32   `default:"1000" help:"Matches to spend on fitting (default: ${default})." placeholder:"N"`
	Verify      uint32   `default:"100" help:"Fresh matches of the result against the start (default: ${default})." placeholder:"N"`
	Rate        float64  `default:"1" help:"Scales each step (default: ${default})." placeholder:"X"`
	WorthWeight float64  `default:"0.5" help:"How much the final share of worth counts beside the result, from 0 to 1 (default: ${default})." placeholder:"X"`
	seriesFlags
}

func (c *tuneCmd) tuning() (t arena.Tuning, err error) {
	t = arena.Tuning{Venues: c.venues(), Only: c.Params, Games: int(c.Games), Rate: c.Rate, WorthWeight: c.WorthWeight}
	if t.Start, err = games.LoadDoctrine(c.Doctrine); err == nil && c.Against != "" {
		t.Against = new(arena.Entrant)
		*t.Against, err = arena.NewEntrant(c.Against)
	}
	return t, cmp.Or(err, fault.Range("--games", t.Games, 1, 1e8), fault.Range("--rate", c.Rate, 0.001, 100),
		fault.Range("--worth-weight", c.WorthWeight, 0, 1))
}

func (c *tuneCmd) Run(ctx context.Context, std *streams) error {
	a, release, err := c.arena(ctx, std, c.Game)
	if err != nil {
		return err
	}
	defer release()
	tuning, err := c.tuning()
	if err != nil {
		return err
	}
	reported := 0
	tuning.Progress = func(fit *arena.Fit) error {
		if twentieths := 20 * fit.Games / tuning.Games; twentieths > reported {
			reported = twentieths
			fmt.Fprintf(std.log, "%d/%d games\n", fit.Games, tuning.Games)
		}
		return c.save(fit)
	}
	fit, err := a.Tune(ctx, tuning)
	if err != nil {
		return err
	}
	var summary *arena.Summary
	if c.Verify > 0 {
		check := arena.Series{
			Venues: c.venues(), Games: int(c.Verify),
			First:  arena.Entrant{Name: c.Out, Doctrine: &games.Doctrine{Spec: fit.Doctrine()}},
			Second: arena.Entrant{Name: c.Doctrine, Doctrine: tuning.Start},
		}
		check.Seed++ // not the matches that it was fitted to
		if summary, err = a.Run(ctx, check); err != nil {
			return err
		}
	}
	return c.print(std, fit, summary)
}

// save replaces the file in one step, so that an interrupted run leaves a whole one.
func (c *tuneCmd) save(fit *arena.Fit) error {
	text, err := games.FormatDoctrine(fit.Doctrine())
	if err != nil {
		return err
	}
	if info, err := os.Lstat(c.Out); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(c.Out, text, 0o600) // a link or a device must stay what it is
	}
	draft := fmt.Sprintf("%s.%d.tmp", c.Out, os.Getpid())
	if err := os.WriteFile(draft, text, 0o644); err != nil { //nolint:gosec // a doctrine is no secret
		return fmt.Errorf("--out: %w", err)
	}
	defer os.Remove(draft)
	return os.Rename(draft, c.Out)
}

func (c *tuneCmd) print(std *streams, fit *arena.Fit, summary *arena.Summary) error {
	if c.JSON {
		return jsonLine(std.out, struct {
			*arena.Fit
			Verified *arena.Summary `json:"verified,omitempty"`
		}{fit, summary})
	}
	table := tabwriter.NewWriter(std.out, 0, 0, 3, ' ', 0)
	fmt.Fprint(table, "Parameter\tstart\tfitted\n")
	for _, knob := range fit.Knobs {
		fmt.Fprintf(table, "%s.%s\t%.4g\t%.4g\n", knob.Engine, knob.Name, knob.Start, knob.Value)
	}
	fmt.Fprintf(table, "\nWrote %s after %d games.\n", c.Out, fit.Games)
	if summary != nil {
		printSummary(table, summary)
	}
	return table.Flush()
}

package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/games"
)

var _ = command[playCmd]("play", "Play one match, and print its result and each engine's latency.")

type playCmd struct {
	Game     string   `arg:"" default:"ants" help:"A built-in game (${games}) or a game file."`
	Players  []string `arg:"" optional:"" name:"player" help:"By seat: ${doctrines}, exec:COMMAND, or an http:// address."`
	Map      string   `help:"The map. Left out, it is the game's own, or a generated one." placeholder:"FILE"`
	Doctrine string   `default:"auto" help:"Plays the seats that have no player." placeholder:"NAME|FILE"`
	matchFlags
	replayFlags
}

func (c *playCmd) Run(ctx context.Context, std *streams) error {
	a, release, err := c.arena(ctx, std, c.Game)
	if err != nil {
		return err
	}
	defer release()
	players, err := entrants(append(c.Players, c.Doctrine)...)
	if err != nil {
		return err
	}
	setup := games.Setup{Map: c.Map, Sides: int(c.Sides), Seed: c.Seed}
	if setup.Sides == 0 && len(c.Players) > 2 && c.Map == "" {
		setup.Sides = len(c.Players)
	}
	if a.Mesh.Replays, err = c.replays(std.log); err != nil {
		return err
	}
	record, err := a.Play(ctx, setup, players[:len(c.Players)], players[len(c.Players)])
	if err != nil {
		return err
	}
	if c.JSON {
		sayHowToWatch(std.log, record.Replay)
		return jsonLine(std.out, record)
	}
	defer sayHowToWatch(std.out, record.Replay)
	return printRecord(std.out, record)
}

func printRecord(out io.Writer, record *arena.Record) error {
	verdict := "A draw"
	if seat := record.Winner; seat != nil {
		var winners []string
		for other, conduct := range record.Seats {
			if record.Together(*seat, other) {
				winners = append(winners, fmt.Sprintf("%d (%s)", other, conduct.Player))
			}
		}
		verdict = "Seat " + strings.Join(winners, " and seat ") + " won"
	}
	fmt.Fprintf(out, "%s after %d turns: %s.\n\n", verdict, record.Turns, record.Ending)
	onMesh := new(arena.Conduct)
	for seat, conduct := range record.Seats {
		fmt.Fprintf(out, "Seat %d, place %d, units worth %.0f. %s\n", seat, record.Ranks[seat]+1, record.Worth[seat], describe(conduct))
		if !conduct.Outside {
			onMesh.Add(conduct)
		}
	}
	latencies := onMesh.Latencies()
	if len(latencies) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\nLatency (ms)\tcalls\tmedian\tp99\tmax\t\n")
	for _, name := range slices.Sorted(maps.Keys(latencies)) {
		l := latencies[name]
		fmt.Fprintf(table, "%s\t%d\t%.2f\t%.2f\t%.2f\t\n", name, l.Calls, l.Median, l.P99, l.Max)
	}
	return table.Flush()
}

// describe gives a player's conduct in a line.
func describe(c *arena.Conduct) string {
	turn := c.Latencies()[arena.WholeTurn]
	text := fmt.Sprintf("%s: %.2f ms a turn (slowest %.0f)", c.Player, turn.Mean, turn.Max)
	if !c.Outside {
		return text + fmt.Sprintf(", %d late, %d illegal, %d degraded.", c.Late, c.Illegal, c.Degraded)
	}
	if cpu := c.CPUPerTurn(); cpu > 0 {
		text += fmt.Sprintf(", %.2f ms of CPU a turn", cpu)
	}
	if c.Failure != "" {
		return text + fmt.Sprintf(", %d illegal; failed on %s.", c.Illegal, c.Failure)
	}
	return text + fmt.Sprintf(", %d illegal, %d timeouts, %d crashes.", c.Illegal, c.Timeouts, c.Crashes)
}

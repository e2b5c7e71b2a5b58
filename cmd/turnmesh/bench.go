package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime/pprof"
	"time"

	"github.com/alecthomas/kong"
	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"

	"github.com/turnmesh/turnmesh/pkg/bench"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

var _ = command[benchCmd]("bench", "Time every feature through every interface, on generated inputs.")

type benchCmd struct {
	Filter  string        `help:"Time only the rows whose names match this regular expression, such as 'turn/ants/usual'." placeholder:"PATTERN"`
	List    bool          `help:"Print the rows' names, and time nothing."`
	Time    time.Duration `default:"100ms" help:"Repeat each row for this long (default: ${default}). 0 runs each once." placeholder:"TIME"`
	Seed    uint64        `default:"1" help:"Seeds the inputs." placeholder:"N"`
	Profile string        `help:"Write a CPU profile of this process, for go tool pprof." placeholder:"FILE"`
	JSON    bool          `help:"Print the result as one line of JSON."`
}

func (c *benchCmd) Run(ctx context.Context, std *streams) (err error) {
	options := bench.Options{Time: c.Time, Seed: c.Seed}
	if options.Filter, err = regexp.Compile(c.Filter); err != nil {
		return fmt.Errorf("--filter: %w", err)
	}
	switch names := bench.Names(options); {
	case c.Time < 0:
		return errors.New("--time cannot be negative")
	case len(names) == 0:
		return fmt.Errorf("--filter %q matches no row; --list gives their names", c.Filter)
	case c.List && c.JSON:
		return jsonLine(std.out, map[string]any{"rows": names})
	case c.List:
		for _, name := range names {
			fmt.Fprintln(std.out, name)
		}
		return nil
	}
	if options.Program, err = os.Executable(); err != nil {
		return err
	}
	options.Progress = func(group string, rows int) { fmt.Fprintf(std.log, "%s: %d rows\n", group, rows) }
	if c.Profile != "" {
		file, err := os.Create(c.Profile)
		if err != nil {
			return fmt.Errorf("--profile: %w", err)
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	report, err := bench.Run(ctx, options)
	switch {
	case report == nil || len(report.Rows) == 0:
		return err
	case c.JSON:
		return cmp.Or(err, jsonLine(std.out, report))
	}
	return cmp.Or(err, report.Print(std.out))
}

func init() {
	commands = append(commands, func() kong.Option {
		return kong.DynamicCommand(bench.StandInCommand, "Serve a stand-in for one service, as bench does.", "", new(standInCmd), "hidden")
	})
}

// standInCmd is how bench runs its stand-ins in processes of their own. It takes the flags of serve that bench gives.
type standInCmd struct {
	Service                  string `arg:"" enum:"gateway,pathing,battle,planner"`
	Script                   string
	Pathing, Battle, Planner string
	sidecarFlags
}

func (c *standInCmd) Run(ctx context.Context, std *streams) error {
	ctx, restore := c.confine(ctx)
	defer restore()
	log := hclog.New(&hclog.LoggerOptions{Output: std.log, Level: hclog.Error})
	engines := map[string]grpc.ClientConnInterface{}
	for name, address := range map[string]string{doctrine.Pathing: c.Pathing, doctrine.Battle: c.Battle, doctrine.Planner: c.Planner} {
		if address == "" {
			continue
		}
		conn, err := mesh.Dial(address)
		if err != nil {
			return err
		}
		defer conn.Close()
		engines[name] = conn
	}
	server, err := mesh.Listen("127.0.0.1:0", mesh.Access{}, log)
	if err != nil {
		return err
	}
	defer server.Stop(0)
	if err := bench.OfferStandIn(server, c.Service, c.Script, engines); err != nil {
		return err
	}
	if c.Script != "" { // an idle engine does all that a real one does around its policy
		stopTracing, err := mesh.StartTracing(ctx, "turnmesh", log)
		if err != nil {
			return err
		}
		defer stopTracing()
	}
	defer context.AfterFunc(ctx, func() { server.Stop(0) })()
	fmt.Fprintln(std.out, server.Address())
	return server.Serve()
}

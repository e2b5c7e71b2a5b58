// Command turnmesh serves the mesh, and plays, checks and shows games.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
)

// commands holds every command. Each one's file adds it with: var _ = command(...).
var commands []func() kong.Option

// command adds a command. C is a struct of its flags, with a method
// Run(ctx context.Context, std *streams) error.
func command[C any](name, help string) bool {
	commands = append(commands, func() kong.Option { return kong.DynamicCommand(name, help, "", new(C)) })
	return true
}

// streams is where a command reads and writes. Results go to out, and progress to log.
type streams struct {
	in       io.Reader
	out, log io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := run(ctx, os.Args[1:], &streams{os.Stdin, os.Stdout, os.Stderr}); err != nil {
		fmt.Fprintln(os.Stderr, "turnmesh:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, std *streams) error {
	options := []kong.Option{
		kong.Name("turnmesh"),
		kong.Description("The opponent that any strategy game can call."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(std.out, std.log),
		kong.Vars{
			"games":     strings.Join(builtin.Names(), ", "),
			"doctrines": "a level (" + strings.Join(doctrine.Levels, ", ") + "), another built-in doctrine or a file",
		},
		kong.BindTo(ctx, (*context.Context)(nil)),
	}
	for _, option := range commands {
		options = append(options, option())
	}
	parser, err := kong.New(new(struct{}), options...)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	chosen, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see --help)", err)
	}
	return chosen.Run(std)
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"

	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/tape"
)

var _ = command[botCmd]("bot", "Play a built-in game over its own protocol.")

type botCmd struct {
	Game     string `arg:"" help:"A built-in game that has a protocol."`
	Listen   string `help:"Where to serve, if the protocol is HTTP. An address without a host means 127.0.0.1." placeholder:"ADDR"`
	Doctrine string `default:"auto" help:"How to play: ${doctrines}." placeholder:"NAME|FILE"`
	Seed     uint64 `default:"1" help:"Seeds the mesh's random choices." placeholder:"N"`
	Replay   string `help:"Record the match in this file, and any later ones beside it; or each in a new file of this folder." placeholder:"FILE|DIR"`
	meshFlags
}

func (c *botCmd) Run(ctx context.Context, std *streams) (err error) {
	game, doctrine, err := gameAndDoctrine(c.Game, c.Doctrine)
	if err != nil {
		return err
	}
	mesh, release, err := c.open(ctx, std)
	if err != nil {
		return err
	}
	defer release()
	if mesh.Replays, err = replaysAt(c.Replay, tape.At); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, mesh.Replays.Close()) }()
	open := mesh.Opener(doctrine, c.Seed)
	switch bot := game.(type) {
	case games.StreamBot:
		if c.Listen != "" {
			return fmt.Errorf("%s talks on standard input and output; leave out --listen", c.Game)
		}
		done := make(chan error, 1)
		go func() { done <- bot.Bot(ctx, std.in, std.out, open) }()
		select {
		case err := <-done:
			return err
		case <-ctx.Done(): // a read of standard input cannot be interrupted
			return nil
		}
	case games.WebBot:
		return c.serve(ctx, std, bot.Handler(ctx, open))
	}
	return fmt.Errorf("%s has no protocol of its own; run `turnmesh serve` and call its API", c.Game)
}

func (c *botCmd) serve(ctx context.Context, std *streams, handler http.Handler) error {
	host, port, err := net.SplitHostPort(c.Listen)
	if err != nil {
		return fmt.Errorf("%s talks over HTTP; give an address such as --listen 127.0.0.1:8080", c.Game)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return err
	}
	fmt.Fprintf(std.log, "listening on http://%s\n", listener.Addr())
	return serveHTTP(ctx, listener, handler)
}

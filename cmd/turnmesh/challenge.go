package main

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/turnmesh/turnmesh/examples/browser"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/umpire"
)

var _ = command[challengeCmd]("challenge", "Play a game yourself against the mesh, in a browser.")

type challengeCmd struct {
	Game     string `arg:"" help:"A game file in which whole sides take turns."`
	Map      string `help:"Play this map, in place of the game's own." placeholder:"FILE"`
	Seat     int    `help:"Your side, from 0. The mesh plays the rest." placeholder:"N"`
	Doctrine string `default:"auto" help:"How the mesh plays, until you choose a level on the page: ${doctrines}." placeholder:"NAME|FILE"`
	Seed     uint64 `default:"1" help:"Seeds the dice and the mesh." placeholder:"N"`
	Port     uint16 `help:"The page's port on 127.0.0.1. Left out, a free one." placeholder:"N"`
	budgetFlags
}

func (c *challengeCmd) Run(ctx context.Context, std *streams) error {
	judge, err := c.umpire()
	if err != nil {
		return err
	}
	services, err := local.Start()
	if err != nil {
		return err
	}
	defer services.Close()
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", c.Port))
	if err != nil {
		return err
	}
	defer listener.Close()
	// The page calls the mesh as any web game would: on another port, which has to allow its origin.
	origin := "http://" + listener.Addr().String()
	origins := []string{origin, fmt.Sprintf("http://localhost:%d", listener.Addr().(*net.TCPAddr).Port)}
	server, err := mesh.Listen("127.0.0.1:0", mesh.Access{Origins: origins}, hclog.New(&hclog.LoggerOptions{Name: "turnmesh", Output: std.log}))
	if err != nil {
		return err
	}
	services.Offer(server)
	go func() { _ = server.Serve() }() // it ends only when stopped
	defer server.Stop(time.Second)
	fmt.Fprintf(std.out, "Play at %s/ (Ctrl-C to stop)\n", origin)
	return serveHTTP(ctx, listener, judge.Handler(browser.Page, "http://"+server.Address()+api.GatewayService_Decide_FullMethodName))
}

func (c *challengeCmd) umpire() (*umpire.Umpire, error) {
	game, doctrine, err := gameAndDoctrine(c.Game, c.Doctrine)
	if err != nil {
		return nil, err
	}
	budget, err := c.over(new(api.Budget))
	if err != nil {
		return nil, err
	}
	judge := &umpire.Umpire{Game: game, Map: c.Map, Seat: c.Seat, Doctrine: doctrine, DoctrineName: c.Doctrine, Budget: budget, Seed: c.Seed}
	return judge, judge.Check()
}

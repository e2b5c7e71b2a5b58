package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/view"
)

var _ = command[viewCmd]("view", "Watch a replay in a browser, and see why each order was given.")

type viewCmd struct {
	Replay   string `arg:"" help:"A file that --replay wrote, or a replay of the Ants contest."`
	Out      string `help:"Write the page as one file to share, in place of serving it." placeholder:"PAGE.html"`
	Turns    string `help:"With --out: the turns whose overlays and runners-up to include, such as 200-260. Left out, as many as fit 10 MB." placeholder:"FIRST-LAST"`
	Listen   string `default:"127.0.0.1:0" help:"Where to serve the page. Left out, a free port on 127.0.0.1." placeholder:"ADDR"`
	Insecure bool   `help:"Let --listen go beyond loopback, where anyone who can reach it sees the replay."`
	Jaeger   string `default:"http://localhost:16686" help:"Where turns link to their traces (default: ${default})." placeholder:"URL"`
}

func (c *viewCmd) Run(ctx context.Context, std *streams) error {
	span, err := c.span()
	if err != nil {
		return err
	}
	recorded, err := view.Load(c.Replay)
	if err != nil {
		return err
	}
	mesh, err := local.Start()
	if err != nil {
		return err
	}
	defer mesh.Close()
	viewer, err := view.New(ctx, recorded, client.New(mesh.Conn()), c.Jaeger)
	if err != nil {
		return err
	}
	if damage := viewer.Damage(); damage != "" {
		fmt.Fprintf(std.log, "%s opens only up to its last whole turn: %s\n", c.Replay, damage)
	}
	if c.Out != "" {
		return c.export(ctx, std, viewer, span)
	}
	return c.serve(ctx, std, viewer)
}

func (c *viewCmd) span() (*view.Span, error) {
	if c.Turns == "" {
		return nil, nil //nolint:nilnil // no span is the default
	}
	from, to, isRange := strings.Cut(c.Turns, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.ParseInt(from, 10, 32)
	last, lastErr := strconv.ParseInt(to, 10, 32)
	if firstErr != nil || lastErr != nil || last < first || c.Out == "" {
		return nil, errors.New("--turns goes with --out, and takes a turn or a range such as 200-260")
	}
	return &view.Span{First: int32(first), Last: int32(last)}, nil
}

func (c *viewCmd) export(ctx context.Context, std *streams, viewer *view.Viewer, span *view.Span) error {
	in, _ := os.Stat(c.Replay)
	if out, err := os.Stat(c.Out); err == nil && os.SameFile(in, out) {
		return errors.New("--out names the replay itself; give the page another name")
	}
	var page bytes.Buffer // so that a failure leaves any earlier page as it was
	detailed, answered, err := viewer.Export(ctx, &page, span)
	if err != nil {
		return err
	}
	if err := os.WriteFile(c.Out, page.Bytes(), 0o644); err != nil { //nolint:gosec // a page is for sharing
		return err
	}
	fmt.Fprintf(std.out, "Wrote %s (%.1f MB).\n", c.Out, float64(page.Len())/1e6)
	if detailed < answered {
		fmt.Fprintf(std.out, "It has every order and its reason, and the overlays and runners-up of %d of its %d turns; --turns chooses them.\n", detailed, answered)
	}
	return nil
}

func (c *viewCmd) serve(ctx context.Context, std *streams, viewer *view.Viewer) error {
	if strings.HasPrefix(c.Listen, ":") {
		c.Listen = "127.0.0.1" + c.Listen
	}
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	if !address.IP.IsLoopback() && !c.Insecure {
		return fmt.Errorf("--listen %s would show the replay to other machines; pass --insecure, or share a file from --out", c.Listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	fmt.Fprintf(std.out, "Watch at http://%s/ (Ctrl-C to stop)\n", listener.Addr())
	return serveHTTP(ctx, listener, viewer.Handler(c.Insecure))
}

// serveHTTP answers requests until the context ends.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadTimeout: 30 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

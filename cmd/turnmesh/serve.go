package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/url"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/tape"
	"github.com/turnmesh/turnmesh/services/gateway"
)

var _ = command[serveCmd]("serve", "Serve the mesh over gRPC and HTTP: all four services on one port, or one of them.")

type serveCmd struct {
	Service string `arg:"" optional:"" enum:"all,gateway,pathing,battle,planner" default:"all" help:"gateway, pathing, battle or planner. Left out, all four."`
	Listen  string `placeholder:"ADDR" help:"Where to listen. The default is 127.0.0.1:7400, or for pathing, battle and planner 7401 to 7403."`
	sidecarFlags

	Pathing    string        `group:"Gateway" placeholder:"ADDR" help:"The pathing engine: host:port, or several with commas."`
	Battle     string        `group:"Gateway" placeholder:"ADDR" help:"The battle engine."`
	Planner    string        `group:"Gateway" placeholder:"ADDR" help:"The planner."`
	EngineCA   string        `group:"Gateway" placeholder:"FILE" help:"Call the engines over TLS, trusting this authority and presenting --tls-cert."`
	MaxMatches int           `group:"Gateway" placeholder:"N" help:"Refuse new matches past this many. The default is 128 a core."`
	Idle       time.Duration `group:"Gateway" default:"10m" help:"Hand a stream its memory and end it after this long without a turn."`
	Replay     string        `group:"Gateway" placeholder:"DIR" help:"Record each match in a new file of this folder."`

	TLSCert     string   `group:"Access" placeholder:"FILE" help:"Serve TLS with this PEM certificate."`
	TLSKey      string   `group:"Access" placeholder:"FILE" help:"The certificate's key."`
	ClientCA    string   `group:"Access" placeholder:"FILE" help:"Let in only callers with a certificate from this authority."`
	TokenFile   string   `group:"Access" placeholder:"FILE" help:"Let in only callers with one of these bearer tokens, one a line."`
	AllowOrigin []string `group:"Access" placeholder:"ORIGIN" help:"Let in calls from web pages of this origin."`
	Insecure    bool     `group:"Access" help:"Listen beyond loopback even without encryption and authentication."`

	Monitor         string        `group:"Operation" placeholder:"ADDR" help:"Answer /metrics, /healthz and /readyz here, over plain HTTP."`
	InsecureMonitor bool          `group:"Operation" help:"Let --monitor listen beyond loopback."`
	DrainDelay      time.Duration `group:"Operation" default:"0s" help:"On SIGTERM, go on serving this long while unready, so that traffic can move."`
	DrainTime       time.Duration `group:"Operation" default:"10s" help:"Then give the calls in hand this long to finish."`
	LogLevel        string        `group:"Operation" enum:"debug,info,warn,error" default:"info" help:"debug, info, warn or error."`
	LogJSON         bool          `group:"Operation" help:"Log in JSON."`
}

var defaultPorts = map[string]int{"all": 7400, "gateway": 7400, doctrine.Pathing: 7401, doctrine.Battle: 7402, doctrine.Planner: 7403}

func (c *serveCmd) hasGateway() bool { return c.Service == "all" || c.Service == "gateway" }

// Validate is called by the parser.
func (c *serveCmd) Validate() error {
	for _, origin := range c.AllowOrigin {
		if u, err := url.Parse(origin); err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host {
			return fmt.Errorf("--allow-origin %q is not an origin; give a scheme and host, such as https://example.com", origin)
		}
	}
	switch {
	case c.Threads < 0:
		return errors.New("--threads must be positive")
	case c.Service == "gateway" && (c.Pathing == "" || c.Battle == "" || c.Planner == ""):
		return errors.New(`a gateway alone needs --pathing, --battle and --planner; "turnmesh serve" runs all four services`)
	case !c.hasGateway() && (c.Pathing+c.Battle+c.Planner+c.EngineCA+c.Replay != "" || c.MaxMatches != 0):
		return errors.New("--pathing, --battle, --planner, --engine-ca, --replay and --max-matches are for a gateway")
	case c.MaxMatches < 0 || c.Idle <= 0 || c.DrainDelay < 0 || c.DrainTime < 0:
		return errors.New("--max-matches, --idle and the drain times must be positive")
	}
	return nil
}

func (c *serveCmd) Run(ctx context.Context, std *streams) error {
	ctx, restore := c.confine(ctx)
	defer restore()
	if c.Sidecar {
		c.Listen = cmp.Or(c.Listen, "127.0.0.1:0")
	}
	name := "turnmesh"
	if c.Service != "all" {
		name += "-" + c.Service
	}
	log := hclog.New(&hclog.LoggerOptions{Name: name, Output: std.log, Level: hclog.LevelFromString(c.LogLevel), JSONFormat: c.LogJSON})
	server, err := c.listen(log)
	if err != nil {
		return err
	}
	stopTracing, err := mesh.StartTracing(ctx, name, log)
	if err != nil {
		server.Stop(0)
		return err
	}
	defer stopTracing()
	registry := mesh.NewRegistry()
	drain, hangUp, err := c.offer(server, registry, log)
	defer hangUp()
	defer server.Stop(c.DrainTime)
	if err != nil {
		return err
	}
	where := []any{"address", server.Address()}
	if c.Monitor != "" {
		monitor, err := mesh.Monitor(c.Monitor, c.InsecureMonitor, registry, server.Ready)
		if err != nil {
			return fmt.Errorf("--monitor: %w", advise(err, "pass --insecure-monitor if only your own network can reach it"))
		}
		defer func() {
			server.Stop(c.DrainTime) // liveness probes are answered until the last call ends
			_ = monitor.Close()
		}()
		where = append(where, "monitor", monitor.Addr)
	}
	log.Info("listening", where...)
	if c.Sidecar {
		fmt.Fprintln(std.out, server.Address())
	}

	failed := make(chan error, 1)
	go func() { failed <- server.Serve() }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("draining")
	server.Leave()
	time.Sleep(c.DrainDelay)
	drain()
	return nil
}

func (c *serveCmd) listen(log hclog.Logger) (server *mesh.Server, err error) {
	access := mesh.Access{Origins: c.AllowOrigin, Insecure: c.Insecure}
	if c.TLSCert+c.TLSKey+c.ClientCA != "" {
		if access.TLS, err = mesh.ServerTLS(c.TLSCert, c.TLSKey, c.ClientCA); err != nil {
			return nil, err
		}
	}
	if c.TokenFile != "" {
		if access.Tokens, err = mesh.ReadTokens(c.TokenFile); err != nil {
			return nil, err
		}
	}
	server, err = mesh.Listen(cmp.Or(c.Listen, fmt.Sprintf("127.0.0.1:%d", defaultPorts[c.Service])), access, log)
	return server, advise(err, `give --tls-cert, --tls-key and either --token-file or --client-ca ("turnmesh credentials" makes them), or pass --insecure`)
}

func advise(err error, advice string) error {
	if errors.Is(err, mesh.ErrExposed) {
		return fmt.Errorf("%w; %s", err, advice)
	}
	return err
}

// offer puts the chosen services on the server. Call hangUp in the end, even after an error.
func (c *serveCmd) offer(server *mesh.Server, registry prometheus.Registerer, log hclog.Logger) (drain, hangUp func(), err error) {
	var conns []io.Closer
	hangUp = func() {
		for _, conn := range conns {
			_ = conn.Close()
		}
	}
	if !c.hasGateway() {
		return func() {}, hangUp, local.OfferEngine(server, c.Service)
	}
	var toEngines *tls.Config
	if c.EngineCA != "" {
		if toEngines, err = mesh.ClientTLS(c.EngineCA, c.TLSCert, c.TLSKey); err != nil {
			return nil, hangUp, err
		}
	}
	options := []local.Option{local.WithLog(log), local.WithGateway(gateway.WithMetrics(registry), gateway.WithIdleTime(c.Idle))}
	if c.MaxMatches > 0 {
		options = append(options, local.WithGateway(gateway.WithMaxMatches(c.MaxMatches)))
	}
	if files, err := replaysAt(c.Replay, tape.InFolder); err != nil {
		return nil, hangUp, err
	} else if files != nil {
		recorder := replay.NewRecorder(files, log)
		conns, options = append(conns, recorder), append(options, local.WithGateway(gateway.WithRecorder(recorder)))
	}
	for name, address := range map[string]string{doctrine.Pathing: c.Pathing, doctrine.Battle: c.Battle, doctrine.Planner: c.Planner} {
		if address == "" {
			continue
		}
		conn, err := mesh.Dial(address, mesh.WithTLS(toEngines))
		if err != nil {
			return nil, hangUp, fmt.Errorf("--%s: %w", name, err)
		}
		conns, options = append(conns, conn), append(options, local.WithEngine(name, conn))
	}
	services, err := local.Start(options...)
	if err != nil {
		return nil, hangUp, err
	}
	services.Offer(server)
	return services.Drain, hangUp, nil
}

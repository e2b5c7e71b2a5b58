// Package local runs the four services inside the calling process.
package local

import (
	"fmt"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/services/battle"
	"github.com/turnmesh/turnmesh/services/gateway"
	"github.com/turnmesh/turnmesh/services/pathing"
	"github.com/turnmesh/turnmesh/services/planner"
)

var engines = map[string]struct {
	service *grpc.ServiceDesc
	start   func() any
}{
	doctrine.Planner: {&api.PlannerService_ServiceDesc, func() any { return planner.New() }},
	doctrine.Pathing: {&api.PathingService_ServiceDesc, func() any { return pathing.New() }},
	doctrine.Battle:  {&api.BattleService_ServiceDesc, func() any { return battle.New() }},
}

// waves are the methods of an engine that are for gateways alone.
var waves = []string{"Survey", "Refine"}

// Mesh is a gateway and its engines, joined by an in-process gRPC channel.
type Mesh struct {
	log     hclog.Logger
	remote  map[string]grpc.ClientConnInterface
	options []gateway.Option

	channel *mesh.Channel
	gateway *gateway.Service
	engines map[string]any // those that run here
}

// Option changes how a mesh starts.
type Option func(*Mesh)

// WithLog sets the services' logger. Without one, only errors are logged, to standard error.
func WithLog(log hclog.Logger) Option { return func(m *Mesh) { m.log = log } }

// WithEngine has the gateway call "planner", "pathing" or "battle" elsewhere. The caller goes on owning the connection.
func WithEngine(name string, conn grpc.ClientConnInterface) Option {
	return func(m *Mesh) { m.remote[name] = conn }
}

// WithGateway changes the gateway's defaults.
func WithGateway(options ...gateway.Option) Option {
	return func(m *Mesh) { m.options = append(m.options, options...) }
}

// Start assembles a mesh. It opens no port.
func Start(options ...Option) (*Mesh, error) {
	m := &Mesh{
		log:    hclog.New(&hclog.LoggerOptions{Name: "turnmesh", Level: hclog.Error}),
		remote: map[string]grpc.ClientConnInterface{}, engines: map[string]any{},
	}
	for _, option := range options {
		option(m)
	}
	m.channel = mesh.NewChannel(m.log)
	conns := map[string]grpc.ClientConnInterface{}
	for name, engine := range engines {
		if conns[name] = m.remote[name]; conns[name] == nil {
			conns[name], m.engines[name] = m.channel, engine.start()
			m.channel.RegisterService(engine.service, m.engines[name])
		} else {
			mesh.Forward(m.channel, engine.service, conns[name], waves...)
		}
	}
	for name := range m.remote {
		if conns[name] == nil {
			return nil, unknownEngine(name)
		}
	}
	m.gateway = gateway.New(gateway.Engines{
		Planner: api.NewPlannerServiceClient(conns[doctrine.Planner]),
		Pathing: api.NewPathingServiceClient(conns[doctrine.Pathing]),
		Battle:  api.NewBattleServiceClient(conns[doctrine.Battle]),
	}, m.log, m.options...)
	m.gateway.Offer(m.channel)
	return m, nil
}

// Conn reaches the gateway, and the engines' stand-alone calls.
func (m *Mesh) Conn() grpc.ClientConnInterface { return m.channel }

// Offer puts the mesh on a server. An engine that runs elsewhere is offered without its waves.
func (m *Mesh) Offer(server grpc.ServiceRegistrar) {
	m.gateway.Offer(server)
	for name, engine := range engines {
		if conn := m.remote[name]; conn != nil {
			mesh.Forward(server, engine.service, conn, waves...)
		} else {
			server.RegisterService(engine.service, m.engines[name])
		}
	}
}

// Drain hands every stream its memory and ends it. Turns in hand are finished.
func (m *Mesh) Drain() { m.gateway.Drain() }

// Close drains the mesh, and refuses all further calls.
func (m *Mesh) Close() error {
	m.Drain()
	m.channel.Close()
	return nil
}

// OfferEngine puts one engine on a server, with no gateway.
func OfferEngine(server grpc.ServiceRegistrar, name string) error {
	engine, known := engines[name]
	if !known {
		return unknownEngine(name)
	}
	server.RegisterService(engine.service, engine.start())
	return nil
}

func unknownEngine(name string) error {
	return fmt.Errorf("there is no engine %q; the engines are %v", name, doctrine.Engines)
}

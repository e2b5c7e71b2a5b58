// Package local runs the four services inside the calling process.
package local

import (
	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/services/battle"
	"github.com/turnmesh/turnmesh/services/gateway"
	"github.com/turnmesh/turnmesh/services/pathing"
	"github.com/turnmesh/turnmesh/services/planner"
)

// Mesh is a gateway and its engines, joined by an in-process gRPC channel.
type Mesh struct {
	log     hclog.Logger
	channel *mesh.Channel
}

// Option changes how a mesh starts.
type Option func(*Mesh)

// WithLog sets the services' logger. Without one, only errors are logged, to standard error.
func WithLog(log hclog.Logger) Option { return func(m *Mesh) { m.log = log } }

// Start assembles a mesh. It opens no port.
func Start(options ...Option) (*Mesh, error) {
	m := &Mesh{log: hclog.New(&hclog.LoggerOptions{Name: "turnmesh", Level: hclog.Error})}
	for _, option := range options {
		option(m)
	}
	m.channel = mesh.NewChannel(m.log)
	api.RegisterPlannerServiceServer(m.channel, planner.New())
	api.RegisterPathingServiceServer(m.channel, pathing.New())
	api.RegisterBattleServiceServer(m.channel, battle.New())
	api.RegisterGatewayServiceServer(m.channel, gateway.New(gateway.Engines{
		Planner: api.NewPlannerServiceClient(m.channel),
		Pathing: api.NewPathingServiceClient(m.channel),
		Battle:  api.NewBattleServiceClient(m.channel),
	}, m.log))
	return m, nil
}

// Conn reaches all four services.
func (m *Mesh) Conn() grpc.ClientConnInterface { return m.channel }

// Close releases the mesh.
func (m *Mesh) Close() error { return nil }

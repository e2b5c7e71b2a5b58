// Package client plays matches through a gateway, in this process or over the network.
package client

import (
	"context"

	"google.golang.org/grpc"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// Client is a connection to a gateway. It is safe for many goroutines and many matches.
type Client struct {
	conn    grpc.ClientConnInterface
	gateway api.GatewayServiceClient
	close   func() error
}

// New uses a connection that the caller goes on owning, such as that of a local mesh.
func New(conn grpc.ClientConnInterface) *Client {
	return &Client{conn, api.NewGatewayServiceClient(conn), func() error { return nil }}
}

// Dial connects to a gateway at host:port. With several, joined by commas or behind one name, matches are spread over them.
func Dial(address string, options ...mesh.DialOption) (*Client, error) {
	conn, err := mesh.Dial(address, options...)
	if err != nil {
		return nil, err
	}
	c := New(conn)
	c.close = conn.Close
	return c, nil
}

// Conn is the connection, on which the engines' stand-alone calls can be made too.
func (c *Client) Conn() grpc.ClientConnInterface { return c.conn }

// Decide answers one turn without a stream. Send the response's memory with the next turn.
func (c *Client) Decide(ctx context.Context, request *api.DecideRequest) (*api.DecideResponse, error) {
	return c.gateway.Decide(ctx, request)
}

// Close ends a connection that Dial made, and every match on it.
func (c *Client) Close() error { return c.close() }

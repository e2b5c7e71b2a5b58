package client

import (
	"context"
	"errors"
	"io"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// Options are the same for every turn of a match.
type Options struct {
	Budget *api.Budget // nil for the gateway's defaults
	Seed   uint64
}

// Match is one side of one match. It is for one goroutine.
type Match struct {
	options Options
	stream  api.GatewayService_PlayClient
	hangUp  context.CancelFunc
}

// Open starts a match, and has the gateway check it. The context bounds only this call.
func (c *Client) Open(ctx context.Context, match *api.Match, options Options) (*Match, error) {
	life, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, hangUp)()
	stream, err := c.gateway.Play(life)
	m := &Match{options, stream, hangUp}
	if err == nil {
		_, err = m.exchange(ctx, &api.PlayRequest{Match: match})
	}
	if err != nil {
		hangUp()
		return nil, err
	}
	return m, nil
}

// Turn gives the orders for what the side sees.
func (m *Match) Turn(ctx context.Context, seen *api.Observation) (*api.Answer, error) {
	return m.Play(ctx, &api.Turn{Observation: seen, Budget: m.options.Budget, Seed: m.options.Seed})
}

// Play is Turn with a budget and seed of the turn's own.
func (m *Match) Play(ctx context.Context, turn *api.Turn) (*api.Answer, error) {
	response, err := m.exchange(ctx, &api.PlayRequest{Turn: turn})
	return response.GetAnswer(), err
}

func (m *Match) exchange(ctx context.Context, request *api.PlayRequest) (*api.PlayResponse, error) {
	defer context.AfterFunc(ctx, m.hangUp)()
	if err := m.stream.Send(request); err != nil && !errors.Is(err, io.EOF) { // after io.EOF, Recv gives the cause
		return nil, err
	}
	return m.stream.Recv()
}

// Close ends the match.
func (m *Match) Close() error {
	m.hangUp()
	return nil
}

package conquest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// guestTime is how long an outside bot has for a turn. The hub sets no limit of its own.
const guestTime = 10 * time.Second

// guestClient talks only to the address that it was given.
var guestClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// guest is an outside bot, to which the referee is the hub.
type guest struct {
	referee *referee
	seat    int
	address string
	sent    []order // this turn's reply, as it came
}

// Invite seats a bot that speaks the hub's protocol.
func (r *referee) Invite(_ context.Context, seat int, address string) (games.Player, error) {
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return nil, fmt.Errorf("%.100q cannot play conquest, whose bots are web servers; give an address such as http://127.0.0.1:8080", address)
	}
	// Bots may keep state by game, and one map is played from every seat, so the seed alone will not do.
	r.gameID = cmp.Or(r.gameID, fmt.Sprintf("%d-%s", r.seed, rand.Text()))
	r.guests[seat] = &guest{referee: r, seat: seat, address: address}
	return r.guests[seat], nil
}

// Turn posts the position, and reads the orders.
func (g *guest) Turn(ctx context.Context, seen *api.Observation) (*api.Answer, error) {
	r := g.referee
	ask := request{Me: r.players[g.seat], GameID: r.gameID, TurnOrdinal: seen.GetTurn() - 1, AIs: map[string]string{}, State: r.last}
	ask.State.Nodes = nodesOf(r.World(), r.players)
	for _, player := range r.players {
		ask.AIs[player] = player
	}
	ctx, cancel := context.WithTimeout(ctx, guestTime)
	defer cancel()
	var err error
	if g.sent, err = g.post(ctx, &ask); errors.Is(err, context.DeadlineExceeded) {
		return nil, games.ErrTimeout
	} else if err != nil {
		return nil, err
	}
	return &api.Answer{Turn: seen.GetTurn(), Orders: r.clamp(g.seat, g.sent)}, nil
}

func (g *guest) post(ctx context.Context, ask *request) ([]order, error) {
	body, err := json.Marshal(ask)
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, g.address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", jsonType)
	reply, err := guestClient.Do(post)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the bot answered with status %d", reply.StatusCode)
	}
	var orders []order
	err = json.NewDecoder(http.MaxBytesReader(nil, reply.Body, maxBody)).Decode(&orders)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch { // the hub plays what fits
		return nil, fmt.Errorf("the bot's reply is not a JSON array of orders: %w", err)
	}
	return orders, nil
}

// Close does nothing: the protocol has no last message.
func (*guest) Close() error { return nil }

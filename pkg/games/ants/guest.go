package ants

import (
	"bytes"
	"context"
	"strconv"
	"strings"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// guest is an outside bot that speaks the contest's protocol.
type guest struct {
	*games.Process
	referee *referee
	seat    int
	failure error // in its set-up; the contest drops such a bot and plays on
	text    []byte
	words   [][]byte
}

// Invite starts a bot and sends it the settings.
func (r *referee) Invite(ctx context.Context, seat int, address string) (games.Player, error) {
	process, err := games.StartProcess(ctx, address)
	if err != nil {
		return nil, err
	}
	g := &guest{Process: process, referee: r, seat: seat}
	_, g.failure = g.ask(appendSetup(nil, &r.settings), r.settings.loadTime)
	return g, nil
}

// Turn sends a view and reads the orders.
func (g *guest) Turn(_ context.Context, seen *api.Observation) (*api.Answer, error) {
	if g.failure != nil {
		return nil, g.failure
	}
	g.text = appendTurn(g.text[:0], seen)
	orders, err := g.ask(g.text, g.referee.settings.turnTime)
	return &api.Answer{Turn: seen.GetTurn(), Orders: orders}, err
}

func (g *guest) ask(request []byte, limit int64) (orders []*api.Order, err error) {
	b := g.referee.World().Board
	err = g.Exchange(request, milliseconds(limit), func(line []byte) bool {
		g.words = splitWords(g.words, bytes.ToLower(line))
		if len(g.words) == 1 && string(g.words[0]) == "go" {
			return true
		}
		if len(g.words) > 0 && g.words[0][0] != '#' && len(orders) < world.MaxUnits {
			orders = append(orders, parseOrder(b, g.words))
		}
		return false
	})
	return orders, err
}

// parseOrder reads "o ROW COL DIRECTION". Anything else becomes an order off the board, to count as illegal.
func parseOrder(b *board.Board, words [][]byte) *api.Order {
	if len(words) == 4 && string(words[0]) == "o" && len(words[3]) == 1 {
		y, yErr := strconv.ParseInt(string(words[1]), 10, 32)
		x, xErr := strconv.ParseInt(string(words[2]), 10, 32)
		if way := strings.IndexByte(directions, words[3][0]); way >= 0 && xErr == nil && yErr == nil {
			move := &api.Action_Move{Move: b.Position(b.Toward(b.At(int32(x), int32(y)), way))}
			return &api.Order{X: int32(x), Y: int32(y), Actions: []*api.Action{{Kind: move}}}
		}
	}
	return &api.Order{X: -1}
}

// Close sends the end message, if the bot is due one, and stops it.
func (g *guest) Close() error {
	return g.Dismiss(g.referee.players[g.seat].farewell)
}

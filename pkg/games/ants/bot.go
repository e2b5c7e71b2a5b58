package ants

import (
	"context"
	"fmt"
	"io"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// Bot plays one game by the contest's protocol, under the settings that it is sent.
func (Game) Bot(ctx context.Context, in io.Reader, out io.Writer, open games.Opener) error {
	l := newListener(in)
	s, err := l.setup()
	if err != nil {
		return err
	}
	match := s.match()
	b, err := board.Shared(match.GetRules().GetTopology(), match.GetBoard())
	if err != nil {
		return fmt.Errorf("the settings rows and cols: %w", err)
	}
	player, err := open(ctx, match, milliseconds(s.turnTime))
	if err != nil {
		return err
	}
	defer player.Close()
	for reply := appendOrders(nil, b, nil); ; {
		if _, err := out.Write(reply); err != nil {
			return err
		}
		seen, err := l.turn()
		if seen == nil {
			return err
		}
		answer, err := player.Turn(ctx, seen)
		if err != nil {
			return fmt.Errorf("turn %d: %w", seen.GetTurn(), err)
		}
		reply = appendOrders(reply[:0], b, answer.GetOrders())
	}
}

func appendOrders(text []byte, b *board.Board, orders []*api.Order) []byte {
	for _, order := range orders {
		for _, action := range order.GetActions() {
			to := action.GetMove()
			if way := b.Way(b.At(order.GetX(), order.GetY()), b.At(to.GetX(), to.GetY())); to != nil && uint(way) < uint(len(directions)) {
				text = append(appendWords(text, "o", order.GetY(), order.GetX()), ' ', directions[way], '\n')
			}
		}
	}
	return append(text, "go\n"...)
}

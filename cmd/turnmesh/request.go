package main

import (
	"context"
	"errors"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
)

var _ = command[requestCmd]("request", "Print the first turn of a game as a Decide request in JSON, for your own game to start from.")

type requestCmd struct {
	Game string `arg:"" help:"A built-in game (${games}) or a game file."`
	Map  string `help:"Use this map, in place of the game's own." placeholder:"FILE"`
}

func (c *requestCmd) Run(_ context.Context, std *streams) error {
	game, err := builtin.Find(c.Game)
	if err != nil {
		return err
	}
	referee, err := game.NewReferee(games.Setup{Map: c.Map, Seed: 1})
	if err != nil {
		return err
	}
	seats := referee.ToAct()
	if len(seats) == 0 {
		return errors.New("the game is over before its first turn")
	}
	match := referee.Match(seats[0])
	if file, ok := game.(*games.File); ok && c.Map == "" && len(match.GetBoard().GetCells()) > 0 {
		match.Board = file.Spec.GetBoard() // rows are easier to read
	}
	return printMessage(std.out, &api.DecideRequest{Match: match, Turn: &api.Turn{Observation: referee.Observe(seats[0])}}, false)
}

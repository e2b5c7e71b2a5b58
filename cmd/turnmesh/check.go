package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/textfile"
)

var _ = command[checkCmd]("check", "Check that a game file is sound, and true to recorded play.")

type checkCmd struct {
	Game        string `arg:"" help:"A built-in game (${games}) or a game file."`
	Transitions string `arg:"" optional:"" help:"Turns recorded from the real game, as JSON lines."`
	Map         string `help:"Check this map too, in place of the game's own." placeholder:"FILE"`
	Doctrine    string `default:"auto" help:"Check that this doctrine can play it: ${doctrines}." placeholder:"NAME|FILE"`
}

func (c *checkCmd) Run(_ context.Context, std *streams) error {
	game, err := builtin.Find(c.Game)
	if err != nil {
		return err
	}
	referee, err := game.NewReferee(games.Setup{Map: c.Map})
	if err != nil {
		return err
	}
	w, rules := referee.World(), referee.Match(0).GetRules()
	fmt.Fprintf(std.out, "%s is sound: %d phases, %d cells, %d sides, %d units, %d sites.\n",
		c.Game, len(rules.GetPhases()), w.Board.Size, len(w.Sides), len(w.Units), len(w.Sites))
	bySpeed := rules.GetPhases()[0].GetInitiative() != nil // which has a defeat of its own
	if victory := rules.GetVictory(); victory.GetTurnLimit() == 0 && len(victory.GetDefeats()) == 0 && !bySpeed {
		fmt.Fprintln(std.out, "It never ends: give rules.victory a turn_limit or defeats.")
	}
	if c.Transitions != "" {
		text, err := textfile.Read(c.Transitions)
		if err != nil {
			return err
		}
		agreed, err := games.CheckTransitions(referee, c.Transitions, text)
		fmt.Fprintf(std.out, "Its rules agree with %d recorded turns.\n", agreed)
		if err != nil {
			return err
		}
	}
	chosen, err := games.LoadDoctrine(c.Doctrine)
	if err != nil {
		return err
	}
	resolved, err := chosen.Resolve(rules)
	if err != nil {
		return fmt.Errorf("doctrine %s cannot play it: %w", c.Doctrine, err)
	}
	fmt.Fprintf(std.out, "Doctrine %s plays it with:\n", c.Doctrine)
	for _, engine := range doctrine.Engines {
		policy := doctrine.Of(resolved, engine).GetName()
		if policy == "" {
			policy = "off"
		}
		fmt.Fprintf(std.out, "  %s: %s\n", engine, policy)
	}
	if c.Doctrine == doctrine.Auto {
		fmt.Fprintf(std.out, "So do the levels of difficulty: %s.\n", strings.Join(doctrine.Levels, ", "))
	}
	return nil
}

// Package frontier is a game of unit types, gold, points and a base. Its game file says all there is to say.
package frontier

import (
	_ "embed"

	"github.com/turnmesh/turnmesh/pkg/games"
)

//go:embed game.yaml
var text string

// File gives the game file.
var File = games.Embedded("frontier/game.yaml", text)

// Game is frontier.
type Game struct{}

// NewReferee plays the standard field, or a map in the form of a game file without rules.
func (Game) NewReferee(setup games.Setup) (games.Referee, error) { return File().NewReferee(setup) }

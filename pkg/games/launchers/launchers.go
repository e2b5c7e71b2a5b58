// Package launchers is a game of fog, cooldowns and units that act one by one, with its maps and their generator.
package launchers

import (
	_ "embed"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/textfile"
)

//go:embed game.yaml
var text string

// File gives the game file.
var File = games.Embedded("launchers/game.yaml", text)

// Game is launchers.
type Game struct{}

// NewReferee plays a text map, or one generated from the seed.
func (Game) NewReferee(setup games.Setup) (games.Referee, error) {
	if err := setup.Fits("launchers", teams); err != nil {
		return nil, err
	}
	if setup.Map == "" {
		return Generate(setup.Seed).referee(setup.Seed)
	}
	source, err := textfile.Read(setup.Map)
	if err != nil {
		return nil, err
	}
	m, err := ParseMap(setup.Map, source)
	if err != nil {
		return nil, err
	}
	return m.referee(setup.Seed)
}

// referee starts each HQ as the game file starts its own.
func (m *Map) referee(seed uint64) (games.Referee, error) {
	model, start := File().Spec.GetStart().GetUnits()[0], new(api.Observation)
	for _, hq := range m.HQs {
		start.Units = append(start.Units, &api.Unit{Side: hq.Team, Type: model.GetType(), X: hq.X, Y: hq.Y, Money: model.GetMoney()})
	}
	referee, err := games.NewFileReferee(File().Rules, &api.Board{Width: m.Width, Height: m.Height, Cells: m.Terrain}, start, seed)
	if err != nil {
		return nil, err
	}
	return referee, nil
}

// Package ants is the game of the 2011 AI Challenge: its maps, its referee and its bot protocol.
package ants

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

//go:embed game.yaml
var gameText string

var file = games.Embedded("game.yaml", gameText)

// Indexes and names of the game file's types.
const (
	land, water = 0, 1
	hill, food  = 0, 1

	waterName, hillName, foodName = "water", "hill", "food"
)

// Game is Ants with the contest's settings.
type Game struct{}

// NewReferee sets up a match on a .map file, or on a generated map.
func (Game) NewReferee(setup games.Setup) (games.Referee, error) {
	random := rand.New(rand.NewPCG(setup.Seed, 0)) //nolint:gosec // a game must repeat from its seed
	var m *Map
	var err error
	if setup.Map == "" {
		m, err = Generate(max(setup.Sides, minPlayers), random)
	} else {
		m, err = ReadMap(setup.Map)
	}
	if err != nil {
		return nil, err
	}
	if err := setup.Fits("the map "+setup.Map, m.Players); err != nil {
		return nil, err
	}
	supply, err := newSupply(m, random)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setup.Map, err)
	}
	return newReferee(m, contestSettings(m, random.Int64()), supply)
}

// settings is what a bot is told before the first turn.
type settings struct {
	loadTime, turnTime                       int64 // in milliseconds
	rows, cols, turns                        int64
	viewRadius2, attackRadius2, spawnRadius2 int64
	playerSeed                               int64
}

var contest = settings{loadTime: 3000, turnTime: 500, turns: 1000, viewRadius2: 77, attackRadius2: 5, spawnRadius2: 1}

func contestSettings(m *Map, playerSeed int64) settings {
	s := contest
	s.rows, s.cols, s.playerSeed = int64(m.Board.Height), int64(m.Board.Width), playerSeed
	return s
}

func milliseconds(n int64) time.Duration { return time.Duration(n) * time.Millisecond }

// squaresPerPlayer is about the mean of the contest's maps.
const squaresPerPlayer = 3500

// match is the game file's rules under these settings, as every player has them: it is side 0.
func (s *settings) match() *api.Match {
	spec := proto.CloneOf(file().Spec.GetRules())
	spec.UnitTypes[0].Sight.Squared = int32(s.viewRadius2)
	spec.Victory.TurnLimit = int32(s.turns)
	for _, phase := range spec.GetPhases() {
		switch m := phase.GetMechanism().(type) {
		case *api.Phase_Outnumber:
			m.Outnumber.Range.Squared = int32(s.attackRadius2)
		case *api.Phase_Gather:
			m.Gather.Range.Squared = int32(s.spawnRadius2)
		case *api.Phase_Scatter:
			// Food comes by the player, and bots are not told how many there are.
			m.Scatter.Rate *= float64(min(max(s.rows*s.cols/squaresPerPlayer, minPlayers), maxPlayers)) / minPlayers
		}
	}
	return &api.Match{Rules: spec, Board: &api.Board{Width: int32(s.cols), Height: int32(s.rows)}}
}

package bench

import (
	"slices"

	"github.com/turnmesh/turnmesh/examples/tactics"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/ants"
	"github.com/turnmesh/turnmesh/pkg/games/conquest"
	"github.com/turnmesh/turnmesh/pkg/games/frontier"
	"github.com/turnmesh/turnmesh/pkg/games/heroes"
	"github.com/turnmesh/turnmesh/pkg/games/launchers"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// The sizes of input.
const (
	small   = "small"
	usual   = "usual"
	tenfold = "x10"
	huge    = "x100"
)

var sizes = []string{small, usual, tenfold}

// game says how to make positions of one game.
type game struct {
	name string
	games.Game
	// A usual position is reached after this many turns, or in a fight once there are this many units.
	turns, units int
	// A generated map is drawn again unless it has this many cells, to within a quarter. 0 takes any.
	cells int
	// tiles is set where larger positions are copies of the usual one. Otherwise lay draws each size.
	tiles bool
	lay   func(seed uint64, size string) *api.Game
	// anonymous is set where players are told no ids.
	anonymous bool
	// searchers are the engines that search in it.
	searchers []string
	// host seats bots that speak the game's protocol, on the board of a position. It is nil where there is none.
	host func(l *lab, g *game, size string) (games.Referee, error)
}

var allGames = []*game{
	{name: "ants", Game: ants.Game{}, searchers: battleAlone, turns: 300, units: 80, cells: 8000, tiles: true, anonymous: true, host: hostAnts},
	{name: "conquest", Game: conquest.Game{}, searchers: bothSearch, turns: 10, tiles: true, host: hostConquest},
	{name: "heroes", Game: heroes.Game{}, searchers: battleAlone, lay: layHeroes, host: hostHeroes},
	{name: "frontier", Game: frontier.Game{}, searchers: bothSearch, turns: 200, units: 20, tiles: true},
	{name: "launchers", Game: launchers.Game{}, searchers: bothSearch, turns: 150, units: 40, cells: 1600, tiles: true},
	{name: "tactics", Game: tacticsGame{}, searchers: battleAlone, turns: 16, tiles: true},
}

func gameNamed(name string) *game {
	return allGames[slices.IndexFunc(allGames, func(g *game) bool { return g.name == name })]
}

var tacticsFile = games.Embedded("tactics", tactics.Text)

type tacticsGame struct{}

func (tacticsGame) NewReferee(setup games.Setup) (games.Referee, error) {
	return tacticsFile().NewReferee(setup)
}

// fullArmies draws armies with a stack in every slot.
func fullArmies(seed uint64) *heroes.Armies {
	for ; ; seed++ {
		if armies := heroes.RandomArmies(seed); !slices.Contains(armies.Armies[0], nil) {
			return armies
		}
	}
}

// layHeroes cannot give ten times a usual battle, which is past the limits of turns by speed. Its largest
// size is all that they allow, and ten times its smallest: 30 stacks on 16 × 16, and 3 on 5 × 5.
func layHeroes(seed uint64, size string) *api.Game {
	armies, spec := fullArmies(seed), heroes.File().Spec.GetRules()
	if size == usual {
		layout, start, _ := armies.Deploy() // generated armies are sound
		return &api.Game{Rules: spec, Board: layout, Start: start}
	}
	side, stacks := int32(5), int32(3)
	if size == tenfold {
		side, stacks = 16, 30
	}
	start := new(api.Observation)
	for i := range stacks {
		troop := armies.Armies[0][i/2%heroes.Slots]
		x := world.Flag(heroes.File().Rules.Traits[slices.Index(heroes.File().Rules.UnitNames, troop.Creature)].Wide)
		if i%2 == 1 {
			x = side - 1 - x
		}
		start.Units = append(start.Units, &api.Unit{Id: new(i + 1), Side: i % 2, Type: troop.Creature, Count: troop.Count, X: x, Y: i / 2})
	}
	return &api.Game{Rules: spec, Board: &api.Board{Width: side, Height: side}, Start: start}
}

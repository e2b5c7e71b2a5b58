// Package conquest is the game of the Stockholm AI hub: armies that grow and fight on a graph.
// It holds the game file, the map generator, and both ends of the hub's HTTP protocol.
package conquest

import (
	"cmp"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

//go:embed game.yaml
var text string

// File gives the game file.
var File = games.Embedded("conquest", text)

// Game is the built-in game.
type Game struct{}

// hubless, followed by a number of nodes, stands in place of a map file for a generated map with no hub.
const hubless = "hubless:"

// NewReferee plays a map file, which has a board and a start, or else generates a map.
func (Game) NewReferee(setup games.Setup) (games.Referee, error) {
	size, sized := strings.CutPrefix(setup.Map, hubless)
	if setup.Map != "" && !sized {
		loaded, err := File().NewReferee(setup)
		if err != nil {
			return nil, err
		}
		return newReferee(games.RefereeOf(File().Rules, loaded.World(), setup.Seed), setup.Seed), nil
	}
	sides, nodes := cmp.Or(setup.Sides, 2), 0
	if err := fault.Range("players", sides, 2, world.MaxSides); err != nil {
		return nil, err
	}
	if sized {
		var err error
		if nodes, err = strconv.Atoi(size); err != nil || nodes < sides || nodes > maxGenerated {
			return nil, fmt.Errorf("%.60q is not a map; write %s and then %d to %d nodes", setup.Map, hubless, sides, maxGenerated)
		}
	}
	layout, start := generate(setup.Seed, sides, nodes)
	generated, err := games.NewFileReferee(File().Rules, layout, start, setup.Seed)
	if err != nil {
		return nil, err
	}
	return newReferee(generated, setup.Seed), nil
}

// Package builtin lists the built-in games.
package builtin

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/ants"
	"github.com/turnmesh/turnmesh/pkg/games/conquest"
	"github.com/turnmesh/turnmesh/pkg/games/frontier"
	"github.com/turnmesh/turnmesh/pkg/games/heroes"
	"github.com/turnmesh/turnmesh/pkg/games/launchers"
)

var all = map[string]games.Game{
	"ants":      ants.Game{},
	"conquest":  conquest.Game{},
	"frontier":  frontier.Game{},
	"heroes":    heroes.Game{},
	"launchers": launchers.Game{},
}

// Names lists the built-in games.
func Names() []string { return slices.Sorted(maps.Keys(all)) }

// Find takes a built-in game's name, or the path of a game file.
func Find(name string) (games.Game, error) {
	if game, known := all[name]; known {
		return game, nil
	}
	file, err := games.Load(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a file nor a built-in game; %s", name, games.Advise(name, Names()))
	} else if err != nil {
		return nil, err
	}
	return file, nil
}

package launchers

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const small = "name Café\nsize 4 2\nsymmetry rotate\nhq B 3 1\nhq A 0 0\ngrid\n.#.B\nA.#.\n"

func TestMapsAsPeopleSaveThem(t *testing.T) {
	want := &Map{4, 2, []uint8{0, 0, 1, 0, 0, 1, 0, 0}, []HQ{{1, 3, 1}, {0, 0, 0}}}
	if got, err := ParseMap("small", small); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v and %v, want %v", got, err, want)
	}
	file := fixture.Temp(t, "small.txt", "\ufeff"+strings.ReplaceAll(small, "\n", " \t\r\n\r\n"))
	referee, err := Game{}.NewReferee(games.Setup{Map: file})
	stage.Must(t, err)
	if w := referee.World(); !slices.Equal(w.Terrain, want.Terrain) || w.Units[0].Side != 1 || w.Units[0].Money != 200 {
		t.Errorf("got terrain %v and units %v", w.Terrain, w.Units)
	}
}

func TestMapMistakes(t *testing.T) {
	for want, change := range map[string][2]string{
		"m:2: write `size":           {"size 4 2", "size 4 999"},
		"m:3: \"mirror\"":            {"symmetry", "mirror"},
		"m:4: write `hq":             {"hq B 3 1", "hq"},
		"m:5: there is already":      {"hq A 0 0", "hq A 3 1"},
		"team B has no HQ":           {"hq B", "hq A"},
		"off the map":                {"hq B 3 1", "hq B 4 1"},
		"m:7: the row has 3":         {".#.B", ".#B"},
		"m:7: 'é' is not a cell":     {".#.B", ".é.B"},
		"m:7: the grid has '.' at 3": {".#.B", ".#.."},
		"has 1 rows":                 {"A.#.\n", ""},
		"m:9: the grid has more":     {"A.#.\n", "A.#.\n....\n"},
		"no `grid`":                  {small, ""},
	} {
		if _, err := ParseMap("m", strings.Replace(small, change[0], change[1], 1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParseMap(f *testing.F) {
	f.Add(small)
	f.Add("hq A -1 0\nsize 1 1\ngrid")
	f.Fuzz(func(t *testing.T, source string) {
		if m, err := ParseMap("m", source); err == nil {
			_, err = m.referee(0)
			stage.Must(t, err)
		}
	})
}

// checkFair fails unless a mirror swaps the teams and keeps the walls, and every HQ can reach the rest.
func checkFair(t *testing.T, setup games.Setup) {
	t.Helper()
	referee, err := Game{}.NewReferee(setup)
	stage.Must(t, err)
	w := referee.World()
	symmetric := slices.ContainsFunc([]board.Symmetry{{Turn: 1}, {Turn: 2}, {Turn: 3}}, func(mirror board.Symmetry) bool {
		for c, terrain := range w.Terrain {
			if w.Terrain[w.Board.Image(mirror, board.Cell(c))] != terrain {
				return false
			}
		}
		return !slices.ContainsFunc(w.Units, func(u world.Unit) bool {
			return !slices.ContainsFunc(w.Units, func(o world.Unit) bool { return o.Side != u.Side && o.Cell == w.Board.Image(mirror, u.Cell) })
		})
	})
	field := path.NewField(w.Board, w.Terrain, File().Rules.Walls())
	field.From(w.Units[0].Cell, path.Unreached)
	connected := !slices.ContainsFunc(w.Units, func(u world.Unit) bool { return !field.Has(u.Cell) })
	width, height := w.Board.Width, w.Board.Height
	if !symmetric || !connected || min(width, height) < leastSide || max(width, height) > mostSide || len(w.Units) > teams*mostHQs {
		t.Errorf("%+v: %d x %d with %d HQs, symmetric %t, connected %t", setup, width, height, len(w.Units), symmetric, connected)
	}
}

func TestGeneratedMaps(t *testing.T) {
	for seed := range uint64(100) {
		checkFair(t, games.Setup{Seed: seed})
	}
	if !reflect.DeepEqual(Generate(7), Generate(7)) || reflect.DeepEqual(Generate(7), Generate(8)) {
		t.Error("a seed must give one map, and another seed another")
	}
}

func TestOfficialMaps(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(fixture.Path(t, "games/launchers/maps"), "*.txt"))
	stage.Equal(t, "maps", len(files), 8)
	for _, file := range files {
		checkFair(t, games.Setup{Map: file})
	}
}

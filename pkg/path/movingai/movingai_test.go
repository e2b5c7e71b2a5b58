package movingai

import (
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/path"
)

const (
	smallMap      = "type octile\nheight 2\nwidth 3\nmap\n.T.\nGS.\n"
	smallScenario = "version 1\n0\tmy maps/small.map\t3\t2\t0\t0\t2\t0\t4\n"
)

func readText(t *testing.T, grid, scenario string) (*Grid, []Query, error) {
	t.Helper()
	return Read(fixture.Temp(t, "map", grid), fixture.Temp(t, "scen", scenario))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"clean":        strings.Clone,
		"no last line": strings.TrimSpace,
		"untidy":       func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", " \r\n\r\n") },
		"UTF-16": func(s string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return wide
		},
	} {
		grid, queries, err := readText(t, save(smallMap), save(smallScenario))
		if err != nil || string(grid.Terrain) != ".T.GS." || !slices.Equal(queries, []Query{{0, 2, 4}}) {
			t.Errorf("%s: got %v, %v, %v", name, grid, queries, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"height 2", "height 3", "there are 2 rows but the height is 3"},
		{"height 2", "height 1", "line 6: there are more rows"},
		{"width 3", "width 99999", "width: 99999 is out of range"},
		{"width 3", "width three", `line 3: "three" is not a whole number`},
		{"octile", "hex", "line 1: found"},
		{".T.", ".é.", `line 5: "é" is not a map symbol`},
		{".T.", ".T", "line 5: the row has 2 cells"},
		{smallMap, "", `there is no line "map"`},
		{smallMap, "\x1f\x8b", "unexpected EOF"},
		{smallScenario, "\n", "it is empty"},
		{"\t3\t2", "\t4\t2", "line 2: the query is for a map of 4 x 2"},
		{"\t2\t0\t4", "\t3\t0\t4", "line 2: x: 3 is off the board"},
		{"\t0\t4", "", "line 2: found 8 fields"},
		{"\t4", "\tfar", `the length "far" is not a number`},
	} {
		_, _, err := readText(t, strings.Replace(smallMap, c[0], c[1], 1), strings.Replace(smallScenario, c[0], c[1], 1))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("want %q, got %v", c[2], err)
		}
	}
}

func TestPublishedLengths(t *testing.T) {
	for name, every := range map[string]int{"den312d": 1, "brc202d": 50, "AR0011SR": 50, "16room_000": 100} {
		grid, queries, err := Read(fixture.GridMap(t, name))
		if err != nil {
			t.Fatal(err)
		}
		m := path.NewMap(grid.Board, grid.Terrain, Movement())
		searches := []func(Query) float64{lengthOn(m)}
		if every == 1 {
			prepared, err := m.Prepared(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			searches = append(searches, lengthOn(prepared))
		}
		for group := range slices.Chunk(queries, every) {
			for _, search := range searches {
				if length := search(group[0]); math.Abs(length-group[0].Length) > 0.011 {
					t.Fatalf("%s: got %v for %+v", name, length, group[0])
				}
			}
		}
	}
}

func lengthOn(m *path.Map) func(Query) float64 {
	finder := m.Finder()
	return func(q Query) float64 {
		length, _ := finder.Path(q.From, q.To)
		return length
	}
}

func FuzzParse(f *testing.F) {
	f.Add(smallMap, smallScenario)
	f.Add("width 1\nheight 1\nmap\n@", "0 m 1 1 0 0 0 0 0")
	f.Fuzz(func(t *testing.T, gridText, scenario string) {
		grid, err := ParseGrid(gridText)
		if err != nil {
			return
		}
		queries, err := grid.ParseScenario(scenario)
		if err != nil {
			return
		}
		finder := path.NewMap(grid.Board, grid.Terrain, Movement()).Finder()
		for _, q := range queries {
			jumped, _ := finder.Path(q.From, q.To)
			if walked, _ := finder.PathByCost(q.From, q.To); jumped != walked {
				t.Fatalf("%+v: %v by jumps, %v by steps", q, jumped, walked)
			}
		}
	})
}

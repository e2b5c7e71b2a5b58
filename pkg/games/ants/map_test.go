package ants

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const smallMap = "rows 4\ncols 12\nplayers 2\nm .0..%..1..%.\nm ....%.....%.\nm ............\nm ............\n"

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

func mustParse(t testing.TB, text string) *Map {
	t.Helper()
	m, err := ParseMap("test.map", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestParseMapIgnoresWhatTheContestDoes(t *testing.T) {
	untidy := "# a note\n\nROWS\t4 \n cols 12\nplayers 2\nscore 1 1\nm .A*.%..B.a%. \nm ...b%.....%.\n\nM ............\nm ............"
	if got := mustParse(t, untidy).String(); got != smallMap {
		t.Errorf("got\n%s", got)
	}
}

func TestParseMapNamesMistakes(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"rows 4", "rows four", `:1: rows: "four" is not a whole number`},
		{"rows 4", "rows 5", "4 `m` lines but rows is 5"},
		{"rows 4", "rows 3", ":7: this is one row too many"},
		{"rows 4\ncols 12", "rows 4000\ncols 4000", "too large"},
		{"players 2", "players 11", ":3: players: 11 is out of range"},
		{"players 2\n", "", ":3: give rows, cols and players"},
		{".0..", ".0.", ":4: this row has 11 squares"},
		{".0..", ".0é.", `:4: 'é' in column 2`},
		{".0..", ".02.", `:4: '2' in column 2`},
		{".0..", ".00.", "player 0 has 2 of the 3 hills"},
		{smallMap, "rules:", "not an Ants map"},
	} {
		if _, err := ParseMap("test.map", strings.Replace(smallMap, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestLopsidedMapIsRefused(t *testing.T) {
	if _, err := newSupply(mustParse(t, strings.Replace(smallMap, ".0..", "%0..", 1)), seeded(1)); err == nil {
		t.Error("food cannot be fair on this map, yet it was accepted")
	}
}

func TestOfficialMapsLoad(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(fixture.Path(t, "games/ants/maps"), "*.map"))
	if len(paths) == 0 {
		t.Fatal("no maps")
	}
	for _, file := range paths {
		if _, err := (Game{}).NewReferee(games.Setup{Map: file}); err != nil {
			t.Error(err)
		}
	}
}

func TestGeneratedMapsAreFairAndVaried(t *testing.T) {
	turns, hills := map[int32]bool{}, map[int]bool{}
	for seed := range 72 {
		players := minPlayers + seed%9
		if seed >= 27 {
			players = 2 + seed%2*2 // the counts that have most kinds of symmetry
		}
		m, err := Generate(players, seeded(seed))
		if err != nil {
			t.Fatal(err)
		}
		if again, _ := Generate(players, seeded(seed)); seed < 9 && again.String() != m.String() {
			t.Errorf("seed %d gave two maps", seed)
		}
		m = mustParse(t, m.String())
		if b := m.Board; m.Players != players || b.Width > maxCols || b.Height > maxRows || b.Size > maxSquares {
			t.Errorf("seed %d: %d players on %d x %d", seed, m.Players, b.Width, b.Height)
		}
		symmetry := m.symmetry(seeded(seed))
		if len(symmetry) != players {
			t.Fatalf("seed %d has no symmetry:\n%s", seed, m)
		}
		if c := slices.Index(walk(m.Board, m.Terrain, m.Hills[0].Cell).Dist, path.Unreached); c >= 0 {
			t.Fatalf("seed %d: cell %d is cut off", seed, c)
		}
		for _, s := range symmetry {
			turns[s.Turn] = true
		}
		hills[len(m.Hills)/players] = true
	}
	if len(turns) < 6 || len(hills) < 4 {
		t.Errorf("only the turns %v and hill counts %v came up", turns, hills)
	}
	if _, err := Generate(maxPlayers+1, seeded(1)); err == nil {
		t.Error("generated a map for too many players")
	}
}

func TestFoodIsSymmetricAndComesAtItsRate(t *testing.T) {
	for seed := range 6 {
		m, _ := Generate(2+seed%3, seeded(seed))
		s, err := newSupply(m, seeded(seed))
		if err != nil {
			t.Fatal(err)
		}
		w := &world.World{Board: m.Board, Turn: 1}
		s.placeFood(w)
		for player := range int32(m.Players) {
			inView := slices.DeleteFunc(slices.Clone(w.Sites), func(site world.Site) bool {
				return !slices.ContainsFunc(m.hillsOf(player), func(c board.Cell) bool { return m.Board.Squared(c, site.Cell) <= 77 })
			})
			if len(inView) < 3 {
				t.Errorf("seed %d: player %d starts with %d food in view", seed, player, len(inView))
			}
		}
		const turns = 5000
		placed := 0
		for w.Turn = 2; w.Turn < 2+turns; w.Turn++ {
			w.Sites = w.Sites[:0]
			s.placeFood(w)
			placed += len(w.Sites)
			if near := nearestFood(m, w); slices.Min(near) != slices.Max(near) {
				t.Fatalf("seed %d, turn %d: the players' nearest food is at %v", seed, w.Turn, near)
			}
		}
		dry := float64(strings.Count(string(m.Terrain), "\x00")) / float64(m.Board.Size)
		if want := turns * dry * float64(s.income) / float64(s.price); float64(placed) < 0.95*want || float64(placed) > 1.05*want {
			t.Errorf("seed %d: %d food in %d turns, want about %.0f", seed, placed, turns, want)
		}
	}
}

func nearestFood(m *Map, w *world.World) []int32 {
	near := slices.Repeat([]int32{1 << 30}, m.Players)
	for _, home := range m.Hills {
		for _, site := range w.Sites {
			near[home.Side] = min(near[home.Side], m.Board.Squared(home.Cell, site.Cell))
		}
	}
	return near
}

func TestFoodWaitsForItsSquare(t *testing.T) {
	s := &supply{pending: []board.Cell{5, 5}}
	w := &world.World{Turn: 1, Units: []world.Unit{{Cell: 5}}}
	if s.placeFood(w); len(w.Sites) != 0 {
		t.Fatal("food appeared under an ant")
	}
	w.Units = nil
	if s.placeFood(w); len(w.Sites) != 1 || len(s.pending) != 1 {
		t.Errorf("%d placed and %d pending, want one of each", len(w.Sites), len(s.pending))
	}
}

func FuzzParseMap(f *testing.F) {
	f.Add(smallMap)
	f.Add("rows 3\ncols 3\nplayers 3\nm 012\nm ...\nm %%%")
	f.Add("rows 3\ncols 4\nplayers 2\nm 0101\nm 1010\nm 0101")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ParseMap("fuzz", text)
		if err != nil {
			return
		}
		if again := mustParse(t, m.String()).String(); again != m.String() {
			t.Errorf("the map changed when written and read:\n%s", again)
		}
		_, _ = newSupply(m, seeded(1)) // it may refuse, but not panic or hang
	})
}

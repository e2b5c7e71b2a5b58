package world_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// watcher is side 0's memory of a series of pictures.
type watcher struct {
	*world.Memory
	t       *testing.T
	changes []func(*api.Rules)
}

func watch(t *testing.T, first string, changes ...func(*api.Rules)) *watcher {
	p := sketch.Draw(t, first, changes...)
	start, _ := p.Rules.NewWorld(p.Match.GetBoard())
	w := &watcher{world.NewMemory(p.Rules.Catalog, start, 0), t, changes}
	w.see(first)
	return w
}

func (w *watcher) see(picture string) {
	p := sketch.Draw(w.t, picture, w.changes...)
	p.Observation.Turn = 0
	sighting, _ := p.Rules.Decode(w.World.Board, p.Observation)
	if err := w.Observe(sighting); err != nil {
		w.t.Fatal(err)
	}
}

func (w *watcher) ids() (ids []int32) {
	for _, u := range w.World.Units {
		ids = append(ids, u.ID)
	}
	return ids
}

func TestOwnUnitsAreKnownByTheirOrders(t *testing.T) {
	w := watch(t, ".aa...", sketch.NoWrap)
	w.Expect([]world.Order{world.MoveTo(0, 2), world.MoveTo(1, 1)})
	w.see("aaa...")
	if got := w.ids(); !slices.Equal(got, []int32{3, 2, 1}) {
		t.Errorf("after a swap and a birth, ids are %v", got)
	}
}

func TestAFileOfEnemiesIsFollowed(t *testing.T) {
	w := watch(t, "a..bbb..", sketch.NoWrap)
	w.see("a...bbb.")
	if got := w.ids(); !slices.Equal(got, []int32{1, 2, 3, 4}) {
		t.Errorf("ids are %v", got)
	}
	if own, enemy := w.World.Units[0], w.World.Units[1]; own.Still != 1 || enemy.Came != 3 || enemy.Still != 0 {
		t.Errorf("histories are %+v and %+v", own, enemy)
	}
}

func TestWhatGoesOutOfSightIsRemembered(t *testing.T) {
	w := watch(t, "..*.a.b...", sketch.NoWrap, sketch.Fog(4))
	w.see("....a.....")
	if units := w.World.Units; len(units) != 2 || units[1].Cell != 7 || units[1].Age != 1 || len(w.World.Sites) != 0 {
		t.Fatalf("the enemy should be thought to hide at 7, and the food be gone: %+v", w.World)
	}
	w.see("..1.a.....")
	w.Expect([]world.Order{world.MoveTo(0, 5)})
	w.see(".....ab...")
	if got := w.ids(); !slices.Equal(got, []int32{1, 2}) {
		t.Errorf("the enemy came back as %v", got)
	}
	if sites := w.World.Sites; len(sites) != 1 || sites[0].Age != 1 || w.World.Age[2] != 1 || w.World.Age[0] != world.NeverSeen {
		t.Errorf("sites are %+v, ages %v", sites, w.World.Age)
	}
}

func TestSymmetryRevealsUnseenGroundAndTheEnemyNest(t *testing.T) {
	const width, height = 60, 40
	for turn := range int32(4) {
		spec := sketch.Rules()
		spec.Fog, spec.Topology.Symmetric = true, true
		catalog, _ := world.NewCatalog(spec)
		start, _ := catalog.NewWorld(&api.Board{Width: width, Height: height})
		b, random := start.Board, rand.New(rand.NewPCG(7, uint64(turn)))
		nest := b.At(10, 10)
		symmetry := b.Mapping(turn, nest, b.At(40, 30))
		truth := make([]uint8, b.Size)
		for c := range board.Cell(b.Size) {
			truth[c] = uint8(random.IntN(4) / 3)
			truth[b.Image(symmetry, c)] = truth[c]
		}
		memory := world.NewMemory(catalog, start, 0)
		for step := range int32(70) { // two scouts, which pass no nearer the enemy nest than 11 rows
			s := &world.Sighting{Sites: []world.Site{{Type: 1, Cell: nest}}}
			for _, at := range []board.Cell{b.At(10+step, 17), b.At(10, 10+step)} {
				s.Units = append(s.Units, catalog.NewUnit(0, 0, 0, at))
				for _, c := range b.AppendWithin(nil, at, board.Radius{Squared: 77}) {
					s.Ground = append(s.Ground, world.Ground{Cell: c, Terrain: truth[c]})
				}
			}
			if err := memory.Observe(s); err != nil {
				t.Fatal(err)
			}
		}
		w := memory.World
		want := world.Site{Type: 1, Side: 1, Cell: b.At(40, 30), Age: world.NeverSeen}
		if !slices.Contains(w.Sites, want) || len(w.Sites) != 2 {
			t.Errorf("turn %d: sites are %+v", turn, w.Sites)
		}
		for _, c := range b.AppendWithin(nil, want.Cell, board.Radius{Steps: 3}) {
			if w.Age[c] != world.NeverSeen || w.Terrain[c] != truth[c] {
				t.Fatalf("turn %d: cell %d has age %d and terrain %d, but is %d", turn, c, w.Age[c], w.Terrain[c], truth[c])
			}
		}
	}
}

// Stored memory and replays hold these rows: a field may be added at the end, and nothing else changed.
func TestColumnsStayPut(t *testing.T) {
	for row, want := range map[any]string{
		world.Unit{}:     "ID Side Type Cell Count Health Age Came Still MoveWait ActWait Money Toward LandsIn Active Acted Waited ExtraTurn Retaliated ShotsUsed Morale FullCount Lull",
		world.Site{}:     "Type Side Cell Size Age Used",
		world.Side{}:     "Money Score Kills",
		world.Action{}:   "Kind Cell From Target Count",
		board.Symmetry{}: "Turn DX DY",
	} {
		var names []string
		for field := range reflect.TypeOf(row).Fields() {
			if names = append(names, field.Name); field.Type.Kind() != reflect.Int32 {
				t.Errorf("%T.%s is not an int32", row, field.Name)
			}
		}
		if got := strings.Join(names, " "); !strings.HasPrefix(got, want) {
			t.Errorf("%T has columns %s, want %s first", row, got, want)
		}
	}
}

func TestASiteThatLeavesViewWithinATurnIsRemembered(t *testing.T) {
	c, err := world.NewCatalog(&api.Rules{
		Topology: &api.Topology{Shape: api.Shape_SHAPE_SQUARES}, Fog: true,
		UnitTypes: []*api.UnitType{{Name: "scout", Sight: &api.Radius{Steps: 1}}}, SiteTypes: []*api.SiteType{{Name: "rock"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	w, _ := c.NewWorld(&api.Board{Width: 9, Height: 1})
	m := world.NewMemory(c, w, 0)
	for _, seen := range []*api.Observation{{Turn: 1, Units: []*api.Unit{{X: 1}}, Sites: []*api.Site{{}}}, {Turn: 1, Units: []*api.Unit{{X: 5}}}} {
		sighting, _ := c.Decode(w.Board, seen)
		if err := m.Observe(sighting); err != nil {
			t.Fatal(err)
		}
	}
	if len(m.World.Sites) != 1 || m.World.InView(0) {
		t.Errorf("the sites are %v and the ages %v", m.World.Sites, m.World.Age)
	}
}

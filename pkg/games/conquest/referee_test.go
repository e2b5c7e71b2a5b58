package conquest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/path"
)

func refereeAt(t *testing.T, s *state) *referee {
	t.Helper()
	layout, layoutErr := s.layout()
	seen, seenErr := s.observe([]string{"p0", "p1", "p2", "p3"})
	w, err := games.NewPosition(File().Rules, layout, seen)
	if err := cmp.Or(layoutErr, seenErr, err); err != nil {
		t.Fatal(err)
	}
	w.Seat(3)
	return newReferee(games.RefereeOf(File().Rules, w, 0), 0)
}

func sortChanges(byNode map[string][]change) map[string][]change {
	sorted := map[string][]change{}
	maps.Copy(sorted, byNode)
	for _, changes := range sorted {
		slices.SortFunc(changes, func(a, b change) int {
			return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.PlayerID, b.PlayerID), cmp.Compare(a.Units, b.Units))
		})
	}
	return sorted
}

func TestRefereeMatchesTheOriginalEngine(t *testing.T) {
	checked := 0
	for line := range bytes.Lines(fixture.Read(t, "games/conquest/vectors.jsonl.gz")) {
		var v struct {
			Name, Winner string
			State, Next  state
			Orders       map[string][]order
		}
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		r := refereeAt(t, &v.State)
		r.gameID = v.Name
		var orders [][]*api.Order
		for seat, player := range r.players {
			orders = append(orders, r.clamp(seat, v.Orders[player]))
		}
		if illegal := r.Step(orders); slices.Max(illegal) > 0 {
			t.Errorf("%s: clamped orders were refused: %v", v.Name, illegal)
		}
		if got := nodesOf(r.World(), r.players); !reflect.DeepEqual(got, v.Next.Nodes) {
			t.Errorf("%s: got nodes\n%v\nwant\n%v", v.Name, got, v.Next.Nodes)
		}
		if got, want := sortChanges(r.last.Changes), sortChanges(v.Next.Changes); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got changes\n%v\nwant\n%v", v.Name, got, want)
		}
		winner := ""
		if ranks := r.Result().Ranks; len(r.ToAct()) == 0 && slices.Max(ranks) > 0 {
			winner = r.players[slices.Index(ranks, 0)]
		}
		if winner != v.Winner {
			t.Errorf("%s: the winner is %q, want %q", v.Name, winner, v.Winner)
		}
		checked++
	}
	if checked != 406 {
		t.Errorf("checked %d transitions, want 406", checked)
	}
}

func TestNobodyWinsAtTheCap(t *testing.T) {
	r, err := Game{}.NewReferee(games.Setup{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for len(r.ToAct()) > 0 {
		r.Step(nil)
	}
	if result := r.Result(); result.Turns != 100 || slices.Max(result.Ranks) != 0 {
		t.Errorf("got %+v", result)
	}
}

func TestGeneratedMapsAreLikeTheHubs(t *testing.T) {
	const maps = 2000
	got := map[string]float64{}
	for seed := range uint64(maps) {
		r, err := Game{}.NewReferee(games.Setup{Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		w := r.World()
		sizes, homes, links := sizesOf(w), [2]board.Cell{w.Units[0].Cell, w.Units[1].Cell}, w.Board.Layout().GetLinks()
		if n := w.Board.Size; n < 8 || n > 20 || len(w.Board.Edges(0)) != n-1 || sizes[homes[0]] != sizes[homes[1]] ||
			homes[0] == homes[1] || slices.Min(sizes) < 10 || slices.Max(sizes) > 100 {
			t.Fatalf("seed %d: %v with sizes %v", seed, w.Board.Layout(), sizes)
		}
		got["nodes"] += float64(w.Board.Size)
		got["links"] += float64(len(links))
		got["start size"] += float64(sizes[homes[0]])
		got["adjacent"] += float64(min(w.Board.Length(homes[0], homes[1]), 1))
		for _, size := range sizes {
			got["size"] += float64(size) / float64(len(sizes))
		}
		for _, link := range links {
			got["length"] += float64(link.GetLength()) / float64(len(links))
		}
	}
	for name, want := range map[string]float64{"nodes": 11.5, "links": 25.4, "size": 47.6, "start size": 36.5, "adjacent": 0.475, "length": 2.52} {
		if mean := got[name] / maps; math.Abs(mean-want) > 0.02*want+0.02 {
			t.Errorf("%s: the mean is %.3f, want %v", name, mean, want)
		}
	}
}

func TestHublessMaps(t *testing.T) {
	r, err := Game{}.NewReferee(games.Setup{Map: "hubless:500", Sides: 4, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	b := r.World().Board
	if reached := len(path.GraphRoutes(b, 0, b.Size).From(0)); reached != 499 || len(b.Edges(0)) > 30 || len(r.ToAct()) != 4 {
		t.Errorf("node 0 has %d links and reaches %d nodes; seats %v", len(b.Edges(0)), reached, r.ToAct())
	}
	for _, setup := range []games.Setup{{Map: "hubless:1"}, {Map: "hubless:many"}, {Map: "hubless:99999"}, {Sides: 1}, {Sides: 17}} {
		if _, err := (Game{}).NewReferee(setup); err == nil {
			t.Errorf("%+v was accepted", setup)
		}
	}
	if _, err := (Game{}).NewReferee(games.Setup{Map: "hubless:2"}); err != nil {
		t.Error(err)
	}
}

package path

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
)

// tangle makes a random graph of one-way links, and its distances by Floyd and Warshall's method.
func tangle(t *testing.T, seed uint64, toll int32) (*board.Board, [][]int32) {
	t.Helper()
	const nodes = 14
	dice, layout, far := rand.New(rand.NewPCG(seed, 0)), new(api.Board), make([][]int32, nodes)
	for from := range nodes {
		layout.Nodes = append(layout.Nodes, strconv.Itoa(from))
		far[from] = slices.Repeat([]int32{NoRoute}, nodes)
		far[from][from] = 0
		for to := range nodes {
			if length := 1 + dice.Int32N(5); to != from && dice.IntN(6) == 0 {
				layout.Links = append(layout.Links, &api.Link{From: strconv.Itoa(from), To: strconv.Itoa(to), Length: length, OneWay: true})
				far[from][to] = length + toll
			}
		}
	}
	for via := range nodes {
		for from := range nodes {
			for to := range nodes {
				far[from][to] = int32(min(int64(far[from][to]), int64(far[from][via])+int64(far[via][to])))
			}
		}
	}
	b, err := board.New(&api.Topology{Shape: api.Shape_SHAPE_GRAPH}, layout)
	if err != nil {
		t.Fatal(err)
	}
	return b, far
}

func TestGraphRoutesAreShortest(t *testing.T) {
	var field GraphField // used again, for other graphs and other goals
	for seed := range uint64(40) {
		toll := int32(seed % 2)
		b, far := tangle(t, seed, toll)
		routes := GraphRoutes(b, toll, b.Size)
		check := func(from, to board.Cell, hop Hop) {
			first := b.Length(from, hop.Via)
			if hop.Distance != far[from][to] || first == 0 || first+toll+far[hop.Via][to] != hop.Distance {
				t.Fatalf("seed %d: %d to %d is %d, but got %+v", seed, from, to, far[from][to], hop)
			}
		}
		for _, goals := range [][]board.Cell{{3, 7}, {3}, {3, 7}, {3, 7}}[seed%2*3:] {
			routes.Toward(&field, goals)
		}
		for node := range board.Cell(b.Size) {
			for _, hop := range routes.From(node) {
				check(node, hop.Node, hop)
			}
			for _, hop := range routes.To(node) {
				check(hop.Node, node, hop)
			}
			reachable := len(slices.DeleteFunc(slices.Clone(far[node]), func(d int32) bool { return d == NoRoute })) - 1
			sorted := slices.IsSortedFunc(routes.From(node), func(a, b Hop) int { return cmp.Compare(a.Distance, b.Distance) })
			if len(routes.From(node)) != reachable || !sorted || field.Distance[node] != min(far[node][3], far[node][7]) {
				t.Fatalf("seed %d, node %d: routes %v, field %d", seed, node, routes.From(node), field.Distance[node])
			}
			if near := GraphRoutes(b, toll, 3).From(node); !slices.Equal(near, routes.From(node)[:min(3, reachable)]) {
				t.Fatalf("seed %d, node %d: the nearest three are %v", seed, node, near)
			}
		}
	}
}

// Seeded play depends on which of equal ways is taken.
func TestEqualRoutesGoByTheLongestStepAndTheLowestNode(t *testing.T) {
	layout := &api.Board{Nodes: []string{"0", "1", "2", "3", "4", "5"}}
	for _, link := range [][3]int32{{0, 3, 1}, {0, 2, 1}, {0, 1, 2}, {4, 3, 2}, {4, 2, 2}, {4, 1, 1}} {
		layout.Links = append(layout.Links, &api.Link{From: layout.GetNodes()[link[0]], To: layout.GetNodes()[link[1]], Length: link[2]})
	}
	b, err := board.New(&api.Topology{Shape: api.Shape_SHAPE_GRAPH}, layout)
	if err != nil {
		t.Fatal(err)
	}
	var field GraphField
	routes := GraphRoutes(b, 0, b.Size)
	routes.Toward(&field, []board.Cell{0})
	for node, want := range []board.Cell{board.Nowhere, 0, 0, 0, 2, board.Nowhere} {
		if got := field.Via(board.Cell(node)); got != want {
			t.Errorf("node %d goes by %d, not %d", node, got, want)
		}
	}
	if got, want := routes.From(4), []Hop{{1, 1, 1}, {2, 2, 2}, {3, 3, 2}, {0, 1, 3}}; !slices.Equal(got, want) {
		t.Errorf("the routes are %v, not %v", got, want)
	}
}

func TestGraphRoutesAreCachedByContent(t *testing.T) {
	first, _ := tangle(t, 1, 0)
	same, _ := tangle(t, 1, 0)
	other, _ := tangle(t, 2, 0)
	routes := GraphRoutes(first, 0, 5)
	if routes != GraphRoutes(same, 0, 5) || routes == GraphRoutes(other, 0, 5) || routes == GraphRoutes(same, 1, 5) {
		t.Error("equal graphs and tolls should share routes, and only they")
	}
}

// BenchmarkGraphs times a field, and the routes of one node, on rings of nodes with chords.
func BenchmarkGraphs(b *testing.B) {
	for _, size := range []struct{ nodes, links, longest int }{{30, 2, 5}, {300, 3, 10}, {10_000, 2, 1000}, {10_000, 10, 1}} {
		dice, layout := rand.New(rand.NewPCG(3, 3)), new(api.Board)
		for node := range size.nodes {
			layout.Nodes = append(layout.Nodes, strconv.Itoa(node))
			for _, ahead := range dice.Perm(min(size.nodes/2-1, 100))[:size.links] {
				to, length := (node+1+ahead)%size.nodes, int32(1+dice.IntN(size.longest))
				layout.Links = append(layout.Links, &api.Link{From: strconv.Itoa(node), To: strconv.Itoa(to), Length: length})
			}
		}
		graph, err := board.New(&api.Topology{Shape: api.Shape_SHAPE_GRAPH}, layout)
		if err != nil {
			b.Fatal(err)
		}
		routes, name := GraphRoutes(graph, 0, graph.Size), fmt.Sprintf("%dx%d", size.nodes, size.links)
		b.Run(name+"/field", func(b *testing.B) {
			var field GraphField
			for i := 0; b.Loop(); i++ {
				routes.Toward(&field, []board.Cell{board.Cell(i % size.nodes), board.Cell(7 * i % size.nodes)})
			}
		})
		b.Run(name+"/routes", func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				routes.from[i%size.nodes].Store(nil)
				routes.From(board.Cell(i % size.nodes))
			}
		})
	}
}

package path

import (
	"cmp"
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
		var field GraphField
		routes.Toward(&field, []board.Cell{3, 7})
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

func TestGraphRoutesAreCachedByContent(t *testing.T) {
	first, _ := tangle(t, 1, 0)
	same, _ := tangle(t, 1, 0)
	other, _ := tangle(t, 2, 0)
	routes := GraphRoutes(first, 0, 5)
	if routes != GraphRoutes(same, 0, 5) || routes == GraphRoutes(other, 0, 5) || routes == GraphRoutes(same, 1, 5) {
		t.Error("equal graphs and tolls should share routes, and only they")
	}
}

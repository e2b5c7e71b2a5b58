package board_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
)

func grids(t *testing.T) (boards []*board.Board) {
	t.Helper()
	squares, hexes := api.Shape_SHAPE_SQUARES, api.Shape_SHAPE_HEXES
	topologies := []*api.Topology{
		{Shape: squares}, {Shape: squares, Wraps: true}, {Shape: squares, Diagonals: true}, {Shape: squares, Diagonals: true, Wraps: true},
	}
	for stagger := range api.Stagger(5) {
		topologies = append(topologies, &api.Topology{Shape: hexes, Stagger: stagger})
	}
	for _, topology := range topologies {
		for _, size := range [][2]int32{{3, 4}, {6, 6}, {11, 9}} {
			b, err := board.NewGrid(topology, size[0], size[1])
			if err != nil {
				t.Fatal(err)
			}
			boards = append(boards, b)
		}
	}
	return boards
}

func TestStepsCountsTheShortestWalk(t *testing.T) {
	for _, b := range grids(t) {
		for from := range board.Cell(b.Size) {
			walked := map[board.Cell]int32{from: 0}
			for queue := []board.Cell{from}; len(queue) > 0; queue = queue[1:] {
				for _, to := range b.Around(queue[0]) {
					if _, seen := walked[to]; !seen {
						walked[to], queue = walked[queue[0]]+1, append(queue, to)
					}
				}
			}
			for to := range board.Cell(b.Size) {
				if got := b.Steps(from, to); got != walked[to] {
					t.Fatalf("%v %v: %d to %d is %d steps, walked in %d", b.Shape, b.Stagger, from, to, got, walked[to])
				}
			}
		}
	}
}

func TestSpansListEachCellWithinOnce(t *testing.T) {
	for _, b := range grids(t) {
		for _, r := range []board.Radius{{}, {Squared: 1}, {Squared: 5}, {Squared: 77}, {Steps: 2}, {Steps: 4}} {
			for centre := range board.Cell(b.Size) {
				var want []board.Cell
				for c := range board.Cell(b.Size) {
					if b.Within(centre, c, r) {
						want = append(want, c)
					}
				}
				if got := slices.Sorted(slices.Values(b.AppendWithin(nil, centre, r))); !slices.Equal(got, want) {
					t.Fatalf("%v within %v of %d: got %v, want %v", b.Shape, r, centre, got, want)
				}
			}
		}
	}
}

func TestSymmetriesCompose(t *testing.T) {
	b, _ := board.NewGrid(&api.Topology{Shape: api.Shape_SHAPE_SQUARES, Wraps: true}, 7, 7)
	for turns := range int32(64) {
		first, second := b.Mapping(turns/8, 3, 20), b.Mapping(turns%8, 11, 47)
		if b.Image(first, 3) != 20 {
			t.Fatalf("%v takes 3 to %d, not 20", first, b.Image(first, 3))
		}
		both := b.Compose(first, second)
		for c := range board.Cell(b.Size) {
			if b.Image(both, c) != b.Image(second, b.Image(first, c)) {
				t.Fatalf("%v then %v is not %v", first, second, both)
			}
		}
	}
}

func TestBadBoardsNameTheField(t *testing.T) {
	squares, graph := &api.Topology{Shape: api.Shape_SHAPE_SQUARES}, &api.Topology{Shape: api.Shape_SHAPE_GRAPH}
	nodes := []string{"a", "b"}
	for want, c := range map[string]struct {
		topology *api.Topology
		layout   *api.Board
	}{
		"width: 0 is out":       {squares, nil},
		"too large":             {squares, &api.Board{Width: 4000, Height: 4000}},
		"nodes: only a graph":   {squares, &api.Board{Nodes: nodes}},
		"listed twice":          {graph, &api.Board{Nodes: []string{"a", "a"}}},
		`links[0].to: "c"`:      {graph, &api.Board{Nodes: nodes, Links: []*api.Link{{From: "a", To: "c"}}}},
		"links[0].length":       {graph, &api.Board{Nodes: nodes, Links: []*api.Link{{From: "a", To: "b", Length: -1}}}},
		"links[1].to: these no": {graph, &api.Board{Nodes: nodes, Links: []*api.Link{{From: "a", To: "b"}, {From: "b", To: "a"}}}},
	} {
		if _, err := board.New(c.topology, c.layout); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTerrainPastTheLegendIsFoundOnAnyCell(t *testing.T) {
	b, _ := board.NewGrid(&api.Topology{Shape: api.Shape_SHAPE_SQUARES}, 7, 3)
	legend := make(board.Legend, 6)
	for c := range b.Size {
		for value := range 256 {
			terrain := slices.Repeat([]uint8{5}, b.Size)
			if terrain[c] = uint8(value); (legend.Check(b, terrain) == nil) != (value < len(legend)) {
				t.Fatalf("%d on cell %d: got %v", value, c, legend.Check(b, terrain))
			}
		}
	}
}

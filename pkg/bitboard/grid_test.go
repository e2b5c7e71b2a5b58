package bitboard_test

import (
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/board"
)

func TestGridsAgreeWithBoards(t *testing.T) {
	topologies := []*api.Topology{{Shape: api.Shape_SHAPE_SQUARES}, {Shape: api.Shape_SHAPE_SQUARES, Diagonals: true}}
	for stagger := range api.Stagger(len(api.Stagger_name)) {
		topologies = append(topologies, &api.Topology{Shape: api.Shape_SHAPE_HEXES, Stagger: stagger})
	}
	for _, topology := range topologies {
		for _, size := range [][2]int32{{16, 16}, {11, 9}, {1, 5}} {
			b, _ := board.NewGrid(topology, size[0], size[1])
			g, err := bitboard.NewGrid(b)
			if err != nil {
				t.Fatal(err)
			}
			for c := range board.Cell(b.Size) {
				checkCell(t, &g, c)
			}
		}
	}
}

func checkCell(t *testing.T, g *bitboard.Grid, c board.Cell) {
	t.Helper()
	b, around := g.Board, g.Near(g.Spot(c))
	for other := range board.Cell(b.Size) {
		if around.Has(g.Spot(other)) != (b.Steps(c, other) <= 1) {
			t.Fatalf("%v %v: the spread of %d is wrong at %d", b.Shape, b.Stagger, c, other)
		}
	}
	for way := range b.Ways {
		next := b.Toward(c, way)
		if next == board.Nowhere {
			continue
		}
		got := board.Nowhere
		if spot, ok := g.Beyond(g.Spot(c), g.Spot(next)); ok {
			got = g.Cell(spot)
		}
		if want := b.Toward(next, way); got != want {
			t.Fatalf("%v %v: beyond %d and %d is %d, want %d", b.Shape, b.Stagger, c, next, got, want)
		}
	}
}

func TestLargeBoardsAreRefused(t *testing.T) {
	b, _ := board.NewGrid(&api.Topology{Shape: api.Shape_SHAPE_SQUARES}, 17, 3)
	if _, err := bitboard.NewGrid(b); err == nil {
		t.Fatal("17 columns were accepted")
	}
}

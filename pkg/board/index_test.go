package board_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
)

func TestAnIndexAgreesWithALookAtEveryItem(t *testing.T) {
	dice, index := rand.New(rand.NewPCG(1, 1)), new(board.Index)
	for round := range 200 {
		topology := []*api.Topology{
			{Shape: api.Shape_SHAPE_SQUARES}, {Shape: api.Shape_SHAPE_SQUARES, Wraps: true, Diagonals: true}, {Shape: api.Shape_SHAPE_HEXES},
		}[round%3]
		b, err := board.NewGrid(topology, 3+dice.Int32N(120), 3+dice.Int32N(120))
		if err != nil {
			t.Fatal(err)
		}
		cells, all := make([]board.Cell, dice.IntN(300)), []int32(nil)
		index.Reset(b, len(cells))
		for i := range int32(len(cells)) {
			cells[i], all = board.Cell(dice.IntN(b.Size)), append(all, i)
			index.Add(i, cells[i])
		}
		for range 10 {
			centre, extent, count := board.Cell(dice.IntN(b.Size)), dice.Int32N(30), 1+dice.IntN(12)
			want := slices.DeleteFunc(slices.Clone(all), func(i int32) bool {
				dx, dy := b.Offset(centre, cells[i])
				return max(dx, -dx, dy, -dy) > extent
			})
			if got := index.AppendNear(nil, centre, extent); !slices.Equal(got, want) {
				t.Fatalf("round %d, within %d of %d: got %v, want %v", round, extent, centre, got, want)
			}
			want = slices.DeleteFunc(slices.Clone(all), func(i int32) bool { return i%3 == 0 })
			slices.SortStableFunc(want, func(i, j int32) int { return int(b.Steps(centre, cells[i]) - b.Steps(centre, cells[j])) })
			got := index.AppendNearest(nil, centre, count, func(i int32) board.Cell {
				return []board.Cell{board.Nowhere, cells[i], cells[i]}[i%3]
			})
			if want = want[:min(count, len(want))]; !slices.Equal(got, want) {
				t.Fatalf("round %d, the %d nearest %d: got %v, want %v", round, count, centre, got, want)
			}
		}
	}
}

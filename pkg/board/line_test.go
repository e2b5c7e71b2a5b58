package board_test

import (
	"math/rand/v2"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
)

func lineBoards(t *testing.T) (boards []*board.Board) {
	t.Helper()
	for _, topology := range []*api.Topology{
		{Shape: api.Shape_SHAPE_SQUARES}, {Shape: api.Shape_SHAPE_SQUARES, Diagonals: true}, {Shape: api.Shape_SHAPE_SQUARES, Wraps: true},
		{Shape: api.Shape_SHAPE_HEXES}, {Shape: api.Shape_SHAPE_HEXES, Stagger: api.Stagger_STAGGER_ODD_COLUMNS_UP},
	} {
		b, err := board.NewGrid(topology, 9, 7)
		if err != nil {
			t.Fatal(err)
		}
		boards = append(boards, b)
	}
	return boards
}

func TestLinesAreClearOnOpenGroundAndTheSameBothWays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, b := range lineBoards(t) {
		walls, blocked := make([]bool, b.Size), 0
		for c := range walls {
			walls[c] = random.IntN(4) == 0
		}
		stops := func(c board.Cell) bool { return walls[c] }
		for from := range board.Cell(b.Size) {
			for to := range board.Cell(b.Size) {
				open := b.Clear(from, to, stops)
				if !b.Clear(from, to, func(c board.Cell) bool { return c == from || c == to }) || open != b.Clear(to, from, stops) {
					t.Fatalf("%v, %d ways: from %d to %d", b.Shape, b.Ways, from, to)
				}
				if !open {
					blocked++
				}
			}
		}
		if blocked == 0 {
			t.Errorf("%v, %d ways: no wall stopped a line", b.Shape, b.Ways)
		}
	}
}

func TestALineAlongAnEdgeNeedsBothHandsShut(t *testing.T) {
	b := lineBoards(t)[0]
	from, to, upper, lower := b.At(0, 0), b.At(2, 1), b.At(1, 0), b.At(1, 1)
	if !b.Clear(from, to, func(c board.Cell) bool { return c == upper }) || !b.Clear(from, to, func(c board.Cell) bool { return c == lower }) ||
		b.Clear(from, to, func(c board.Cell) bool { return c == upper || c == lower }) {
		t.Error("one wall should leave the line clear, and two should not")
	}
}

func TestBeyondGoesAStepAtATimeAndAway(t *testing.T) {
	for _, b := range lineBoards(t) {
		through := b.At(4, 3)
		for _, from := range b.AppendWithin(nil, through, board.Radius{Steps: 3}) {
			for last, n := through, int32(1); from != through && n <= 2; n++ {
				c := b.Beyond(from, through, n)
				if c == board.Nowhere || b.Steps(last, c) != 1 || !b.Wraps && b.Steps(from, c) <= b.Steps(from, last) {
					t.Fatalf("%v, %d ways: %d cells beyond %d from %d is %d", b.Shape, b.Ways, n, through, from, c)
				}
				last = c
			}
		}
	}
}

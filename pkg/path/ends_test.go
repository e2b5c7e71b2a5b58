package path_test

import (
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
)

func TestAWayEndsAsNearItsZoneAsItCan(t *testing.T) {
	b := must(board.NewGrid(eightWays, 15, 15))
	centre, beside, corner, off, farOff := b.At(7, 7), b.At(8, 7), b.At(8, 8), b.At(11, 7), b.At(12, 7)
	for name, c := range map[string]struct {
		zone       board.Radius
		open, want []board.Cell
	}{
		"an open cell":            {board.Radius{}, []board.Cell{centre, beside}, []board.Cell{centre}},
		"as the crow flies":       {board.Radius{}, []board.Cell{beside, corner}, []board.Cell{beside}},
		"in steps":                {board.Radius{Steps: 1}, []board.Cell{beside, corner, off}, []board.Cell{beside, corner}},
		"across a lake":           {board.Radius{}, []board.Cell{off, farOff}, []board.Cell{off}},
		"too far out":             {board.Radius{}, []board.Cell{farOff}, nil},
		"measured from its edges": {board.Radius{Steps: 1}, []board.Cell{farOff}, []board.Cell{farOff}},
	} {
		got := path.AppendEnds([]board.Cell{0}, b, centre, c.zone, func(at board.Cell) bool { return slices.Contains(c.open, at) })
		if got[0] != 0 || !slices.Equal(got[1:], c.want) {
			t.Errorf("%s: got %v, want 0 and then %v", name, got, c.want)
		}
	}
}

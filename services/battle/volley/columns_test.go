package volley

import (
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/board"
)

func TestColumnsFindEachNearUnitOnce(t *testing.T) {
	const picture = "a.b..ab .a....b b..a..."
	for _, p := range []*sketch.Position{sketch.Draw(t, picture), sketch.Draw(t, picture, sketch.NoWrap)} {
		w, index := p.World, newColumns(p.World)
		for cell := range board.Cell(w.Board.Width) {
			for extent := range int32(16) {
				var got, want []int32
				index.near(cell, extent, func(unit int32) { got = append(got, unit) })
				for i, u := range w.Units {
					if dx, _ := w.Board.Offset(cell, u.Cell); max(dx, -dx) <= extent {
						want = append(want, int32(i))
					}
				}
				if slices.Sort(got); !slices.Equal(got, want) {
					t.Fatalf("within %d of column %d, wrapping %v: got %v, want %v", extent, cell, w.Board.Wraps, got, want)
				}
			}
		}
	}
}

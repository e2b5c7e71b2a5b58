package path_test

import (
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
)

func TestDeadEnds(t *testing.T) {
	p := sketch.Draw(t, `
		.......
		.#.#.#.
		.#.#.#.
		.###.#.
		.......`, sketch.NoWrap)
	b := p.World.Board
	f := path.NewField(b, p.World.Terrain, p.Rules.Walls())
	for step, want := range map[[2]board.Cell]bool{
		{b.At(2, 0), b.At(2, 1)}: true, {b.At(2, 2), b.At(2, 1)}: false, {b.At(4, 0), b.At(4, 1)}: false,
	} {
		if got := f.DeadEnd(step[0], step[1], 10); got != want {
			t.Errorf("step %v: got %v", step, got)
		}
	}
}

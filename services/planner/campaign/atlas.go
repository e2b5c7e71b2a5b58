package campaign

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	maxFields = 24
	// nearEnough is how many steps from a field's source a goal may be, and still be found by it.
	nearEnough = 4
)

// atlas finds the way round walls cheaply and roughly, by sharing a field among goals that lie close together.
type atlas struct {
	rules  *rules.Rules
	world  *world.World
	open   bool // the way is always taken to be straight
	fields []*path.Field
	made   int
}

func newAtlas(r *rules.Rules, w *world.World) atlas {
	open := w.Board.Size > maxCells || !slices.ContainsFunc(w.Terrain, func(terrain uint8) bool { return r.Walls()[terrain] })
	return atlas{rules: r, world: w, open: open}
}

func (a *atlas) release() {
	for _, f := range a.fields {
		f.Release()
	}
}

// next gives the cell to head for, on the way to a goal: a neighbour, or the goal itself if the way is straight.
func (a *atlas) next(from, goal board.Cell) board.Cell {
	if a.open || a.rules.Wall(a.world, goal) {
		return goal
	}
	f := a.field(goal)
	if !f.Has(from) || f.Dist[from] <= nearEnough {
		return goal
	}
	return a.nearest(from, goal, func(c board.Cell) bool { return f.Has(c) && f.Dist[c] < f.Dist[from] })
}

// nearest gives the neighbour of a cell that is nearest a goal among those allowed, or else the cell.
func (a *atlas) nearest(from, goal board.Cell, allowed func(board.Cell) bool) board.Cell {
	best, b := from, a.world.Board
	for _, c := range b.Around(from) {
		if allowed(c) && (best == from || b.Squared(c, goal) < b.Squared(best, goal)) {
			best = c
		}
	}
	return best
}

// along gives the cell that lies some steps along the way to a goal.
func (a *atlas) along(from, goal board.Cell, steps int) board.Cell {
	for range min(steps, int(a.world.Board.Steps(from, goal))/3) {
		from = a.nearest(from, a.next(from, goal), func(c board.Cell) bool { return !a.rules.Wall(a.world, c) })
	}
	return from
}

func (a *atlas) field(goal board.Cell) *path.Field {
	for _, f := range a.fields {
		if f.Has(goal) && f.Dist[goal] <= nearEnough {
			return f
		}
	}
	if len(a.fields) < maxFields {
		a.fields = append(a.fields, path.NewField(a.world.Board, a.world.Terrain, a.rules.Walls()))
	}
	f := a.fields[a.made%maxFields]
	a.made++
	f.From(goal, path.Unreached)
	return f
}

package muster

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// mirrors lists the turns of a board.Symmetry that undo themselves, the likeliest first.
var mirrors = []int32{3, 1, 2, 4, 7}

// inferBuilders adds the unseen images of our team's fixed builders, by the first symmetry that fits all
// that has been seen. They have the age NeverSeen.
func inferBuilders(r *rules.Rules, w *world.World, side int32) {
	if !r.Fog || !r.Topology.GetSymmetric() {
		return
	}
	var ours, theirs []world.Unit
	enemy, nextID := r.FirstFoe(side), int32(0)
	for _, u := range w.Units {
		switch nextID = max(nextID, u.ID+1); {
		case !r.Units[u.Type].Immobile || r.Kits[u.Type].Builder == nil:
		case !r.Foes(side, u.Side):
			ours = append(ours, u)
		default:
			theirs, enemy = append(theirs, u), u.Side
		}
	}
	if len(theirs) >= len(ours) {
		return
	}
	for _, turn := range mirrors {
		mirror := board.Symmetry{Turn: turn}
		if !w.Board.Allows(mirror) || !buildersFit(w, mirror, ours, theirs) || !groundFits(w, mirror) {
			continue
		}
		w.Seat(enemy)
		for _, u := range ours {
			if image := w.Board.Image(mirror, u.Cell); w.Age[image] == world.NeverSeen && !standsOn(theirs, image) {
				u.ID, u.Side, u.Cell, u.Age, u.Money, u.Came = nextID, enemy, image, world.NeverSeen, 0, board.Nowhere
				w.Units, nextID = append(w.Units, u), nextID+1
			}
		}
		return
	}
}

func standsOn(units []world.Unit, c board.Cell) bool {
	return slices.ContainsFunc(units, func(u world.Unit) bool { return u.Cell == c })
}

func buildersFit(w *world.World, mirror board.Symmetry, ours, theirs []world.Unit) bool {
	missing := func(u world.Unit) bool {
		image := w.Board.Image(mirror, u.Cell)
		return w.Age[image] != world.NeverSeen && !standsOn(theirs, image)
	}
	stray := func(u world.Unit) bool { return !standsOn(ours, w.Board.Image(mirror, u.Cell)) }
	return !slices.ContainsFunc(ours, missing) && !slices.ContainsFunc(theirs, stray)
}

// groundFits need only look from the cells that are not of the default terrain, since a mirror undoes itself.
func groundFits(w *world.World, mirror board.Symmetry) bool {
	for c, terrain := range w.Terrain {
		if terrain != 0 && w.Age[c] != world.NeverSeen {
			if image := w.Board.Image(mirror, board.Cell(c)); w.Age[image] != world.NeverSeen && w.Terrain[image] != terrain {
				return false
			}
		}
	}
	return true
}

// Unexplored gives a cell that is worth a look: of a coarse lattice, the one longest out of sight and then
// nearest. It keeps well away from the cells that others are going to.
func Unexplored(r *rules.Rules, w *world.World, from board.Cell, taken ...board.Cell) board.Cell {
	b := w.Board
	best, stride := from, max(3, max(b.Width, b.Height)/16)
	for y := min(stride, b.Height) / 2; y < b.Height && w.Age != nil; y += stride {
		for x := min(stride, b.Width) / 2; x < b.Width; x += stride {
			c := b.At(x, y)
			if r.Wall(w, c) || slices.ContainsFunc(taken, func(other board.Cell) bool { return b.Steps(c, other) <= 3*stride }) {
				continue
			}
			if w.Age[c] > w.Age[best] || w.Age[c] == w.Age[best] && b.Squared(from, c) < b.Squared(from, best) {
				best = c
			}
		}
	}
	return best
}

package muster

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Siege shares out the places round an enemy builder, as close to it as its aura allows.
// It keeps its storage from one use to the next.
type Siege struct {
	posts   []board.Cell
	holders []int // for each post, its place in the list of besiegers, or vacant or promised
	goals   []board.Cell
}

const vacant, promised = -1, -2

// Assign gives a cell for each besieger, on the turn that the commander has begun. Those already on
// the ring shuffle along it to let others in. The result is valid until the next call.
func (s *Siege) Assign(c *fight.Commander, w *world.World, builder int32, besiegers []int32) []board.Cell {
	s.lay(c, w, w.Units[builder].Cell, len(besiegers))
	s.goals = s.goals[:0]
	for i, unit := range besiegers {
		s.goals = append(s.goals, w.Units[unit].Cell)
		if post := slices.Index(s.posts, w.Units[unit].Cell); post >= 0 {
			s.holders[post] = i
		}
	}
	for i, unit := range besiegers {
		if !slices.Contains(s.posts, w.Units[unit].Cell) {
			s.admit(w.Board, i)
		}
	}
	return s.goals
}

func (s *Siege) lay(c *fight.Commander, w *world.World, centre board.Cell, besiegers int) {
	const ringWidth = 0.9 // enough for the innermost cells to join up
	reach := int32(0)
	for _, aura := range c.Auras {
		reach = max(reach, aura.Range.Extent())
	}
	rings := 1 + int32(fight.Root(int32(besiegers)/3))
	s.posts = w.Board.AppendWithin(s.posts[:0], centre, board.Radius{Steps: min(reach+rings, board.MaxRadius)})
	s.posts = slices.DeleteFunc(s.posts, func(cell board.Cell) bool { return cell == centre || c.Rules.Wall(w, cell) || c.Hazardous(cell) })
	distance := func(cell board.Cell) int32 { return w.Board.Squared(cell, centre) }
	slices.SortFunc(s.posts, func(a, b board.Cell) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b)) })
	s.holders = s.holders[:0]
	for i, cell := range s.posts {
		if i >= besiegers && fight.Root(distance(cell)) > fight.Root(distance(s.posts[0]))+ringWidth {
			s.posts = s.posts[:i]
			break
		}
		s.holders = append(s.holders, vacant)
	}
}

// admit sends a besieger to the nearest vacant post or, if others stand between, moves them up by one.
func (s *Siege) admit(b *board.Board, mover int) {
	gap := s.nearest(b, s.goals[mover], func(post int) bool { return s.holders[post] == vacant })
	for post := -1; gap >= 0 && post != gap; {
		from := s.goals[mover]
		post = s.nearest(b, s.posts[gap], func(post int) bool {
			between := b.Squared(s.posts[post], s.posts[gap]) < b.Squared(from, s.posts[gap])
			return (post == gap || s.holders[post] >= 0) && between && b.Steps(from, s.posts[post]) == 1
		})
		if post < 0 {
			post = gap
		}
		s.goals[mover] = s.posts[post]
		mover, s.holders[post] = s.holders[post], promised
	}
}

func (s *Siege) nearest(b *board.Board, to board.Cell, allowed func(post int) bool) int {
	best := -1
	for post, cell := range s.posts {
		if allowed(post) && (best < 0 || b.Squared(cell, to) < b.Squared(s.posts[best], to)) {
			best = post
		}
	}
	return best
}

package muster

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Siege shares out the places round an enemy builder: as close to it as its aura allows.
type Siege struct {
	board *board.Board
	posts []board.Cell
}

// Lay finds the posts for a number of besiegers, on the turn that the commander has begun.
func (s *Siege) Lay(c *fight.Commander, w *world.World, builder *world.Unit, besiegers int) {
	reach := int32(0)
	for _, aura := range c.Auras {
		reach = max(reach, aura.Range.Extent())
	}
	// Each ring has at least six cells for every step of its radius.
	rings := 1 + int32(fight.Root(int32(besiegers)/3))
	s.board = w.Board
	s.posts = w.Board.AppendWithin(s.posts[:0], builder.Cell, board.Radius{Steps: min(reach+rings, board.MaxRadius)})
	s.posts = slices.DeleteFunc(s.posts, func(cell board.Cell) bool {
		return cell == builder.Cell || c.Rules.Wall(w, cell) || c.Hazardous(cell)
	})
	distance := func(cell board.Cell) int32 { return w.Board.Squared(cell, builder.Cell) }
	slices.SortStableFunc(s.posts, func(a, b board.Cell) int { return cmp.Compare(distance(a), distance(b)) })
	kept := min(len(s.posts), besiegers)
	for kept > 0 && kept < len(s.posts) && fight.Root(distance(s.posts[kept])) <= fight.Root(distance(s.posts[0]))+0.5 {
		kept++ // the whole of the first ring is as good as any part of it
	}
	s.posts = s.posts[:kept]
}

// Post takes a place for a unit: its own if it stands on one, or else the nearest that is free.
// With none left, it stays where it is.
func (s *Siege) Post(c *fight.Commander, u *world.Unit) board.Cell {
	best := -1
	for i, cell := range s.posts {
		if (cell == u.Cell || c.Free(cell)) && (best < 0 || s.board.Squared(u.Cell, cell) < s.board.Squared(u.Cell, s.posts[best])) {
			best = i
		}
	}
	if best < 0 {
		return u.Cell
	}
	post := s.posts[best]
	s.posts = slices.Delete(s.posts, best, best+1)
	return post
}

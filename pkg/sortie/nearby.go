package sortie

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// nearby finds a scene's sites and enemies by where they are at its start.
type nearby struct {
	sites, enemies board.Index // an enemy's item is its place in Enemies
	found          []int32
}

func (s *Scene) index() {
	w := s.World
	s.sites.Reset(w.Board, len(w.Sites))
	for i := range w.Sites {
		s.sites.Add(int32(i), w.Sites[i].Cell)
	}
	s.enemies.Reset(w.Board, len(s.Enemies))
	for i, enemy := range s.Enemies {
		s.enemies.Add(int32(i), w.Units[enemy].Cell)
	}
}

// nearest lists the count nearest items, or all of them in their own order if there are no more.
func (s *Scene) nearest(index *board.Index, from board.Cell, count int, cell func(item int32) board.Cell) []int32 {
	if s.found = index.AppendNearest(s.found[:0], from, count+1, cell); len(s.found) <= count {
		slices.Sort(s.found)
	}
	return s.found[:min(len(s.found), count)]
}

// NearestSites lists the few sites nearest a unit that pass a test. The list lasts until the next such
// call, and is for the goroutine that made the scene.
func (s *Scene) NearestSites(unit int32, count int, fits func(site int32) bool) []int32 {
	return s.nearest(&s.sites, s.World.Units[unit].Cell, count, func(site int32) board.Cell {
		if !fits(site) {
			return board.Nowhere
		}
		return s.World.Sites[site].Cell
	})
}

// NearestPrizes is NearestSites among those that the unit could take, and may be sent to.
func (s *Scene) NearestPrizes(unit int32, count int, fits func(site int32) bool) []int32 {
	u := &s.World.Units[unit]
	if !slices.ContainsFunc(s.Start.Captures, func(c *rules.Capture) bool { return c != nil && c.By[u.Type] }) {
		return nil
	}
	return s.NearestSites(unit, count, func(site int32) bool {
		c := s.World.Sites[site].Cell
		return s.Start.Prize(unit, c) != nil && fits(site) && s.World.MaySend(u, c)
	})
}

// NearestEnemies is NearestSites for the enemies near a cell.
func (s *Scene) NearestEnemies(from board.Cell, count int, fits func(enemy *world.Unit) bool) []int32 {
	found := s.nearest(&s.enemies, from, count, func(i int32) board.Cell {
		if enemy := &s.World.Units[s.Enemies[i]]; fits(enemy) {
			return enemy.Cell
		}
		return board.Nowhere
	})
	for i, place := range found {
		found[i] = s.Enemies[place]
	}
	return found
}

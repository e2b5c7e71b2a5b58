package view

import (
	"bytes"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/world"
)

// look notes the cells that a side sees for the first time.
func (s *side) look(c *world.Catalog, w *world.World, index, frame int32) {
	if s.ages == nil {
		s.ages, s.FirstSeen = bytes.Repeat([]byte{world.NeverSeen}, w.Board.Size), slices.Repeat([]int32{-1}, w.Board.Size)
	}
	c.Look(w, index, s.ages)
	for cell, age := range s.ages {
		if age == 0 && s.FirstSeen[cell] < 0 {
			s.FirstSeen[cell] = frame
		}
	}
}

// seen gives each side a bit for each cell that it sees in a frame. It gives nil if every unit sees the
// radius of its type and nothing else sees, since the page can draw that from the units alone.
func (m *match) seen(c *world.Catalog, w *world.World, frame int) (sides [][]byte) {
	plain := c.Opaque == 0 && !slices.ContainsFunc(c.Sites, func(t world.SiteType) bool { return t.Sees }) &&
		!slices.ContainsFunc(w.Stats, func(s world.Stats) bool { return s.Sight != 0 })
	if !m.Fog || plain {
		return nil
	}
	w.Terrain = m.terrainAt(frame)
	for side := range int32(len(m.Sides)) {
		ages, bits := bytes.Repeat([]byte{world.NeverSeen}, w.Board.Size), make([]byte, (w.Board.Size+7)/8)
		c.Look(w, side, ages)
		for cell, age := range ages {
			bits[cell/8] |= byte(world.Flag(age == 0)) << (cell % 8)
		}
		sides = append(sides, bits)
	}
	return sides
}

func (m *match) terrainAt(frame int) []byte {
	terrain := bytes.Clone(m.Terrain)
	for change := range slices.Chunk(m.Changes, 3) {
		if int(change[0]) > frame {
			break
		}
		terrain[change[1]] = byte(change[2])
	}
	return terrain
}

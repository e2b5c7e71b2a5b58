package world

import "github.com/turnmesh/turnmesh/pkg/board"

// Look sets to 0 the age of every cell that a side is shown, by its own units and sites or its allies'.
func (c *Catalog) Look(w *World, side int32, age []uint8) {
	for i := range w.Units {
		if u := &w.Units[i]; c.SeesFor(side, u.Side) {
			c.lookFrom(w, u.Cell, c.SightOf(w, u), age)
		}
	}
	for i := range w.Sites {
		if s := &w.Sites[i]; c.SeesFor(side, s.Side) && c.Sites[s.Type].Sees {
			c.lookFrom(w, s.Cell, c.Sites[s.Type].Sight, age)
		}
	}
}

func (c *Catalog) lookFrom(w *World, eye board.Cell, sight board.Radius, age []uint8) {
	if c.Opaque == 0 {
		w.Board.Spans(eye, sight, func(from, to board.Cell) { clear(age[from:to]) })
		return
	}
	// Whatever stops a line is seen too, so that a side that is told only what it sees works out the same view.
	stops := func(at board.Cell) bool {
		opaque := c.IsOpaque(w, at)
		if opaque {
			age[at] = 0
		}
		return opaque
	}
	w.Board.Spans(eye, sight, func(from, to board.Cell) {
		for at := from; at < to; at++ {
			if age[at] != 0 && w.Board.Clear(eye, at, stops) {
				age[at] = 0
			}
		}
	})
}

// IsOpaque reports whether a cell's terrain stops sight and shots.
func (c *Catalog) IsOpaque(w *World, at board.Cell) bool { return c.Opaque>>w.Terrain[at]&1 != 0 }

// InLine reports whether no opaque terrain lies between two cells.
func (c *Catalog) InLine(w *World, from, to board.Cell) bool {
	return c.Opaque == 0 || w.Board.Clear(from, to, func(at board.Cell) bool { return c.IsOpaque(w, at) })
}

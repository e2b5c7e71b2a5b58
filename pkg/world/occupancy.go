package world

import "github.com/turnmesh/turnmesh/pkg/board"

// Occupancy tells which unit stands on each cell. Of several, one in view is kept before a memory.
type Occupancy []uint16

// Occupancy indexes the units by cell.
func (w *World) Occupancy() Occupancy {
	o := make(Occupancy, w.Board.Size)
	for i := len(w.Units) - 1; i >= 0; i-- {
		o[w.Units[i].Cell] = uint16(i + 1)
	}
	return o
}

// At gives the index of the unit on a cell, or Nobody.
func (o Occupancy) At(c board.Cell) int32 { return int32(o[c]) - 1 }

// Near visits the units within a radius of a cell.
func (o Occupancy) Near(b *board.Board, centre board.Cell, r board.Radius, visit func(unit int32)) {
	b.Spans(centre, r, func(from, to board.Cell) {
		for _, entry := range o[from:to] {
			if entry != 0 {
				visit(int32(entry) - 1)
			}
		}
	})
}

// IndexUnits fills an index with the units' indexes.
func (w *World) IndexUnits(index *board.Index) {
	index.Reset(w.Board, len(w.Units))
	for i := range w.Units {
		index.Add(int32(i), w.Units[i].Cell)
	}
}

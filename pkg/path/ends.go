package path

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// widest is how far outside a zone a way to it may end.
const widest = 4

// AppendEnds adds the cells of a grid at which a way to a zone may end: those of the zone that are open or,
// if it has none, the nearest outside it, by the zone's own measure. It adds nothing if none is near.
func AppendEnds(ends []board.Cell, b *board.Board, centre board.Cell, zone board.Radius, open func(board.Cell) bool) []board.Cell {
	start := len(ends)
	for wider := int32(0); len(ends) == start && wider <= widest; wider++ {
		ends = b.AppendWithin(ends, centre, zone.Grown(wider))
		ends = ends[:start+len(slices.DeleteFunc(ends[start:], func(c board.Cell) bool { return !open(c) }))]
	}
	return ends
}

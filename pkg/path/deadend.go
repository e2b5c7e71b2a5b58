package path

import "github.com/turnmesh/turnmesh/pkg/board"

// DeadEnd reports whether a step leads into a blind passage one cell wide, of at most limit cells.
func (f *Field) DeadEnd(from, to board.Cell, limit int) bool {
	for range limit {
		onward := board.Nowhere
		for _, next := range f.board.Around(to) {
			if next == from || next == to || f.Dist[next] == Blocked {
				continue
			}
			if onward != board.Nowhere {
				return false
			}
			onward = next
		}
		if onward == board.Nowhere {
			return true
		}
		from, to = to, onward
	}
	return false
}

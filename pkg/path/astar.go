package path

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// Aim is A*: it fills a cleared field from source only as far as it must to reach goal, and reports
// whether it did. AppendWalk from goal is then a shortest way. It gives up after limit cells.
func (f *Field) Aim(source, goal board.Cell, limit int) bool {
	if f.Dist[goal] == Blocked || !f.Seed(source) {
		return false
	}
	// A step changes distance plus estimate by 0, 1 or 2, so three stacks serve as the priority queue.
	// Taking the newest first follows one promising line to its end.
	stacks := &f.stacks
	for i := range stacks {
		stacks[i] = stacks[i][:0]
	}
	bound := f.board.Steps(source, goal)
	stacks[bound%3] = append(stacks[bound%3], source)
	for f.tail <= limit && slices.ContainsFunc(stacks[:], func(s []board.Cell) bool { return len(s) > 0 }) {
		top := &stacks[bound%3]
		if len(*top) == 0 {
			bound++
			continue
		}
		c := (*top)[len(*top)-1]
		*top = (*top)[:len(*top)-1]
		if c == goal {
			return true
		}
		for _, to := range f.board.Around(c) {
			if dist := f.Dist[c] + 1; dist < f.Dist[to] {
				f.Seed(to)
				f.Dist[to] = dist
				level := &stacks[(dist+f.board.Steps(to, goal))%3]
				*level = append(*level, to)
			}
		}
	}
	return false
}

package path

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/board"
)

const unbounded = math.MaxInt64 / 2

// search is A* on any board. With no goal it is Dijkstra's search.
type search[D int32 | int64] struct {
	*metric
	dist      []D // or unreached, or Blocked
	unreached D
	reached   []board.Cell
	open      *queue

	backward bool // distances are to the sources, not from them
	aimed    bool
	compass  compass
	bound    int64 // the most that a distance plus its estimate may be
}

func (s *search[D]) clear() {
	for _, c := range s.reached {
		s.dist[c] = s.unreached
	}
	s.reached = s.reached[:0]
}

// toGoal searches until the goal's distance is certain, or more than limit cells are reached.
func (s *search[D]) toGoal(source, goal board.Cell, limit int) (found bool) {
	s.backward, s.aimed, s.compass, s.bound = false, true, s.metric.compass(goal), unbounded
	s.open.reset(s.compass.estimate(source), s.span(), s.grain())
	s.reach(source, 0)
	for len(s.reached) <= limit {
		c, dist, ok := s.next()
		switch {
		case !ok:
			return found
		case c == goal:
			found, s.bound = true, dist-1
		case !found || dist+s.compass.estimate(c) <= s.bound:
			s.expand(c, dist)
		}
	}
	return found
}

// spread finds every distance up to bound. If visit is not nil it is called once with each cell, whose
// distance is then certain, and may lower s.bound. The order is by distance only to within a bucket.
func (s *search[D]) spread(sources []board.Cell, bound int64, backward bool, visit func(board.Cell)) {
	s.backward, s.aimed, s.bound = backward, false, bound
	s.open.reset(0, s.span(), s.grain())
	for _, c := range sources {
		if s.dist[c] == s.unreached {
			s.reach(c, 0)
		}
	}
	for c, dist, ok := s.next(); ok; c, dist, ok = s.next() {
		if visit != nil {
			visit(c)
		}
		if dist < s.bound {
			s.expand(c, dist)
		}
	}
}

// next takes a cell from the queue, passing over entries that a shorter way has outdated.
func (s *search[D]) next() (c board.Cell, dist int64, ok bool) {
	for {
		dist, item, ok := s.open.pop(s.bound)
		if !ok || int64(s.dist[item]) == dist {
			return board.Cell(item), dist, ok
		}
	}
}

func (s *search[D]) expand(c board.Cell, here int64) {
	dist := s.dist
	price := func(to board.Cell) int64 {
		if s.backward {
			to = c
		}
		return s.enter(to)
	}
	if s.out != nil {
		edges := s.out[c]
		if s.backward {
			edges = s.in[c]
		}
		for _, e := range edges {
			if further := here + price(e.To)*int64(e.Length); further < int64(dist[e.To]) {
				s.reach(e.To, further)
			}
		}
		return
	}
	around := s.board.Offsets().From(c)
	for _, offset := range around[:4] {
		to := c + offset
		if further := here + price(to)*s.straight; further < int64(dist[to]) {
			s.reach(to, further)
		}
	}
	for way := 4; way < s.board.Ways; way++ {
		to := c + around[way&7]
		if further := here + price(to)*s.diagonal; further < int64(dist[to]) && !s.cutsCorner(c, around, way) {
			s.reach(to, further)
		}
	}
}

// cutsCorner reports whether a diagonal way passes a wall that forbids it.
func (s *search[D]) cutsCorner(c board.Cell, around *[8]board.Cell, way int) bool {
	return s.corners && s.dist[c+around[way&3]]|s.dist[c+around[(way+1)&3]] < 0
}

// reach records a shorter way to a cell.
func (s *search[D]) reach(c board.Cell, dist int64) {
	key := dist
	if s.aimed {
		key += s.compass.estimate(c)
	}
	if key > s.bound {
		return
	}
	if s.dist[c] == s.unreached {
		s.reached = append(s.reached, c)
	}
	s.dist[c] = D(dist)
	s.open.push(key, dist, int32(c))
}

// appendTrail adds the cells of a shortest way from c back to a source, after a forward search.
// Among equal ways it keeps straight on. With turnsOnly, cells within a straight run are left out.
func (s *search[D]) appendTrail(cells []board.Cell, c board.Cell, turnsOnly bool) []board.Cell {
	for way, stride := 0, board.Cell(0); s.dist[c] > 0; {
		from, next := s.before(c, way)
		// A step over the edge of a wrapping board has a stride of its own, so it is never part of a run.
		straight := stride != 0 && next == way && s.out == nil && (from-c == stride || !s.board.Wraps)
		if !turnsOnly || !straight {
			cells = append(cells, c)
		}
		c, way, stride = from, next, from-c
	}
	return append(cells, c)
}

// before gives the cell before c on a shortest way and, on a grid, the way back to it. It tries the given way first.
func (s *search[D]) before(c board.Cell, way int) (board.Cell, int) {
	leads := func(from board.Cell, length int64) bool {
		return s.dist[from] >= 0 && int64(s.dist[from]) == int64(s.dist[c])-length*s.enter(c)
	}
	if s.in != nil {
		for i := 0; ; i++ {
			if e := s.in[c][i]; leads(e.To, int64(e.Length)) {
				return e.To, 0
			}
		}
	}
	around := s.board.Offsets().From(c)
	for range s.board.Ways {
		if from := c + around[way]; leads(from, s.stride(way)) && (way < 4 || !s.cutsCorner(c, around, way)) {
			return from, way
		}
		way = (way + 1) % s.board.Ways
	}
	panic("path: a reached cell has no way back")
}

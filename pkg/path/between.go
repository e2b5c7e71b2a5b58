package path

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// Path finds a shortest way between two cells. AppendSteps and AppendWaypoints then give it.
func (f *Finder) Path(from, to board.Cell) (length float64, found bool) {
	if !f.m.canJump() {
		return f.PathByCost(from, to)
	}
	if !f.mayReach(from, to) {
		return 0, false
	}
	dist, found := f.jumps().search(f.m.board, from, to)
	return f.arrive(to, dist, found)
}

// PathByCost is Path by A*, even on a map that allows something quicker.
func (f *Finder) PathByCost(from, to board.Cell) (length float64, found bool) {
	if !f.mayReach(from, to) {
		return 0, false
	}
	s := f.weighted()
	found = s.toGoal(from, to, math.MaxInt)
	return f.arrive(to, s.dist[to], found)
}

func (f *Finder) arrive(goal board.Cell, dist int64, found bool) (float64, bool) {
	if !found {
		return 0, false
	}
	f.goal = goal
	return f.m.length(dist), true
}

// mayReach begins a question, and rules out the goals that a search would flood the map to find unreachable.
func (f *Finder) mayReach(from, to board.Cell) bool {
	f.begin(from)
	if !f.m.Joined(from, to) {
		return false
	}
	if len(f.blocked) == 0 {
		return true
	}
	if !f.isOpen(to) {
		return false
	}
	// Blocked cells may ring the goal in. Then a small search back from it runs out of cells.
	const pocket = 64
	s := f.weighted()
	defer s.clear()
	s.spread([]board.Cell{to}, unbounded, true, func(c board.Cell) {
		if c == from || len(s.reached) > pocket {
			s.bound = -1
		}
	})
	return s.bound < 0
}

// AppendSteps adds every cell of the way last found, with both ends. It adds nothing if none was.
func (f *Finder) AppendSteps(cells []board.Cell) []board.Cell { return f.appendWay(cells, false) }

// AppendWaypoints is AppendSteps without the cells inside a straight run on a grid. No run crosses
// the edge of a wrapping board: the cells on both sides of it are waypoints.
func (f *Finder) AppendWaypoints(cells []board.Cell) []board.Cell { return f.appendWay(cells, true) }

func (f *Finder) appendWay(cells []board.Cell, turnsOnly bool) []board.Cell {
	first := len(cells)
	switch {
	case f.goal == board.Nowhere:
	case f.answeredBy == byJumps:
		cells = f.jumper.appendTrail(cells, turnsOnly)
	default:
		cells = f.search.appendTrail(cells, f.goal, turnsOnly)
	}
	slices.Reverse(cells[first:])
	return cells
}

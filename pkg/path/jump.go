package path

import "github.com/turnmesh/turnmesh/pkg/board"

// jumper is jump point search, for eight ways at one cost with no cutting of corners. Of the many
// equal ways over open ground it follows only the one that takes its diagonal steps first, and
// it queues only the cells where that way may have to turn.
type jumper struct {
	lanes *lanes
	open  *queue
	marks *landmarks
	width int
	best  []int32 // each cell's distance, or Unreached
	jumps []jump

	goal         board.Cell
	goalX, goalY int
	goalBit      [4]int // in each lane
	bound        int64  // only a way this short is still of use
	from         int32  // the jump being expanded
	last         int32  // the jump that reached the goal, or -1
}

// jump is an arrival at a cell: diagonally from its parent, then straight.
type jump struct {
	x, y   int16
	parent int32
	way    uint8 // of the last step
}

const (
	anyWay    = 4 // of the first jump
	jumpGrain = 9 // a bucket of the queue is about a fifth of a step wide
)

// search gives the distance between two open cells.
func (j *jumper) search(b *board.Board, source, goal board.Cell) (dist int64, found bool) {
	for _, old := range j.jumps {
		j.best[int(old.y)*j.width+int(old.x)] = Unreached
	}
	x, y := b.XY(goal)
	j.width, j.jumps, j.goal, j.goalX, j.goalY = int(b.Width), j.jumps[:0], goal, int(x), int(y)
	for way := range j.lanes {
		j.goalBit[way] = j.lanes[way].bit(j.goalX, j.goalY)
	}
	x, y = b.XY(source)
	j.bound, j.from, j.last = unbounded, -1, -1
	j.open.reset(j.estimate(int(x), int(y)), 2*diagonalStep*int64(max(b.Width, b.Height)), jumpGrain)
	j.arrive(int(x), int(y), 0, anyWay)
	for {
		dist, i, ok := j.open.pop(j.bound)
		if !ok {
			return j.bound + 1, j.last >= 0
		}
		at := j.jumps[i]
		x, y := int(at.x), int(at.y)
		if int64(j.best[y*j.width+x]) == dist && (j.last < 0 || dist+j.estimate(x, y) <= j.bound) {
			j.from = i
			j.expand(x, y, dist, int(at.way))
		}
	}
}

func (j *jumper) estimate(x, y int) int64 {
	dx, dy := max(x-j.goalX, j.goalX-x), max(y-j.goalY, j.goalY-y)
	plain := int64(straightStep*max(dx, dy) + (diagonalStep-straightStep)*min(dx, dy))
	if j.marks == nil {
		return plain
	}
	return max(plain, j.marks.between(board.Cell(y*j.width+x), j.goal))
}

func (j *jumper) expand(x, y int, dist int64, way int) {
	if way == anyWay {
		for way := range 4 {
			j.straight(x, y, dist, way)
			j.diagonal(x, y, dist, way)
		}
		return
	}
	j.straight(x, y, dist, way)
	l := &j.lanes[way&3]
	i := l.bit(x, y)
	if right := i + 8*l.right; l.walls.has(right-1) && !l.walls.has(right) {
		j.straight(x, y, dist, way+1)
		j.diagonal(x, y, dist, way)
	}
	if left := i - 8*l.right; l.walls.has(left-1) && !l.walls.has(left) {
		j.straight(x, y, dist, way+3)
		j.diagonal(x, y, dist, way+3)
	}
}

// straight follows a way to the goal or a turn, unless a wall comes first.
func (j *jumper) straight(x, y int, dist int64, way int) {
	way &= 3
	l := &j.lanes[way]
	i := l.bit(x, y)
	steps := l.stop(i) - i
	if toGoal := j.goalBit[way] - i; uint(toGoal) <= uint(steps) {
		steps = toGoal
	} else if !l.leads.has(i) {
		return
	}
	j.arrive(x+steps*wayX[way], y+steps*wayY[way], dist+int64(steps)*straightStep, way)
}

// diagonal follows the diagonal between a way and the next one clockwise, and branches along both.
func (j *jumper) diagonal(x, y int, dist int64, way int) {
	way, other := way&3, (way+1)&3
	left, right := &j.lanes[way], &j.lanes[other]
	dx, dy := wayX[way]+wayX[other], wayY[way]+wayY[other]
	inLine := min((j.goalX-x)*dx, (j.goalY-y)*dy) // the steps to the goal's row or column
	for i, k := left.bit(x, y), right.bit(x, y); !left.ends.has(i); {
		steps := glide(left, right, i, k, inLine)
		x, y, dist, inLine = x+steps*dx, y+steps*dy, dist+int64(steps)*diagonalStep, inLine-steps
		i, k = left.bit(x, y), right.bit(x, y)
		if inLine == 0 || left.leads.has(i) {
			j.straight(x, y, dist, way)
		}
		if inLine == 0 || right.leads.has(k) {
			j.straight(x, y, dist, other)
		}
	}
}

func (j *jumper) arrive(x, y int, dist int64, way int) {
	c := y*j.width + x
	if dist >= int64(j.best[c]) {
		return
	}
	key := dist + j.estimate(x, y)
	if key > j.bound {
		return
	}
	i := int32(len(j.jumps))
	j.best[c], j.jumps = int32(dist), append(j.jumps, jump{int16(x), int16(y), j.from, uint8(way)})
	if board.Cell(c) == j.goal {
		j.last, j.bound = i, dist-1
		return
	}
	j.open.push(key, dist, i)
}

// appendTrail adds the cells of the way found, from the goal back to the source. With turnsOnly,
// cells within a straight run are left out.
func (j *jumper) appendTrail(cells []board.Cell, turnsOnly bool) []board.Cell {
	c, lastX, lastY := j.goal, 0, 0
	run := func(dx, dy, steps int) {
		if steps == 0 {
			return
		}
		stride := board.Cell(dy*j.width + dx)
		if !turnsOnly {
			for i := range board.Cell(steps) {
				cells = append(cells, c+i*stride)
			}
		} else if dx != lastX || dy != lastY {
			cells = append(cells, c)
		}
		c, lastX, lastY = c+board.Cell(steps)*stride, dx, dy
	}
	for at := j.jumps[j.last]; at.parent >= 0; {
		parent := j.jumps[at.parent]
		dx, dy := int(parent.x-at.x), int(parent.y-at.y)
		signX, signY := max(-1, min(dx, 1)), max(-1, min(dy, 1))
		dx, dy = dx*signX, dy*signY
		if dx > dy {
			run(signX, 0, dx-dy)
		} else {
			run(0, signY, dy-dx)
		}
		run(signX, signY, min(dx, dy))
		at = parent
	}
	return append(cells, c)
}

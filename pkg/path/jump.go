package path

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// diagonalRun is how far a diagonal is followed before it must take its turn in the queue again.
const diagonalRun = 24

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
	anyWay    = 8 // of the first jump
	jumpGrain = 9 // a bucket of the queue is about a fifth of a step wide
)

// search gives the distance between two open cells.
func (j *jumper) search(b *board.Board, source, goal board.Cell) (dist int64, found bool) {
	for _, old := range j.jumps {
		j.best[int(old.y)*j.width+int(old.x)] = Unreached
	}
	if len(j.best) < b.Size {
		j.best = slices.Repeat([]int32{Unreached}, b.Size)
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
	switch {
	case way < 4:
		j.straight(x, y, dist, way)
		l := &j.lanes[way]
		i := l.bit(x, y)
		for turn := 1; turn < 4; turn += 2 {
			side := (way + turn) & 3
			if beside := i + wayX[side]*l.dx + wayY[side]*l.dy; l.wall(beside-1) > l.wall(beside) {
				j.straight(x, y, dist, side)
				j.diagonal(x, y, dist, (way+turn&2*3/2)&3)
			}
		}
	case way < anyWay:
		j.straight(x, y, dist, way&3)
		j.straight(x, y, dist, (way+1)&3)
		j.diagonal(x, y, dist, way&3)
	default:
		for way := range 4 {
			j.straight(x, y, dist, way)
			j.diagonal(x, y, dist, way)
		}
	}
}

func (j *jumper) straight(x, y int, dist int64, way int) {
	l := &j.lanes[way&3]
	i := l.bit(x, y)
	if stop := l.stop(i); l.wall(stop) == 0 || uint(j.goalBit[way&3]-i) <= uint(stop-i) {
		j.land(x, y, dist, way, i, stop)
	}
}

// diagonal follows the diagonal between a way and the next one clockwise, and looks along both at each step.
func (j *jumper) diagonal(x, y int, dist int64, way int) {
	way, other := way&3, (way+1)&3
	a, b := &j.lanes[way], &j.lanes[other]
	dx, dy := wayX[way]+wayX[other], wayY[way]+wayY[other]
	ia, ib := a.bit(x, y), b.bit(x, y)
	stepA, stepB := dx*a.dx+dy*a.dy, dx*b.dx+dy*b.dy
	for steps := 1; a.wall(ia+1)|b.wall(ib+1)|a.wall(ia+stepA) == 0; steps++ {
		x, y, ia, ib, dist = x+dx, y+dy, ia+stepA, ib+stepB, dist+diagonalStep
		if steps == diagonalRun {
			j.arrive(x, y, dist, 4+way)
			return
		}
		if stop := a.stop(ia); a.wall(stop) == 0 || uint(j.goalBit[way]-ia) <= uint(stop-ia) {
			j.land(x, y, dist, way, ia, stop)
		}
		if stop := b.stop(ib); b.wall(stop) == 0 || uint(j.goalBit[other]-ib) <= uint(stop-ib) {
			j.land(x, y, dist, other, ib, stop)
		}
	}
}

// land ends a straight run from bit i: at the goal if that is on the way, or else at the stop.
func (j *jumper) land(x, y int, dist int64, way, i, stop int) {
	steps := int(min(uint(j.goalBit[way&3]-i), uint(stop-i)))
	j.arrive(x+steps*wayX[way&3], y+steps*wayY[way&3], dist+int64(steps)*straightStep, way)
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

package sortie

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
)

const (
	// searchedCells bounds the work of all a scene's searches. Past it, distances are taken as the crow flies.
	searchedCells = 1 << 20
	// far is added to the distance of a cell from which there is no way.
	far = 1000
)

// atlas measures ways over the terrain alone. No search goes further than its question needs, so a
// turn's cost follows the number of units, and not that times the size of the board.
type atlas struct {
	finders  []*path.Finder // by unit type; shared by those that move alike
	searched int
	ends     []board.Cell
	starts   []int
}

// gait gives the first unit type that moves as a unit does.
func (s *Scene) gait(unit int32) int {
	gaits, kind := s.Start.Gaits, 0
	for own := &gaits[s.World.Units[unit].Type].Costs; gaits[kind].Costs != *own; {
		kind++
	}
	return kind
}

// finder gives a gait's finder, or nil once the scene has searched all that it may.
func (s *Scene) finder(gait int) *path.Finder {
	if s.searched >= searchedCells {
		return nil
	}
	if s.finders == nil {
		s.finders = make([]*path.Finder, len(s.Start.Gaits))
	}
	if w := s.World; s.finders[gait] == nil {
		s.finders[gait] = path.NewMap(w.Board, w.Terrain, path.Movement{Costs: s.Start.Gaits[gait].Costs, CutCorners: true, EqualDiagonals: true}).Finder()
		s.searched += w.Board.Size / 8
	}
	return s.finders[gait]
}

// Release gives back the storage of AppendCosts.
func (s *Scene) Release() {
	for _, finder := range s.finders {
		if finder != nil {
			finder.Release()
		}
	}
	clear(s.finders)
}

// appendEnds adds a goal or, if a gait cannot enter it, the cells fewest steps away that it can.
func (s *Scene) appendEnds(ends []board.Cell, gait int, goal board.Cell) []board.Cell {
	w, costs := s.World, &s.Start.Gaits[gait].Costs
	open := func(c board.Cell) bool { return costs[w.Terrain[c]] != 0 }
	if open(goal) {
		return append(ends, goal)
	}
	return path.AppendEnds(ends, w.Board, goal, board.Radius{Steps: 1}, open)
}

// AppendCosts adds the movement that it takes a unit to get to each of some cells. Release the scene afterwards.
func (s *Scene) AppendCosts(costs []float32, unit int32, goals []board.Cell) []float32 {
	from, gait := s.World.Units[unit].Cell, s.gait(unit)
	finder := s.finder(gait)
	if finder == nil {
		for _, goal := range goals {
			costs = append(costs, float32(s.World.Board.Steps(from, goal)))
		}
		return costs
	}
	s.ends, s.starts = s.ends[:0], append(s.starts[:0], 0)
	for _, goal := range goals {
		s.ends = s.appendEnds(s.ends, gait, goal)
		s.starts = append(s.starts, len(s.ends))
	}
	finder.SpreadTo([]board.Cell{from}, s.ends, 0)
	s.searched += finder.Work()
	for i, goal := range goals {
		least, found := far+float32(s.World.Board.Steps(from, goal)), false
		for _, end := range s.ends[s.starts[i]:s.starts[i+1]] {
			if cost, reached := finder.Reached(end); reached && (!found || float32(cost) < least) {
				least, found = float32(cost), true
			}
		}
		costs = append(costs, least)
	}
	return costs
}

// outlook is the movement that it takes to get to a goal, from each cell of a box round one unit.
type outlook struct {
	goal                     board.Cell
	left, top, width, height int32
	costs                    []float32 // row by row, and below 0 where there is no way; nil for the crow's flight
}

func (o *outlook) from(b *board.Board, c board.Cell) float32 {
	if o.costs == nil {
		return float32(b.Steps(c, o.goal))
	}
	x, y := b.XY(c)
	if x -= o.left; x < 0 {
		x += b.Width
	}
	if y -= o.top; y < 0 {
		y += b.Height
	}
	if x < o.width && y < o.height && o.costs[y*o.width+x] >= 0 {
		return o.costs[y*o.width+x]
	}
	return far + float32(b.Steps(c, o.goal))
}

// frame sets the box to hold every cell within some steps of a centre.
func (o *outlook) frame(b *board.Board, centre board.Cell, steps int32) {
	span := func(at, length int32) (first, count int32) {
		if !b.Wraps {
			return max(at-steps, 0), min(at+steps+1, length) - max(at-steps, 0)
		}
		return (at + length - steps%length) % length, min(2*steps+1, length)
	}
	x, y := b.XY(centre)
	o.left, o.width = span(x, b.Width)
	o.top, o.height = span(y, b.Height)
}

// chart fills in the outlooks of some units whose aims have their goals. Those that move alike to one goal share a search.
func (s *Scene) chart(units []int32) {
	defer s.Release()
	w, gaits := s.World, make([]int, len(s.World.Units))
	for _, unit := range units {
		gaits[unit] = s.gait(unit)
	}
	compare := func(a, b int32) int { return cmp.Or(gaits[a]-gaits[b], int(s.aims[a].goal-s.aims[b].goal)) }
	slices.SortFunc(units, compare)
	var cells []board.Cell
	for first, end := 0, 0; first < len(units); first = end {
		margin, gait := int32(0), gaits[units[first]]
		for cells = cells[:0]; end < len(units) && compare(units[first], units[end]) == 0; end++ {
			// From anywhere that a unit can reach, the goal is no further than by way of its own cell.
			u := &w.Units[units[end]]
			cells, margin = append(cells, u.Cell), max(margin, s.Start.Steps(u)+int32(s.Start.Gaits[gait].Costs[w.Terrain[u.Cell]]))
		}
		finder := s.finder(gait)
		if finder != nil {
			s.ends = s.appendEnds(s.ends[:0], gait, s.aims[units[first]].goal)
			finder.GatherTo(s.ends, cells, float64(margin))
			s.searched += finder.Work()
		}
		for _, unit := range units[first:end] {
			a, u := &s.aims[unit], &w.Units[unit]
			if finder != nil {
				a.frame(w.Board, u.Cell, s.Start.Steps(u))
				a.fill(w.Board, finder)
				s.searched += len(a.costs) / 4
			}
			a.start = a.from(w.Board, u.Cell)
		}
	}
}

func (o *outlook) fill(b *board.Board, finder *path.Finder) {
	o.costs = make([]float32, 0, o.width*o.height)
	for y := range o.height {
		for x := range o.width {
			cost, reached := finder.Reached(b.At(o.left+x, o.top+y))
			if !reached {
				cost = -1
			}
			o.costs = append(o.costs, float32(cost))
		}
	}
}

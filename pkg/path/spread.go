package path

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// Spread finds each cell's distance from the nearest source, up to a limit, which may be infinite.
// It lists the cells within the limit, in no set order. Distance then gives theirs.
func (f *Finder) Spread(sources []board.Cell, limit float64) []board.Cell {
	return f.spread(sources, limit, false)
}

// Gather is Spread with distances to the nearest source. They differ where there are costs or one-way links.
func (f *Finder) Gather(sources []board.Cell, limit float64) []board.Cell {
	return f.spread(sources, limit, true)
}

func (f *Finder) spread(sources []board.Cell, limit float64, backward bool) []board.Cell {
	f.begin(sources...)
	if m := f.m; m.cost != nil || m.out != nil || m.corners || m.diagonal != m.straight {
		s := f.weighted()
		s.spread(sources, m.bound(limit), backward, nil)
		return s.reached
	}
	field := f.rings()
	for _, c := range sources {
		field.Seed(c)
	}
	field.Spread(int32(min(f.m.bound(limit), Unreached)))
	return field.Reached()
}

// Distance gives the distance of a cell that Spread, Gather or Nearest listed.
func (f *Finder) Distance(c board.Cell) float64 {
	if f.answeredBy == byRings {
		return float64(int64(f.field.Dist[c]) * f.m.scale)
	}
	return f.m.length(f.search.dist[c])
}

// SortByDistance puts cells that Spread or Gather listed nearest first, with ties in the order of the board.
func (f *Finder) SortByDistance(cells []board.Cell) {
	slices.SortFunc(cells, func(a, b board.Cell) int {
		if f.answeredBy == byRings {
			return cmp.Or(int(f.field.Dist[a]-f.field.Dist[b]), int(a-b))
		}
		return cmp.Or(cmp.Compare(f.search.dist[a], f.search.dist[b]), int(a-b))
	})
}

// Nearest lists the count targets nearest to a cell and within a limit, in the order of SortByDistance.
// Distance then gives theirs, and Choose the way to one.
func (f *Finder) Nearest(from board.Cell, targets []board.Cell, count int, limit float64) []board.Cell {
	f.begin(from)
	s, possible := f.weighted(), 0
	for _, c := range targets {
		if f.flags[c] == 0 && f.m.Joined(from, c) {
			f.flags[c] = isTarget
			possible++
		}
	}
	f.targets = f.targets[:0]
	if count = min(count, possible); count > 0 {
		furthest := int64(0)
		s.spread([]board.Cell{from}, f.m.bound(limit), false, func(c board.Cell) {
			if f.flags[c] == isTarget {
				f.targets, furthest = append(f.targets, c), max(furthest, s.dist[c])
				if len(f.targets) == count {
					s.bound = furthest
				}
			}
		})
	}
	for _, c := range targets {
		f.flags[c] &^= isTarget
	}
	f.SortByDistance(f.targets)
	return f.targets[:max(0, min(count, len(f.targets)))]
}

// SpreadTo is Spread that goes only a margin beyond the furthest target that it can reach. Reached then gives the distances.
func (f *Finder) SpreadTo(sources, targets []board.Cell, margin float64) {
	f.spreadTo(sources, targets, margin, false)
}

// GatherTo is SpreadTo with distances to the nearest source.
func (f *Finder) GatherTo(sources, targets []board.Cell, margin float64) {
	f.spreadTo(sources, targets, margin, true)
}

func (f *Finder) spreadTo(sources, targets []board.Cell, margin float64, backward bool) {
	f.begin(sources...)
	s, left := f.weighted(), 0
	for _, c := range targets {
		if f.flags[c] == 0 && slices.ContainsFunc(sources, func(source board.Cell) bool { return f.m.Joined(source, c) }) {
			f.flags[c] = isTarget
			left++
		}
	}
	if furthest := int64(0); left > 0 {
		s.spread(sources, unbounded, backward, func(c board.Cell) {
			if f.flags[c] == isTarget {
				if furthest, left = max(furthest, s.dist[c]), left-1; left == 0 {
					s.bound = furthest + f.m.bound(margin)
				}
			}
		})
	}
	for _, c := range targets {
		f.flags[c] &^= isTarget
	}
}

// Reached gives the distance of any cell after SpreadTo or GatherTo, or false if it lies beyond where they went.
func (f *Finder) Reached(c board.Cell) (distance float64, reached bool) {
	if dist := f.search.dist[c]; dist >= 0 && dist <= f.search.bound {
		return f.m.length(dist), true
	}
	return 0, false
}

// Work is how many cells the last search by cost came to.
func (f *Finder) Work() int { return len(f.search.reached) }

// Choose makes AppendSteps and AppendWaypoints give the way to one of the cells that Nearest listed.
func (f *Finder) Choose(target board.Cell) { f.goal = target }

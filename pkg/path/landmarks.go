package path

import (
	"context"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// landmarkCount distances fill one line of the cache.
const landmarkCount = 16

// landmarks holds each cell's distance from a few far-flung cells of its region. No way between two
// cells can be shorter than the difference of their distances, which steers a search around walls.
type landmarks struct {
	dist [][landmarkCount]int32
	// Where going and coming cost the same, a difference counts with either sign. Elsewhere every
	// other landmark holds the distance to it, negated.
	symmetric bool
}

func (l *landmarks) between(from, to board.Cell) int64 {
	a, b := &l.dist[from], &l.dist[to]
	var high, low int32
	for i := 0; i < landmarkCount; i += 4 {
		p, q, r, s := b[i]-a[i], b[i+1]-a[i+1], b[i+2]-a[i+2], b[i+3]-a[i+3]
		high, low = max(high, max(p, q), max(r, s)), min(low, min(p, q), min(r, s))
	}
	if l.symmetric {
		high = max(high, -low)
	}
	return int64(high)
}

// Prepared gives the same map with landmarks, which make paths several times quicker to find.
// They take 64 bytes a cell, and the time of 17 whole distance fields.
func (m *Map) Prepared(ctx context.Context) (*Map, error) {
	f := m.Finder()
	defer f.Release()
	s := f.weighted()
	marks := &landmarks{dist: make([][landmarkCount]int32, m.board.Size), symmetric: m.cost == nil && m.out == nil}
	// Each landmark is the cell furthest from those before it. Every region has its own, all searched at once.
	regions := newRegions(&m.metric, m.price) // those of a changed map may count some that are gone
	sources, furthest := make([]board.Cell, regions.count), make([]int32, regions.count)
	nearest := slices.Repeat([]int32{math.MaxInt32}, m.board.Size)
	choose := func() {
		clear(furthest)
		for c, price := range m.price {
			if price == 0 {
				continue
			}
			if region := regions.of(board.Cell(c)); nearest[c] >= furthest[region] {
				sources[region], furthest[region] = board.Cell(c), nearest[c]
			}
		}
	}
	for i := -1; i < landmarkCount; i++ { // the first search only finds a far corner
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		choose()
		backward := !marks.symmetric && i%2 == 1
		s.clear()
		s.spread(sources, unbounded, backward, nil)
		for c, exact := range s.dist {
			// Capping distances only ever narrows a difference, so the bound still holds.
			dist := int32(min(max(exact, 0), math.MaxInt32))
			if nearest[c] = min(nearest[c], dist); i == 0 {
				nearest[c] = dist
			}
			if backward {
				dist = -dist
			}
			marks.dist[c][max(i, 0)] = dist
		}
	}
	prepared := *m
	prepared.marks = marks
	return &prepared, nil
}

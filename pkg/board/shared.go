package board

import (
	"github.com/turnmesh/turnmesh/internal/cache"
	"github.com/turnmesh/turnmesh/pkg/api"
)

type gridKey struct {
	shape         api.Shape
	stagger       api.Stagger
	wraps         bool
	width, height int32
	ways          int
}

var grids = cache.New[gridKey, *Board](32)

// Shared is New, but grids of one shape and size are the same Board, so their table is built once.
func Shared(topology *api.Topology, layout *api.Board) (*Board, error) {
	b, err := New(topology, layout)
	if err != nil || b.IsGraph() {
		return b, err
	}
	key := gridKey{b.Shape, b.Stagger, b.Wraps, b.Width, b.Height, b.Ways}
	if known, cached := grids.Get(key); cached {
		return known, nil
	}
	grids.Add(key, b, b.Size, 0)
	return b, nil
}

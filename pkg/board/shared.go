package board

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/turnmesh/turnmesh/pkg/api"
)

type gridKey struct {
	shape         api.Shape
	stagger       api.Stagger
	wraps         bool
	width, height int32
	ways          int
}

var grids, _ = lru.New[gridKey, *Board](32) // fails only for a size below 1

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
	grids.Add(key, b)
	return b, nil
}

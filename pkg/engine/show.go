package engine

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
)

// ShowRoute reports the way that a unit means to go. Call it only when explaining.
func (t *Turn) ShowRoute(unit int32, cells []board.Cell) {
	route := &api.Route{Unit: unit, Cells: make([]int32, len(cells))}
	for i, c := range cells {
		route.Cells[i] = int32(c)
	}
	t.Report.Routes = append(t.Report.Routes, route)
}

// ShowOverlay reports a value for each cell, on a square-root scale up to the greatest.
// Call it only when explaining.
func (t *Turn) ShowOverlay(name string, values []float32) {
	overlay := &api.Overlay{Name: name, Levels: make([]byte, len(values))}
	if top := slices.Max(values); top > 0 {
		for c, value := range values {
			overlay.Levels[c] = byte(255 * math.Sqrt(float64(max(value, 0)/top)))
		}
	}
	t.Report.Overlays = append(t.Report.Overlays, overlay)
}

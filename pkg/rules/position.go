package rules

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// NewPosition lays out a board with what stands on it. Units without ids are numbered from 0.
// Mistakes in the observation are reported under the name of its field.
func (r *Rules) NewPosition(layout *api.Board, field string, start *api.Observation) (*world.World, error) {
	w, err := r.NewWorld(layout)
	if err != nil {
		return nil, fault.In("board", err)
	}
	sighting, err := r.Decode(w.Board, start)
	if err != nil {
		return nil, fault.In(field, err)
	}
	w.Populate(sighting)
	standing := map[board.Cell]int{}
	for i := range w.Units {
		u := &w.Units[i]
		if !sighting.HasIDs {
			u.ID = int32(i)
		}
		if other, taken := standing[u.Cell]; taken && !w.Board.IsGraph() {
			return nil, fault.InItem(field+".units", i, fault.At("x", "units[%d] stands on this cell too; move one", other))
		}
		if r.Wall(w, u.Cell) {
			return nil, fault.InItem(field+".units", i, fault.At("x", "this cell is %s, which blocks; move the unit", r.TerrainNames[w.Terrain[u.Cell]]))
		}
		standing[u.Cell] = i
	}
	return w, fault.In(field, r.CheckWorld(w))
}

package world

import (
	"cmp"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Pack gives a world in compact form. The result shares its terrain and ages.
func (w *World) Pack() *api.PackedWorld {
	return &api.PackedWorld{
		Turn: w.Turn, Terrain: w.Terrain, Age: w.Age,
		Units: PackRows(w.Units), Sites: PackRows(w.Sites), Sides: PackRows(w.Sides), Fallen: PackRows(w.Fallen),
		Stats: PackRows(w.Stats),
	}
}

// Unpack checks a packed world of a board. The result shares its terrain and ages.
func (c *Catalog) Unpack(b *board.Board, in *api.PackedWorld) (*World, error) {
	w := &World{Board: b, Turn: in.GetTurn(), Terrain: in.GetTerrain()}
	if c.Fog {
		if w.Age = in.GetAge(); len(w.Age) != b.Size {
			return nil, fault.At("age", "there are %d bytes for %d cells", len(w.Age), b.Size)
		}
	}
	var errs [7]error
	errs[0] = fault.Range("turn", w.Turn, 0, MaxAmount+1)
	errs[1] = fault.In("terrain", c.Legend.Check(b, w.Terrain))
	w.Units, errs[2] = UnpackRows[Unit]("units", in.GetUnits(), 2*MaxUnits)
	w.Fallen, errs[3] = UnpackRows[Unit]("fallen", in.GetFallen(), MaxUnits)
	w.Sites, errs[4] = UnpackRows[Site]("sites", in.GetSites(), 2*MaxSites)
	w.Sides, errs[5] = UnpackRows[Side]("sides", in.GetSides(), MaxSides)
	errs[6] = w.unpackStats(in.GetStats())
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for _, units := range [][]Unit{w.Units, w.Fallen} {
		for i := range units {
			if err := c.checkUnit(b, &units[i]); err != nil {
				return nil, fault.InItem("units", i, err)
			}
			w.Seat(units[i].Side)
		}
	}
	for i := range w.Sites {
		if err := c.checkSite(b, &w.Sites[i]); err != nil {
			return nil, fault.InItem("sites", i, err)
		}
		w.Seat(w.Sites[i].Side)
	}
	return w, nil
}

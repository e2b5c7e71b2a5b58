package world

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Row is a struct made only of int32s. Stored memory and replays hold rows, so a field may be added
// at the end, with 0 as its default, but never moved or removed. TestColumnsStayPut enforces both.
type Row interface {
	Unit | Site | Side | Order | Stats | Ban | Directive | board.Symmetry
}

func columnsOf[R Row]() int {
	var row R
	return int(unsafe.Sizeof(row) / 4)
}

func flatten[R Row](rows []R) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*columnsOf[R]())
}

// PackRows views rows as a table, without copying them.
func PackRows[R Row](rows []R) *api.Table {
	return &api.Table{Columns: int32(columnsOf[R]()), Values: flatten(rows)}
}

// packNarrow is PackRows without the last columns where they are all 0, as most of a unit's are in any one game.
func packNarrow[R Row](rows []R) *api.Table {
	all, whole := flatten(rows), columnsOf[R]()
	columns := 1
	for row := range slices.Chunk(all, whole) {
		var rest int32
		for _, value := range row[columns:] {
			rest |= value
		}
		for last := whole; rest != 0; last-- {
			if row[last-1] != 0 {
				columns, rest = last, 0
			}
		}
	}
	values := make([]int32, 0, len(rows)*columns)
	for row := range slices.Chunk(all, whole) {
		values = append(values, row[:columns]...)
	}
	return &api.Table{Columns: int32(columns), Values: values}
}

// UnpackRows copies at most limit rows out of a table.
func UnpackRows[R Row](field string, table *api.Table, limit int) ([]R, error) {
	values, have, want := table.GetValues(), int(table.GetColumns()), columnsOf[R]()
	if len(values) == 0 {
		return nil, nil
	}
	if have <= 0 || len(values)%have != 0 {
		return nil, fault.At(field, "%d values do not make rows of %d", len(values), have)
	}
	if err := fault.AtMost(field, len(values)/have, limit); err != nil {
		return nil, err
	}
	rows := make([]R, len(values)/have)
	flat := flatten(rows)
	for i := range rows {
		copy(flat[i*want:][:want], values[i*have:][:have])
	}
	return rows, nil
}

// Pack gives a world in compact form. The result shares some of the world's storage.
func (w *World) Pack() *api.PackedWorld {
	return &api.PackedWorld{
		Turn: w.Turn, Terrain: w.Terrain, Age: w.Age,
		Units: packNarrow(w.Units), Sites: packNarrow(w.Sites), Sides: PackRows(w.Sides), Fallen: packNarrow(w.Fallen),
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

package world_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func varints(values ...int32) (data []byte) {
	for _, value := range values {
		data = binary.AppendVarint(data, int64(value))
	}
	return data
}

func TestRowsArePackedAsVarintsAndComeBackWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		units := make([]world.Unit, 1+random.IntN(40))
		values, sparseness := world.Flatten(units), 1+random.IntN(30)
		for i := range values {
			if random.IntN(sparseness) == 0 {
				values[i] = []int32{1, -1, 63, 64, -65, 1 << 13, 1 << 20, 1 << 27, math.MaxInt32, math.MinInt32}[random.IntN(10)]
			}
		}
		table := world.PackRows(units)
		var want []byte
		for row := range slices.Chunk(values, world.ColumnsOf[world.Unit]()) {
			want = append(want, varints(row[:table.GetColumns()]...)...)
		}
		got, err := world.UnpackRows[world.Unit]("units", table, len(units))
		if err != nil || !slices.Equal(got, units) || !slices.Equal(table.GetValues(), want) {
			t.Fatalf("%v was packed as %v, and came back as %v (%v)", units, table, got, err)
		}
	}
}

func TestRowsOpenWithFewerOrMoreColumns(t *testing.T) {
	for columns, want := range map[int32]world.Side{2: {Money: 1, Score: 2}, 12: {Money: 1, Score: 2, Kills: 3}} {
		table := &api.Table{Columns: columns, Values: varints(1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0)}
		if rows, err := world.UnpackRows[world.Side]("sides", table, 9); err != nil || rows[0] != want {
			t.Errorf("%d columns: got %+v, %v", columns, rows, err)
		}
	}
}

func TestBrokenTablesAreRefused(t *testing.T) {
	for name, table := range map[string]*api.Table{
		"no columns":    {Values: varints(1)},
		"half a row":    {Columns: 2, Values: varints(1, 2, 3)},
		"half a number": {Columns: 1, Values: []byte{2, 0x80}},
		"too many rows": {Columns: 1, Values: varints(1, 2, 3, 4)},
	} {
		if rows, err := world.UnpackRows[world.Side]("sides", table, 3); err == nil {
			t.Errorf("%s: got %v", name, rows)
		}
	}
}

func FuzzUnpackRows(f *testing.F) {
	f.Add(int32(3), varints(1, -200, 0))
	f.Add(int32(9), make([]byte, 18))
	f.Add(int32(1), []byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1})
	f.Fuzz(func(t *testing.T, columns int32, data []byte) {
		rows, _ := world.UnpackRows[world.Order]("orders", &api.Table{Columns: columns, Values: data}, 100)
		if again, err := world.UnpackRows[world.Order]("orders", world.PackRows(rows), 100); err != nil || !slices.Equal(again, rows) {
			t.Errorf("%v came back as %v (%v)", rows, again, err)
		}
	})
}

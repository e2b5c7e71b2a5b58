package account

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Fold turns a table on its side, as differences down each column.
func Fold(width int, values []int32) *api.Columns {
	if len(values) == 0 {
		return nil
	}
	rows := len(values) / width
	out := &api.Columns{Rows: int32(rows), Columns: make([]*api.Column, width)}
	columns, used := make([]api.Column, width), 0
	var free []int32
	for c := range columns {
		if len(free) < rows { // most columns are empty or short, and leave their room to the next
			free = make([]int32, min(width-c, 3)*rows)
		}
		steps, above, length := free[:rows], int32(0), 0
		for row := range steps {
			value := values[row*width+c]
			if steps[row], above = value-above, value; steps[row] != 0 {
				length = row + 1
			}
		}
		if out.Columns[c] = &columns[c]; length > 0 {
			columns[c].Steps, free, used = steps[:length:length], free[length:], c+1
		}
	}
	out.Columns = out.GetColumns()[:used]
	return out
}

// Unfold gives the first columns of a folded table of at most limit rows.
func Unfold(in *api.Columns, columns, limit int) ([]int32, error) {
	rows := int(in.GetRows())
	if err := fault.Range("rows", rows, 0, limit); err != nil {
		return nil, err
	}
	values := make([]int32, rows*columns)
	for c, column := range in.GetColumns()[:min(columns, len(in.GetColumns()))] {
		steps, value := column.GetSteps(), int32(0)
		for row := range rows {
			if row < len(steps) {
				value += steps[row]
			}
			values[row*columns+c] = value
		}
	}
	return values, nil
}

// FoldRows is Fold for a world's rows.
func FoldRows[R world.Row](rows []R) *api.Columns {
	return Fold(world.ColumnsOf[R](), world.Flatten(rows))
}

// UnfoldRows is Unfold for a world's rows.
func UnfoldRows[R world.Row](in *api.Columns, limit int) ([]R, error) {
	values, err := Unfold(in, world.ColumnsOf[R](), limit)
	return rowsOf[R](values), err
}

func rowsOf[R world.Row](values []int32) []R {
	rows := make([]R, len(values)/world.ColumnsOf[R]())
	copy(world.Flatten(rows), values)
	return rows
}

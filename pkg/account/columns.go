package account

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Fold turns a table on its side, as differences down each column.
func Fold(table *api.Table) *api.Columns {
	values, width := table.GetValues(), int(table.GetColumns())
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
func Unfold(in *api.Columns, columns, limit int) (*api.Table, error) {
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
	return &api.Table{Columns: int32(columns), Values: values}, nil
}

// UnfoldRows is Unfold for a table of a world's rows.
func UnfoldRows[R world.Row](in *api.Columns, limit int) (*api.Table, error) {
	return Unfold(in, int(world.PackRows[R](nil).GetColumns()), limit)
}

func fold(columns int, values []int32) *api.Columns {
	return Fold(&api.Table{Columns: int32(columns), Values: values})
}

package view

import (
	"encoding/json"

	"github.com/turnmesh/turnmesh/pkg/account"
)

// table is rows of whole numbers. As JSON it is the count of rows, then each column as in api.Columns.
type table struct {
	columns int
	values  []int32
}

func (t *table) add(row ...int32) { t.columns, t.values = len(row), append(t.values, row...) }

func (t table) MarshalJSON() ([]byte, error) {
	folded := account.Fold(t.columns, t.values)
	out := []any{folded.GetRows()}
	for _, column := range folded.GetColumns() {
		out = append(out, append([]int32{}, column.GetSteps()...))
	}
	return json.Marshal(out)
}

// phrases lists texts once each, for tables to index.
type phrases struct {
	list   []string
	places map[string]int32
}

func (p *phrases) place(text string) int32 {
	place, known := p.places[text]
	if !known {
		if p.places == nil {
			p.places = map[string]int32{}
		}
		place = int32(len(p.list))
		p.places[text], p.list = place, append(p.list, text)
	}
	return place
}

package timetable

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// flow is the units that reach and leave a node at one moment.
type flow struct{ in, out int32 }

// Table is one party's units and sends. A party is a side's team, or all of its enemies.
type Table struct {
	Sends []Send

	chart *Chart
	flows []flow // for each node in turn, each moment
}

// NewTable makes an empty table.
func (c *Chart) NewTable() *Table {
	return &Table{chart: c, flows: make([]flow, len(c.sites)*c.span)}
}

// Load fills a table with the units of a side's team or, if enemies is set, with all the others'. It has no sends.
func (t *Table) Load(tally *rules.Tally, side int32, enemies bool) {
	clear(t.flows)
	t.Sends = t.Sends[:0]
	for node := range board.Cell(len(tally.Plots)) {
		for of, count := range tally.On(node) {
			// Beside a side's own units, an ally's would be taken for units that it can send.
			if tally.Foes(side, int32(of)) == enemies && (!tally.Allies(side, int32(of)) || tally.On(node)[side] == 0) {
				t.on(node)[0].in += count
			}
		}
	}
	for _, c := range tally.Convoys {
		if tally.Foes(side, c.Side) == enemies {
			in := &t.on(c.To)[min(c.In, t.chart.Window)].in
			*in = min(*in+c.Count, world.MaxCount)
		}
	}
}

func (t *Table) on(node board.Cell) []flow { return t.flows[int(node)*t.chart.span:][:t.chart.span] }

// Book adds a send to the forecast, or with a negative count takes it back. Sends is left as it is.
// A send that leaves now and outlasts the window is taken to land at its end, so that it is still judged.
func (t *Table) Book(s Send) {
	t.on(s.From)[s.At].out += s.Count
	if s.At == 0 {
		s.Lands = min(s.Lands, t.chart.Window)
	}
	if int(s.Lands) < t.chart.span {
		t.on(s.To)[s.Lands].in += s.Count
	}
}

// Keep lists a send that has been booked, joining it to one that goes the same way at the same time.
func (t *Table) Keep(s Send) {
	i := slices.IndexFunc(t.Sends, func(known Send) bool { known.Count = s.Count; return known == s })
	if i < 0 {
		t.Sends = append(t.Sends, s)
	} else if t.Sends[i].Count += s.Count; t.Sends[i].Count == 0 {
		t.Sends[i] = t.Sends[len(t.Sends)-1]
		t.Sends = t.Sends[:len(t.Sends)-1]
	}
}

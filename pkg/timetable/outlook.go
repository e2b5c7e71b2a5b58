package timetable

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
)

// Outlook is one side's timetable, with the forecast of every node were the enemy to send nothing more.
// It is for one goroutine, and allocates only while it first grows.
type Outlook struct {
	Style
	*Chart
	Ours, Theirs *Table
	Lacks        Lacks
	// Closed marks the links along which nothing may be sent.
	Closed map[[2]board.Cell]bool

	worths []float32
	traces []Moment
	front  path.GraphField // towards the nodes that are still to be won
	goals  []board.Cell

	// While drafting.
	ahead int32
	dice  *search.Rand
	parts []Send
}

// Lacks is the skills that a draft goes without.
type Lacks struct {
	Relay  bool    // it sends only to a node's neighbours
	Harass bool    // it sends no single unit to stop an enemy's growth
	Daring float32 // it keeps at home this share of the count at which a node grows fastest
}

// NewOutlook makes an outlook with empty tables.
func (c *Chart) NewOutlook() *Outlook {
	return &Outlook{
		Ours: c.NewTable(), Theirs: c.NewTable(), Chart: c,
		worths: make([]float32, len(c.sites)), traces: make([]Moment, len(c.sites)*int(c.Window+1)),
	}
}

// Look starts afresh from a tally, with no sends.
func (o *Outlook) Look(tally *rules.Tally, side int32, style Style) {
	o.Style, o.goals = style, o.goals[:0]
	o.Ours.Load(tally, side, false)
	o.Theirs.Load(tally, side, true)
	for node := range board.Cell(len(o.worths)) {
		o.Update(node)
		if end := o.Trace(node)[o.Window]; end.Theirs > 0 || end.Ours == 0 && o.sites[node].peak > 0 {
			o.goals = append(o.goals, node)
		}
	}
	o.Routes.Toward(&o.front, o.goals)
}

// Update forecasts a node afresh.
func (o *Outlook) Update(node board.Cell) {
	o.worths[node] = o.Forecast(o.Ours, o.Theirs, node, o.Trace(node))
}

// Trace gives a node's counts at each moment of the window.
func (o *Outlook) Trace(node board.Cell) []Moment {
	moments := int(o.Window + 1)
	return o.traces[int(node)*moments:][:moments]
}

// Worth adds up the forecasts of all nodes.
func (o *Outlook) Worth() (total float32) {
	for _, worth := range o.worths {
		total += worth
	}
	return total
}

// Change is how far a node's worth has moved since its last Update.
func (o *Outlook) Change(node board.Cell) float32 {
	return o.Forecast(o.Ours, o.Theirs, node, nil) - o.worths[node]
}

// forbidden is more than any send can gain.
const forbidden = 1e9

// Progress is what a send gains by nearing the front. No gain makes up for a link that is closed.
func (o *Outlook) Progress(s Send) float32 {
	if o.Closed != nil && s.Count > 0 && o.Closed[[2]board.Cell{s.From, s.Via}] {
		return -forbidden
	}
	from, to := o.front.Distance[s.From], o.front.Distance[s.To]
	if from == path.NoRoute {
		return 0
	}
	return o.Urge * float32(s.Count) * float32(min(max(from-to, -o.Window), o.Window))
}

// Add makes a send part of our table.
func (o *Outlook) Add(s Send) {
	o.Ours.Book(s)
	o.Ours.Sends = append(o.Ours.Sends, s)
	o.Update(s.From)
	o.Update(s.To)
}

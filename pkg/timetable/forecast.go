package timetable

import "github.com/turnmesh/turnmesh/pkg/board"

const (
	// foilWorth is the gain for each unit that an enemy's send turns out to lack.
	foilWorth = 1.1
	// tenureWorth is the gain of holding a growing node when the forecast ends, however late it was won.
	tenureWorth = 0.6
)

// Moment is the counts on a node once a moment's sends have left.
type Moment struct{ Ours, Theirs int32 }

// Forecast plays one node forward, and gives the worth of what is gained and lost there.
// It records the first moments in trace.
func (s *Style) Forecast(ours, theirs *Table, node board.Cell, trace []Moment) float32 {
	site, own := ours.chart.sites[node], ours.on(node)
	enemy := theirs.on(node)[:len(own)]
	var a, b int32
	var worth float32
	weight := float32(1)
	for at := range own {
		a, b = a+own[at].in, b+enemy[at].in
		var o outcome
		if site.late != nil && at > 0 {
			if site.tabled(a, b) {
				o = site.late[a*small+b]
			} else {
				o = site.settle(site.Late, a, b, true)
			}
			a, b, worth = o.Ours, o.Theirs, worth+weight*(o.ourGain-s.Malice*o.theirGain)
		}
		if a, b = a-own[at].out, b-enemy[at].out; a|b < 0 {
			worth += weight * (s.Debt*float32(min(a, 0)) - foilWorth*float32(min(b, 0)))
			a, b = max(a, 0), max(b, 0)
		}
		if at < len(trace) {
			trace[at] = Moment{a, b}
		}
		if site.early != nil {
			if site.tabled(a, b) {
				o = site.early[a*small+b]
			} else {
				o = site.settle(site.Early, a, b, at > 0)
			}
			a, b, worth = o.Ours, o.Theirs, worth+weight*(o.ourGain-s.Malice*o.theirGain)
		}
		weight *= s.Patience
	}
	if a > 0 && b == 0 && site.peak > 0 {
		worth += tenureWorth
	}
	return worth
}

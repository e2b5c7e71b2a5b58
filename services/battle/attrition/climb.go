package attrition

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/timetable"
)

const (
	// burst is the changes tried in one iteration.
	burst = 32
	// maxTouched is the most nodes that a change touches.
	maxTouched = 4
	// A future costs a unit of work for each node and enemy. Up to fullCost, all of them are imagined.
	fullCost = 120
	// One future is imagined afresh every few bursts, so that our timetable cannot come to rely on its accidents.
	leastRenewal, costPerBurst = 8, 2
	// softDebt is the cost of a unit that a send lacks in one future: by then we shall have planned again.
	softDebt = 2.3
	// hopeless is the mean loss in the futures so far at which a change is not tried on the rest.
	hopeless = 2.5
)

// climb is a local search over our timetable.
type climb struct {
	dispatch *timetable.Dispatch
	values   doctrine.TimetableValues
	dice     search.Rand
	race     race
	enemies  []int32
	calm     float32

	ours  *timetable.Outlook
	idle  float32         // its worth with no sends
	style timetable.Style // for the futures
	held  []board.Cell    // nodes on which we have units at some moment

	futures         []future
	wanted, renewal int
	bursts, renewed int
	enemy           *timetable.Outlook
	rush            timetable.Rush
	tally           rules.Tally
}

func newClimb(d *timetable.Dispatch, p *doctrine.AttritionParams, lane uint64) *climb {
	b, armies := d.World.Board, d.Tally.Armies()
	chart := timetable.NewChart(b, d.Tally)
	c := &climb{
		dispatch: d, dice: search.NewRand(d.Seed, lane), race: newRace(armies, d.Rules.Team(d.Side)), calm: float32(p.Calm),
		values: doctrine.TimetableValues{Horizon: p.Horizon, Malice: p.Malice, Urge: p.Urge},
		ours:   chart.NewOutlook(), enemy: chart.NewOutlook(), rush: timetable.Rush{Routes: path.GraphRoutes(b, 1, timetable.Reach)},
	}
	for side := range int32(d.Tally.Sides) {
		if d.Rules.Foes(d.Side, side) && armies[d.Rules.Team(side)] > 0 {
			c.enemies = append(c.enemies, side)
		}
	}
	cost := b.Size * max(len(c.enemies), 1)
	c.wanted = min(int(p.Futures), max(int(p.Futures)*fullCost/cost, 2))
	c.renewal = max(leastRenewal, cost/costPerBurst)

	c.adopt()
	c.style = c.ours.Style
	c.style.Debt = softDebt
	for node := range board.Cell(b.Size) {
		if slices.ContainsFunc(c.ours.Trace(node), func(m timetable.Moment) bool { return m.Ours > 0 }) {
			c.held = append(c.held, node)
		}
	}
	return c
}

// step is one iteration: it imagines a future if one is due, and tries a burst of changes.
func (c *climb) step() {
	if len(c.futures) < c.wanted {
		c.imagine(len(c.futures))
	} else if c.bursts%c.renewal == 0 {
		c.imagine(c.renewed % c.wanted)
		c.renewed++
	}
	c.weigh()
	for range burst {
		if change, possible := c.propose(); possible {
			c.try(change)
		}
	}
	c.bursts++
}

// try keeps a change if it gains, over all the futures.
func (c *climb) try(change change) {
	var room [maxTouched]board.Cell
	nodes, progress := c.book(change[:], room[:0])
	if c.gain(nodes, progress, hopeless) <= 0 {
		c.unbook(change[:])
		return
	}
	for j, node := range nodes {
		c.ours.Update(node)
		for i := range c.futures {
			f := &c.futures[i]
			f.total, f.worths[node] = f.total+f.trial[j]-f.worths[node], f.trial[j]
		}
	}
	for _, s := range change {
		if s.Count != 0 {
			c.ours.Ours.Keep(s)
		}
	}
}

// book enters sends in our table. It appends the nodes that they touch, and gives their progress.
func (c *climb) book(sends []timetable.Send, nodes []board.Cell) (touched []board.Cell, progress float32) {
	for _, s := range sends {
		if s.Count == 0 {
			continue
		}
		c.ours.Ours.Book(s)
		progress += c.ours.Progress(s)
		for _, node := range [...]board.Cell{s.From, s.To} {
			if !slices.Contains(nodes, node) {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes, progress
}

func (c *climb) unbook(sends []timetable.Send) {
	for _, s := range sends {
		s.Count = -s.Count
		c.ours.Ours.Book(s)
	}
}

// gain forecasts the nodes that booked sends touch, and adds up what they gain in every future.
// It gives up once they have lost more than a limit for each.
func (c *climb) gain(nodes []board.Cell, progress, limit float32) float32 {
	gain := progress
	for _, node := range nodes {
		gain += c.ours.Change(node)
	}
	gain *= c.calm
	for i := 0; i < len(c.futures) && gain >= -limit*float32(i+1); i++ {
		f, change := &c.futures[i], progress
		f.trial = f.trial[:0]
		for j, node := range nodes {
			f.trial = append(f.trial, c.style.Forecast(c.ours.Ours, f.theirs, node, nil))
			change += f.trial[j] - f.worths[node]
		}
		gain += f.weight * change
	}
	return gain
}

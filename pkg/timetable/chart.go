// Package timetable plans for stacks on a graph. A timetable lists a side's sends over the next few
// turns. Given both sides' timetables, each node's future depends on that node alone, so a change
// to one send is judged by playing two nodes forward, whatever the size of the board.
package timetable

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

const (
	// Reach is how many of the nearest nodes a node exchanges units with.
	Reach = 32
	// MaxSearched is the most nodes on which to search. On more, one draft outlasts a search's iteration.
	MaxSearched = 1000

	// Sends are planned to land within a window of turns: the length of a long link, and some slack.
	slack, minWindow, maxWindow = 2, 6, 40
	// aftermath is how long a forecast runs past the window, for fights to end.
	aftermath = 3
)

// Chart is what stays the same while a position is planned or played forward.
type Chart struct {
	Board  *board.Board
	Routes *path.Routes
	// Window is the last moment at which a planned send lands. Moment 0 is this turn's send phase.
	Window int32
	// Soon is the last moment for which it pays to draft sends, in a timetable that will be drafted again.
	Soon int32

	span  int     // the moments in a forecast
	pace  float64 // the mean length of a link
	sites []*site
}

// NewChart charts the board of a tally.
func NewChart(b *board.Board, tally *rules.Tally) *Chart {
	c := &Chart{Board: b, Routes: path.GraphRoutes(b, 0, Reach), sites: make([]*site, b.Size)}
	var byLength [maxWindow + 1]int
	links, total := 0, 0
	for node, plot := range tally.Plots {
		c.sites[node] = siteOf(plot)
		for _, e := range b.Edges(board.Cell(node)) {
			length := min(int(e.Length), maxWindow)
			byLength[length]++
			links, total = links+1, total+length
		}
	}
	long := int32(0) // nine links in ten are no longer
	for covered := 0; covered < links*9/10; covered += byLength[long] {
		long++
	}
	c.Window, c.pace = min(max(long+slack, minWindow), maxWindow), float64(total+1)/float64(links+1)
	c.span, c.Soon = int(c.Window+aftermath), max(int32(c.pace/2.5), 1)
	if b.Size > Reach { // with so many nodes to claim, it matters that no two units go for one
		c.Soon = min(3*c.Soon, c.Window-1)
	}
	return c
}

// Send is a number of units that leave a node at one moment, by the shortest route to another.
type Send struct {
	From, Via, To board.Cell
	At, Lands     int32
	Count         int32
}

// Along makes a send by a route out of a node.
func Along(from board.Cell, hop path.Hop, at, count int32) Send {
	return Send{from, hop.Via, hop.Node, at, at + hop.Distance, count}
}

// Direct makes a send along one link.
func (c *Chart) Direct(from, to board.Cell, at, count int32) Send {
	return Send{from, to, to, at, at + c.Board.Length(from, to), count}
}

// Play sets off, on a tally, those of a side's sends that leave at a moment.
func Play(tally *rules.Tally, side int32, sends []Send, at int32) {
	for _, s := range sends {
		if s.At == at {
			tally.Send(s.From, rules.Convoy{Side: side, To: s.To, Count: s.Count, In: s.Lands - at})
		}
	}
}

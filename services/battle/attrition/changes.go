package attrition

import (
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/timetable"
)

// change takes units out of one send, with a negative count, and puts units into another. Either may be empty.
type change [2]timetable.Send

// propose draws a change to our timetable, and reports whether it can be made.
func (c *climb) propose() (change, bool) {
	var drop, add timetable.Send
	sends, kind := c.ours.Ours.Sends, c.dice.IntN(10)
	if len(sends) == 0 || kind < 3 {
		add = c.fresh()
		return change{drop, add}, add.Count > 0 && add.Lands <= c.ours.Window
	}
	old := sends[c.dice.IntN(len(sends))]
	drop, add = old, old
	add.Count = c.portion(old.Count)
	drop.Count = -add.Count
	switch kind {
	case 3: // fewer
		return change{drop}, true
	case 4: // more
		drop, add.Count = timetable.Send{}, c.portion(c.ours.Trace(old.From)[old.At].Ours)
	case 5, 6: // to another node
		add = timetable.Along(old.From, c.near(c.ours.Routes.From(old.From)), c.sometimesAnother(old.At), add.Count)
	case 7, 8: // from another node, in their place or as well
		hop := c.near(c.ours.Routes.To(old.To))
		add.From, add.Via, add.At = hop.Node, hop.Via, c.sometimesAnother(max(old.Lands-hop.Distance, 0))
		add.Lands = add.At + hop.Distance
		if c.dice.IntN(4) == 0 {
			drop = timetable.Send{}
		}
	default: // a turn sooner or later
		shift := int32(2*c.dice.IntN(2) - 1)
		add.At, add.Lands = add.At+shift, add.Lands+shift
	}
	same := add.From == drop.From && drop.Count != 0
	if add.Count == 0 || add.At < 0 || add.Lands > c.ours.Window || same && add.To == drop.To && add.At == drop.At {
		return change{}, false
	}
	return change{drop, add}, same && add.At >= drop.At || c.ours.Trace(add.From)[add.At].Ours >= add.Count
}

// fresh draws a new send, which may be of no units.
func (c *climb) fresh() timetable.Send {
	if len(c.held) == 0 {
		return timetable.Send{}
	}
	from, at := c.held[c.dice.IntN(len(c.held))], c.moment()
	hops := c.ours.Routes.From(from)
	if len(hops) == 0 {
		return timetable.Send{}
	}
	return timetable.Along(from, c.near(hops), at, c.portion(c.ours.Trace(from)[at].Ours))
}

// low draws a number below n, the lower the likelier.
func (c *climb) low(n int) int { return min(c.dice.IntN(n), c.dice.IntN(n)) }

func (c *climb) near(hops []path.Hop) path.Hop { return hops[c.low(len(hops))] }

// portion draws some of a number of units: most often one.
func (c *climb) portion(have int32) int32 {
	if have <= 1 {
		return have
	}
	switch c.dice.IntN(8) {
	case 0:
		return have
	case 1:
		return have - 1
	case 2, 3:
		return 1 + int32(c.low(int(have)))
	}
	return 1
}

// moment draws a time to leave: most often now.
func (c *climb) moment() int32 {
	if c.dice.IntN(5) < 3 {
		return 0
	}
	return 1 + int32(c.low(int(c.ours.Window)-1))
}

func (c *climb) sometimesAnother(at int32) int32 {
	if c.dice.IntN(3) == 0 {
		return c.moment()
	}
	return at
}

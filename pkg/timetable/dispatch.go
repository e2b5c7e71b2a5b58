package timetable

import (
	"fmt"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Dispatch turns sends into a turn's legal orders.
type Dispatch struct {
	*engine.Turn
	Tally *rules.Tally

	stacks  []int32
	sent    []int32 // by node
	listed  map[errand]int
	orders  []world.Order
	reasons []string
}

type errand struct {
	from, to board.Cell
	reason   string
}

// NewDispatch counts a turn's world.
func NewDispatch(t *engine.Turn) *Dispatch {
	d := &Dispatch{Turn: t, sent: make([]int32, t.World.Board.Size), listed: map[errand]int{}}
	d.Tally, d.stacks = t.Rules.NewTally(t.World)
	return d
}

// Stack gives the unit through which the side's units on a node are ordered, or world.Nobody.
func (d *Dispatch) Stack(node board.Cell) int32 { return d.stacks[int(node)*d.Tally.Sides+int(d.Side)] }

// Closed marks the links that the side must not count on: those that the game forbids it, and those out of
// nodes where only its allies stand. It is nil if there are none.
func (d *Dispatch) Closed() (closed map[[2]board.Cell]bool) {
	w := d.World
	if !w.Directed() && !d.Rules.Allied {
		return nil
	}
	closed = map[[2]board.Cell]bool{}
	for node := range board.Cell(w.Board.Size) {
		stack, allies := d.Stack(node), false
		for side, count := range d.Tally.On(node) {
			allies = allies || count > 0 && d.Rules.Allies(d.Side, int32(side))
		}
		for _, e := range w.Board.Edges(node) {
			if stack == world.Nobody && allies || stack != world.Nobody && !w.MayMove(&w.Units[stack], e.To) {
				closed[[2]board.Cell{node, e.To}] = true
			}
		}
	}
	return closed
}

// Send orders units along a link: as many as are asked for and are left.
func (d *Dispatch) Send(from, to board.Cell, count int32, reason string) {
	if count = min(count, d.Tally.On(from)[d.Side]-d.sent[from]); count <= 0 || !d.World.MayMove(&d.World.Units[d.Stack(from)], to) {
		return
	}
	d.sent[from] += count
	if i, known := d.listed[errand{from, to, reason}]; known {
		d.orders[i].Actions[0].Count += count
		return
	}
	d.listed[errand{from, to, reason}] = len(d.orders)
	d.orders, d.reasons = append(d.orders, world.SendTo(d.Stack(from), to, count)), append(d.reasons, reason)
}

// Follow orders the sends of an outlook that leave now.
func (d *Dispatch) Follow(o *Outlook) {
	for _, s := range o.Ours.Sends {
		if s.At == 0 {
			_, _, bound := o.Board.Place(s.To)
			d.Send(s.From, s.Via, s.Count, fmt.Sprintf("%s %.40s", o.reason(s), bound))
		}
	}
}

// Close proposes the orders so far as one plan, in which every other stack holds, and starts another.
// It gives nil if the side has nothing to order.
func (d *Dispatch) Close(gain float32) *api.Plan {
	for node, sent := range d.sent {
		if stack := d.Stack(board.Cell(node)); sent == 0 && stack != world.Nobody {
			d.orders, d.reasons = append(d.orders, world.Order{Unit: stack}), append(d.reasons, "hold the node")
		}
	}
	if len(d.orders) == 0 {
		return nil
	}
	plan := d.Propose(d.orders, gain, d.reasons...)
	d.orders, d.reasons = nil, nil
	clear(d.sent)
	clear(d.listed)
	return plan
}

// Show draws whose each node will be, when explaining.
func (d *Dispatch) Show(o *Outlook) {
	if !d.Explain {
		return
	}
	ours, theirs := make([]float32, o.Board.Size), make([]float32, o.Board.Size)
	for node := range board.Cell(o.Board.Size) {
		end := o.Trace(node)[o.Window]
		ours[node], theirs[node] = float32(end.Ours), float32(end.Theirs)
	}
	d.ShowOverlay("forecast of ours", ours)
	d.ShowOverlay("forecast of theirs", theirs)
}

// reason says what a send of our table is for, in words that the name of its last node completes.
func (o *Outlook) reason(s Send) string {
	lands := min(s.Lands, o.Window)
	trace := o.Trace(s.To)
	before, contested := trace[lands-1], slices.ContainsFunc(trace[lands:], func(m Moment) bool { return m.Theirs > 0 })
	switch now := o.Trace(s.From)[0]; {
	case contested && before.Ours > before.Theirs:
		return "meet an attack on"
	case contested && trace[o.Window].Ours > trace[o.Window].Theirs:
		return "take"
	case contested:
		return "stop the enemy's growth on"
	case before.Ours == 0:
		return "claim"
	case now.Theirs > now.Ours:
		return "leave a losing fight for"
	case now.Ours+now.Theirs+s.Count > o.sites[s.From].Limit:
		return "avoid starving, by leaving for"
	case o.Progress(s) > 0:
		return "move up to"
	}
	return "grow faster on"
}

package rules

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Tally is a world of stacks on a graph reduced to counts, for searches. It stands at the moment when
// the send phase runs, and Advance takes it to the next such moment, exactly as a Stepper would.
type Tally struct {
	*world.Teams
	Sides   int
	Counts  []int32 // for each node in turn, each side's units on it
	Convoys []Convoy
	Landed  []Convoy // those that have just joined Counts
	Plots   []*Plot  // by node; shared between copies
}

// Convoy is a stack on its way.
type Convoy struct {
	Side  int32
	To    board.Cell
	Count int32
	In    int32 // it has landed after this many advances
}

// NewTally counts a world whose rules have a send phase. For each entry of Counts it also gives the
// index of a unit through which those units are ordered, or world.Nobody.
func (r *Rules) NewTally(w *world.World) (t *Tally, stacks []int32) {
	ahead := w.Clone()
	r.runUntilSend(ahead)
	t = &Tally{Teams: &r.Teams, Sides: len(w.Sides), Counts: standingCounts(ahead), Plots: r.newPlots(w)}
	stacks = slices.Repeat([]int32{world.Nobody}, len(t.Counts))
	for i := range w.Units {
		u := &ahead.Units[i]
		if u.LandsIn > 0 {
			t.Convoys = append(t.Convoys, Convoy{u.Side, u.Toward, u.Count, u.LandsIn})
			continue
		}
		landed := w.Units[i].LandsIn > 0
		if landed {
			t.Landed = append(t.Landed, Convoy{u.Side, u.Cell, w.Units[i].Count, 0})
		}
		if slot := &stacks[int(u.Cell)*t.Sides+int(u.Side)]; *slot == world.Nobody || !landed {
			*slot = int32(i)
		}
	}
	return t, stacks
}

// CopyFrom makes t equal to another tally, reusing its storage.
func (t *Tally) CopyFrom(from *Tally) {
	t.Teams, t.Sides, t.Plots = from.Teams, from.Sides, from.Plots
	t.Counts = append(t.Counts[:0], from.Counts...)
	t.Convoys = append(t.Convoys[:0], from.Convoys...)
	t.Landed = append(t.Landed[:0], from.Landed...)
}

// On gives each side's units on a node.
func (t *Tally) On(node board.Cell) []int32 { return t.Counts[int(node)*t.Sides:][:t.Sides] }

// Garrisons is Counts without the units that have just landed. It reuses the storage of counts.
func (t *Tally) Garrisons(counts []int32) []int32 {
	counts = append(counts[:0], t.Counts...)
	for _, c := range t.Landed {
		count := &counts[int(c.To)*t.Sides+int(c.Side)]
		*count = max(*count-c.Count, 0)
	}
	return counts
}

// Armies gives each team's units in all, on nodes and on links.
func (t *Tally) Armies() (armies [world.MaxSides]int64) {
	for counts := range slices.Chunk(t.Counts, t.Sides) {
		for side, count := range counts {
			armies[t.Team(int32(side))] += int64(count)
		}
	}
	for _, c := range t.Convoys {
		armies[t.Team(c.Side)] += int64(c.Count)
	}
	return armies
}

// Send sets a convoy off from a node, with as many of its units as are there.
func (t *Tally) Send(from board.Cell, c Convoy) {
	have := &t.On(from)[c.Side]
	if c.Count = min(c.Count, *have); c.Count > 0 {
		*have -= c.Count
		t.Convoys = append(t.Convoys, c)
	}
}

// Advance plays the rest of this turn, and the next up to its send phase.
func (t *Tally) Advance() {
	for node, plot := range t.Plots {
		plot.Early.applyAmong(t.Teams, t.On(board.Cell(node)))
	}
	underWay := t.Convoys[:0]
	t.Landed = t.Landed[:0]
	for _, c := range t.Convoys {
		if c.In--; c.In > 0 {
			underWay = append(underWay, c)
		} else {
			join(&t.On(c.To)[c.Side], c.Count)
			t.Landed = append(t.Landed, c)
		}
	}
	t.Convoys = underWay
	for node, plot := range t.Plots {
		plot.Late.applyAmong(t.Teams, t.On(board.Cell(node)))
	}
}

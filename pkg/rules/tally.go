package rules

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Tally is a world of stacks on a graph reduced to counts, for searches. It stands at the moment when
// the send phase runs, and Advance takes it to the next such moment, exactly as a Stepper would.
type Tally struct {
	Sides   int
	Counts  []int32 // for each node in turn, each side's units on it
	Convoys []Convoy
	Plots   []*Plot // by node; shared between copies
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
	ahead := r.beforeSend(w)
	t = &Tally{Sides: len(w.Sides), Counts: standingCounts(ahead), Plots: r.newPlots(w)}
	stacks = slices.Repeat([]int32{world.Nobody}, len(t.Counts))
	for i := range w.Units {
		u := &ahead.Units[i]
		if u.LandsIn > 0 {
			t.Convoys = append(t.Convoys, Convoy{u.Side, u.Toward, u.Count, u.LandsIn})
		} else if slot := &stacks[int(u.Cell)*t.Sides+int(u.Side)]; *slot == world.Nobody || w.Units[i].LandsIn == 0 {
			*slot = int32(i)
		}
	}
	return t, stacks
}

// CopyFrom makes t equal to another tally, reusing its storage.
func (t *Tally) CopyFrom(from *Tally) {
	t.Sides, t.Plots = from.Sides, from.Plots
	t.Counts = append(t.Counts[:0], from.Counts...)
	t.Convoys = append(t.Convoys[:0], from.Convoys...)
}

// On gives each side's units on a node.
func (t *Tally) On(node board.Cell) []int32 { return t.Counts[int(node)*t.Sides:][:t.Sides] }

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
		plot.Early.Apply(t.On(board.Cell(node)))
	}
	underWay := t.Convoys[:0]
	for _, c := range t.Convoys {
		if c.In--; c.In > 0 {
			underWay = append(underWay, c)
		} else {
			join(&t.On(c.To)[c.Side], c.Count)
		}
	}
	t.Convoys = underWay
	for node, plot := range t.Plots {
		plot.Late.Apply(t.On(board.Cell(node)))
	}
}

// Plot is what the rules do to the counts on one node between two send phases.
type Plot struct {
	Size  int32 // what a stack can grow to; 0 if it cannot grow
	Limit int32 // the most that do not starve
	// Early runs before the next landing, and Late after it. Either may be nil.
	Early, Late *Stage
}

// Stage is a run of grow, starve and attrit phases on one node.
type Stage struct {
	// Alone gives, for small counts, what a stack with no enemy becomes.
	Alone []int32

	phases      []phase
	size, limit int32
}

// tabulated bounds Stage.Alone, so that huge sites cost no more to set up than large ones.
const tabulated = 256

func (r *Rules) newPlots(w *world.World) []*Plot {
	sizes, limits := make([]int32, w.Board.Size), make([]int32, w.Board.Size)
	var stages [2][]phase
	stage, send := 0, slices.Index(r.phases, phase(Find[*Send](r)))
	for _, p := range slices.Concat(r.phases[send:], r.phases[:send]) {
		switch p := p.(type) {
		case *Transit:
			stage = 1
			continue
		case *Grow:
			addSizes(sizes, w, p.Site)
		case *Starve:
			addSizes(limits, w, p.Site)
		case *Attrit:
		default:
			continue
		}
		stages[stage] = append(stages[stage], p)
	}
	plots, alike := make([]*Plot, w.Board.Size), map[[2]int32]*Plot{}
	for node, size := range sizes {
		limit := limits[node]
		if limit == 0 {
			limit = world.MaxCount * world.MaxSides
		}
		key := [2]int32{size, limit}
		if alike[key] == nil {
			alike[key] = &Plot{size, limit, newStage(stages[0], size, limit), newStage(stages[1], size, limit)}
		}
		plots[node] = alike[key]
	}
	return plots
}

func newStage(phases []phase, size, limit int32) *Stage {
	if len(phases) == 0 {
		return nil
	}
	s := &Stage{Alone: make([]int32, min(size+1, tabulated)), phases: phases, size: size, limit: limit}
	for count := range s.Alone {
		s.Alone[count] = int32(count)
		s.Apply(s.Alone[count:][:1])
	}
	return s
}

// Apply runs the stage on each side's count.
func (s *Stage) Apply(counts []int32) {
	if s == nil {
		return
	}
	for _, p := range s.phases {
		switch p := p.(type) {
		case *Grow:
			p.Apply(counts, s.size)
		case *Starve:
			p.Apply(counts, s.limit)
		case *Attrit:
			p.Apply(counts, 0)
		}
	}
}

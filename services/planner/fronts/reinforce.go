package fronts

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	stormDecay = 0.8 // of the pull of an enemy base, for each step away
	flankSpan  = 10  // within this many steps of the enemy, units go round their friends
)

// queue is a target's candidates, nearest first.
type queue struct {
	target
	candidates []candidate
	sent       float32
}

type candidate struct {
	unit, steps   int32
	nearer, wrong uint8 // a bit for each way that leads towards the target, and away
}

// reinforce hands out the free units one at a time, each to the target that gains most by it.
func (c *command) reinforce(targets []target) {
	free := 0
	for _, unit := range c.own {
		if c.isFree(unit) {
			free++
		}
	}
	queues := make([]queue, len(targets))
	for i, t := range targets {
		queues[i] = queue{target: t, candidates: c.candidates(t, free)}
	}
	c.spreadRoundFriends()
	haste, storm := path.NewDecay(c.Haste), path.NewDecay(stormDecay)
	for range free {
		var best *queue
		var bestWorth float32
		for i := range queues {
			q := &queues[i]
			for len(q.candidates) > 0 && c.busy[q.candidates[0].unit] {
				q.candidates = q.candidates[1:]
			}
			if len(q.candidates) == 0 {
				continue
			}
			filled, steps := q.sent/q.demand, q.candidates[0].steps
			if worth := (q.worth*haste.At(steps) + q.storm*storm.At(steps)) / (1 + filled*filled); worth > bestWorth {
				best, bestWorth = q, worth
			}
		}
		if best == nil {
			return
		}
		gain := float32(c.March) * (0.5 + bestWorth)
		c.send(best, gain)
	}
}

// candidates lists the free units by their distance from a target.
func (c *command) candidates(t target, free int) []candidate {
	f := c.field
	f.Clear()
	for _, cell := range t.cells {
		f.Seed(cell)
	}
	list := make([]candidate, 0, free)
	for more := true; more; more = len(list) < free && f.Grow() {
		for _, cell := range f.Ring() {
			if unit := c.standing.At(cell); unit != world.Nobody && c.isFree(unit) {
				nearer, wrong := f.Ways(cell)
				list = append(list, candidate{unit, f.Depth(), nearer, wrong})
			}
		}
	}
	return list
}

// spreadRoundFriends fills the field with the distances to the enemy that avoid our front rank, so
// that those behind fill gaps and flanks.
func (c *command) spreadRoundFriends() {
	w, f := c.World, c.field
	contact := board.Radius{Squared: square(rules.Find[*rules.Outnumber](c.Rules).Range.Extent()+2) + 1}
	f.Clear()
	for i := range w.Units {
		if u := &w.Units[i]; u.Side != c.Side && u.Age == 0 {
			c.standing.Near(c.board, u.Cell, contact, func(unit int32) {
				if w.Units[unit].Side == c.Side {
					f.Block(w.Units[unit].Cell)
				}
			})
			f.Seed(u.Cell)
		}
	}
	f.Spread(flankSpan)
}

func square(n int32) int32 { return n * n }

func (c *command) send(q *queue, gain float32) {
	chosen := q.candidates[0]
	q.sent++
	c.busy[chosen.unit] = true
	from, gains := c.World.Units[chosen.unit].Cell, c.pull(q.reason).Gains(chosen.unit)
	if q.reason == reasonFront && chosen.steps <= flankSpan && c.field.Has(from) {
		chosen.nearer, chosen.wrong = c.field.Ways(from)
	}
	path.Tilt(gains, chosen.nearer, chosen.wrong, gain)
	if c.Explain {
		// With no gain, the goal only explains: the pull above already leads to the whole of the target.
		c.Report.Goals = append(c.Report.Goals, &api.Goal{Unit: chosen.unit, Cell: int32(q.cells[0]), Reason: q.reason})
	}
}

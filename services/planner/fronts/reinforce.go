package fronts

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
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

// candidate packs a unit's way to a target into a number that sorts by distance.
type candidate uint64

func (c candidate) steps() int32 { return int32(c >> 32) }
func (c candidate) unit() int32  { return int32(uint16(c >> 16)) }

// ways gives a bit for each way that leads towards the target, and for each that leads away.
func (c candidate) ways() (nearer, further uint8) { return uint8(c >> 8), uint8(c) }

// reinforce hands out the free units one at a time, each to the target that gains most by it.
func (c *command) reinforce(targets []target) {
	free := slices.DeleteFunc(slices.Clone(c.own), func(unit int32) bool { return c.busy[unit] })
	queues := make([]queue, len(targets))
	beyond := c.fieldRoundTrenches()
	defer beyond.Release()
	for i, t := range targets {
		field := beyond
		if t.reason == reasonFront {
			field = c.field
		}
		queues[i] = queue{target: t, candidates: c.candidates(field, t, free)}
	}
	c.spreadRoundFriends()
	haste, storm := path.NewDecay(c.Haste), path.NewDecay(stormDecay)
	// However far off, a target is better than standing in a crowd.
	nearness := func(steps int32) float32 { return haste.At(steps) + 8/float32(64+steps) }
	for range free {
		var best *queue
		var bestWorth float32
		for i := range queues {
			q := &queues[i]
			for len(q.candidates) > 0 && c.busy[q.candidates[0].unit()] {
				q.candidates = q.candidates[1:]
			}
			if len(q.candidates) == 0 {
				continue
			}
			filled, steps := q.sent/q.demand, q.candidates[0].steps()
			if worth := (q.worth*nearness(steps) + q.storm*storm.At(steps)) / (1 + filled*filled); worth > bestWorth {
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

// fieldRoundTrenches makes a field in which enemies that have long stood still are walls, so that
// units bound for what lies behind them do not pile up at a pass.
func (c *command) fieldRoundTrenches() *path.Field {
	const entrenched = 4
	w := c.World
	f := path.NewField(c.board, w.Terrain, c.Rules.Walls())
	for i := range w.Units {
		if u := &w.Units[i]; c.isEnemy(int32(i)) && u.Still >= entrenched {
			for _, cell := range c.board.AppendWithin(nil, u.Cell, board.Radius{Squared: 2}) {
				f.Block(cell)
			}
		}
	}
	for _, base := range c.enemyBases {
		f.Unblock(base)
	}
	return f
}

// candidates lists the free units by their distance from a target.
func (c *command) candidates(f *path.Field, t target, free []int32) []candidate {
	f.Clear()
	for _, cell := range t.cells {
		f.Seed(cell)
	}
	list := make([]candidate, 0, len(free))
	for _, unit := range free {
		cell := c.World.Units[unit].Cell
		if !c.World.MaySend(&c.World.Units[unit], t.cells[0]) {
			continue
		}
		for f.Dist[cell] == path.Unreached && f.Grow() {
		}
		if f.Has(cell) {
			nearer, further := f.Ways(cell)
			list = append(list, candidate(f.Dist[cell])<<32|candidate(unit)<<16|candidate(nearer)<<8|candidate(further))
		}
	}
	slices.Sort(list)
	return list
}

// spreadRoundFriends fills the field with the distances to the enemy that avoid our front rank, so
// that those behind fill gaps and flanks.
func (c *command) spreadRoundFriends() {
	w, f := c.World, c.field
	contact := board.Radius{Squared: square(rules.Find[*rules.Outnumber](c.Rules).Range.Extent()+2) + 1}
	f.Clear()
	for i := range w.Units {
		if u := &w.Units[i]; c.Rules.Foes(c.Side, u.Side) && u.Age == 0 {
			c.standing.Near(c.board, u.Cell, contact, func(unit int32) {
				if !c.Rules.Foes(c.Side, w.Units[unit].Side) {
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
	c.busy[chosen.unit()] = true
	from, gains := c.World.Units[chosen.unit()].Cell, c.Pull(q.reason).Gains(chosen.unit())
	nearer, further := chosen.ways()
	if q.reason == reasonFront && chosen.steps() <= flankSpan && c.field.Has(from) {
		nearer, further = c.field.Ways(from)
	}
	path.Tilt(gains, nearer, further, gain)
	if c.Explain {
		// With no gain, the goal only explains: the pull above already leads to the whole of the target.
		c.Report.Goals = append(c.Report.Goals, &api.Goal{Unit: chosen.unit(), Cell: int32(q.cells[0]), Reason: q.reason})
	}
}

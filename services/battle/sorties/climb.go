package sorties

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/sortie"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// patience is how many iterations for each unit may pass without a better turn before the search is settled.
const patience = 25

// openings are the cautions of the first turns tried, as multiples of the doctrine's.
var openings = [...]float32{0.3, 2, 20}

// climb improves one turn by changing a few neighbours' orders at a time. A turn is judged by playing
// it, then the enemy's best strikes, then ours, and then the enemy's again.
type climb struct {
	*sortie.Marshal
	usual                     sortie.Skills
	reply, riposte, rejoinder float32
	recall                    bool
	units                     []int32 // the engaged ones
	army                      []int32 // those and the ones that have had their turn, in the sequence of a riposte

	best, trial []sortie.Step
	bestScore   float32
	redo        []bool // by unit
	moved       []sortie.Step
	count, idle int
}

func newClimb(s *sortie.Scene, p *doctrine.SortieParams, engaged []int32, rand search.Rand) *climb {
	c := &climb{
		Marshal: s.NewMarshal(skills(p)), usual: skills(p), reply: float32(p.Reply), riposte: float32(p.Riposte),
		rejoinder: float32(p.Rejoinder), recall: p.Recall > 0,
		units: s.InTurn(engaged), army: s.InTurn(slices.Concat(engaged, s.Spent)), redo: make([]bool, len(s.World.Units)),
	}
	c.Rand = rand
	c.best = c.Command(nil, c.units)
	c.bestScore = c.judge()
	return c
}

// iterate tries one more turn, and reports whether the search has settled.
func (c *climb) iterate() (settled bool) {
	if c.idle > patience*len(c.units) {
		return true
	}
	c.Reset()
	c.Skills, c.Whim, c.Quarry = c.usual, 0, world.Nobody
	if c.count < len(openings) {
		c.Caution *= openings[c.count]
		c.trial = c.Command(c.trial[:0], c.units)
	} else {
		c.vary()
	}
	c.count++
	c.idle++
	if slices.EqualFunc(c.trial, c.best, func(a, b sortie.Step) bool { return a.Order == b.Order && a.Then == b.Then }) {
		return false
	}
	if score := c.judge(); score >= c.bestScore {
		if score > c.bestScore+1e-3 {
			c.idle = 0
		}
		c.best, c.trial, c.bestScore = c.trial, c.best, score
	}
	return false
}

// vary plays the best turn again, but has a few units choose afresh, in another mood and perhaps at another moment.
func (c *climb) vary() {
	r, w := &c.Rand, c.World
	c.Caution *= 4 * r.Float32() * r.Float32()
	c.Whim = 0.4 * r.Float32() * r.Float32()
	clear(c.redo)
	first := c.units[r.IntN(len(c.units))]
	c.redo[first] = true
	centre, company := w.Units[first].Cell, r.IntN(3)
	if r.IntN(4) == 0 {
		c.Quarry, company = c.nearby(c.Enemies, first), 1+r.IntN(5)
	}
	if c.Quarry != world.Nobody {
		centre = w.Units[c.Quarry].Cell
	}
	for range company {
		best := first
		for range 4 {
			other := c.units[r.IntN(len(c.units))]
			if !c.redo[other] && (best == first || w.Board.Steps(centre, w.Units[other].Cell) < w.Board.Steps(centre, w.Units[best].Cell)) {
				best = other
			}
		}
		c.redo[best] = true
	}
	c.trial = append(c.trial[:0], c.best...)
	if r.IntN(2) == 0 {
		c.reorder()
	}
	for i := range c.trial {
		if step := &c.trial[i]; c.redo[step.Unit] || !c.Play(step) {
			*step = c.Choose(step.Unit)
			c.Play(step)
		}
	}
}

// nearby draws one of some units, favouring those near another. It gives Nobody if there are none.
func (c *climb) nearby(units []int32, to int32) int32 {
	w, best := c.World, int32(world.Nobody)
	for range min(len(units), 3) {
		other := units[c.Rand.IntN(len(units))]
		if at := w.Units[to].Cell; best == world.Nobody || w.Board.Steps(at, w.Units[other].Cell) < w.Board.Steps(at, w.Units[best].Cell) {
			best = other
		}
	}
	return best
}

// reorder moves the steps that are to be chosen afresh to random places in the trial.
func (c *climb) reorder() {
	c.moved = c.moved[:0]
	c.trial = slices.DeleteFunc(c.trial, func(step sortie.Step) bool {
		if c.redo[step.Unit] {
			c.moved = append(c.moved, step)
		}
		return c.redo[step.Unit]
	})
	for _, step := range c.moved {
		c.trial = slices.Insert(c.trial, c.Rand.IntN(len(c.trial)+1), step)
	}
}

// judge scores the turn just played. It plays on, so the position is spent.
func (c *climb) judge() float32 {
	now := c.Balance()
	score := now + c.Placing(c.units)
	if c.recall {
		c.Recall()
	}
	c.Imagine(c.Enemies)
	replied := c.Balance()
	score += c.reply * (replied - now)
	if c.riposte > 0 {
		c.Imagine(c.army)
		riposted := c.Balance()
		score += c.riposte * (riposted - replied)
		if c.rejoinder > 0 {
			c.Withdraw(c.army)
			c.Imagine(c.Enemies)
			score += c.rejoinder * (c.Balance() - riposted)
		}
	}
	return score
}

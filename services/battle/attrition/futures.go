package attrition

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/timetable"
)

// future is one timetable that the enemies might follow, and how ours fares against it.
type future struct {
	theirs *timetable.Table
	worths []float32 // by node
	total  float32
	weight float32
	trial  []float32 // the worths of the nodes that a change under trial touches
}

// imagine replaces a future, or adds one. They take turns to be of two kinds: enemies who rush,
// answering our timetable as it unfolds, and enemies who draft as we do.
func (c *climb) imagine(n int) {
	if n == len(c.futures) {
		c.futures = append(c.futures, future{theirs: c.ours.NewTable(), worths: make([]float32, c.ours.Board.Size)})
	}
	f, d := &c.futures[n], c.dispatch
	f.theirs.Load(d.Tally, d.Side, true)
	if n%2 == 0 {
		c.imagineRush(f.theirs)
	} else {
		c.imagineDraft(f.theirs)
	}
	f.total = 0
	for node := range f.worths {
		f.worths[node] = c.style.Forecast(c.ours.Ours, f.theirs, board.Cell(node), nil)
		f.total += f.worths[node]
	}
}

func (c *climb) imagineRush(theirs *timetable.Table) {
	d := c.dispatch
	c.tally.CopyFrom(d.Tally)
	for at := range c.ours.Window {
		for _, side := range c.enemies {
			claims, attacks := c.rush.Sends(&c.tally, side, c.dice.IntN(c.ours.Board.Size))
			for _, sends := range [...][]timetable.Send{claims, attacks} {
				for i, s := range sends {
					sends[i] = c.ours.Direct(s.From, s.Via, at, s.Count)
					theirs.Book(sends[i])
				}
				timetable.Play(&c.tally, side, sends, at)
			}
		}
		timetable.Play(&c.tally, d.Side, c.ours.Ours.Sends, at)
		c.tally.Advance()
	}
}

func (c *climb) imagineDraft(theirs *timetable.Table) {
	tally := c.dispatch.Tally
	for _, side := range c.enemies {
		c.enemy.Look(tally, side, c.enemy.NewStyle(c.values, "", tally, side).Varied(&c.dice))
		c.enemy.Draft(c.enemy.Window-1, &c.dice)
		for _, s := range c.enemy.Ours.Sends {
			theirs.Book(s)
		}
	}
}

// weigh gives most weight to the futures in which the game hangs in the balance. The mean weight is 1.
func (c *climb) weigh() {
	var sum float32
	for i := range c.futures {
		f := &c.futures[i]
		f.weight = c.race.stake(f.total)
		sum += f.weight
	}
	for i := range c.futures {
		c.futures[i].weight *= float32(len(c.futures)) / sum
	}
}

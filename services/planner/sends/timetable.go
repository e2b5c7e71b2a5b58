// Package sends holds the planner's policies for stacks on a graph.
package sends

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/timetable"
	"github.com/turnmesh/turnmesh/services/planner/choose"
)

const (
	thinkMilliseconds = 2
	// A playout has this many legs, in each of which every side drafts once.
	legs = 4
	// maxCompared is the most nodes on which a round of playouts fits the usual thinking time.
	maxCompared = 80
)

func valuesOf(p *doctrine.TimetableParams) doctrine.TimetableValues {
	return doctrine.TimetableValues{Horizon: p.Horizon, Malice: p.Malice, Urge: p.Urge}
}

// Timetable drafts the turn's sends in the chosen strategy.
func Timetable(t *engine.Turn, p *doctrine.TimetableParams) {
	standing, _ := choose.Recall(timetable.Strategies, t.Notes)
	if p.Adapt == 0 {
		standing.Forget()
	}
	t.Report.Strategy = standing.Strategy()

	d := timetable.NewDispatch(t)
	o := timetable.NewChart(t.World.Board, d.Tally).NewOutlook()
	o.Lacks = timetable.Lacks{Relay: p.Relay == 0, Harass: p.Harass == 0, Daring: float32(1 - p.Daring)}
	if p.Foresight == 0 {
		d.Tally.Convoys = slices.DeleteFunc(d.Tally.Convoys, func(c rules.Convoy) bool { return t.Rules.Foes(t.Side, c.Side) })
	}
	o.Look(d.Tally, t.Side, o.NewStyle(valuesOf(p), t.Report.GetStrategy().GetName(), d.Tally, t.Side))
	idle := o.Worth()
	o.Closed = d.Closed()
	o.Draft(o.Soon, nil)
	d.Follow(o)
	d.Close(o.Worth() - idle)
	d.Show(o)
	if p.Adapt > 0 && t.World.Board.Size <= maxCompared {
		t.AskToThink(thinkMilliseconds)
	}
}

// CompareStrategies plays each strategy forward against enemies who draft as we do.
func CompareStrategies(t *engine.Turn, p *doctrine.TimetableParams) {
	start, _ := t.Rules.NewTally(t.World)
	standing, _ := choose.Recall(timetable.Strategies, t.Notes)
	standing.Compare(t.Budget, float32(p.Loyalty), func() choose.Playout {
		game := &playout{
			start: start, side: t.Side, seed: t.Seed, values: valuesOf(p),
			outlook: timetable.NewChart(t.World.Board, start).NewOutlook(), sends: make([][]timetable.Send, start.Sides),
		}
		return game.advance
	})
	t.Report.Notes = standing.Notes()
}

// playout is a game played forward on counts.
type playout struct {
	start   *rules.Tally
	side    int32
	seed    uint64
	values  doctrine.TimetableValues
	outlook *timetable.Outlook

	tally      rules.Tally
	sends      [][]timetable.Send // by side
	leg, mover int32
}

// advance lets one side draft. When all have, it plays the leg, and after the last it scores the game.
func (g *playout) advance(candidate, round int) (score float32, done bool) {
	o := g.outlook
	if g.leg == 0 && g.mover == 0 {
		g.tally.CopyFrom(g.start)
	}
	strategy, dice := timetable.Strategies[0], search.NewRand(g.seed, uint64(round)<<16|uint64(g.leg)<<8|uint64(g.mover))
	whims := &dice
	if g.mover == g.side {
		strategy, whims = timetable.Strategies[candidate], nil
	}
	o.Look(&g.tally, g.mover, o.NewStyle(g.values, strategy, &g.tally, g.mover))
	o.Draft(o.Soon, whims)
	g.sends[g.mover] = append(g.sends[g.mover][:0], o.Ours.Sends...)
	if g.mover++; int(g.mover) < g.tally.Sides {
		return 0, false
	}
	for at := range o.Soon + 1 {
		for side, sends := range g.sends {
			timetable.Play(&g.tally, int32(side), sends, at)
		}
		g.tally.Advance()
	}
	g.mover, g.leg = 0, (g.leg+1)%legs
	if g.leg > 0 {
		return 0, false
	}
	for range o.Window { // what is under way lands and is fought out
		g.tally.Advance()
	}
	armies := g.tally.Armies()
	ours := armies[g.tally.Team(g.side)]
	armies[g.tally.Team(g.side)] = 0
	return 100 * float32(ours) / float32(max(ours+slices.Max(armies[:]), 1)), true
}

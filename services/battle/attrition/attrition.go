// Package attrition searches the sends of stacks on a graph. Counts there do not add up linearly, so the
// whole board is one engagement: a timetable is improved, a send at a time, against many enemy timetables.
package attrition

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/timetable"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const thinkMilliseconds = 8

// Survey reports the board as one engagement.
func Survey(t *engine.Turn, _ *doctrine.AttritionParams) {
	w := t.World
	var armies [world.MaxSides]int64
	engagement := &api.Engagement{Units: make([]int32, len(w.Units))}
	for i := range w.Units {
		armies[t.Rules.Team(w.Units[i].Side)] += int64(w.Units[i].Count)
		engagement.Units[i] = int32(i)
	}
	if race := newRace(armies, t.Rules.Team(t.Side)); race.ours > 0 && race.theirs > 0 {
		engagement.Odds = race.chance(0)
		t.Report.Engagements = append(t.Report.Engagements, engagement)
		if w.Board.Size <= timetable.MaxSearched {
			t.AskToThink(thinkMilliseconds)
		}
	}
}

// Refine improves on the planner's sends.
func Refine(t *engine.Turn, p *doctrine.AttritionParams) {
	climbs := make([]*climb, t.Budget.Copies(1))
	t.Budget.Run(slices.Repeat([]int{1}, len(climbs)), func(lane int) {
		if climbs[lane] == nil {
			climbs[lane] = newClimb(timetable.NewDispatch(t), p, uint64(lane))
		} else {
			climbs[lane].step()
		}
	})
	if climbs = slices.DeleteFunc(climbs, func(c *climb) bool { return c == nil || c.bursts == 0 }); len(climbs) == 0 {
		return // the planner's plan stands
	}
	c := bestOf(climbs)
	c.dispatch.Follow(c.ours)
	if plan := c.dispatch.Close(c.ours.Worth() - c.idle); t.Explain {
		c.proposeRunnersUp(plan)
	}
}

// bestOf chooses among timetables. Each was fitted to futures of its own, so all are tried against a sample of all those.
func bestOf(climbs []*climb) *climb {
	if len(climbs) == 1 {
		return climbs[0]
	}
	merits := make([]float32, len(climbs))
	for i, c := range climbs {
		var progress float32
		for _, s := range c.ours.Ours.Sends {
			progress += c.ours.Progress(s)
		}
		merits[i] = c.calm * c.race.utility(c.ours.Worth()+progress)
		for _, judge := range climbs {
			// Every judge has an equal share of a jury that is the same size for any number of them.
			for _, f := range judge.futures[:(2*len(judge.futures)-1)/len(climbs)+1] {
				total := progress
				for node := range board.Cell(c.ours.Board.Size) {
					total += c.style.Forecast(c.ours.Ours, f.theirs, node, nil)
				}
				merits[i] += c.race.utility(total) / 2
			}
		}
	}
	return climbs[slices.Index(merits, slices.Max(merits))]
}

// adopt starts our timetable from the survey. A strategy of Strategies is drafted again, as that gives
// its later sends too; any other plan is taken as it is.
func (c *climb) adopt() {
	d, strategy := c.dispatch, ""
	var plans []*api.Plan
	for _, report := range d.Survey {
		if name := report.GetStrategy().GetName(); slices.Contains(timetable.Strategies, name) {
			strategy = name
		} else {
			plans = append(plans, report.GetPlans()...)
		}
	}
	c.ours.Look(d.Tally, d.Side, c.ours.NewStyle(c.values, strategy, d.Tally, d.Side))
	c.idle, c.ours.Closed = c.ours.Worth(), d.Closed()
	for _, plan := range plans {
		if plan.GetAside() {
			continue
		}
		orders, _ := d.Rules.Legal(d.World, d.Side, engine.Orders(plan))
		for _, order := range orders {
			if send := order.Find(world.Send); send != nil {
				c.ours.Add(c.ours.Direct(d.World.Units[order.Unit].Post(), send.Cell, 0, send.Count))
			}
		}
		break
	}
	c.ours.Draft(c.ours.Soon, nil)
}

// race is how our army compares with the strongest enemy's.
type race struct{ ours, theirs float32 }

func newRace(armies [world.MaxSides]int64, team int32) race {
	ours := armies[team]
	armies[team] = 0
	return race{float32(ours), float32(slices.Max(armies[:]))}
}

// decisive is the lead, as a share of both armies, that wins three times in four.
const decisive = 0.3

// chance estimates the chance of winning after a gain.
func (r race) chance(gain float32) float32 {
	lead := (r.ours - r.theirs + gain) / (decisive * (r.ours + r.theirs + 1))
	return 0.5 + 0.5*lead/(1+max(lead, -lead))
}

// stake is how much one more unit matters after a gain: most where it moves the chance of winning,
// and a little for its own worth.
func (r race) stake(gain float32) float32 {
	edge := 2*r.chance(gain) - 1
	doubt := 1 - max(edge, -edge) // its square is the slope of chance
	return doubt*doubt + ownWorth
}

const ownWorth = 0.05

// utility is what a gain is worth in all. Its slope is the stake.
func (r race) utility(gain float32) float32 {
	return 2*decisive*(r.ours+r.theirs+1)*r.chance(gain) + ownWorth*gain
}

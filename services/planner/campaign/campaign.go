// Package campaign leads an army and its economy. It has a few strategies and a few kinds of fighter
// to build, and chooses among each by playing them forward.
package campaign

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/choose"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

const (
	notesFormat       = 'c'
	thinkMilliseconds = 4
	maxBuilds         = 3
	// Beyond these, a round of playouts would not fit a turn.
	maxCells, maxUnits = 1 << 15, 200
)

// council is one turn's state of the campaign.
type council struct {
	*muster.Staff
	params     *doctrine.CampaignParams
	strategies []strategy
	recruits   []int32 // the most might for the money first

	// Carried in the notes.
	strategy, build *choose.Standing
	lost, counted   int32 // our units that have died, and the last turn counted
}

func convene(t *engine.Turn, params *doctrine.CampaignParams) *council {
	c := &council{Staff: muster.NewStaff(t), params: params, strategies: strategiesFor(t.Rules)}
	strategies, builds := []string{}, []string{"counters"}
	for _, s := range c.strategies {
		strategies = append(strategies, s.name)
	}
	if rules.Find[*rules.Build](t.Rules) != nil {
		c.recruits = slices.DeleteFunc(c.Commander.Recruits(), func(kind int32) bool { return !t.World.MayBuild(kind) })
	}
	for _, kind := range c.recruits[:min(len(c.recruits), maxBuilds)] {
		builds = append(builds, t.Rules.Units[kind].Name)
	}
	var rest []byte
	c.strategy, rest = choose.Recall(strategies, t.Notes)
	c.build, rest = choose.Recall(builds, rest)
	if params.Adapt == 0 { // or a choice made under another doctrine would stand for ever
		c.strategy.Forget()
		c.build.Forget()
	}
	if n := muster.Numbers(rest, notesFormat); len(n) == 2 {
		c.lost, c.counted = min(max(n[0], 0), world.MaxCount), n[1]
	}
	for i := range t.World.Fallen {
		if t.World.Fallen[i].Side == t.Side && c.counted != t.World.Turn {
			c.lost++
		}
	}
	c.counted = t.World.Turn
	return c
}

// Survey follows the strategy and build chosen so far.
func Survey(t *engine.Turn, params *doctrine.CampaignParams) {
	c := convene(t, params)
	if len(c.Own) == 0 {
		return
	}
	g := newGeneral(c.Commander, t.World, params, c.recruits)
	defer g.atlas.release()
	unseen := c.unseen()
	g.survey(t.World, t.Side, c.Own, unseen, c.lost)
	g.deploy(c.strategies[c.strategy.Choice])
	for _, unit := range c.Own {
		if task := g.tasks[unit]; task.reason != "" {
			c.Send(unit, task.cell, task.reason)
		}
		if muster.Builds(t.Rules, &t.World.Units[unit]) {
			c.Build(unit, g.recruit(nil, &c.Recruiter, unit, c.build.Choice), "build the chosen fighter")
		}
	}
	if len(g.body) > 1 {
		followers := slices.DeleteFunc(slices.Clone(g.body), func(unit int32) bool { return unit == g.anchor })
		t.Report.Squads = append(t.Report.Squads, &api.Squad{Leader: g.anchor, Followers: followers})
	}
	c.Cover()
	c.report()
	review := params.Adapt > 0 && t.World.Turn%int32(params.Review) == 0
	if review && t.World.Board.Size <= maxCells && len(t.World.Units)+int(unseen) <= maxUnits {
		t.AskToThink(thinkMilliseconds)
	}
}

// Refine plays the strategies forward or, one review in three, the builds. The next survey acts on it.
func Refine(t *engine.Turn, params *doctrine.CampaignParams) {
	c := convene(t, params)
	if len(c.Own) == 0 {
		return
	}
	standing, builds := c.strategy, t.World.Turn/int32(params.Review)%3 == 2 && len(c.recruits) > 1
	if builds {
		standing = c.build
	}
	var games []*wargame
	standing.Compare(t.Budget, float32(params.Loyalty)*max(c.stake(), 1), func() choose.Playout {
		game := newWargame(c)
		games = append(games, game)
		return func(candidate, round int) (float32, bool) {
			if builds {
				return game.play(c.strategies[c.strategy.Choice], candidate, round)
			}
			return game.play(c.strategies[candidate], c.build.Choice, round)
		}
	})
	for _, game := range games {
		game.general.atlas.release()
		game.stepper.Release()
	}
	c.report()
}

// stake is the worth of our fighters.
func (c *council) stake() (worth float32) {
	for i := range c.World.Units {
		if u := &c.World.Units[i]; u.Side == c.Side && c.Commander.Fighter(u) {
			worth += c.Commander.Worth(u)
		}
	}
	return worth
}

// report names the choice, with the narrower of its two margins, and writes the notes.
func (c *council) report() {
	choice := c.strategy.Strategy()
	if build := c.build.Strategy(); len(c.recruits) > 1 {
		choice.Name += ", building " + build.GetName()
		if build.GetMargin() != 0 {
			choice.Margin = min(choice.GetMargin(), build.GetMargin())
		}
	}
	c.Report.Strategy = choice
	c.Report.Notes = muster.AppendNumbers(append(c.strategy.Notes(), c.build.Notes()...), notesFormat, c.lost, c.counted)
}

// unseen estimates how many enemy fighters the fog hides. The enemy is taken to have had as much to
// spend as we have, or less if we hold most of the sites.
func (c *council) unseen() int32 {
	w := c.World
	if !c.Rules.Fog || len(c.recruits) == 0 {
		return 0
	}
	cost := float32(c.Rules.Units[c.recruits[0]].Cost)
	bought, known := float32(c.lost)+float32(w.Sides[c.Side].Money)/cost, w.Sides[c.Side].Kills
	for i := range w.Units {
		switch u := &w.Units[i]; {
		case u.Side == c.Side && c.Commander.Fighter(u):
			bought++
		case u.Side == c.Side:
			bought += float32(u.Money) / cost
		case c.Rules.Foes(c.Side, u.Side) && c.Commander.Fighter(u):
			known++
		}
	}
	ours, others := float32(1), float32(1)
	for _, site := range w.Sites {
		if !c.Rules.Foes(c.Side, site.Side) {
			ours++
		} else {
			others++
		}
	}
	return max(int32(min(bought*min(others/ours, 1), world.MaxUnits))-known, 0)
}

package campaign

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

const (
	// In a playout, tasks are given and units built every so many turns.
	rethinkEvery = 6
	// An iteration plays until the next such turn, or until it has weighed about this many pairs of units.
	pairsPerIteration = 50_000
	// A playout lasts long enough to cross to the enemy and fight, within these bounds and the work allowed.
	leastTurns, mostTurns = 18, 120
	pairsPerPlayout       = 150_000
	// victory is what winning is worth, as a multiple of the stake.
	victory = 4
)

// wargame plays the whole game forward by the rules, with a general on every side.
type wargame struct {
	*council
	Commander *fight.Commander // its own, since several may be played at once
	general   *general
	recruiter fight.Recruiter
	stepper   *rules.Stepper
	start     *world.World
	horizon   int32
	stake     float32

	world  world.World
	played int32
	orders []world.Order
}

func newWargame(c *council) *wargame {
	w := c.World.Clone()
	g := &wargame{council: c, Commander: c.Commander.Twin(), stepper: c.Rules.NewStepper(), start: w, stake: c.stake()}
	g.general = newGeneral(g.Commander, w, c.params, c.recruits)
	g.general.survey(w, c.Side, g.Commander.Begin(w, c.Side), 0, 0)
	pace := float32(1)
	for _, unit := range g.general.free {
		pace = max(pace, c.Commander.Types[w.Units[unit].Type].Pace)
	}
	g.imagine(min(c.unseen(), maxUnits))
	crossing := int32(1.5 * pace * float32(w.Board.Steps(g.general.home, g.general.away)))
	g.horizon = max(min(crossing, mostTurns, pairsPerPlayout/int32(len(w.Units)*len(w.Units))), leastTurns)
	return g
}

// imagine lifts the fog: memories become units, and the unseen fighters stand round the enemy's builders.
func (g *wargame) imagine(unseen int32) {
	w := g.start
	var builders []world.Unit
	nextID, taken := int32(0), map[board.Cell]bool{}
	w.Units = slices.DeleteFunc(w.Units, func(u world.Unit) bool {
		twice := taken[u.Cell]
		taken[u.Cell] = true
		return twice
	})
	for i := range w.Units {
		u := &w.Units[i]
		u.Age, u.Still, nextID = 0, 0, max(nextID, u.ID+1)
		if g.Rules.Foes(g.Side, u.Side) && muster.Builds(g.Rules, u) {
			builders = append(builders, *u)
		}
	}
	for i, builder := range builders {
		share := unseen / int32(len(builders)-i)
		unseen -= share
		for _, c := range w.Board.AppendWithin(nil, builder.Cell, board.Radius{Squared: share + 2}) {
			if share > 0 && !taken[c] && !w.InView(c) && !g.Rules.Wall(w, c) {
				w.Units = append(w.Units, g.Rules.NewUnit(nextID, builder.Side, g.recruits[0], c))
				taken[c], nextID, share = true, nextID+1, share-1
			}
		}
	}
	w.Age = nil
}

// play advances a playout of our strategy and builds, against another of the enemy's strategies each round.
func (g *wargame) play(ours strategy, build, round int) (score float32, done bool) {
	w := &g.world
	if g.played == 0 {
		w.CopyFrom(g.start)
	}
	theirs := g.strategies[(round+int(g.start.Turn/int32(g.params.Review)))%len(g.strategies)]
	for pairs := 0; pairs < pairsPerIteration; pairs += len(w.Units) * len(w.Units) {
		rethink := g.played%rethinkEvery == 0
		g.orders = g.orders[:0]
		for side := range int32(len(w.Sides)) {
			if !g.Rules.Foes(g.Side, side) {
				g.command(side, ours, build, rethink)
			} else {
				g.command(side, theirs, counters, rethink)
			}
		}
		g.stepper.Step(w, g.orders, nil)
		if g.played++; g.played%rethinkEvery == 0 {
			break
		}
	}
	if g.played < g.horizon && !g.Rules.Over(w) {
		return 0, false
	}
	g.played = 0
	return g.judge(), true
}

// command adds one side's orders. A unit's goal rides in its Toward, which only graphs use, with 0 for none.
func (g *wargame) command(side int32, s strategy, build int, rethink bool) {
	w, c := &g.world, g.Commander
	own := c.Begin(w, side)
	if len(own) == 0 {
		return
	}
	g.general.world, g.general.side = w, side
	if rethink {
		lost := g.lost
		if g.Rules.Foes(g.Side, side) {
			lost = w.Sides[g.Side].Kills
		}
		g.general.survey(w, side, own, 0, lost)
		g.general.deploy(s)
		for _, unit := range own {
			w.Units[unit].Toward = g.general.tasks[unit].cell + 1
		}
	}
	g.recruiter.Begin(c)
	for _, unit := range own {
		u := &w.Units[unit]
		steps := g.Rules.CanStep(u) && c.Types[u.Type].Armed
		switch {
		case rethink && muster.Builds(g.Rules, u):
			g.orders = g.general.recruit(g.orders, &g.recruiter, unit, build)
		case !steps && !g.Rules.CanStrike(u):
		case c.Look(unit):
			g.orders = append(g.orders, c.Drill(c.Temper(fight.Charge)))
		case steps && u.Toward > 0 && u.Toward-1 != u.Cell:
			g.orders = append(g.orders, c.Walk(unit, c.Toward(g.general.atlas.next(u.Cell, u.Toward-1))))
		}
	}
}

// judge scores the end of a playout: units, and money in hand or soon to come at what it would buy.
func (g *wargame) judge() float32 {
	w := &g.world
	var money float32
	sign := func(side int32) float32 {
		if !g.Rules.Foes(g.Side, side) {
			return 1
		}
		return -1
	}
	score := g.Commander.Balance(w, g.Side)
	for side := range int32(len(w.Sides)) {
		money += float32(sign(side) * float32(w.Sides[side].Money))
		if !g.Rules.InPlay(w, side) {
			score -= float32(sign(side) * victory * max(g.stake, 1))
		}
	}
	for i := range w.Units {
		money += float32(sign(w.Units[i].Side) * float32(w.Units[i].Money))
	}
	for _, site := range w.Sites {
		if site.Side != world.Nobody {
			money += float32(sign(site.Side) * g.general.pay[site.Type] * float32(g.horizon) / 2)
		}
	}
	if len(g.recruits) == 0 {
		return score
	}
	return score + money*g.general.standard/float32(g.Rules.Units[g.recruits[0]].Cost)
}

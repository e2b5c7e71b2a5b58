package volley

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// A change must gain this much, so that noise in the playouts does not break up a formation.
	leastGain = 0.01
	// haste is the weight of the turns on the way, against the position at the end.
	haste = 0.3
	// An iteration plays as many turns as keep the pairs of units that it weighs to about this.
	pairsPerIteration = 20_000
)

// climb searches one engagement. It tries each stance for the whole side, and then keeps whichever
// changes to a unit's stance or first step play out better.
type climb struct {
	*engagement
	commander *fight.Commander
	stepper   *rules.Stepper
	dice      search.Rand
	horizon   int
	replies   [2]fight.Stance // what the enemy may do, each as likely as the other

	best, trial *plan
	bestScore   float32
	tried       int
	scores      [fight.Stances]float32 // of each stance, taken by the whole side

	// The playout under way.
	world       world.World
	orders      []world.Order
	reply, turn int
	score       float32
}

func newClimb(e *engagement, c *fight.Commander, params *doctrine.VolleyParams, seed uint64) *climb {
	stats := c.Stats
	replies := [...]fight.Stance{fight.Charge, fight.Hold}
	if stats.FireFirst {
		replies[1] = fight.Kite
	}
	return &climb{
		replies: replies, engagement: e, commander: c.Twin(), stepper: stats.Rules.NewStepper(), dice: search.NewRand(seed, 0),
		horizon: int(params.Horizon) + e.approach(stats), best: e.instinct(params), trial: e.instinct(params),
	}
}

// approach is how many turns the fighters of least reach need, to cross the reach of those with most.
func (e *engagement) approach(stats *fight.Stats) int {
	const longest = 24
	var reach, turns float32
	for i := range e.scene.Units {
		reach = max(reach, stats.Types[e.scene.Units[i].Type].Reach)
	}
	for i := range e.scene.Units {
		if p := &stats.Types[e.scene.Units[i].Type]; p.Armed && p.Mobile {
			turns = max(turns, (reach-p.Reach)*p.Pace)
		}
	}
	return int(min(turns, longest))
}

// gain is the worth that a plan with some score is expected to win.
func (s *climb) gain(score float32) float32 { return score - s.commander.Balance(s.scene, s.side) }

// report proposes the best plan and, when explaining, the stances that lost to it.
func (s *climb) report(t *engine.Turn) {
	if s.tried == 0 {
		return
	}
	s.propose(t, s.commander, s.best, s.gain(s.bestScore))
	for stance := range fight.Stance(min(s.tried-1, len(s.scores))) {
		if t.Explain && stance != s.best.stance {
			s.trial.reset(stance)
			first := len(t.Report.GetPlans())
			s.propose(t, s.commander, s.trial, s.gain(s.scores[stance]))
			for _, plan := range t.Report.GetPlans()[first:] {
				plan.Aside = true
			}
		}
	}
}

// step plays the trial plan out against one reply, or part of the way in a large fight.
func (s *climb) step() {
	if s.turn == 0 {
		s.world.CopyFrom(s.scene)
	}
	for pairs := 0; s.turn < s.horizon; pairs += len(s.index) * len(s.index) {
		if pairs > pairsPerIteration {
			return
		}
		s.playTurn()
		s.turn++
		s.score += float32(haste*s.commander.Balance(&s.world, s.side)) / float32(s.horizon)
	}
	s.score += float32((1 - haste) * s.commander.Balance(&s.world, s.side))
	if s.turn, s.reply = 0, s.reply+1; s.reply < len(s.replies) {
		return
	}
	score := s.score / float32(len(s.replies))
	if s.tried > 0 && s.tried <= len(s.scores) {
		s.scores[s.tried-1] = score
	}
	if s.tried == 0 || score > s.bestScore+leastGain {
		s.best, s.trial, s.bestScore = s.trial, s.best, score
	}
	s.reply, s.score = 0, 0
	s.tried++
	s.vary()
}

// vary sets up the next trial.
func (s *climb) vary() {
	if s.tried <= int(fight.Stances) {
		s.trial.reset(fight.Stance(s.tried - 1))
		return
	}
	s.trial.copyFrom(s.best)
	unit := s.steppers[s.dice.IntN(len(s.steppers))]
	part, b := &s.trial.parts[unit], s.scene.Board
	if s.dice.IntN(2) == 0 {
		part.stance = (part.stance + 1 + fight.Stance(s.dice.IntN(int(fight.Stances)-1))) % fight.Stances
		part.first = board.Nowhere
	} else if way := s.dice.IntN(b.Ways + 1); way < b.Ways {
		part.first = b.Around(s.scene.Units[unit].Cell)[way]
	} else {
		part.first = s.scene.Units[unit].Cell
	}
}

func (s *climb) playTurn() {
	c, w := s.commander, &s.world
	s.orders = s.orders[:0]
	for side := range int32(len(w.Sides)) {
		for _, unit := range c.Begin(w, side) {
			u := &w.Units[unit]
			var order world.Order
			switch ours := side == s.side; {
			case !c.Rules.CanStep(u) && !c.Rules.CanStrike(u), ours && s.turn == 0 && s.roles[unit] == bystander:
				continue
			case ours && s.turn == 0:
				order = s.trial.open(c, unit)
			case ours && int(u.ID) < len(s.trial.parts): // one spawned since has no part, and does as the enemy does
				c.Look(unit)
				order = c.Drill(c.Temper(s.trial.parts[u.ID].stance))
			case c.Rules.Allies(s.side, side):
				c.Look(unit)
				order = c.Drill(c.Temper(s.trial.stance))
			default:
				c.Look(unit)
				order = c.Drill(s.replies[s.reply])
			}
			s.orders = append(s.orders, order)
		}
	}
	s.stepper.Step(w, s.orders, nil)
	for i := range w.Units {
		w.Units[i].Age = 0 // by now, those remembered have shown themselves
	}
}

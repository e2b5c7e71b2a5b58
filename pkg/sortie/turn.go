package sortie

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// The tiers of plans, which are also their sequence: recruits are placed before anything moves, and
// sites build once the units on them have left.
const (
	RecruitTier = 1
	FightTier   = 0
	MarchTier   = -1
	BuildTier   = -2
)

// Open appraises an engine's turn as it stands after the survey's plans of the tiers above one.
func Open(t *engine.Turn, tier int32) *Scene {
	var plans []*api.Plan
	for _, report := range t.Survey {
		plans = append(plans, report.GetPlans()...)
	}
	slices.SortStableFunc(plans, func(a, b *api.Plan) int { return int(int64(b.GetTier()) - int64(a.GetTier())) })
	var given []world.Order
	for _, plan := range plans {
		if !plan.GetAside() && plan.GetTier() > tier {
			given = append(given, engine.Orders(plan)...)
		}
	}
	return NewScene(t.Rules, t.World, t.Side, given)
}

// Command gives each of some units its best order, plays it, and adds it to steps. Those with most to
// gain by striking go first, then those nearest their goals, so that they clear the way for the rest.
func (m *Marshal) Command(steps []Step, units []int32) []Step {
	start := len(steps)
	for _, unit := range units {
		var step Step
		if step.Unit = unit; m.sight(unit) {
			step = m.Choose(unit)
		}
		if step.Find(world.Strike) != nil {
			step.Gain = max(step.Gain, 0) * float32(1+world.Flag(step.Find(world.Move) == nil))
		} else if a := &m.aims[unit]; a.gain != 0 {
			step.Gain = -1 - a.start/m.Pace(unit)
		}
		steps = append(steps, step)
	}
	own := steps[start:]
	slices.SortStableFunc(own, func(a, b Step) int { return descending(a.Gain, b.Gain) })
	for i := range own {
		own[i] = m.Choose(own[i].Unit)
		m.Play(&own[i])
	}
	return steps
}

// Balance is the side's worth in units and sites, less its enemies', in the position as it has been played.
func (m *Marshal) Balance() (balance float32) {
	w := m.t.World
	sign := func(side int32) float32 { return float32(1 - 2*world.Flag(m.t.Foes(m.Side, side))) }
	for i := range int32(len(w.Units)) {
		u := &w.Units[i]
		balance += sign(u.Side) * (m.value(i, u.Health) + m.claim(i, u.Cell, u.Health, 0) - m.rounds(u, u.ShotsUsed*world.Flag(u.Health > 0)))
	}
	for i := range w.Sites {
		if side := w.Sites[i].Side; side != world.Nobody {
			balance += sign(side) * m.Prize[i]
		}
	}
	return balance
}

// Placing is what some of the side's units have gained by where they stand.
func (m *Marshal) Placing(units []int32) (gain float32) {
	for _, unit := range units {
		if u := &m.t.World.Units[unit]; u.Health > 0 {
			gain += m.post(unit, u.Cell, u.Health) - m.peril(unit, u.Cell, u.Health, world.Nobody, 0)
		}
	}
	return gain
}

// Recall brings the enemies that have just gone out of sight back to where they were, for Imagine.
func (m *Marshal) Recall() {
	for _, enemy := range m.Enemies {
		if u := &m.t.World.Units[enemy]; u.Age > 0 && m.t.UnitAt(u.Cell) == world.Nobody {
			u.Age = 0
			m.t.Put(enemy, u.Cell)
		}
	}
}

// Withdraw takes those of some units that decide the game out of what is imagined next, since they would not stay to be struck.
func (m *Marshal) Withdraw(units []int32) {
	for _, unit := range units {
		if u := &m.t.World.Units[unit]; m.Vital(u) {
			u.Age = 1
			m.t.Lift(unit)
		}
	}
}

// Imagine plays a turn in which some units, of any sides, each make their best strike or capture.
func (m *Marshal) Imagine(units []int32) {
	w, skills := m.t.World, m.Skills
	m.quick, m.Judgement = true, true
	for i := range w.Units {
		w.Units[i].Acted, w.Units[i].Moved, w.Units[i].Retaliated = 0, 0, 0
	}
	for _, unit := range units {
		if w.Units[unit].Age > 0 {
			continue
		}
		m.t.Side = w.Units[unit].Side
		if step := m.Choose(unit); !step.Holds() {
			m.t.Force(&step.Order)
		} else if m.advances != nil && m.advances[unit] != board.Nowhere && w.Units[unit].Health > 0 && w.Units[unit].Cell == m.World.Units[unit].Cell &&
			m.t.UnitAt(m.advances[unit]) == world.Nobody && m.t.Prize(unit, w.Units[unit].Cell) == nil {
			m.t.Put(unit, m.advances[unit])
		}
	}
	m.quick, m.Skills, m.t.Side = false, skills, m.Side
}

// InTurn gives some units in a good sequence for attacking.
func (s *Scene) InTurn(units []int32) []int32 {
	units = slices.Clone(units)
	s.inTurn(units)
	return units
}

// Propose reports steps as one plan.
func (s *Scene) Propose(t *engine.Turn, steps []Step, tier int32) {
	if len(steps) == 0 {
		return
	}
	var orders []world.Order
	var reasons []string
	var gains []float32
	var total float32
	for i := range steps {
		step := &steps[i]
		orders, reasons, gains, total = append(orders, step.Order), append(reasons, s.reason(step)), append(gains, step.Gain), total+step.Gain
		if step.Then.Kind != world.Hold {
			orders, reasons, gains = append(orders, world.MoveTo(step.Unit, step.Then.Cell)), append(reasons, moveOn), append(gains, 0)
		}
	}
	plan := t.Propose(orders, total, reasons...)
	plan.Tier, plan.Gains = tier, gains
}

func (s *Scene) reason(step *Step) string {
	if step.Reason != "" {
		return step.Reason
	}
	switch to := s.World.Destination(&step.Order); {
	case s.pull(step.Unit, to) > 0 && s.aims[step.Unit].reason != "":
		return s.aims[step.Unit].reason
	case s.berths[s.World.Units[step.Unit].Cell]:
		return "make room for another unit"
	}
	return "take up a better position"
}

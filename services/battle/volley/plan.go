package volley

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// plan is how our side fights an engagement.
type plan struct {
	stance fight.Stance // of the side as a whole
	parts  []part       // by id in the scene
}

// part is one unit's share in a plan.
type part struct {
	stance fight.Stance
	first  board.Cell // where it goes this turn; Nowhere leaves that to the stance
}

func (p *plan) reset(stance fight.Stance) {
	p.stance = stance
	for i := range p.parts {
		p.parts[i] = part{stance, board.Nowhere}
	}
}

func (p *plan) copyFrom(other *plan) {
	p.stance = other.stance
	copy(p.parts, other.parts)
}

// instinct is the plan that the odds suggest.
func (e *engagement) instinct(params *doctrine.VolleyParams) *plan {
	p := &plan{parts: make([]part, len(e.index))}
	switch {
	case e.ours >= float32(params.Attack)*e.theirs:
		p.reset(fight.Charge)
	case e.ours >= float32(params.Stand)*e.theirs || e.atHome:
		p.reset(fight.Hold)
	default:
		p.reset(fight.Withdraw)
	}
	return p
}

// open gives a unit's order for the turn at hand.
func (p *plan) open(c *fight.Commander, unit int32) world.Order {
	c.Look(unit)
	if first := p.parts[unit].first; first != board.Nowhere && c.Reaches(first) {
		return c.Go(first)
	}
	return c.Drill(c.Temper(p.parts[unit].stance))
}

// propose offers a plan's first turn. It leaves out the units that the planner and pathing can use better.
func (e *engagement) propose(t *engine.Turn, c *fight.Commander, p *plan, gain float32) {
	var orders []world.Order
	var reasons []string
	for _, unit := range c.Begin(e.scene, e.side) {
		if !e.commands(c, p, unit) {
			continue
		}
		order := p.open(c, unit)
		reason := describe(c, e.scene, &order, p.parts[unit].stance)
		order.Unit = e.index[unit]
		if strike := order.Find(world.Strike); strike != nil {
			strike.Target = e.index[strike.Target]
		}
		if t.Rules.Kits[e.scene.Units[unit].Type].Builder == nil {
			orders, reasons = append(orders, order), append(reasons, reason)
		} else if !order.Holds() {
			t.Propose([]world.Order{order}, 0, reason).Tier = fight.TierBuilderStrike // apart, so that its builds do not undo the plan
		}
	}
	if len(orders) > 0 {
		t.Propose(orders, gain, reasons...)
	}
}

// commands reports whether battle has a use for a unit. A drill cannot find its way round a wall.
func (e *engagement) commands(c *fight.Commander, p *plan, unit int32) bool {
	u := &e.scene.Units[unit]
	if e.roles[unit] == bystander || e.roles[unit] == supporter && e.ours >= lopsided*e.theirs {
		return false
	}
	inContact := c.Look(unit)
	if p.parts[unit].stance == fight.Withdraw || !c.Fighter(u) {
		return inContact
	}
	prey := c.Prey()
	return c.HasShot() || prey != world.Nobody && (c.Peril() > 0 || !c.Blind(u.Cell, e.scene.Units[prey].Cell))
}

// describe says why the unit last looked at was given an order.
func describe(c *fight.Commander, w *world.World, order *world.Order, stance fight.Stance) string {
	strike, moves := order.Find(world.Strike), order.Find(world.Move) != nil
	prey, nearer := c.Prey(), false
	if prey != world.Nobody {
		at := w.Units[prey].Cell
		nearer = w.Board.Squared(w.Destination(order), at) < w.Board.Squared(w.Units[order.Unit].Cell, at)
	}
	switch {
	case strike != nil && !moves:
		return "focus fire"
	case strike != nil && nearer:
		return "step in for the first strike"
	case strike != nil:
		return "strike and step back"
	case stance == fight.Withdraw:
		return "hold back, outnumbered"
	case nearer:
		return "close on the enemy"
	case moves:
		return "step to a better place"
	}
	return "wait for the enemy"
}

// reportThreats lists the cells that the enemy covers, so that others keep away from a lost fight.
func (e *engagement) reportThreats(t *engine.Turn) {
	var cells []board.Cell
	for i := range e.scene.Units {
		u := &e.scene.Units[i]
		if weapon := t.Rules.Kits[u.Type].Weapon; t.Rules.Foes(e.side, u.Side) && e.roles[i] != bystander && weapon != nil {
			cells = t.World.Board.AppendWithin(cells, u.Cell, board.Radius{Steps: weapon.Range.Extent() + 1})
		}
	}
	threaten(t, cells)
}

func threaten(t *engine.Turn, cells []board.Cell) {
	slices.Sort(cells)
	for _, cell := range slices.Compact(cells) {
		t.Report.Threats = append(t.Report.Threats, int32(cell))
	}
}

package sortie

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// patience is what a site is worth for each turn by which its capture is still off.
	patience = 0.6
	// inTheWay is what it costs to stop where a unit could be built.
	inTheWay = 1.5
	// squatting is what it costs to stop on an enemy's site that only other units can take.
	squatting = 1
	// mending is the share of its wounds that a unit makes good by stopping on a site that heals.
	mending = 0.25
	// armament is the share of its worth that a unit's ammunition is worth.
	armament = 0.15
	// leadership is the share of a unit's worth that a boost does for it in a turn of fighting.
	leadership = 0.04
	// overriding outweighs every other gain.
	overriding = 1e4
)

const moveOn = "move on after striking"

// Skills is how well a marshal chooses. The zero value attacks if it can gain, else captures, else advances.
type Skills struct {
	// Judgement weighs strikes, captures and moves against one another.
	Judgement bool
	// Caution is the share of what the enemy could do next turn that counts against a cell.
	Caution float32
	// Focus is the share of a unit's worth that goes only with its last health.
	Focus float32
	// Mend has wounded units value the sites that heal.
	Mend bool
	// Protect is how much the risk of losing a unit that decides the game counts.
	Protect float32
}

// Step is an order, what it gains over holding, and why.
type Step struct {
	world.Order
	Gain   float32
	Reason string
	// Then is the move with which a unit goes on after acting, in an order of its own. Play chooses it.
	Then world.Action
}

// Marshal chooses orders and plays them on its own copy of a scene. It is for one goroutine.
type Marshal struct {
	*Scene
	Skills
	// Whim is the share of its unit's worth that chance adds to each option, at most.
	Whim float32
	// Quarry is an enemy whose wounds count double, or world.Nobody.
	Quarry int32
	Rand   search.Rand

	t             *rules.Theatre
	targets       []int32
	near          []int32
	aimed, blasts []board.Cell
	havens        []haven
	quick         bool // position counts for nothing, as in a turn that is only imagined
	best          Step
}

// NewMarshal makes a marshal at the start of the scene, which has been watched.
func (s *Scene) NewMarshal(skills Skills) *Marshal {
	return &Marshal{Scene: s, Skills: skills, Quarry: world.Nobody, t: s.Rules.NewTheatre(s.World, s.Side)}
}

// Reset goes back to the start of the scene.
func (m *Marshal) Reset() { m.t.Load(m.World, m.Side) }

// Do plays an order at average dice, and reports whether it was legal.
func (m *Marshal) Do(o *world.Order) bool { return m.t.Do(o, nil) == nil }

// Play is Do for a step. A unit that may move on afterwards keeps to the step's second move, or chooses one.
func (m *Marshal) Play(step *Step) bool {
	if !m.Do(&step.Order) {
		return false
	}
	then := world.Order{Unit: step.Unit, Actions: [2]world.Action{step.Then}}
	if step.Find(world.Strike) == nil || !m.t.MovesOn(&m.t.World.Units[step.Unit]) {
		then = world.Order{}
	} else if then.Holds() || !m.Do(&then) {
		then = m.Choose(step.Unit).Order
		m.Do(&then)
	}
	step.Then = then.Actions[0]
	return true
}

// rounds is what some of a unit's ammunition is worth.
func (m *Marshal) rounds(u *world.Unit, count int32) float32 {
	if count == 0 {
		return 0
	}
	return armament * m.Rules.Units[u.Type].Worth * min(float32(count)/float32(max(m.Rules.Kits[u.Type].Ammo, 1)), 1)
}

// value is what a unit is worth with some health.
func (m *Marshal) value(unit, health int32) float32 {
	if health <= 0 {
		return 0
	}
	u := &m.World.Units[unit]
	left, full := float32(health), float32(m.Rules.FullHealth(m.World, u))
	if m.Protect > 0 && left < full && m.Vital(u) { // a scratch brings defeat little nearer
		left += 0.85 * left * (1 - left/full)
	}
	return m.Worth[unit] * (m.Focus + (1-m.Focus)*left/full)
}

// claim is what a unit with some health gains by standing on a site that it could take, after so many captures more.
func (m *Marshal) claim(unit int32, c board.Cell, health, captures int32) float32 {
	at := m.t.SiteAt(c)
	if at == world.Nobody || health <= 0 {
		return 0
	}
	capture := m.t.Prize(unit, c)
	if capture == nil {
		return 0
	}
	u, site := m.t.World.Units[unit], &m.t.World.Sites[at]
	u.Health = health
	pace, needed := capture.Pace(m.Rules.Vigour(m.World, &u)), capture.Points
	if u.Cell == c {
		needed -= site.Progress
	}
	claim := m.Prize[at]
	if site.Side != world.Nobody {
		claim *= 2
	}
	if !capture.Ordered {
		claim, captures = claim*0.9, 1
	}
	for turns := min(max((needed+pace-1)/pace, 1)-captures, 8); turns > 0; turns-- {
		claim *= patience
	}
	return claim
}

// squats reports whether a cell has an enemy's site that can be taken, but not by a unit.
func (m *Marshal) squats(unit int32, c board.Cell) bool {
	at := m.t.SiteAt(c)
	if at == world.Nobody {
		return false
	}
	site := &m.World.Sites[at]
	return site.Side != world.Nobody && m.t.Foes(m.Side, site.Side) && m.t.Captures[site.Type] != nil && m.t.Prize(unit, c) == nil
}

// post is what stopping on a cell is worth to one of the side's units, danger and captures aside.
func (m *Marshal) post(unit int32, c board.Cell, health int32) float32 {
	gain := m.pull(unit, c)
	if m.berths[c] {
		gain -= inTheWay
	}
	if m.squats(unit, c) {
		gain -= squatting
	}
	if at := m.t.SiteAt(c); m.Mend && at != world.Nobody {
		if site := &m.World.Sites[at]; site.Side == m.Side && m.Heals[site.Type] {
			full := m.Rules.FullHealth(m.World, &m.World.Units[unit])
			gain += mending * max(m.value(unit, full)-m.value(unit, health), 0)
		}
		if u, site := &m.t.World.Units[unit], &m.World.Sites[at]; site.Side == m.Side && m.Supplies[site.Type] {
			gain += m.rounds(u, u.ShotsUsed)
		}
	}
	if m.t.Boosts != nil && m.Judgement {
		gain += m.lead(unit, c)
	}
	return gain
}

// lead is what a unit's boosts would do from a cell, for the units that are about to fight.
func (m *Marshal) lead(unit int32, c board.Cell) (gain float32) {
	w := m.t.World
	u := &w.Units[unit]
	for i := range m.t.Boosts[u.Type] {
		boost := &m.t.Boosts[u.Type][i]
		m.aimed = w.Board.AppendWithin(m.aimed[:0], c, boost.Range)
		for _, near := range m.aimed {
			if other := m.t.UnitAt(near); other != world.Nobody && m.t.Touches(boost, u, &w.Units[other]) && (boost.Enemies || m.Menaced(near)) {
				gain += leadership * m.Rules.Units[w.Units[other].Type].Worth
			}
		}
	}
	return gain
}

// standing is all that being on a cell with some health is worth, captures aside.
func (m *Marshal) standing(unit int32, c board.Cell, health, wounded, woundedHealth int32) float32 {
	if m.quick || health <= 0 {
		return 0
	}
	gain := m.post(unit, c, health)
	if m.Caution > 0 && m.menace[c] != 0 {
		gain -= m.Caution * m.danger(unit, c, health, wounded, woundedHealth)
		gain += m.guard(c)
	}
	if m.Caution > 0 && m.World.Age != nil {
		gain -= m.Caution * m.lurking(unit, c, health)
	}
	if m.Protect > 0 && m.Vital(&m.World.Units[unit]) {
		gain -= m.peril(unit, c, health, wounded, woundedHealth)
	}
	return gain
}

// Choose finds a unit's best order in the position as it has been played.
func (m *Marshal) Choose(unit int32) Step {
	t := m.t
	u := &t.World.Units[unit]
	held := m.standing(unit, u.Cell, u.Health, world.Nobody, 0) + m.claim(unit, u.Cell, u.Health, 0)
	m.best = Step{Order: world.Order{Unit: unit}, Gain: held, Reason: "hold"}
	if u.Health > 0 && t.MovesOn(u) {
		for _, c := range t.Reach(unit).Cells[1:] {
			m.offer(unit, c, world.Action{}, m.standing(unit, c, u.Health, world.Nobody, 0)+m.claim(unit, c, u.Health, 0), moveOn)
		}
	}
	if u.Acted != 0 || u.Health <= 0 || !m.sight(unit) && m.quick && !m.mightCapture(unit) {
		m.best.Gain -= held
		return m.best
	}
	roaming := t.Reach(unit)
	cells := roaming.Cells
	if u.Moved != 0 {
		cells = cells[:1]
	}
	for _, c := range cells {
		m.weighMove(unit, c)
	}
	refuge := m.best
	m.findHavens(unit, cells)
	if victim := m.preferred(u); victim == world.Nobody || !m.weighStrikes(unit, victim, roaming, cells, &refuge) {
		for _, victim := range m.targets {
			m.weighStrikes(unit, victim, roaming, cells, &refuge)
		}
	}
	if m.best.Gain -= held; m.best.Gain > overriding/2 && !m.Judgement {
		m.best.Gain -= overriding * float32(1+world.Flag(m.best.Find(world.Strike) != nil))
	}
	return m.best
}

func (m *Marshal) mightCapture(unit int32) bool {
	w := m.t.World
	u := &w.Units[unit]
	steps := m.t.Steps(u)
	m.near = m.sites.AppendNear(m.near[:0], u.Cell, steps)
	return slices.ContainsFunc(m.near, func(i int32) bool {
		site := &w.Sites[i]
		capture := m.t.Captures[site.Type]
		return capture != nil && capture.By[u.Type] && m.t.Foes(u.Side, site.Side) && w.Board.Steps(u.Cell, site.Cell) <= steps
	})
}

func (m *Marshal) weighMove(unit int32, c board.Cell) {
	u := &m.t.World.Units[unit]
	gain := m.standing(unit, c, u.Health, world.Nobody, 0)
	capture := m.t.Prize(unit, c)
	if capture == nil {
		if !m.quick && c != u.Cell {
			m.offer(unit, c, world.Action{}, gain, "")
		}
		return
	}
	if !m.Judgement {
		gain += overriding
	}
	if capture.Ordered {
		m.offer(unit, c, world.Action{Kind: world.Capture}, gain+m.claim(unit, c, u.Health, 1), "take the site")
	}
	if !capture.Ordered || len(m.World.Bans) > 0 {
		m.offer(unit, c, world.Action{}, gain+m.claim(unit, c, u.Health, 0), "take the site")
	}
}

// offer considers going to a cell and doing something there.
func (m *Marshal) offer(unit int32, c board.Cell, deed world.Action, gain float32, reason string) {
	o := world.Order{Unit: unit, Actions: [2]world.Action{deed}}
	if c != m.t.World.Units[unit].Cell {
		o.Actions = [2]world.Action{{Kind: world.Move, Cell: c}, deed}
	}
	m.consider(o, gain, reason)
}

func (m *Marshal) consider(o world.Order, gain float32, reason string) {
	if m.Whim > 0 && !m.quick {
		gain += m.Whim * m.Rules.Units[m.World.Units[o.Unit].Type].Worth * m.Rand.Float32()
	}
	if gain > m.best.Gain && (m.quick || !m.World.Forbids(&o)) {
		m.best = Step{Order: o, Gain: gain, Reason: reason}
	}
}

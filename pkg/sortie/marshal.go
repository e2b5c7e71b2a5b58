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
	// mending is the share of its wounds that a unit makes good by stopping on a site that heals.
	mending = 0.25
	// crowding is the share of their damage that enemies after the worst are expected to spend on one unit.
	crowding = 0.5
	// overriding outweighs every other gain.
	overriding = 1e4
)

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
}

// Step is an order, what it gains over holding, and why.
type Step struct {
	world.Order
	Gain   float32
	Reason string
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

	t       *rules.Theatre
	targets []int32
	near    []int32
	quick   bool // position counts for nothing, as in a turn that is only imagined
	best    Step
}

// NewMarshal makes a marshal at the start of the scene, which has been watched.
func (s *Scene) NewMarshal(skills Skills) *Marshal {
	return &Marshal{Scene: s, Skills: skills, Quarry: world.Nobody, t: s.Rules.NewTheatre(s.World, s.Side)}
}

// Reset goes back to the start of the scene.
func (m *Marshal) Reset() { m.t.Load(m.World, m.Side) }

// Do plays an order at average dice, and reports whether it was legal.
func (m *Marshal) Do(o *world.Order) bool { return m.t.Do(o, nil) == nil }

// value is what a unit is worth with some health.
func (m *Marshal) value(unit, health int32) float32 {
	if health <= 0 {
		return 0
	}
	u := &m.World.Units[unit]
	return m.Worth[unit] * (m.Focus + (1-m.Focus)*float32(health)/float32(m.Rules.FullHealth(m.World, u)))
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

// post is what stopping on a cell is worth to one of the side's units, danger and captures aside.
func (m *Marshal) post(unit int32, c board.Cell, health int32) float32 {
	gain := m.pull(unit, c)
	if m.berths[c] {
		gain -= inTheWay
	}
	if at := m.t.SiteAt(c); m.Mend && at != world.Nobody {
		if site := &m.World.Sites[at]; site.Side == m.Side && m.Heals[site.Type] {
			full := m.Rules.FullHealth(m.World, &m.World.Units[unit])
			gain += mending * max(m.value(unit, full)-m.value(unit, health), 0)
		}
	}
	return gain
}

// danger is what a unit stands to lose on a cell next turn, were one enemy's health as given.
func (m *Marshal) danger(unit int32, c board.Cell, health, wounded, woundedHealth int32) float32 {
	w := m.t.World
	u := &w.Units[unit]
	fitness := min(float32(health)/float32(m.Rules.Units[u.Type].Health), 1)
	var worst, sum float32
	for link := m.menace[c]; link != 0; link = m.menaces[link-1].next {
		enemy := m.menaces[link-1].enemy
		other := &w.Units[enemy]
		left := other.Health
		if enemy == wounded {
			left = woundedHealth
		}
		if left > 0 {
			// What the enemy would lose by the attack is set against it.
			net := m.Dealt[other.Type][u.Type] - m.Returned[other.Type][u.Type]*m.Worth[enemy]/max(m.Worth[unit], tiny)*fitness
			dealt := max(net, 0) * (1 - 2*m.Fades*(1-min(float32(left)/float32(m.Rules.Units[other.Type].Health), 1)))
			worst, sum = max(worst, dealt), sum+dealt
		}
	}
	lost := (worst + crowding*(sum-worst)) * m.Exposure[u.Type][w.Terrain[c]] * float32(m.Rules.Units[u.Type].Health)
	return m.value(unit, health) - m.value(unit, health-int32(min(lost, float32(health))))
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
	return gain
}

// guard is what it is worth to stand on one of the side's sites that an enemy could come and take.
func (m *Marshal) guard(c board.Cell) float32 {
	at := m.t.SiteAt(c)
	if at == world.Nobody || m.World.Sites[at].Side != m.Side {
		return 0
	}
	for link := m.menace[c]; link != 0; link = m.menaces[link-1].next {
		if enemy := m.menaces[link-1].enemy; m.t.World.Units[enemy].Health > 0 && m.t.Prize(enemy, c) != nil {
			return m.claim(enemy, c, m.t.World.Units[enemy].Health, 0) / 2
		}
	}
	return 0
}

// sight lists in m.targets the enemies that a unit might be near enough to strike, and reports whether there are any.
func (m *Marshal) sight(unit int32) bool {
	t, w := m.t, m.t.World
	u, reach := &w.Units[unit], int32(-1)
	for _, weapon := range m.Rules.Kits[u.Type].Weapons {
		steps := t.Range(u, weapon).Extent()
		if weapon.Range.Steps == 0 {
			steps += steps/2 + 1 // a circle is more steps across its diagonal
		}
		if !t.MustStand(weapon) {
			steps += t.Steps(u)
		}
		reach = max(reach, steps)
	}
	isTarget := func(other *world.Unit) bool { return t.Foes(u.Side, other.Side) && other.Health > 0 && other.Age == 0 }
	if m.targets = m.targets[:0]; fewerThanCells(len(w.Units), reach) {
		for i := range w.Units {
			if other := &w.Units[i]; isTarget(other) && w.Board.Steps(u.Cell, other.Cell) <= reach {
				m.targets = append(m.targets, int32(i))
			}
		}
	} else if reach > 0 {
		w.Board.Spans(u.Cell, board.Radius{Steps: reach}, func(from, to board.Cell) {
			for c := from; c < to; c++ {
				if other := t.UnitAt(c); other != world.Nobody && isTarget(&w.Units[other]) {
					m.targets = append(m.targets, other)
				}
			}
		})
		slices.Sort(m.targets)
	}
	return len(m.targets) > 0
}

// fewerThanCells reports whether it is quicker to measure to some items than to look on the cells within some steps.
func fewerThanCells(items int, steps int32) bool { return items <= 32+int(steps*steps) }

// Choose finds a unit's best order in the position as it has been played.
func (m *Marshal) Choose(unit int32) Step {
	t := m.t
	u := &t.World.Units[unit]
	held := m.standing(unit, u.Cell, u.Health, world.Nobody, 0) + m.claim(unit, u.Cell, u.Health, 0)
	m.best = Step{world.Order{Unit: unit}, held, "hold"}
	if u.Acted != 0 || u.Health <= 0 || !m.sight(unit) && m.quick && !m.mightCapture(unit) {
		m.best.Gain = 0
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

// preferred gives the target in sight that a unit is to strike before any other, or Nobody.
func (m *Marshal) preferred(u *world.Unit) int32 {
	for i := 0; !m.quick && len(m.World.Directives) > 0 && i < len(m.targets); i++ {
		if victim := &m.World.Units[m.targets[i]]; m.World.Prefers(u, victim) && m.World.MayStrike(u, victim) {
			return m.targets[i]
		}
	}
	return world.Nobody
}

// weighStrikes weighs every way to strike a victim from the cells in reach, and reports whether there is any.
func (m *Marshal) weighStrikes(unit, victim int32, roaming *rules.Roaming, cells []board.Cell, refuge *Step) (possible bool) {
	t := m.t
	u, other := &t.World.Units[unit], &t.World.Units[victim]
	for i, weapon := range m.Rules.Kits[u.Type].Weapons {
		if weapon.Against[other.Type] == 0 {
			continue
		}
		posts := cells
		if t.MustStand(weapon) {
			posts = cells[:world.Flag(u.Moved == 0)]
		} else if t.Range(u, weapon).Steps == 1 && u.Moved == 0 {
			posts = t.World.Board.Around(other.Cell)
		}
		for _, c := range posts {
			if roaming.Ends(c) && t.InRange(u, weapon, c, other.Cell) && (m.quick || c == u.Cell || m.World.MayMove(u, c)) {
				m.weighStrike(unit, c, int32(i), victim, refuge)
				possible = true
			}
		}
	}
	return possible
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

// weighStrike weighs a strike from a cell. A unit that can hit and run may then go where it would have gone anyway.
func (m *Marshal) weighStrike(unit int32, c board.Cell, weapon, victim int32, refuge *Step) {
	t := m.t
	u, other := &t.World.Units[unit], &t.World.Units[victim]
	with := m.Rules.Kits[u.Type].Weapons[weapon]
	left := t.Exchange(unit, c, with, victim, nil)
	harm := m.value(victim, other.Health) - m.value(victim, left.Other) +
		m.claim(victim, other.Cell, other.Health, 0) - m.claim(victim, other.Cell, left.Other, 0)
	if !m.quick && (victim == m.Quarry || m.World.Prefers(u, other)) {
		harm *= 2
	}
	trade := harm - m.value(unit, u.Health) + m.value(unit, left.Own)
	if !m.Judgement && trade <= 0 {
		return
	}
	if !m.Judgement {
		trade += 2 * overriding
	}
	strike, reason := rules.StrikeAt(victim), "a strike that gains more than it risks"
	if strike.Count = weapon; left.Other == 0 {
		reason = "finish the enemy off"
	}
	m.offer(unit, c, strike, trade+m.standing(unit, c, left.Own, victim, left.Other)+m.claim(unit, c, left.Own, 0), reason)
	if move := refuge.Find(world.Move); move != nil && c == u.Cell && t.Gaits[u.Type].HitAndRun && !t.MustStand(with) && left.Own > 0 {
		m.consider(world.Order{Unit: unit, Actions: [2]world.Action{strike, *move}}, trade+m.standing(unit, move.Cell, left.Own, victim, left.Other), "hit and run")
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
		m.best = Step{o, gain, reason}
	}
}

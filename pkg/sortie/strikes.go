package sortie

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// sight lists in m.targets the enemies that a unit might be near enough to strike, and the friends that it might heal,
// and reports whether there are any.
func (m *Marshal) sight(unit int32) bool {
	t, w := m.t, m.t.World
	u, reach, harms, heals := &w.Units[unit], int32(-1), false, false
	for _, weapon := range m.Rules.Kits[u.Type].Weapons {
		if !m.Rules.Loaded(u, weapon) {
			continue
		}
		harms, heals = harms || weapon.Mends == nil, heals || weapon.Mends != nil
		steps := t.Range(u, weapon).Extent()
		if weapon.Blast != nil && weapon.Blast.AnyCell {
			steps += weapon.Blast.Range.Extent()
		}
		if weapon.Range.Steps == 0 {
			steps += steps/2 + 1 // a circle is more steps across its diagonal
		}
		if !t.MustStand(weapon) {
			steps += t.Steps(u)
		}
		reach = max(reach, steps)
	}
	isTarget := func(other *world.Unit) bool {
		if t.Foes(u.Side, other.Side) {
			return harms && other.Health > 0 && other.Age == 0
		}
		return heals && other != u && other.Health > 0 && other.Age == 0 && other.Health < m.Rules.FullHealth(w, other)*other.Count
	}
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

// preferred gives the target in sight that a unit is to strike before any other, or Nobody.
func (m *Marshal) preferred(u *world.Unit) int32 {
	for i := 0; !m.quick && len(m.World.Directives) > 0 && i < len(m.targets); i++ {
		if victim := &m.World.Units[m.targets[i]]; m.World.Prefers(u, victim) && m.World.MayStrike(u, victim) {
			return m.targets[i]
		}
	}
	return world.Nobody
}

// weighStrikes weighs every way to strike a victim, or heal a friend, from the cells in reach. It reports whether there is any.
func (m *Marshal) weighStrikes(unit, victim int32, roaming *rules.Roaming, cells []board.Cell, refuge *Step) (possible bool) {
	t := m.t
	u, other := &t.World.Units[unit], &t.World.Units[victim]
	foe := t.Foes(u.Side, other.Side)
	for i, weapon := range m.Rules.Kits[u.Type].Weapons {
		if foe && weapon.Against[other.Type] == 0 || !foe && !t.CanHeal(u, weapon, other) || !m.Rules.Loaded(u, weapon) {
			continue
		}
		posts, strike := cells, rules.StrikeAt(victim)
		if strike.Count = int32(i); t.MustStand(weapon) {
			posts = cells[:world.Flag(u.Moved == 0)]
		}
		if weapon.Blast != nil && weapon.Blast.AnyCell {
			possible = m.weighAims(unit, strike, roaming, posts, refuge) || possible
		}
		if !t.MustStand(weapon) && t.Range(u, weapon).Steps == 1 && u.Moved == 0 {
			posts = t.World.Board.Around(other.Cell)
		}
		for _, c := range posts {
			if roaming.Ends(c) && t.InRange(u, weapon, c, other.Cell) && m.mayPost(u, c) {
				m.weighStrike(unit, c, strike, roaming, refuge)
				possible = true
			}
		}
	}
	return possible
}

func (m *Marshal) mayPost(u *world.Unit, c board.Cell) bool {
	return m.quick || c == u.Cell || m.World.MayMove(u, c)
}

// weighAims weighs a blast at each empty cell near its target, from the best of some posts that reaches it.
func (m *Marshal) weighAims(unit int32, strike world.Action, roaming *rules.Roaming, posts []board.Cell, refuge *Step) (possible bool) {
	t, w := m.t, m.t.World
	u, target := &w.Units[unit], w.Units[strike.Target].Cell
	weapon := m.Rules.Kits[u.Type].Weapons[strike.Count]
	m.blasts = w.Board.AppendWithin(m.blasts[:0], target, weapon.Blast.Range)
	for _, strike.Cell = range m.blasts {
		if t.UnitAt(strike.Cell) != world.Nobody || m.Rules.Wall(w, strike.Cell) || !t.InBlast(weapon, strike.Cell, target) {
			continue
		}
		best, most := board.Nowhere, float32(0)
		for _, c := range posts {
			if !t.InRange(u, weapon, c, strike.Cell) || !m.mayPost(u, c) || weapon.Blast.FriendlyFire && w.Board.Within(strike.Cell, c, weapon.Blast.Range) {
				continue
			}
			if gain := m.standing(unit, c, u.Health, world.Nobody, 0); best == board.Nowhere || gain > most {
				best, most = c, gain
			}
			if m.quick {
				break
			}
		}
		if best != board.Nowhere {
			m.weighStrike(unit, best, strike, roaming, refuge)
			possible = true
		}
	}
	return possible
}

// loss is what a unit loses by being left with some health on a cell.
func (m *Marshal) loss(e rules.Effect) float32 {
	u := &m.t.World.Units[e.Unit]
	return m.value(e.Unit, u.Health) - m.value(e.Unit, e.Health) + m.claim(e.Unit, u.Cell, u.Health, 0) - m.claim(e.Unit, e.Cell, e.Health, 0)
}

// weighStrike weighs a strike from a cell. A unit that can hit and run may then go where it would have gone anyway.
func (m *Marshal) weighStrike(unit int32, c board.Cell, strike world.Action, roaming *rules.Roaming, refuge *Step) {
	t, victim := m.t, strike.Target
	u, other := &t.World.Units[unit], &t.World.Units[victim]
	with, reason := m.Rules.Kits[u.Type].Weapons[strike.Count], "a strike that gains more than it risks"
	var own, left int32
	var harm, besides float32
	if with.Simple() {
		outcome := t.Exchange(unit, c, with, victim, nil)
		own, left = outcome.Own, outcome.Other
		harm = m.loss(rules.Effect{Unit: victim, Health: left, Cell: other.Cell})
	} else {
		effects, _ := t.Resolve(unit, c, &strike, nil)
		own, left, harm = effects[0].Health, effects[1].Health, m.loss(effects[1])
		for _, e := range effects[2:] {
			besides += m.loss(e) * float32(2*world.Flag(t.Foes(u.Side, t.World.Units[e.Unit].Side))-1)
		}
	}
	switch {
	case with.Mends != nil:
		harm, reason = -harm, "heal a friend"
	case left == 0:
		reason = "finish the enemy off"
	case besides > 0:
		reason = "hit several enemies at once"
	}
	if !m.quick && (victim == m.Quarry || m.World.Prefers(u, other)) {
		harm *= 2
	}
	trade := harm + besides - m.value(unit, u.Health) + m.value(unit, own)
	switch {
	case m.Judgement:
		trade -= m.rounds(u, with.Spends)
	case trade <= 0:
		return
	default:
		trade += 2 * overriding
	}
	after := m.standing(unit, c, own, victim, left) + m.claim(unit, c, own, 0)
	if len(m.havens) > 0 && own > 0 && !t.MustStand(with) {
		after = max(after, m.bestHaven(c, roaming))
	}
	m.offer(unit, c, strike, trade+after, reason)
	if move := refuge.Find(world.Move); move != nil && c == u.Cell && t.Gaits[u.Type].HitAndRun && !t.MustStand(with) && own > 0 {
		m.consider(world.Order{Unit: unit, Actions: [2]world.Action{strike, *move}}, trade+m.standing(unit, move.Cell, own, victim, left), "hit and run")
	}
}

// haven is a cell that a unit might move on to after a strike, and what standing there is worth.
type haven struct {
	cell board.Cell
	gain float32
}

// findHavens lists the cells in a unit's reach, the best first, if it could move on after striking.
func (m *Marshal) findHavens(unit int32, cells []board.Cell) {
	u := &m.t.World.Units[unit]
	if m.havens = m.havens[:0]; m.quick || len(m.targets) == 0 || !m.t.Gaits[u.Type].MovesOn {
		return
	}
	for _, c := range cells {
		if m.mayPost(u, c) {
			m.havens = append(m.havens, haven{c, m.standing(unit, c, u.Health, world.Nobody, 0)})
		}
	}
	slices.SortStableFunc(m.havens, func(a, b haven) int { return descending(a.gain, b.gain) })
}

// bestHaven estimates what a unit can have by moving on from a cell. It takes the way back to cost what the way there did.
func (m *Marshal) bestHaven(from board.Cell, roaming *rules.Roaming) float32 {
	left := roaming.Left(from)
	for _, h := range m.havens {
		if max(m.World.Board.Steps(from, h.cell), roaming.Left(h.cell)-left) <= left {
			return h.gain
		}
	}
	return -overriding
}

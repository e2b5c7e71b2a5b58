package sortie

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// crowding is the share of their damage that enemies after the worst are expected to spend on one unit.
	crowding = 0.5
	// unseen is the share of its worth that a unit on open ground stands to lose to enemies in the fog.
	unseen = 0.12
	// huddling is what each friend next to it adds to that, as a share, where there are blasts. One a step further adds half.
	huddling = 1
)

// menace is a link in a cell's list of the enemies that could strike it next turn.
type menace struct {
	enemy, next int32
	shelter     float32 // the share of its damage that the cell's shelter takes off, from the enemy's best side
}

// foe is what danger needs to know of an enemy: its rows of Dealt and Returned, and its type's health.
type foe struct {
	dealt, returned []float32
	health          float32
}

// Watch works out which cells each enemy could strike next turn, were the side's free units out of its way.
func (s *Scene) Watch() {
	t, w := s.Start, s.World
	s.menace, s.foes = make([]int32, w.Board.Size), make([]foe, len(w.Units))
	for _, unit := range s.Free {
		t.Lift(unit)
	}
	var cells []board.Cell
	for _, enemy := range s.Enemies {
		u := &w.Units[enemy]
		s.foes[enemy] = foe{s.Deals(u), s.Returned[u.Type], float32(s.Rules.Units[u.Type].Health)}
		for _, weapon := range s.Rules.Kits[u.Type].Weapons {
			if weapon.Mends != nil || !s.Rules.Loaded(u, weapon) {
				continue
			}
			posts, reach := []board.Cell{u.Cell}, t.Range(u, weapon)
			if !t.MustStand(weapon) {
				posts = t.Reach(enemy).Cells
			}
			for _, post := range posts {
				if reach.Steps == 1 {
					cells = append(cells[:0], w.Board.Around(post)...)
				} else {
					cells = w.Board.AppendWithin(cells[:0], post, reach)
				}
				s.threaten(enemy, weapon, post, cells)
			}
		}
	}
	for _, unit := range s.Free {
		t.Put(unit, w.Units[unit].Cell)
	}
	s.markBerths()
}

// Anticipate works out where each enemy that has been closing in would go next, had it nothing to strike.
// One that has stood still or drawn off is not expected, so the side does not wait for it for ever.
func (s *Scene) Anticipate(own []int32) {
	w := s.World
	s.advances = slices.Repeat([]board.Cell{board.Nowhere}, len(w.Units))
	for _, enemy := range s.Enemies {
		u := &w.Units[enemy]
		prey := w.Units[slices.MinFunc(own, func(a, b int32) int {
			return int(w.Board.Steps(u.Cell, w.Units[a].Cell) - w.Board.Steps(u.Cell, w.Units[b].Cell))
		})].Cell
		away := func(c board.Cell) int32 { return w.Board.Steps(c, prey) }
		if u.Came != board.Nowhere && away(u.Came) <= away(u.Cell) || slices.Max(s.Deals(u)) == 0 || s.Vital(u) {
			continue
		}
		s.advances[enemy] = slices.MinFunc(s.Start.Reach(enemy).Cells, func(a, b board.Cell) int { return int(away(a) - away(b)) })
	}
}

// threaten notes which of the cells within a weapon's range an enemy could strike from a post.
func (s *Scene) threaten(enemy int32, weapon *rules.Weapon, post board.Cell, cells []board.Cell) {
	t, u := s.Start, &s.World.Units[enemy]
	plain, shelters := weapon.MinRange <= 1 && s.Rules.Opaque == 0, t.Shelters() && !weapon.Arcs
	for _, c := range cells {
		first, least := s.menace[c], float32(2)
		known := first != 0 && s.menaces[first-1].enemy == enemy
		if known {
			if least = s.menaces[first-1].shelter; least <= 0 {
				continue
			}
		}
		var shelter float32
		if shelters {
			shelter = spared(t.Shelter(c, post), weapon)
		}
		switch {
		case shelter >= least || !plain && !t.InRange(u, weapon, post, c):
		case known:
			s.menaces[first-1].shelter = shelter
		default:
			s.menaces = append(s.menaces, menace{enemy, first, shelter})
			s.menace[c] = int32(len(s.menaces))
		}
	}
}

// spared estimates the share of a weapon's damage that some cover takes off.
func spared(cover rules.Cover, weapon *rules.Weapon) float32 {
	if cover == (rules.Cover{}) {
		return 0
	}
	hits := max(min(weapon.Accuracy-cover.Evasion, 1), 0) / min(weapon.Accuracy, 1)
	harm := max(1-float64(cover.Flat+cover.Defence)/float64(slices.Max(weapon.Against)), 0)
	return float32(1 - hits*harm*(1-cover.Share))
}

// Menaced reports whether an enemy could strike a cell next turn. It follows Watch.
func (s *Scene) Menaced(c board.Cell) bool { return s.menace[c] != 0 }

// danger is what a unit stands to lose on a cell next turn, were one enemy's health as given.
func (m *Marshal) danger(unit int32, c board.Cell, health, wounded, woundedHealth int32) float32 {
	w := m.t.World
	u := &w.Units[unit]
	fitness := min(float32(health)/float32(m.Rules.Units[u.Type].Health), 1)
	worth, sheltered := max(m.Worth[unit], tiny), m.t.Shelters() && !m.t.Gaits[u.Type].Flies
	var worst, sum float32
	for link := m.menace[c]; link != 0; link = m.menaces[link-1].next {
		l := &m.menaces[link-1]
		foe, left := &m.foes[l.enemy], w.Units[l.enemy].Health
		if l.enemy == wounded {
			left = woundedHealth
		}
		if left <= 0 {
			continue
		}
		dealt := foe.dealt[u.Type]
		if sheltered {
			dealt *= 1 - l.shelter
		}
		// What the enemy would lose by the attack is set against it.
		if dealt -= foe.returned[u.Type] * m.Worth[l.enemy] / worth * fitness; dealt <= 0 {
			continue
		}
		if health := float32(left); health < foe.health {
			dealt *= 1 - 2*m.Fades*(1-health/foe.health)
		}
		if sum += dealt; dealt > worst {
			worst = dealt
		}
	}
	lost := (worst + crowding*(sum-worst)) * m.Exposure[u.Type][w.Terrain[c]] * float32(m.Rules.Units[u.Type].Health)
	return m.value(unit, health) - m.value(unit, health-int32(min(lost, float32(health))))
}

// lurking is what a unit risks on a cell from enemies in the fog ahead of it: less in cover, and more beside friends if blasts are about.
func (m *Marshal) lurking(unit int32, c board.Cell, health int32) float32 {
	w := m.t.World
	u := &w.Units[unit]
	risk := m.Exposure[u.Type][w.Terrain[c]]
	if weapon := m.Rules.Kits[u.Type].Weapon; m.t.Shelters() && m.aims[unit].gain != 0 && weapon != nil && weapon.Mends == nil {
		risk *= 1 - spared(m.t.Shelter(c, m.aims[unit].goal), weapon)
	}
	if m.Blasts {
		m.aimed = w.Board.AppendWithin(m.aimed[:0], c, board.Radius{Steps: 2})
		for _, near := range m.aimed {
			if other := m.t.UnitAt(near); other != world.Nobody && other != unit && w.Units[other].Side == u.Side {
				risk += huddling / float32(max(w.Board.Steps(c, near), 1))
			}
		}
	}
	return unseen * risk * m.value(unit, health)
}

// peril is what a unit that decides the game risks on a cell, were every enemy that can to go for it and have some luck.
func (m *Marshal) peril(unit int32, c board.Cell, health, wounded, woundedHealth int32) float32 {
	w := m.t.World
	u := &w.Units[unit]
	if !m.Vital(u) {
		return 0
	}
	var sum float32
	for link := m.menace[c]; link != 0; link = m.menaces[link-1].next {
		l := &m.menaces[link-1]
		other := &w.Units[l.enemy]
		if l.enemy == wounded && woundedHealth > 0 || l.enemy != wounded && other.Health > 0 {
			sum += m.foes[l.enemy].dealt[u.Type] * (1 - l.shelter)
		}
	}
	share := sum * m.Exposure[u.Type][w.Terrain[c]] * float32(m.Rules.Units[u.Type].Health) / float32(health)
	share *= share * share
	share *= share // the chance of its death rises steeply as the average damage nears its health
	return m.Protect * m.Worth[unit] * share / (share + 1)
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

package sortie

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// Push is the share of its worth that a unit gains by a turn's march on the enemy, unless the planner says otherwise.
	Push = 0.08
	// Haste is the share of a site's prize that a turn's march on it gains.
	Haste = 0.12
)

const attend = "keep up with the friends that it helps"

// aim is where a unit is going, and what each point of movement that way gains.
type aim struct {
	outlook
	gain, near float32 // there is nothing to gain within near
	start      float32 // the movement that it takes from where the unit began
	reason     string
}

// Pace is the movement that a unit has in a turn, or 1 if it has none.
func (s *Scene) Pace(unit int32) float32 { return float32(max(s.Start.Steps(&s.World.Units[unit]), 1)) }

// Aim sends the free units to the goals in a survey. One with no goal makes for the nearest site
// that it can take, or else the nearest enemy that it can hurt.
func (s *Scene) Aim(survey []*api.Report) {
	goals := make([]*api.Goal, len(s.World.Units))
	for _, report := range survey {
		for _, goal := range report.GetGoals() {
			if other := goals[goal.GetUnit()]; other == nil || goal.GetTier() > other.GetTier() {
				goals[goal.GetUnit()] = goal
			}
		}
	}
	var marchers []int32
	for _, unit := range s.Free {
		goal, u := goals[unit], &s.World.Units[unit]
		if goal == nil {
			goal = s.Nearest(unit)
		}
		if goal == nil || s.Start.Steps(u) == 0 {
			continue
		}
		to := board.Cell(goal.GetCell())
		a := aim{outlook: outlook{goal: to}, gain: goal.GetGain(), reason: goal.GetReason()}
		if other, weapon := s.Start.UnitAt(to), s.Rules.Kits[u.Type].Weapon; other != world.Nobody && weapon != nil &&
			s.Start.Foes(s.Side, s.World.Units[other].Side) {
			a.near = float32(s.Start.Range(u, weapon).Extent())
			if s.Rules.Opaque != 0 && !weapon.Arcs { // being near is no use without a line of fire
				a.near = float32(max(weapon.MinRange, 1))
			}
		} else if other != world.Nobody && other != unit && goal.GetReason() == attend {
			a.near = 2
		}
		s.aims[unit], marchers = a, append(marchers, unit)
	}
	s.chart(marchers)
}

// Charge sends every free unit at the nearest enemy that it can hurt, and makes sites worth nothing.
func (s *Scene) Charge() {
	clear(s.Prize)
	s.Aim(nil)
}

// Nearest is the goal of a unit that nobody directs. It is nil if there is nowhere to go.
func (s *Scene) Nearest(unit int32) *api.Goal {
	w, u := s.World, &s.World.Units[unit]
	goal := func(c board.Cell, gain float32, reason string) *api.Goal {
		return &api.Goal{Unit: unit, Cell: int32(c), Gain: gain / s.Pace(unit), Reason: reason}
	}
	if w.DirectiveOf(u).Guards != 0 {
		for _, enemy := range s.NearestEnemies(u.Cell, 1, func(enemy *world.Unit) bool { return w.Prefers(u, enemy) }) {
			return goal(w.Units[enemy].Cell, s.Worth[unit]*Push, "meet an enemy near what it guards")
		}
		return nil
	}
	if depot := s.Depot(unit); depot != board.Nowhere {
		return goal(depot, s.Worth[unit]*Push, "go for ammunition")
	}
	for _, site := range s.NearestPrizes(unit, 1, func(site int32) bool {
		there := s.Start.UnitAt(w.Sites[site].Cell)
		return s.Prize[site] > 0 && (there == world.Nobody || there == unit)
	}) {
		return goal(w.Sites[site].Cell, s.Prize[site]*Haste, "make for the nearest site")
	}
	if ward := s.Ward(unit); ward != world.Nobody {
		return goal(w.Units[ward].Cell, s.Rules.WorthOf(w, u)*Push, attend)
	}
	switch {
	case s.Vital(u):
	case len(s.Enemies) > 0:
		for _, enemy := range s.NearestEnemies(u.Cell, 1, func(enemy *world.Unit) bool { return s.Deals(u)[enemy.Type] > 0 }) {
			return goal(w.Units[enemy].Cell, s.Worth[unit]*Push, "close on the nearest enemy")
		}
	default:
		for _, site := range s.NearestSites(unit, 1, func(site int32) bool {
			return w.Sites[site].Side != world.Nobody && s.Start.Foes(s.Side, w.Sites[site].Side)
		}) {
			return goal(w.Sites[site].Cell, s.Worth[unit]*Push, "advance on the enemy's ground")
		}
	}
	return nil
}

// Depot gives the nearest site at which a unit that is of little use without ammunition could get more, or Nowhere.
func (s *Scene) Depot(unit int32) board.Cell {
	w, u := s.World, &s.World.Units[unit]
	if !s.Dry(u) || sum(s.dry[u.Type]) > sum(s.Dealt[u.Type])*0.6 {
		return board.Nowhere
	}
	for _, site := range s.NearestSites(unit, 1, func(i int32) bool {
		site := &w.Sites[i]
		there := s.Start.UnitAt(site.Cell)
		return site.Side == s.Side && s.Supplies[site.Type] && (there == world.Nobody || there == unit) && w.MaySend(u, site.Cell)
	}) {
		return w.Sites[site].Cell
	}
	return board.Nowhere
}

func sum(values []float32) (total float32) {
	for _, v := range values {
		total += v
	}
	return total
}

// Ward gives the friend that a unit should follow, or Nobody. It is for one that heals or boosts and does not go
// looking for a fight: the friend most hurt or, failing that, the one nearest an enemy.
func (s *Scene) Ward(unit int32) int32 {
	w, u := s.World, &s.World.Units[unit]
	if s.Aid[u.Type] == 0 || !s.Vital(u) && slices.Max(s.Deals(u)) > s.Aid[u.Type] {
		return world.Nobody
	}
	front := u.Cell
	for _, enemy := range s.NearestEnemies(u.Cell, 1, func(*world.Unit) bool { return true }) {
		front = w.Units[enemy].Cell
	}
	best, most := int32(world.Nobody), float32(0)
	for i := range w.Units {
		friend := &w.Units[i]
		if friend.Side != s.Side || friend.Health <= 0 || s.Aid[friend.Type] > 0 || !w.MaySend(u, friend.Cell) {
			continue
		}
		hurt := max(1-float32(friend.Health)/float32(s.Rules.FullHealth(w, friend)), 0)
		if need := (0.2 + hurt) / float32(4+w.Board.Steps(friend.Cell, front)+w.Board.Steps(friend.Cell, u.Cell)/2); need > most {
			best, most = int32(i), need
		}
	}
	return best
}

// pull is what being on a cell is worth to a unit for its goal's sake. It is 0 where the unit started.
func (s *Scene) pull(unit int32, c board.Cell) float32 {
	a := &s.aims[unit]
	if a.gain == 0 {
		return 0
	}
	return a.gain * (max(a.start, a.near) - max(a.from(s.World.Board, c), a.near))
}

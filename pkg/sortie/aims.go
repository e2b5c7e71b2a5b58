package sortie

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// fieldCells bounds the cells of all a turn's fields. Past it, distances are taken as the crow flies.
	fieldCells = 1 << 20
	// Far is added to the distance of a cell from which there is no way.
	Far = 1000
	// Push is the share of its worth that a unit gains by a turn's march on the enemy, unless the planner says otherwise.
	Push = 0.08
	// Haste is the share of a site's prize that a turn's march on it gains.
	Haste = 0.12
)

// aim is where a unit is going, and what each point of movement that way gains.
type aim struct {
	Field
	gain, near float32 // there is nothing to gain within near
	reason     string
}

// Field is the cost of getting to one cell, for one way of moving.
type Field struct {
	board *board.Board
	goal  board.Cell
	costs []float32 // by cell; nil for the crow's flight
}

// From gives the movement that it takes from a cell.
func (f *Field) From(c board.Cell) float32 {
	if f.costs == nil {
		return float32(f.board.Steps(c, f.goal))
	}
	if cost := f.costs[c]; cost >= 0 {
		return cost
	}
	return Far + float32(f.board.Steps(c, f.goal))
}

// atlas keeps a turn's maps and fields, shared by the unit types that move alike.
type atlas struct {
	maps   map[path.Costs]*path.Map
	fields map[fieldKey][]float32
}

type fieldKey struct {
	on   *path.Map
	goal board.Cell
}

// Field measures the way to a cell for a unit type, over the terrain alone. If the type cannot enter
// the cell, it measures the way to those near it.
func (s *Scene) Field(unitType int32, goal board.Cell) Field {
	w, costs := s.World, &s.Start.Gaits[unitType].Costs
	f := Field{board: w.Board, goal: goal}
	if s.maps == nil {
		s.maps, s.fields = map[path.Costs]*path.Map{}, map[fieldKey][]float32{}
	}
	m := s.maps[*costs]
	if f.costs = s.fields[fieldKey{m, goal}]; f.costs != nil || len(s.fields)*w.Board.Size >= fieldCells {
		return f
	}
	if m == nil {
		m = path.NewMap(w.Board, w.Terrain, path.Movement{Costs: *costs, CutCorners: true, EqualDiagonals: true})
		s.maps[*costs] = m
	}
	var ends []board.Cell
	for steps := int32(0); len(ends) == 0 && steps <= 3; steps++ {
		ends = slices.DeleteFunc(w.Board.AppendWithin(ends, goal, board.Radius{Steps: steps}), func(c board.Cell) bool {
			return costs[w.Terrain[c]] == 0
		})
	}
	finder := m.Finder()
	defer finder.Release()
	f.costs = slices.Repeat([]float32{-1}, w.Board.Size)
	for _, c := range finder.Gather(ends, math.Inf(1)) {
		f.costs[c] = float32(finder.Distance(c))
	}
	s.fields[fieldKey{m, goal}] = f.costs
	return f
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
	for _, unit := range s.Free {
		goal, u := goals[unit], &s.World.Units[unit]
		if goal == nil {
			goal = s.Nearest(unit)
		}
		if goal == nil || s.Start.Steps(u) == 0 {
			continue
		}
		to := board.Cell(goal.GetCell())
		a := aim{Field: s.Field(u.Type, to), gain: goal.GetGain(), reason: goal.GetReason()}
		if other, weapon := s.Start.UnitAt(to), s.Rules.Kits[u.Type].Weapon; other != world.Nobody && weapon != nil &&
			s.Start.Foes(s.Side, s.World.Units[other].Side) {
			a.near = float32(s.Start.Range(u, weapon).Extent())
		}
		s.aims[unit] = a
	}
}

// Charge sends every free unit at the nearest enemy that it can hurt, and makes sites worth nothing.
func (s *Scene) Charge() {
	clear(s.Prize)
	s.Aim(nil)
}

// Nearest is the goal of a unit that nobody directs. It is nil if there is nowhere to go.
func (s *Scene) Nearest(unit int32) (goal *api.Goal) {
	w, u := s.World, &s.World.Units[unit]
	least := int32(math.MaxInt32)
	consider := func(c board.Cell, gain float32, reason string) {
		if steps := w.Board.Steps(u.Cell, c); steps < least {
			least, goal = steps, &api.Goal{Unit: unit, Cell: int32(c), Gain: gain / s.Pace(unit), Reason: reason}
		}
	}
	if w.DirectiveOf(u).Guards != 0 {
		for _, enemy := range s.Enemies {
			if other := &w.Units[enemy]; w.Prefers(u, other) {
				consider(other.Cell, s.Worth[unit]*Push, "meet an enemy near what it guards")
			}
		}
		return goal
	}
	for i := range w.Sites {
		c := w.Sites[i].Cell
		if there := s.Start.UnitAt(c); s.Prize[i] > 0 && w.MaySend(u, c) && s.Start.Prize(unit, c) != nil && (there == world.Nobody || there == unit) {
			consider(c, s.Prize[i]*Haste, "make for the nearest site")
		}
	}
	if goal != nil || s.VitalUnit[u.Type] {
		return goal
	}
	for _, enemy := range s.Enemies {
		if other := &w.Units[enemy]; s.Dealt[u.Type][other.Type] > 0 {
			consider(other.Cell, s.Worth[unit]*Push, "close on the nearest enemy")
		}
	}
	for i := 0; i < len(w.Sites) && len(s.Enemies) == 0; i++ {
		if site := &w.Sites[i]; site.Side != world.Nobody && s.Start.Foes(s.Side, site.Side) {
			consider(site.Cell, s.Worth[unit]*Push, "advance on the enemy's ground")
		}
	}
	return goal
}

// pull is what being on a cell is worth to a unit for its goal's sake. It is 0 where the unit started.
func (s *Scene) pull(unit int32, c board.Cell) float32 {
	a := &s.aims[unit]
	if a.gain == 0 {
		return 0
	}
	return a.gain * (max(a.From(s.World.Units[unit].Cell), a.near) - max(a.From(c), a.near))
}

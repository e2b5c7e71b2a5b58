package sample

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// cluster groups the units that could hit one another next turn. Friends that could step onto one
// cell are kept together too, so that no two engagements want the same cell.
func (th *theatre) cluster() (groups [][]int32) {
	units := th.World.Units
	grouped := make([]bool, len(units))
	contacts := make([][]int32, len(units))
	for i := range int32(len(units)) {
		if !th.Rules.Foes(th.Side, units[i].Side) || units[i].Age > 0 {
			continue
		}
		meetsOurs := false
		th.eachContact(i, func(other int32) {
			if !th.Rules.Foes(th.Side, units[other].Side) {
				contacts[i], meetsOurs = append(contacts[i], other), meetsOurs || units[other].Side == th.Side
			}
		})
		if !meetsOurs {
			contacts[i] = nil
		}
		for _, other := range contacts[i] {
			contacts[other] = append(contacts[other], i)
		}
	}
	for i := range int32(len(units)) {
		if grouped[i] || len(contacts[i]) == 0 {
			continue
		}
		var group []int32
		join := func(unit int32) {
			if !grouped[unit] && len(contacts[unit]) > 0 {
				grouped[unit], group = true, append(group, unit)
			}
		}
		join(i)
		for next := 0; next < len(group); next++ { //nolint:intrange // the group grows meanwhile
			unit := group[next]
			for _, other := range contacts[unit] {
				join(other)
			}
			th.standing.Near(th.board, units[unit].Cell, board.Radius{Steps: 2}, join)
		}
		groups = append(groups, group)
	}
	return groups
}

// eachContact visits the enemies that could be in range of a unit after a step each.
func (th *theatre) eachContact(unit int32, visit func(other int32)) {
	units := th.World.Units
	th.standing.Near(th.board, units[unit].Cell, th.contactRadius(), func(other int32) {
		if th.Rules.Foes(units[unit].Side, units[other].Side) && units[other].Age == 0 && th.couldMeet(unit, other) {
			visit(other)
		}
	})
}

// contactRadius holds every cell from which two steps could come within range.
func (th *theatre) contactRadius() board.Radius {
	r := th.combat.Range
	if r.Steps > 0 {
		return board.Radius{Steps: r.Steps + 2}
	}
	reach := math.Sqrt(float64(r.Squared)) + 2
	if th.board.Ways == 8 {
		reach += 2*math.Sqrt2 - 2
	}
	return board.Radius{Squared: int32(reach*reach + 1e-6)}
}

func (th *theatre) couldMeet(unit, other int32) bool {
	for way := range th.board.Ways + 1 {
		from := th.footing.Step(unit, way)
		for otherWay := 0; from != board.Nowhere && otherWay <= th.board.Ways; otherWay++ {
			if to := th.footing.Step(other, otherWay); to != board.Nowhere && th.board.Within(from, to, th.combat.Range) {
				return true
			}
		}
	}
	return false
}

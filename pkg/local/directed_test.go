package local_test

import (
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// direct gives about half of a side's units a directive of any kind, and limits its spending.
func (m medley) direct(file *games.File, seen *api.Observation, side int32) {
	units := seen.GetUnits()
	for _, unit := range units {
		other := units[m.IntN(len(units))]
		mark := &api.Mark{X: other.GetX(), Y: other.GetY(), Node: other.GetNode(), Range: &api.Radius{Steps: int32(m.IntN(4))}}
		if other != unit && m.IntN(2) == 0 {
			mark = &api.Mark{Unit: other.Id, Range: mark.GetRange()}
		}
		unit.Directive = []*api.Directive{
			{Post: &api.Directive_HandsOff{HandsOff: true}}, {Post: &api.Directive_GoTo{GoTo: mark}},
			{Post: &api.Directive_Guard{Guard: mark}}, {Post: &api.Directive_StayNear{StayNear: mark}}, {}, {}, {},
		}[m.IntN(7)]
		if enemy := units[m.IntN(len(units))]; file.Rules.Foes(side, enemy.GetSide()) && file.Rules.Allows(world.Strike) {
			unit.Directive.PreferTarget = enemy.Id
		}
	}
	for _, holdings := range seen.GetSides() {
		holdings.ReservedMoney, holdings.BannedBuilds = int32(m.IntN(4)), m.some(file.Rules.UnitNames[0])
	}
}

// checkDirected fails unless some orders keep to what an observation directs.
func checkDirected(t *testing.T, file *games.File, seen *api.Observation, orders []*api.Order) {
	t.Helper()
	b, err := board.Shared(file.Rules.Topology, file.Spec.GetBoard())
	stage.Must(t, err)
	for _, order := range orders {
		var unit *api.Unit
		if i := slices.IndexFunc(seen.GetUnits(), func(u *api.Unit) bool { return order.Unit != nil && u.GetId() == order.GetUnit() }); i >= 0 {
			unit = seen.GetUnits()[i]
		}
		if unit.GetDirective().GetHandsOff() {
			t.Fatalf("%v is hands off, but has the order %v", unit, order)
		}
		for _, action := range order.GetActions() {
			if leaves(b, unit, action.GetMove()) {
				t.Fatalf("%v leaves its range by %v", unit, order)
			}
			for _, holdings := range seen.GetSides() {
				if slices.Contains(holdings.GetBannedBuilds(), action.GetBuild().GetType()) && (unit == nil || unit.GetSide() == holdings.GetSide()) &&
					(unit != nil || holdings.GetSide() == seen.GetActiveSide()) {
					t.Fatalf("%v builds what %v bans", order, holdings)
				}
			}
		}
	}
}

// leaves reports whether a move takes a unit out of the range of a place that it is to stay near.
func leaves(b *board.Board, unit *api.Unit, to *api.Position) bool {
	mark := unit.GetDirective().GetStayNear()
	if to == nil || mark == nil || mark.Unit != nil {
		return false
	}
	centre, steps := b.At(mark.GetX(), mark.GetY()), mark.GetRange().GetSteps()
	return b.Steps(centre, b.At(unit.GetX(), unit.GetY())) <= steps && b.Steps(centre, b.At(to.GetX(), to.GetY())) > steps
}

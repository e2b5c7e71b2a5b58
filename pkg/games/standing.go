package games

import (
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/direct"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// standingOrders is the directives of a game file's start, which each side is given again every turn.
type standingOrders struct {
	units map[int32]*api.Directive // by id
	sides []*api.Side
}

func newStandingOrders(r *rules.Rules, w *world.World, start *api.Observation) (standingOrders, error) {
	orders := standingOrders{sides: start.GetSides()}
	for side := range int32(len(w.Sides)) {
		if _, err := direct.Read(r, w, side, start, time.Time{}); err != nil {
			return orders, err
		}
	}
	for i, unit := range start.GetUnits() {
		if unit.GetDirective() != nil {
			if orders.units == nil {
				orders.units = map[int32]*api.Directive{}
			}
			orders.units[w.Units[i].ID] = unit.GetDirective()
		}
	}
	return orders, nil
}

// add puts a side's own directives into what it is shown.
func (o standingOrders) add(seen *api.Observation, side int32) {
	for i := 0; o.units != nil && i < len(seen.GetUnits()); i++ {
		if unit := seen.GetUnits()[i]; unit.GetSide() == side {
			unit.Directive = o.units[unit.GetId()]
		}
	}
	for _, given := range o.sides {
		for _, shown := range seen.GetSides() {
			if given.GetSide() == side && shown.GetSide() == side {
				shown.ReservedMoney, shown.BannedBuilds = given.GetReservedMoney(), given.GetBannedBuilds()
			}
		}
	}
}

package gateway

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// picture gathers what the engines saw, in the caller's terms.
func (d *Decision) picture() *api.Picture {
	out, reports := new(api.Picture), slices.Concat(d.Survey, d.Refinement)
	for _, report := range reports {
		for _, overlay := range report.GetOverlays() {
			out.Heat = slices.DeleteFunc(out.Heat, func(h *api.Heat) bool { return h.GetName() == overlay.GetName() })
			out.Heat = append(out.Heat, &api.Heat{Name: overlay.GetName(), Levels: overlay.GetLevels()})
		}
		for _, squad := range report.GetSquads() {
			out.Squads = append(out.Squads, &api.Group{Units: d.ids(append([]int32{squad.GetLeader()}, squad.GetFollowers()...))})
		}
		if len(report.GetEngagements()) > 0 {
			out.Engagements = nil // a refinement's replace the survey's
		}
		for _, e := range report.GetEngagements() {
			out.Engagements = append(out.Engagements, &api.Group{Units: d.ids(e.GetUnits()), Odds: e.GetOdds()})
		}
		out.Threats = append(out.Threats, d.positions(report.GetThreats())...)
	}
	out.Errands = d.errands(reports)
	return out
}

// errands gives each unit's goal and route. Where it has several goals, that is the one to which its
// route leads or, with no route, the one for which it was given its order.
func (d *Decision) errands(reports []*api.Report) (errands []*api.Errand) {
	n := len(d.World.Units)
	goals, routes, reasons := make([][]*api.Goal, n), make([][]int32, n), make([]string, n)
	for _, c := range d.Choices {
		if c.Unit != world.Nobody {
			reasons[c.Unit] = c.Reason
		}
	}
	for _, report := range reports {
		for _, goal := range report.GetGoals() {
			goals[goal.GetUnit()] = append(goals[goal.GetUnit()], goal)
		}
		for _, route := range report.GetRoutes() {
			routes[route.GetUnit()] = route.GetCells()
		}
	}
	for unit, route := range routes {
		candidates := goals[unit]
		if len(route) > 0 {
			end := board.Cell(route[len(route)-1])
			candidates = slices.DeleteFunc(candidates, func(g *api.Goal) bool { return !d.adjoin(end, board.Cell(g.GetCell())) })
			if len(candidates) == 0 {
				candidates = []*api.Goal{{Cell: int32(end)}}
			}
		}
		if len(candidates) == 0 {
			continue
		}
		goal := slices.MaxFunc(candidates, func(a, b *api.Goal) int {
			return cmp.Or(
				cmp.Compare(world.Flag(a.GetReason() == reasons[unit]), world.Flag(b.GetReason() == reasons[unit])),
				cmp.Compare(world.Flag(a.GetGain() != 0), world.Flag(b.GetGain() != 0)),
				cmp.Compare(a.GetTier(), b.GetTier()), cmp.Compare(a.GetGain(), b.GetGain()),
			)
		})
		errands = append(errands, &api.Errand{
			Unit: d.World.Units[unit].ID, Goal: d.World.Board.Position(board.Cell(goal.GetCell())),
			Reason: goal.GetReason(), Route: d.positions(route),
		})
	}
	return errands
}

// adjoin reports whether a route that ends on one cell has reached another, which may be blocked.
func (d *Decision) adjoin(a, b board.Cell) bool {
	return a == b || !d.World.Board.IsGraph() && d.World.Board.Steps(a, b) == 1
}

func (d *Decision) ids(units []int32) []int32 {
	ids := make([]int32, len(units))
	for i, unit := range units {
		ids[i] = d.World.Units[unit].ID
	}
	return ids
}

func (d *Decision) positions(cells []int32) []*api.Position {
	positions := make([]*api.Position, len(cells))
	for i, c := range cells {
		positions[i] = d.World.Board.Position(board.Cell(c))
	}
	return positions
}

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

// errands joins the goal that each unit follows to its route. Either may be missing.
func (d *Decision) errands(reports []*api.Report) (errands []*api.Errand) {
	goals, routes := make([]*api.Goal, len(d.World.Units)), make([][]int32, len(d.World.Units))
	for _, report := range reports {
		for _, goal := range report.GetGoals() {
			best := goals[goal.GetUnit()]
			rank := cmp.Or(
				cmp.Compare(world.Flag(goal.GetGain() != 0), world.Flag(best.GetGain() != 0)),
				cmp.Compare(goal.GetTier(), best.GetTier()), cmp.Compare(goal.GetGain(), best.GetGain()),
			)
			if best == nil || rank > 0 {
				goals[goal.GetUnit()] = goal
			}
		}
		for _, route := range report.GetRoutes() {
			routes[route.GetUnit()] = route.GetCells()
		}
	}
	for unit, goal := range goals {
		errand := &api.Errand{Unit: d.World.Units[unit].ID, Reason: goal.GetReason(), Route: d.positions(routes[unit])}
		switch {
		case goal != nil:
			errand.Goal = d.World.Board.Position(board.Cell(goal.GetCell()))
		case len(routes[unit]) > 0:
			errand.Goal = errand.GetRoute()[len(routes[unit])-1]
		default:
			continue
		}
		errands = append(errands, errand)
	}
	return errands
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

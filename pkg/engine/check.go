package engine

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Limits on a report.
const (
	MaxNotes      = 64 << 10
	maxPlanOrders = 10 * world.MaxUnits
	maxGain       = 1e12
)

// Orders reads a plan's orders. It gives none for a plan that CheckReport would refuse.
func Orders(plan *api.Plan) []world.Order {
	orders, _ := world.UnpackRows[world.Order]("orders", plan.GetOrders(), maxPlanOrders)
	return orders
}

// Share is what the ith of a plan's n orders gains.
func Share(plan *api.Plan, i, n int) float32 {
	if gains := plan.GetGains(); len(gains) == n {
		return gains[i]
	}
	return plan.GetGain() / float32(n)
}

// CheckReport refuses a report that points outside the world, so that its readers need not check.
func CheckReport(c *world.Catalog, w *world.World, r *api.Report) error {
	units := func(indexes ...int32) bool { return allBelow(indexes, len(w.Units)) }
	cells := func(indexes ...int32) bool { return allBelow(indexes, w.Board.Size) }
	for _, part := range []struct {
		field string
		sound bool
	}{
		{"notes", len(r.GetNotes()) <= MaxNotes},
		{"threats", cells(r.GetThreats()...)},
		{"plans", all(r.GetPlans(), func(p *api.Plan) bool { return soundPlan(c, w, p) })},
		{"pulls", all(r.GetPulls(), func(p *api.Pull) bool {
			return units(p.GetUnits()...) && len(p.GetGains()) == len(p.GetUnits())*(w.Board.Ways+1) && all(p.GetGains(), finite)
		})},
		{"goals", all(r.GetGoals(), func(g *api.Goal) bool { return units(g.GetUnit()) && cells(g.GetCell()) && finite(g.GetGain()) })},
		{"engagements", all(r.GetEngagements(), func(e *api.Engagement) bool { return units(e.GetUnits()...) })},
		{"squads", all(r.GetSquads(), func(s *api.Squad) bool { return units(s.GetLeader()) && units(s.GetFollowers()...) })},
		{"routes", all(r.GetRoutes(), func(route *api.Route) bool { return units(route.GetUnit()) && cells(route.GetCells()...) })},
		{"overlays", all(r.GetOverlays(), func(o *api.Overlay) bool { return len(o.GetLevels()) == w.Board.Size })},
	} {
		if !part.sound {
			return fault.At(part.field, "they do not fit this turn's world")
		}
	}
	return nil
}

func soundPlan(c *world.Catalog, w *world.World, plan *api.Plan) bool {
	orders, reasons := Orders(plan), len(plan.GetReasons())
	whole := len(orders) > 0 || len(plan.GetOrders().GetValues()) == 0
	return whole && finite(plan.GetGain()) && all(plan.GetGains(), finite) && (reasons == 1 || reasons == len(orders)) &&
		all(orders, func(o world.Order) bool { return c.CheckOrder(w, &o) == nil })
}

func all[T any](items []T, sound func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !sound(item) })
}

func allBelow(indexes []int32, limit int) bool {
	return all(indexes, func(i int32) bool { return uint(i) < uint(limit) })
}

func finite(gain float32) bool { return math.Abs(float64(gain)) <= maxGain }

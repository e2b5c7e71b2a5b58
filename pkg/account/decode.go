package account

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	maxOrders = 10 * world.MaxUnits
	// maxRows bounds all the tables of a turn's proposals together, since a row may take no bytes at all.
	maxRows = 1 << 20
	// A wave has a report from each engine, and a report a pull for each reason.
	maxReports, maxPulls = 8, 256
)

// Account is an account that has been read but not yet checked against a world.
type Account struct{ in *api.Account }

// Decode reads an account.
func Decode(data []byte) (Account, error) {
	a := Account{new(api.Account)}
	return a, mesh.Decode(data, a.in)
}

// Choices gives the orders, for a world that begins with the observed units.
func (a Account) Choices(c *world.Catalog, w *world.World) ([]Choice, error) {
	limit := min(maxOrders, 100*(len(w.Units)+10))
	orders, ordersErr := UnfoldRows[world.Order](a.in.GetOrders(), limit)
	credits, creditsErr := Unfold(a.in.GetCredits(), creditColumns, limit)
	if err := cmp.Or(ordersErr, creditsErr); err != nil {
		return nil, fault.In("orders", err)
	}
	if len(credits) != creditColumns*len(orders) {
		return nil, fault.At("credits", "they do not match the orders")
	}
	choices := make([]Choice, len(orders))
	for i, o := range orders {
		restore(w, &o)
		credit := credits[i*creditColumns:]
		choices[i] = Choice{o, a.phrase(credit[0]), a.phrase(credit[1]), lengthen(credit[2])}
		if err := cmp.Or(c.CheckOrder(w, &o), fault.Range("gain", float64(choices[i].Gain), -math.MaxFloat32, math.MaxFloat32)); err != nil {
			return nil, fault.InItem("orders", i, err)
		}
	}
	return choices, nil
}

func (a Account) phrase(place int32) string {
	if phrases := a.in.GetPhrases(); uint(place) < uint(len(phrases)) {
		return phrases[place]
	}
	return ""
}

// Reports gives the engines' proposals. One that does not fit the world is left out: a later release
// may remember other units than the one that wrote it.
func (a Account) Reports(c *world.Catalog, w *world.World) (survey, refinement []*api.Report) {
	left := maxRows
	unfold := func(in *api.Columns, columns int) []int32 {
		values, _ := Unfold(in, columns, left) // past the limit, a table reads as empty
		left -= len(values) / columns
		return values
	}
	wave := func(all []*api.Proposals) (reports []*api.Report) {
		for _, p := range all[:min(len(all), maxReports)] {
			if report := a.report(p, w, unfold); engine.CheckReport(c, w, report) == nil {
				reports = append(reports, report)
			}
		}
		return reports
	}
	return wave(a.in.GetSurvey()), wave(a.in.GetRefinement())
}

func (a Account) plans(p *api.Proposals, w *world.World, unfold func(*api.Columns, int) []int32) (plans []*api.Plan) {
	if max(p.GetPlans().GetRows(), p.GetOrders().GetRows()) > maxOrders {
		return nil
	}
	orders := rowsOf[world.Order](unfold(p.GetOrders(), world.ColumnsOf[world.Order]()))
	reasons := unfold(p.GetReasons(), 1)
	for head := range slices.Chunk(unfold(p.GetPlans(), planColumns), planColumns) {
		count := int(head[0])
		if count < 0 || count > min(len(orders), len(reasons)) {
			break
		}
		plan := &api.Plan{Gain: lengthen(head[1]), Tier: head[2]}
		for i := range count {
			restore(w, &orders[i])
			plan.Reasons = append(plan.Reasons, a.phrase(reasons[i]))
		}
		plan.Orders = world.PackRows(orders[:count])
		plans, orders, reasons = append(plans, plan), orders[count:], reasons[count:]
	}
	return plans
}

// restore turns an order's offsets back into cells, if its unit exists.
func restore(w *world.World, o *world.Order) {
	if uint(o.Unit) < uint(len(w.Units)) {
		shift(o, w.Units[o.Unit].Cell)
	}
}

func (a Account) report(p *api.Proposals, w *world.World, unfold func(*api.Columns, int) []int32) *api.Report {
	in := p.GetReport()
	out := &api.Report{
		Engine: in.GetEngine(), Squads: in.GetSquads(),
		Threats: unfold(p.GetThreats(), 1), Plans: a.plans(p, w, unfold),
	}
	for row := range slices.Chunk(unfold(p.GetEngagements(), fightColumns), fightColumns) {
		if n := len(out.GetEngagements()); n == 0 || int(row[0]) >= n {
			out.Engagements = append(out.Engagements, &api.Engagement{Odds: lengthen(row[2])})
		}
		last := out.GetEngagements()[len(out.GetEngagements())-1]
		last.Units = append(last.Units, row[1])
	}
	if p.GetGoals().GetRows() <= maxOrders {
		for g := range slices.Chunk(unfold(p.GetGoals(), goalColumns), goalColumns) {
			out.Goals = append(out.Goals, &api.Goal{Unit: g[0], Cell: g[1], Gain: lengthen(g[2]), Tier: g[3], Reason: a.phrase(g[4])})
		}
	}
	for _, rounded := range p.GetPulls()[:min(len(p.GetPulls()), maxPulls)] {
		units, levels := unfold(rounded.GetUnits(), pullColumns), rounded.GetLevels()
		pull := &api.Pull{Reason: a.phrase(rounded.GetReason())}
		for row := range slices.Chunk(units, pullColumns) {
			pull.Units = append(pull.Units, row[0])
			for _, level := range levels[len(pull.GetGains()):][:len(levels)/(len(units)/pullColumns)] {
				pull.Gains = append(pull.Gains, float32(int8(level))*lengthen(row[1]<<1)/topLevel)
			}
		}
		out.Pulls = append(out.Pulls, pull)
	}
	return out
}

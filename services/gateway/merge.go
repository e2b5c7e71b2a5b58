package gateway

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// choice is an order that won, and why. It may be to hold.
type choice struct {
	world.Order
	engine, reason string
	gain           float32
	offer          string // the name of the offer that it takes up, if any
}

// merge turns proposals into legal orders. It changes nothing. Plans are taken whole, best first,
// while their units are free; the other units are matched to cells by their pulls.
// The offers that take no unit's turn are given apart.
func (t *turn) merge() (choices []choice, free []world.Offer) {
	planned, reports := takePlans(t.rules, t.shown, t.side, t.survey, t.refinement), slices.Concat(t.survey, t.refinement)
	if t.direction != nil {
		return t.mergeDirected(planned, reports)
	}
	return mergeWith(t.rules, t.world, t.side, planned, reports, t.offers)
}

// complete adds steps to the orders that were taken whole, and keeps the legal ones.
func complete(r *rules.Rules, w *world.World, side int32, choices []choice, reports []*api.Report) []choice {
	if move := rules.Find[*rules.Move](r); move != nil {
		choices = matchSteps(r, w, side, move, keepLegal(r, w, side, choices), reports)
	}
	return keepLegal(r, w, side, choices)
}

func takePlans(r *rules.Rules, w *world.World, side int32, waves ...[]*api.Report) (choices []choice) {
	type proposal struct {
		*api.Plan
		engine string
		wave   int
	}
	var proposals []proposal
	for wave, reports := range waves {
		for _, report := range reports {
			for _, plan := range report.GetPlans() {
				if !plan.GetAside() {
					proposals = append(proposals, proposal{plan, report.GetEngine(), wave})
				}
			}
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int {
		return cmp.Or(cmp.Compare(b.GetTier(), a.GetTier()), cmp.Compare(b.wave, a.wave), cmp.Compare(b.GetGain(), a.GetGain()))
	})
	taken, choices := make([]bool, len(w.Units)), make([]choice, 0, len(w.Units)/2)
	for _, p := range proposals {
		orders, reasons := engine.Orders(p.Plan), p.GetReasons()
		if slices.ContainsFunc(orders, func(o world.Order) bool {
			return o.Unit != world.Nobody && (taken[o.Unit] || w.Units[o.Unit].Side != side)
		}) {
			continue
		}
		for i, order := range orders {
			if w.Forbids(&order) {
				continue
			}
			if order.Unit != world.Nobody && !r.LeavesFree(&order) {
				taken[order.Unit] = true
			}
			choices = append(choices, choice{order, p.engine, reasons[i%len(reasons)], engine.Share(p.Plan, i, len(orders)), ""})
		}
	}
	return choices
}

func keepLegal(r *rules.Rules, w *world.World, side int32, choices []choice) []choice {
	if len(choices) == 0 {
		return choices
	}
	legal := choices[:0]
	for i, err := range r.Screen(w, side, ordersOf(choices)) {
		if err == nil {
			legal = append(legal, choices[i])
		}
	}
	return legal
}

func ordersOf(choices []choice) []world.Order {
	orders := make([]world.Order, len(choices))
	for i := range choices {
		orders[i] = choices[i].Order
	}
	return orders
}

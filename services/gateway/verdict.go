package gateway

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// judge values an order of the caller's, or says why it is illegal.
func (e *explainer) judge(in *api.Order) *api.Verdict {
	order, err := e.Rules.OrderReader(e.World, e.Side).Read(in)
	if err != nil {
		return &api.Verdict{Illegal: err.Error()}
	}
	var rest []world.Order
	for _, c := range e.Choices {
		if c.Unit != order.Unit && !c.Holds() {
			rest = append(rest, c.Order)
		}
	}
	// It is legal if it is so after the other units' orders, which may clear its way, or else alone.
	if e.Rules.Screen(e.World, e.Side, append(slices.Clip(rest), order))[len(rest)] != nil {
		if err := e.Rules.Screen(e.World, e.Side, []world.Order{order})[0]; err != nil {
			return &api.Verdict{Illegal: err.Error()}
		}
		rest = nil
	}
	if order.Unit == world.Nobody {
		return &api.Verdict{Option: &api.Option{Text: Describe(e.Rules.Catalog, e.World, order.Unit, order.Actions[:1]), Actions: in.GetActions()}}
	}
	chosen, others := e.weigh(order.Unit)
	actions, known := appendActions(nil, &order), append(others, chosen)
	var o option
	if i := slices.IndexFunc(known, func(o option) bool { return sameActions(o.actions, actions) }); i >= 0 {
		o = known[i]
	} else {
		o = e.tryOut(rest, order, &chosen)
	}
	return &api.Verdict{Option: e.spell(order.Unit, o), Regret: chosen.value - o.value}
}

// tryOut values an order that no engine weighed, by playing the turn with it and with the chosen one.
// The enemy stands still, so the value is a first estimate.
func (e *explainer) tryOut(rest []world.Order, order world.Order, chosen *option) option {
	told := slices.Clone(rest)
	for _, c := range e.chosen[order.Unit] {
		told = append(told, c.Order)
	}
	o := option{actions: appendActions(nil, &order)}
	o.add(gatewayName, "no engine weighed it: the chosen order's value, changed by the worth won or lost this turn",
		chosen.value+e.balanceAfter(append(rest, order))-e.balanceAfter(told))
	return o
}

// balanceAfter is the worth of our team's units less that of its enemies', once some orders have been played.
func (e *explainer) balanceAfter(orders []world.Order) (balance float32) {
	w := e.World.Clone()
	legal, _ := e.Rules.Legal(w, e.Side, orders)
	e.Rules.NewStepper().Step(w, legal, nil)
	for _, u := range w.Units {
		worth := e.Rules.WorthLeft(w, &u)
		if e.Rules.Foes(e.Side, u.Side) {
			worth = -worth
		}
		balance += worth
	}
	return balance
}

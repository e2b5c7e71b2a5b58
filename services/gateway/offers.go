package gateway

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	offerReason = "the game's offer is worth more than what it displaces"
	// trialUnits bounds the merges tried for offers, times the units in each. Past it, offers are tried in batches.
	trialUnits = 4096
	fewTrials  = 4
)

// auction weighs a turn's offers against the engines' proposals.
type auction struct {
	rules   *rules.Rules
	world   *world.World
	side    int32
	reports []*api.Report
	planned []choice
	pulls   []float32
}

// mergeWith completes the plans taken, with the game's offers. Best first, each is taken if the turn as a whole gains
// by it, counting every order that it displaces, blocks or leaves without money.
func mergeWith(r *rules.Rules, w *world.World, side int32, planned []choice, reports []*api.Report, offers []world.Offer) (choices []choice, free []world.Offer) {
	if len(offers) == 0 {
		return complete(r, w, side, planned, reports), nil
	}
	choices = complete(r, w, side, slices.Clone(planned), reports)
	a := &auction{r, w, side, reports, planned, engine.SumPulls(w, reports)}
	offers = slices.Clone(offers)
	slices.SortStableFunc(offers, func(x, y world.Offer) int { return cmp.Compare(y.Value, x.Value) })
	var taken []world.Offer
	best := total(choices)
	for batch := range slices.Chunk(offers, (len(offers)-1)/max(trialUnits/(len(w.Units)+1), fewTrials)+1) {
		trial := a.extend(taken, batch)
		if len(trial) == len(taken) {
			continue
		}
		if with, gain, honoured := a.try(trial); gain > best {
			choices, best, taken = with, gain, honoured
		}
	}
	return choices, slices.DeleteFunc(taken, func(o world.Offer) bool { return !o.Free })
}

// extend adds to some offers those of a batch that the money, their units and their groups leave room for.
func (a *auction) extend(taken, batch []world.Offer) []world.Offer {
	taken = slices.Clone(taken)
	money, busy, groups := a.world.Sides[a.side].Money, map[int32]bool{}, map[string]bool{}
	note := func(o *world.Offer) {
		money, busy[o.Unit], groups[o.Group] = money-o.Cost, busy[o.Unit] || !o.Free, o.Group != ""
	}
	for i := range taken {
		note(&taken[i])
	}
	for i := range batch {
		if o := &batch[i]; o.Cost <= money && !groups[o.Group] && (o.Free || !busy[o.Unit] && a.world.Units[o.Unit].Acted == 0) {
			note(o)
			taken = append(taken, *o)
		}
	}
	return taken
}

// try merges the turn around some offers. It gives the whole gain, and the offers whose actions were legal.
func (a *auction) try(offers []world.Offer) (choices []choice, gain float32, honoured []world.Offer) {
	w := a.world.Clone()
	busy := make([]bool, len(w.Units))
	for _, o := range offers {
		if w.Sides[a.side].Money -= o.Cost; !o.Free {
			choices, busy[o.Unit] = append(choices, choice{o.Order, gatewayName, offerReason, o.Value, o.Name}), true
		}
	}
	w.Bans = slices.DeleteFunc(slices.Clone(w.Bans), func(b world.Ban) bool {
		return slices.ContainsFunc(choices, func(c choice) bool { return w.Units[c.Unit].ID == b.Unit })
	})
	for _, c := range a.planned {
		if c.Unit == world.Nobody || !busy[c.Unit] {
			choices = append(choices, c)
		}
	}
	choices = complete(a.rules, w, a.side, choices, a.reports)
	gain = total(choices)
	clear(busy)
	for i := range choices {
		if c := &choices[i]; c.offer != "" {
			busy[c.Unit], gain = true, gain+a.pull(&c.Order)
		}
	}
	for _, o := range offers {
		if o.Free {
			gain += o.Value
		}
		if o.Free || busy[o.Unit] {
			honoured = append(honoured, o)
		}
	}
	return choices, gain, honoured
}

// pull is what the pulls make of where an order leaves its unit, such as the danger of staying.
func (a *auction) pull(o *world.Order) float32 {
	b := a.world.Board
	if b.IsGraph() {
		return 0
	}
	if way := b.Way(a.world.Units[o.Unit].Cell, a.world.Destination(o)); way >= 0 {
		return a.pulls[int(o.Unit)*(b.Ways+1)+way]
	}
	return 0
}

func total(choices []choice) (gain float32) {
	for i := range choices {
		gain += choices[i].gain
	}
	return gain
}

// freeOrders writes the offers that take no unit's turn. They are carried out before any other order.
func (t *turn) freeOrders(free []world.Offer) (orders []*api.Order) {
	for _, o := range free {
		order := new(api.Order)
		if o.Unit != world.Nobody {
			order = t.rules.EncodeOrder(t.world, &o.Order)
		}
		order.Offer, order.Engine, order.Reason, order.Gain = o.Name, gatewayName, offerReason, o.Value
		orders = append(orders, order)
	}
	return orders
}

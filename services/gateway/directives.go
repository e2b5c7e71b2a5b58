package gateway

import (
	"slices"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/direct"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// direct takes in the observation's directives. From here on the turn's world has their limits.
func (t *turn) direct(in *api.Observation, due time.Time) (err error) {
	if t.direction, err = direct.Read(t.rules, t.world, t.side, in, due); t.direction != nil && err == nil {
		t.world, t.shown = t.direction.World, t.direction.Shown
		t.offers = slices.DeleteFunc(t.offers, func(o world.Offer) bool { return !t.direction.Admits(&o) })
	}
	return err
}

// addPulls sets the directives' pulls beside the engines', so that a refinement weighs them too.
func (t *turn) addPulls() {
	if t.direction != nil && len(t.direction.Pulls) > 0 {
		t.survey = append(t.survey, &api.Report{Engine: gatewayName, Pulls: t.direction.Pulls})
	}
}

// mergeDirected is mergeWith, around the orders that directives call for.
func (t *turn) mergeDirected(planned []choice, reports []*api.Report) (choices []choice, free []world.Offer) {
	d := t.direction
	var standing []choice // what the engines would have the marchers do where they are
	if t.rules.SideTurn == nil {
		standing = slices.DeleteFunc(slices.Clone(planned), func(c choice) bool { return !d.Marches(c.Unit) || c.Holds() })
		planned = slices.DeleteFunc(planned, func(c choice) bool { return d.Marches(c.Unit) })
	}
	choices, free = mergeWith(t.rules, t.world, t.side, append(directed(d.First), planned...), reports, t.offers)
	if t.rules.SideTurn != nil {
		return t.follow(choices), free
	}
	moving := make([]bool, len(t.world.Units))
	for i := range choices {
		if c := &choices[i]; d.Marches(c.Unit) {
			c.gain, moving[c.Unit] = 0, !c.Holds() // the pull was a command, not an estimate
		}
	}
	t.strikeOnTheWay(choices, standing)
	return t.addIfLegal(choices, slices.DeleteFunc(standing, func(c choice) bool { return moving[c.Unit] })), free
}

func directed(orders []direct.Order) (choices []choice) {
	for _, o := range orders {
		choices = append(choices, choice{Order: o.Order, engine: gatewayName, reason: o.Reason})
	}
	return choices
}

// follow has escorts end the turn near their wards.
func (t *turn) follow(choices []choice) []choice {
	var occupied []int32
	for _, c := range choices {
		if c.offer != "" {
			occupied = append(occupied, c.Unit)
		}
	}
	dropped, last := t.direction.Follow(ordersOf(choices), occupied, t.mergeDue)
	kept := choices[:0]
	for i, c := range choices {
		if !dropped[i] {
			kept = append(kept, c)
		}
	}
	return append(kept, directed(last)...)
}

// strikeOnTheWay adds a strike after each marcher's move, or else before it, where the rules allow both.
func (t *turn) strikeOnTheWay(choices, standing []choice) {
	victims := map[int32]int32{}
	for _, c := range standing {
		if strike := c.Find(world.Strike); strike != nil {
			victims[c.Unit] = strike.Target
		}
	}
	preferred := t.direction.Quarry
	inRange := func(unit int32) int32 {
		if victim, known := victims[unit]; known {
			return victim
		}
		return world.Nobody
	}
	for _, victimOf := range [...]func(int32) int32{preferred, inRange} {
		for slot := 1; slot >= 0 && t.rules.Allows(world.Strike); slot-- {
			t.tryStrikes(choices, victimOf, slot)
		}
	}
}

// tryStrikes puts a strike in one slot of each marcher's plain move, and keeps those that are legal.
func (t *turn) tryStrikes(choices []choice, victimOf func(unit int32) int32, slot int) {
	orders, tried := ordersOf(choices), false
	for i := range orders {
		o := &orders[i]
		if t.direction.Marches(o.Unit) && o.Actions[0].Kind == world.Move && o.Actions[1].Kind == world.Hold && victimOf(o.Unit) != world.Nobody {
			o.Actions[1-slot], o.Actions[slot], tried = o.Actions[0], rules.StrikeAt(victimOf(o.Unit)), true
		}
	}
	if !tried {
		return
	}
	for i, err := range t.rules.Screen(t.world, t.side, orders) {
		if err != nil {
			orders[i] = choices[i].Order
		}
	}
	if t.allLegal(orders) { // otherwise a strike would rob another unit of its victim, and so of its whole order
		for i := range orders {
			choices[i].Order = orders[i]
		}
	}
}

// addIfLegal adds those of some more choices that are legal, unless they would undo any of the rest.
func (t *turn) addIfLegal(choices, more []choice) []choice {
	if len(more) == 0 {
		return choices
	}
	all := keepLegal(t.rules, t.world, t.side, slices.Concat(choices, more))
	if len(all) < len(choices) || !slices.Equal(all[:len(choices)], choices) {
		return choices
	}
	return all
}

func (t *turn) allLegal(orders []world.Order) bool {
	return !slices.ContainsFunc(t.rules.Screen(t.world, t.side, orders), func(err error) bool { return err != nil })
}

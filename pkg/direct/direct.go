// Package direct turns a game's directives into limits that the engines plan within, and into the
// moves that leave them no choice. It runs in the gateway, so directives hold under any doctrine,
// and with any engine lost.
package direct

import (
	"cmp"
	"slices"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Direction is one turn's directives, worked out.
type Direction struct {
	// World is what the turn's orders are held to: it has the limits, and only the money that may be spent.
	World *world.World
	// Shown is what the engines plan from. In it, the units on their way to a post have no move left.
	Shown *world.World
	// First holds the orders that come before any engine's.
	First []Order
	// Pulls draws units to their posts, where the merge chooses single steps.
	Pulls []*api.Pull
	// Hurried is set if time ran out before every way had been found.
	Hurried bool

	due      time.Time
	rules    *rules.Rules
	side     int32
	wishes   []wish
	marchers []*wish // those outside their zones
	marching []*wish // the same, by unit
}

// Order is an order that a directive calls for, and why.
type Order struct {
	world.Order
	Reason string
}

// Read works out a side's directives, from the observation that a world's first units came from.
// It gives nil if there are none. The world is not changed. No search for a way begins after due, unless that is zero.
func Read(r *rules.Rules, w *world.World, side int32, in *api.Observation, due time.Time) (*Direction, error) {
	reader := &reader{Rules: r, world: w, side: side}
	wishes, wishErr := reader.wishes(in)
	reserved, banned, purseErr := reader.purse(in)
	if err := cmp.Or(wishErr, purseErr); err != nil || len(wishes)+len(banned) == 0 && reserved == 0 {
		return nil, err
	}
	d := &Direction{World: w.Clone(), due: due, rules: r, side: side, wishes: wishes, marching: make([]*wish, len(w.Units))}
	d.World.BannedBuilds = banned
	d.reserve(reserved)
	if w.Board.IsGraph() {
		return d, d.onGraph()
	}
	return d, d.onGrid()
}

// outOfTime is asked before each search.
func (d *Direction) outOfTime() bool {
	late := !d.due.IsZero() && time.Now().After(d.due)
	d.Hurried = d.Hurried || late
	return late
}

func (d *Direction) reserve(money int32) {
	keep := func(purse *int32) { *purse = max(*purse-money, 0) }
	keep(&d.World.Sides[d.side].Money)
	for _, unit := range d.World.UnitsOf(d.side) {
		keep(&d.World.Units[unit].Money)
	}
}

func (d *Direction) onGrid() error {
	w := d.World
	var shown []world.Directive
	var handsOff, rooted []world.Ban
	watch := watch{Direction: d}
	for i := range d.wishes {
		wish := &d.wishes[i]
		u, guards := &w.Units[wish.unit], wish.reason == reasonGuard && wish.centre != board.Nowhere
		if guards {
			if err := watch.post(wish); err != nil {
				return err
			}
		}
		row := world.Directive{Unit: u.ID, Post: wish.centre, Range: wish.Radius, Guards: world.Flag(guards), HandsOff: world.Flag(wish.handsOff)}
		if wish.target != world.Nobody {
			row.Prefers, row.Target = 1, w.Units[wish.target].ID
		}
		shown = append(shown, row)
		switch {
		case wish.handsOff:
			handsOff = append(handsOff, world.Ban{Unit: u.ID})
		case wish.centre != board.Nowhere && !wish.holds(w.Board, u.Cell):
			d.marchers, d.marching[wish.unit] = append(d.marchers, wish), wish
			row.Post = board.Nowhere
		}
		w.Directives = append(w.Directives, row)
	}
	for _, rows := range [...][]world.Directive{w.Directives, shown} {
		slices.SortFunc(rows, func(a, b world.Directive) int { return cmp.Compare(a.Unit, b.Unit) })
	}
	w.AddBans(handsOff...)
	d.putFirst(d.clearJams())
	for _, wish := range d.marchers {
		rooted = append(rooted, world.Ban{Unit: w.Units[wish.unit].ID, Kind: world.Move})
	}
	switch d.Shown = w.Clone(); {
	case d.rules.SideTurn != nil:
		d.Shown = d.marchAhead()
	case rules.Find[*rules.Initiative](d.rules) != nil:
		d.walk()
	default:
		d.pull()
	}
	d.Shown.Directives = shown
	d.Shown.AddBans(rooted...)
	return nil
}

// putFirst sets units marching on errands, ahead of the rest and in place of their own marches.
// Those that have waited longest come next, so that the way is not taken from them.
func (d *Direction) putFirst(errands []*wish) {
	for _, errand := range errands {
		d.marching[errand.unit] = errand
	}
	units := d.World.Units
	slices.SortStableFunc(d.marchers, func(a, b *wish) int { return cmp.Compare(units[b.unit].Still, units[a.unit].Still) })
	d.marchers = slices.Concat(errands, slices.DeleteFunc(d.marchers, func(wish *wish) bool { return d.marching[wish.unit] != wish }))
}

func (z zone) holds(b *board.Board, c board.Cell) bool { return b.Within(z.centre, c, z.Radius) }

// Marches reports whether a unit is on its way to its post. The unit may be Nobody.
func (d *Direction) Marches(unit int32) bool { return unit != world.Nobody && d.marching[unit] != nil }

// Quarry gives the enemy that a unit on the march should strike if it passes in range, or Nobody.
func (d *Direction) Quarry(unit int32) int32 { return d.marching[unit].target }

// Admits reports whether an offer leaves its unit to its directive.
func (d *Direction) Admits(o *world.Offer) bool {
	if o.Unit == world.Nobody {
		return true
	}
	return d.World.DirectiveOf(&d.World.Units[o.Unit]).HandsOff == 0 && (o.Free || !d.Marches(o.Unit))
}

package direct

import (
	"cmp"
	"slices"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// marchGain is the pull of a step towards a post. It outweighs every engine's.
	marchGain = 100
	// interceptGain is the pull of a step towards an intruder. A fight's own values outweigh it.
	interceptGain = 0.4
	// Each turn that a marcher has stood adds to its pull, up to a limit, so that in the end it wins a cell
	// from a whole file.
	waitGain, longestWait = 20, 20
	// slant scales the gain of a diagonal step, so that of two ways as short the straighter is taken.
	slant = 0.99
	// backLoss is the cost of a step away from a post. No wait makes up for it, or crowds would jostle for ever.
	backLoss = marchGain + waitGain*(longestWait+1)
)

// aim gives where a unit heads, to get into its zone. A guard makes for the centre, or it might stop behind a wall.
func (w *wish) aim() zone {
	if w.reason == reasonGuard && w.Extent() > 1 {
		return zone{w.centre, board.Radius{Steps: 1}}
	}
	return w.zone
}

// pull steers the units that go a step at a time. The merge chooses their steps along with everyone's,
// so that friends make way.
func (d *Direction) pull() {
	w := d.World
	var alarmed []*wish
	for i := range d.wishes {
		if wish := &d.wishes[i]; wish.alarmed && !d.Marches(wish.unit) {
			alarmed = append(alarmed, wish)
		}
	}
	if rules.Find[*rules.Move](d.rules) == nil || len(d.marchers)+len(alarmed) == 0 {
		return
	}
	s := d.newSurveyor(w)
	ready := slices.DeleteFunc(slices.Clone(d.marchers), func(wish *wish) bool { return !d.rules.CanStep(&w.Units[wish.unit]) })
	for _, p := range s.parties(ready, (*wish).aim) {
		s.survey(p)
		for _, wish := range p.units {
			s.slope(wish.unit, wish.reason, marchGain+waitGain*float32(min(w.Units[wish.unit].Still, longestWait)), backLoss)
		}
	}
	for _, p := range s.parties(alarmed, func(wish *wish) zone { return zone{w.Units[wish.target].Cell, board.Radius{Steps: 1}} }) {
		s.survey(p)
		for _, wish := range p.units {
			s.slope(wish.unit, reasonIntercept, interceptGain, interceptGain)
		}
	}
}

// slope pulls a unit towards the zone last surveyed.
func (s *surveyor) slope(unit int32, reason string, gain, loss float32) {
	i := slices.IndexFunc(s.Pulls, func(p *api.Pull) bool { return p.GetReason() == reason })
	if i < 0 {
		i, s.Pulls = len(s.Pulls), append(s.Pulls, &api.Pull{Reason: reason})
	}
	pull, from := s.Pulls[i], s.world.Units[unit].Cell
	pull.Units = append(pull.Units, unit)
	here := s.from(from)
	for _, to := range s.world.Board.Around(from) {
		var worth float32
		switch nearer := here - s.from(to); {
		case nearer < 0:
			worth = -loss
		case nearer > 0:
			if worth = gain * min(nearer/s.length(from, to), 1); s.diagonal(from, to) {
				worth *= slant
			}
		}
		pull.Gains = append(pull.Gains, worth)
	}
	pull.Gains = append(pull.Gains, 0)
}

// walk moves the unit to act, where turns go by speed.
func (d *Direction) walk() {
	w := d.World
	b, err := d.rules.NewBattle(w)
	if err != nil || b.Active == world.Nobody || !d.Marches(b.Fighters[b.Active].Unit) {
		return
	}
	f, s := &b.Fighters[b.Active], d.newSurveyor(w)
	var cells []board.Cell
	for spot := range b.Reach(f).All {
		cells = append(cells, b.Cell(spot))
	}
	s.survey(s.parties(d.marching[f.Unit:f.Unit+1], (*wish).aim)[0])
	to := s.nearest(&w.Units[f.Unit], cells)
	if spots := roomy(b, f, s.party.zone); !spots.Empty() {
		to = b.Cell(spots.First())
	}
	if to != w.Units[f.Unit].Cell {
		d.First = append(d.First, Order{world.MoveTo(f.Unit, to), d.marching[f.Unit].reason})
	}
}

// roomy gives the positions in a wide walker's reach that are furthest along a way into a zone which its
// whole body fits. It gives none if there is no such way.
func roomy(b *rules.Battle, f *rules.Fighter, z zone) (spots bitboard.Set) {
	if !f.Wide || f.Flies {
		return spots
	}
	for _, c := range b.Board.AppendWithin(nil, z.centre, z.Radius) {
		spots = spots.Or(bitboard.Of(b.Spot(c)))
	}
	room := b.Room(f)
	spots, _ = b.Nearest(spots.And(room), room, b.Reach(f))
	return spots
}

// marchAhead moves the marchers before the rest of a side's turn, and gives the world as they leave it.
// They may then still strike or capture.
func (d *Direction) marchAhead() *world.World {
	t := d.rules.NewTheatre(d.World, d.side)
	d.First = d.march(t, d.marchers)
	return t.World
}

// march plays the moves of the units that are outside their zones: first those bound for a place, and
// then those bound for a unit, which may have moved meanwhile.
func (d *Direction) march(t *rules.Theatre, units []*wish) (orders []Order) {
	if len(units) == 0 {
		return nil
	}
	w := t.World
	w.Directives = nil // each is about to leave or enter its zone
	s := d.newSurveyor(w)
	for _, escorts := range [...]bool{false, true} {
		due := slices.DeleteFunc(slices.Clone(units), func(wish *wish) bool {
			u := &w.Units[wish.unit]
			if wish.ward != world.Nobody {
				wish.centre = w.Units[wish.ward].Cell
			}
			return escorts != (wish.ward != world.Nobody) || u.Acted+u.Moved > 0 || wish.holds(w.Board, u.Cell)
		})
		for _, p := range s.parties(due, (*wish).aim) {
			s.survey(p)
			slices.SortStableFunc(p.units, func(a, b *wish) int { return cmp.Compare(s.from(w.Units[a.unit].Cell), s.from(w.Units[b.unit].Cell)) })
			for _, wish := range p.units {
				order := w.Step(wish.unit, s.nearest(&w.Units[wish.unit], t.Reach(wish.unit).Cells))
				if !order.Holds() && t.Do(&order, nil) == nil {
					orders = append(orders, Order{order, wish.reason})
				}
			}
		}
	}
	return orders
}

// Follow keeps escorts up with friends that move in the same turn, where whole sides take turns. Given the
// turn's orders, it marks the plain moves that would leave an escort behind, and gives those to end with instead.
// The units that are occupied otherwise are left as they are. Searches have a new due time.
func (d *Direction) Follow(orders []world.Order, occupied []int32, due time.Time) (dropped []bool, last []Order) {
	d.due = due
	var escorts []*wish
	for i := range d.wishes {
		if wish := &d.wishes[i]; wish.ward != world.Nobody && d.World.Units[wish.ward].Side == d.side &&
			(!d.Marches(wish.unit) || d.marching[wish.unit] == wish) && !slices.Contains(occupied, wish.unit) {
			escorts = append(escorts, wish)
		}
	}
	dropped = make([]bool, len(orders))
	if len(escorts) == 0 {
		return dropped, nil
	}
	t := d.rules.NewTheatre(d.World, d.side)
	play := func() (legal bool) {
		t.Load(d.World, d.side)
		for i := range orders {
			if !dropped[i] && t.Do(&orders[i], nil) != nil {
				return false
			}
		}
		return true
	}
	play()
	behind := make([]bool, len(t.World.Units))
	for _, wish := range escorts {
		u := &t.World.Units[wish.unit]
		behind[wish.unit] = u.Acted == 0 && !t.World.Board.Within(t.World.Units[wish.ward].Cell, u.Cell, wish.Radius)
	}
	for i, o := range orders {
		dropped[i] = o.Unit != world.Nobody && behind[o.Unit] && o.Actions[0].Kind == world.Move && o.Actions[1].Kind == world.Hold
	}
	if !play() { // another order counts on one of those moves
		clear(dropped)
		play()
	}
	return dropped, d.march(t, escorts)
}

package rules

import "github.com/turnmesh/turnmesh/pkg/bitboard"

// Tail is the other spot of a wide fighter with its head on a spot, and the same spot otherwise.
func (f *Fighter) Tail(head bitboard.Spot) bitboard.Spot { return head + f.tail }

// Body gives the spots that a fighter fills with its head on one.
func (f *Fighter) Body(head bitboard.Spot) bitboard.Set {
	return bitboard.Of(head).Or(bitboard.Of(head + f.tail))
}

// forward moves spots towards the enemy's edge, as from a wide fighter's tail to its head.
func (f *Fighter) forward(s bitboard.Set) bitboard.Set {
	if f.Side == 0 {
		return s.East()
	}
	return s.West()
}

// heads gives the positions in which a fighter lies wholly within a set.
func (f *Fighter) heads(within bitboard.Set) bitboard.Set {
	if !f.Wide {
		return within
	}
	return within.And(f.forward(within))
}

// Touching gives the positions in which a fighter covers any of a set.
func (f *Fighter) Touching(s bitboard.Set) bitboard.Set {
	if !f.Wide {
		return s
	}
	return s.Or(f.forward(s))
}

// Covering gives the spots that a fighter covers in any of some positions.
func (f *Fighter) Covering(heads bitboard.Set) bitboard.Set {
	switch {
	case !f.Wide:
		return heads
	case f.Side == 0:
		return heads.Or(heads.West())
	}
	return heads.Or(heads.East())
}

// Free gives the spots with nothing on them.
func (b *Battle) Free() bitboard.Set { return b.Open.Without(b.Held[0].Or(b.Held[1])) }

// BodyOf gives the spots that a fighter fills now.
func (b *Battle) BodyOf(f *Fighter) bitboard.Set { return f.Body(b.Stacks[f.Index].At) }

// Around gives the spots that a fighter fills now, and their neighbours.
func (b *Battle) Around(f *Fighter) bitboard.Set {
	at := b.Stacks[f.Index].At
	return b.Near(at).Or(b.Near(f.Tail(at)))
}

// Room gives every position in which a fighter fits, however far off.
func (b *Battle) Room(f *Fighter) bitboard.Set { return f.heads(b.Free().Or(b.BodyOf(f))) }

// Reach gives the positions that a fighter can take in one turn, its present one among them.
func (b *Battle) Reach(f *Fighter) bitboard.Set {
	if f.Flies {
		return b.flight(f).Without(f.barred)
	}
	return b.Flood(bitboard.Of(b.Stacks[f.Index].At), b.Room(f), int(f.Steps)).Without(f.barred)
}

func (b *Battle) flight(f *Fighter) bitboard.Set {
	if f.Steps >= 2*bitboard.Side {
		return b.Room(f)
	}
	return b.Flood(bitboard.Of(b.Stacks[f.Index].At), b.Whole, int(f.Steps)).And(b.Room(f))
}

// CanShoot reports whether a fighter has a shot left and no enemy next to it.
func (b *Battle) CanShoot(f *Fighter) bool {
	return b.Armed.Has(f.Index) && !b.Around(f).Meets(b.Held[1-f.Side&1])
}

// InRange reports whether a spot is within range of a fighter with its head on another.
func (b *Battle) InRange(f *Fighter, head, at bitboard.Spot) bool {
	return f.longRange || b.within(f, head, at, f.Range)
}

// Sights gives the positions from which a target is within a fighter's range, whether or not it fits there.
func (b *Battle) Sights(f, target *Fighter) (spots bitboard.Set) {
	if f.Range.Steps > 0 {
		return f.Touching(b.Flood(b.BodyOf(target), b.Whole, int(f.Range.Steps)))
	}
	for spot := range b.Flood(b.BodyOf(target), b.Whole, 2*int(f.Range.Extent())).All {
		if b.within(target, b.Stacks[target.Index].At, spot, f.Range) {
			spots = spots.Or(bitboard.Of(spot))
		}
	}
	return f.Touching(spots)
}

// On gives the fighters that stand on any of a set.
func (b *Battle) On(s bitboard.Set) (band Band) {
	for spot := range s.And(b.Held[0].Or(b.Held[1])).All {
		band |= Only(int(b.on[spot] - 1))
	}
	return band
}

// Line finds a pair of neighbouring spots from a fighter with its head on one spot to another
// fighter, heads before tails.
func (b *Battle) Line(f *Fighter, head bitboard.Spot, target *Fighter) (from, at bitboard.Spot, found bool) {
	at = b.Stacks[target.Index].At
	return b.line(head, f.Tail(head), at, target.Tail(at))
}

func (b *Battle) line(head, tail, first, second bitboard.Spot) (from, at bitboard.Spot, found bool) {
	for _, from = range [...]bitboard.Spot{head, tail} {
		near := b.Near(from)
		if near.Has(first) {
			return from, first, true
		}
		if near.Has(second) {
			return from, second, true
		}
	}
	return head, first, false
}

func (b *Battle) move(f *Fighter, to bitboard.Spot) {
	if to != b.Stacks[f.Index].At {
		b.lift(f)
		b.put(f, to)
	}
}

func (b *Battle) lift(f *Fighter) {
	at := b.Stacks[f.Index].At
	b.Held[f.Side] = b.Held[f.Side].Without(f.Body(at))
	b.on[at], b.on[f.Tail(at)] = 0, 0
}

func (b *Battle) put(f *Fighter, at bitboard.Spot) {
	b.Stacks[f.Index].At = at
	b.Held[f.Side] = b.Held[f.Side].Or(f.Body(at))
	b.on[at], b.on[f.Tail(at)] = int8(f.Index+1), int8(f.Index+1)
}

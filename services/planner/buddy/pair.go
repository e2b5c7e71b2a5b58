package buddy

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// pair drops the buddies that are out of sight, finds new ones, and settles who leads.
func (b *band) pair() {
	w := b.World
	for _, unit := range b.fighters {
		m, u := &b.minds[unit], &w.Units[unit]
		if m.buddy != world.Nobody && !b.Commander.Sees(u, w.Units[m.buddy].Cell) {
			m.buddy, m.leader = world.Nobody, false
		}
		if m.buddy == world.Nobody && m.goal == board.Nowhere {
			m.buddy = b.nearestFriend(unit)
		}
	}
	for _, unit := range b.fighters {
		if b.shouldLead(unit) {
			b.minds[unit].leader = true
		}
	}
}

// nearestFriend passes over a friend behind a wall: going round would lose sight of it, again and again.
func (b *band) nearestFriend(unit int32) int32 {
	w := b.World
	u, nearest, least := &w.Units[unit], int32(world.Nobody), int32(math.MaxInt32)
	for _, other := range b.fightersNear(u.Cell, b.Commander.Sight(u)) {
		at := w.Units[other].Cell
		if squared := w.Board.Squared(u.Cell, at); other != unit && squared < least && b.Commander.Sees(u, at) && !b.Commander.Blind(u.Cell, at) {
			nearest, least = other, squared
		}
	}
	return nearest
}

// shouldLead is the handshake. A unit beside a buddy that stays put, though it could have stepped,
// takes the lead if that buddy is in the end waiting for it. Units decide in the sequence in which they
// act, so the first to see this breaks the circle for all the rest.
func (b *band) shouldLead(unit int32) bool {
	if !b.follows(unit) {
		return false
	}
	buddy := b.minds[unit].buddy
	if !b.adjacent(unit, buddy) || !b.stood(buddy, 1) {
		return false
	}
	return b.follow(buddy, unit) == unit
}

// follows reports whether a unit goes where its buddy goes.
func (b *band) follows(unit int32) bool {
	m := &b.minds[unit]
	return m.buddy != world.Nobody && !m.leader && m.goal == board.Nowhere
}

// head follows a unit's buddies to one that goes its own way. There is none while they wait in a circle.
func (b *band) head(unit int32) (head int32, settled bool) {
	head = b.follow(unit, world.Nobody)
	return head, !b.follows(head)
}

// follow goes from buddy to buddy until it comes to a certain unit, to one that follows nobody, or round a circle.
func (b *band) follow(unit, until int32) int32 {
	// A mark, moved up after 1, 2, 4... steps, is met again once it lies on the circle.
	for mark, steps := unit, 1; unit != until && b.follows(unit); steps++ {
		if unit = b.minds[unit].buddy; unit == mark {
			break
		}
		if steps&(steps-1) == 0 {
			mark = unit
		}
	}
	return unit
}

func (b *band) adjacent(unit, other int32) bool {
	return b.World.Board.Steps(b.World.Units[unit].Cell, b.World.Units[other].Cell) <= 1
}

// stood reports whether a unit has kept its cell for as long as some steps would take.
func (b *band) stood(unit int32, steps float32) bool {
	u := &b.World.Units[unit]
	return float32(u.Still) >= steps*b.Commander.Types[u.Type].Pace
}

package buddy

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

const (
	// In steps not taken: when a unit counts as held up, and when it gives up its waypoint.
	heldUp, stuck = 2, 6
	// prowl is how many cells from an enemy builder a unit roams between visits.
	prowl = 9
)

// march gives every unit its goal.
func (b *band) march(heads []int32) {
	w := b.World
	sizes := make([]int, len(heads))
	for _, unit := range b.fighters {
		sizes[heads[unit]]++
		if !b.follows(unit) {
			b.passWaypoint(unit)
		}
	}
	inSpawn, besiegers := b.inCrowdedSpawns(), map[int32][]int32{}
	for _, unit := range b.fighters {
		m, u, head := &b.minds[unit], &w.Units[unit], heads[unit]
		m.leg = b.minds[head].leg
		base := b.besieged(unit, sizes[head])
		if base == world.Nobody && b.follows(unit) && b.adjacent(unit, m.buddy) {
			base = b.besieged(m.buddy, sizes[head]) // from the second rank, it may not see the builder itself
		}
		m.besieging = base != world.Nobody
		switch {
		case m.goal != board.Nowhere:
			b.Send(unit, m.goal, "answer a call for help")
		case m.besieging:
			besiegers[base] = append(besiegers[base], unit)
		case m.leader:
			b.Send(unit, b.waypoint(unit), "lead the squad")
		case !b.follows(unit):
			b.Send(unit, b.waypoint(unit), "patrol alone")
		case inSpawn[unit]:
			b.Send(unit, b.waypoint(head), "clear the spawn")
		case b.inTheWay(unit, head):
			b.Send(unit, b.heading(head), "make way for the leader")
		case !b.adjacent(unit, m.buddy):
			b.Send(unit, w.Units[m.buddy].Cell, "join the buddy")
		default:
			b.Send(unit, u.Cell, "wait beside the buddy")
		}
	}
	b.besiege(besiegers)
}

// heading is where a unit that follows nobody is going.
func (b *band) heading(unit int32) board.Cell {
	if goal := b.minds[unit].goal; goal != board.Nowhere {
		return goal
	}
	return b.waypoint(unit)
}

// waypoint is the default behaviour: to visit the nearest enemy builder, and prowl round it between visits.
func (b *band) waypoint(unit int32) board.Cell {
	w := b.World
	u, leg := &w.Units[unit], b.minds[unit].leg
	if len(b.bases) == 0 {
		if enemy := b.nearest(&b.units, u.Cell, b.enemyCell); enemy != world.Nobody {
			return w.Units[enemy].Cell
		}
		return muster.Unexplored(b.Rules, w, u.Cell)
	}
	baseCell := func(place int32) board.Cell { return w.Units[b.bases[place]].Cell }
	base := baseCell(b.nearest(&b.homes, u.Cell, baseCell))
	dice := search.NewRand(uint64(u.ID), uint64(leg))
	x, y := w.Board.XY(base)
	for tries := 0; leg%2 == 1 && tries < prowl; tries++ {
		c := w.Board.At(x+int32(dice.IntN(2*prowl+1))-prowl, y+int32(dice.IntN(2*prowl+1))-prowl)
		if c != board.Nowhere && !b.Rules.Wall(w, c) && !b.Commander.Sees(&world.Unit{Type: u.Type, Cell: c}, base) {
			return c
		}
	}
	return base
}

func (b *band) enemyCell(unit int32) board.Cell {
	if u := &b.World.Units[unit]; b.Rules.Foes(b.Side, u.Side) {
		return u.Cell
	}
	return board.Nowhere
}

// passWaypoint moves a unit on to its next leg when it has seen the builder, has reached the place
// that it prowled to, or cannot get on.
func (b *band) passWaypoint(unit int32) {
	m, u, waypoint := &b.minds[unit], &b.World.Units[unit], b.waypoint(unit)
	arrived := b.World.Board.Steps(u.Cell, waypoint) <= 1 || m.leg%2 == 0 && b.Commander.Sees(u, waypoint)
	patience := int32(stuck * b.Commander.Types[u.Type].Pace)
	if arrived || u.Still > 0 && u.Still%patience == 0 {
		m.leg++
	}
}

// besieged gives the enemy builder that a unit sees and has the numbers to besiege, or Nobody.
// A siege spreads out, so a unit keeps to one for as long as it sees any friend.
func (b *band) besieged(unit int32, squad int) int32 {
	w := b.World
	u := &w.Units[unit]
	b.found = b.homes.AppendNear(b.found[:0], u.Cell, b.Commander.Sight(u))
	i := slices.IndexFunc(b.found, func(place int32) bool {
		base := &w.Units[b.bases[place]]
		return base.Age == 0 && b.Commander.Sees(u, base.Cell)
	})
	if i < 0 {
		return world.Nobody
	}
	base, inSight := b.bases[b.found[i]], 0
	for _, friend := range b.fightersNear(u.Cell, b.Commander.Sight(u)) {
		if b.Commander.Sees(u, w.Units[friend].Cell) {
			inSight++
		}
	}
	if float64(max(squad, inSight)) >= b.Siege || b.minds[unit].besieging && inSight > 1 {
		return base
	}
	return world.Nobody
}

// besiege posts the units that besiege each builder.
func (b *band) besiege(besiegers map[int32][]int32) {
	var siege muster.Siege
	for _, base := range b.bases {
		if units := besiegers[base]; len(units) > 0 {
			for i, post := range siege.Assign(b.Commander, b.World, base, units) {
				b.Send(units[i], post, "besiege the enemy's spawn")
			}
		}
	}
}

// inTheWay reports whether a follower keeps its leader back: the leader is held up, or is behind it in a narrow place.
func (b *band) inTheWay(unit, head int32) bool {
	w := b.World
	if head == unit || b.minds[head].besieging {
		return false
	}
	at, walls, heading := w.Units[unit].Cell, 0, b.heading(head)
	for _, c := range w.Board.Around(at) {
		if c == at || b.Rules.Wall(w, c) {
			walls++
		}
	}
	return b.stood(head, heldUp) || 2*walls >= w.Board.Ways && w.Board.Squared(at, heading) < w.Board.Squared(w.Units[head].Cell, heading)
}

// inCrowdedSpawns marks the fighters that stand where a builder of ours has lost half its room.
func (b *band) inCrowdedSpawns() []bool {
	w := b.World
	inSpawn := make([]bool, len(w.Units))
	for _, builder := range b.Own {
		u := &w.Units[builder]
		if !muster.Builds(b.Rules, u) {
			continue
		}
		if free, all := b.Recruiter.Room(builder); 2*free < all {
			spawn := b.Rules.Kits[u.Type].Builder.Range
			for _, unit := range b.fightersNear(u.Cell, spawn.Extent()) {
				inSpawn[unit] = inSpawn[unit] || w.Board.Within(u.Cell, w.Units[unit].Cell, spawn)
			}
		}
	}
	return inSpawn
}

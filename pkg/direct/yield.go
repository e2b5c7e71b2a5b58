package direct

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// laneCells is how much of a blocked unit's way its friends keep clear of.
	laneCells = 32
	// refugeCells bounds the search for somewhere to stand aside.
	refugeCells = 4 * laneCells
	// widestGap is the most free cells within a file. Gaps open as it backs away, since its last must move first.
	widestGap = 2
	// The right of way is reversed for the last turns of each cycle. With half each, two that meet in a long
	// corridor would push each other to and fro for ever.
	cycleTurns, reversedTurns = 128, 32
)

// jam is the units on the march that friends are holding up.
type jam struct {
	*surveyor
	standing world.Occupancy
	lanes    map[int32][]board.Cell // for each unit with no free step: the cells ahead of it
	decided  map[int32]bool         // the units that have been given way, or are giving it
	refuges  map[board.Cell]bool
}

// clearJams has friends stand aside for each unit that has no way round them, and gives their errands.
func (d *Direction) clearJams() (errands []*wish) {
	w := d.World
	waiting := slices.DeleteFunc(slices.Clone(d.marchers), func(wish *wish) bool { return !d.idle(wish.unit) })
	if len(waiting) == 0 {
		return nil
	}
	j := &jam{standing: w.Occupancy(), lanes: map[int32][]board.Cell{}, decided: map[int32]bool{}, refuges: map[board.Cell]bool{}}
	j.surveyor = d.newSurveyor(w)
	for i := range w.Units {
		if u := &w.Units[i]; u.Age == 0 {
			j.standing[d.tail(u)] = j.standing[u.Cell]
		}
	}
	waiting = slices.DeleteFunc(waiting, func(wish *wish) bool {
		return !slices.ContainsFunc(w.Board.Around(w.Units[wish.unit].Cell), func(c board.Cell) bool {
			other := j.other(wish.unit, c)
			return other != world.Nobody && d.idle(other)
		})
	})
	for _, p := range j.parties(waiting, (*wish).aim) {
		j.survey(p)
		for _, wish := range p.units {
			if lane, blocked := j.lane(wish.unit); blocked {
				j.lanes[wish.unit] = lane
			}
		}
	}
	slices.SortFunc(waiting, func(a, b *wish) int { return j.precedence(a.unit, b.unit) })
	for _, wish := range waiting {
		errands = append(errands, j.clear(wish)...)
	}
	return errands
}

// precedence puts first the unit with the right of way. It goes by id, so that two which meet head on settle
// it alike each turn, but is reversed now and then, or a crowd could go round in circles for ever.
func (j *jam) precedence(a, b int32) int {
	if j.world.Turn%cycleTurns >= cycleTurns-reversedTurns {
		a, b = b, a
	}
	return cmp.Compare(j.world.Units[a].ID, j.world.Units[b].ID)
}

// commands reports whether a unit is one that the mesh may move.
func (d *Direction) commands(u *world.Unit) bool {
	return u.Side == d.side && !d.rules.Units[u.Type].Immobile && !d.World.Banned(u, world.Move)
}

// idle reports whether a unit is one of the side's that has been standing still, and could be moved.
func (d *Direction) idle(unit int32) bool {
	u := &d.World.Units[unit]
	return u.Still >= settled && d.rules.CanStep(u) && d.commands(u)
}

// other gives the unit in view on a cell, or Nobody if there is none but the one given.
func (j *jam) other(unit int32, c board.Cell) int32 {
	if other := j.standing.At(c); other != world.Nobody && other != unit && j.world.Units[other].Age == 0 {
		return other
	}
	return world.Nobody
}

// lane lists the cells of a unit's way to the zone last surveyed, unless it has a free step.
func (j *jam) lane(unit int32) (cells []board.Cell, blocked bool) {
	w := j.world
	for at := w.Units[unit].Cell; len(cells) < laneCells; cells = append(cells, at) {
		next, here := board.Nowhere, j.from(at)
		for _, c := range w.Board.Around(at) {
			if j.from(c) >= here || !j.passable(j.party.Costs[:], c) {
				continue
			}
			if next == board.Nowhere || j.other(unit, c) == world.Nobody && j.other(unit, next) != world.Nobody {
				next = c
			}
		}
		if at = next; at == board.Nowhere {
			break
		}
		if len(cells) == 0 && j.other(unit, at) == world.Nobody {
			return nil, false
		}
	}
	return cells, true
}

func (j *jam) passable(costs []uint8, c board.Cell) bool {
	return costs[j.world.Terrain[c]] > 0 && j.footing.Open(c)
}

// clear finds a refuge for each friend in the way of the queue that a unit stands in, or else for none.
// The furthest comes first.
func (j *jam) clear(marcher *wish) (errands []*wish) {
	queue := j.queue(marcher.unit)
	if queue == nil {
		return nil
	}
	head := queue[len(queue)-1]
	lane, file := j.lanes[head], j.file(j.marching[head])
	for _, unit := range file {
		refuge := j.refuge(unit, lane, file)
		// One with the right of way that has only just stopped will soon make its own claim.
		if refuge == board.Nowhere || j.Marches(unit) && !j.idle(unit) && j.precedence(unit, marcher.unit) < 0 {
			return nil
		}
		j.refuges[refuge] = true
		errands = append(errands, &wish{unit: unit, zone: zone{centre: refuge}, ward: world.Nobody, target: world.Nobody, reason: reasonYield})
	}
	for _, unit := range slices.Concat(file, queue) {
		j.decided[unit] = len(file) > 0
	}
	slices.Reverse(errands)
	return errands
}

// queue lists a unit and those before it that are going its way, if an idle friend is holding up the last.
func (j *jam) queue(unit int32) (queue []int32) {
	for len(j.lanes[unit]) > 0 && !j.decided[unit] && !slices.Contains(queue, unit) && len(queue) < laneCells {
		queue = append(queue, unit)
		next := j.standing.At(j.lanes[unit][0])
		if !j.idle(next) {
			break
		}
		ahead, blocked := j.lanes[next]
		if !j.Marches(next) || blocked && j.marching[next].zone != j.marching[unit].zone && (len(ahead) == 0 || !slices.Contains(j.lanes[unit], ahead[0])) {
			return queue
		}
		unit = next
	}
	return nil
}

// file lists the friends that stand one behind another in a unit's way, if it would get on without them.
func (j *jam) file(marcher *wish) (file []int32) {
	w, lane := j.world, j.lanes[marcher.unit]
	gap, unbroken := 0, true
	for _, c := range lane {
		unit := j.other(marcher.unit, c)
		if unit == world.Nobody {
			if gap, unbroken = gap+1, false; gap > widestGap {
				break
			}
			continue
		}
		if u := &w.Units[unit]; !j.commands(u) || j.decided[unit] || !unbroken && !j.Marches(unit) {
			if unbroken {
				return nil
			}
			break
		}
		if gap = 0; !slices.Contains(file, unit) {
			file = append(file, unit)
		}
	}
	// Friends up to the end of its way matter only if it ends in the zone, and no others matter to a flyer.
	if unbroken && !marcher.holds(w.Board, lane[len(lane)-1]) || !unbroken && j.flies(w.Units[marcher.unit].Type) {
		return nil
	}
	return file
}

// refuge gives the nearest free cell off a lane that a unit can get to, behind the others of its file, or Nowhere.
func (j *jam) refuge(unit int32, lane []board.Cell, file []int32) board.Cell {
	w, u := j.world, &j.world.Units[unit]
	costs, found := j.costs(u.Type), []board.Cell{u.Cell}
	for i := 0; i < len(found) && i < refugeCells; i++ {
		for _, c := range w.Board.Around(found[i]) {
			other := j.other(unit, c)
			if slices.Contains(found, c) || !j.passable(costs[:], c) || !w.MayMove(u, c) || j.footing.Shuns(j.side, c) ||
				other != world.Nobody && !slices.Contains(file, other) {
				continue
			}
			if other == world.Nobody && !j.refuges[c] && !slices.Contains(lane, c) {
				return c
			}
			found = append(found, c)
		}
	}
	return board.Nowhere
}

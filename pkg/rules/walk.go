package rules

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Roaming is where one unit can go in one turn.
type Roaming struct {
	// Cells lists where it can stop, its own cell first.
	Cells []board.Cell

	marks []mark // by cell
	stamp uint32
	queue []board.Cell

	question roamer
	fresh    bool // no unit has come or gone since it was answered
}

// roamer is a unit with some movement, as a side sees it.
type roamer struct{ unit, steps, side int32 }

type mark struct {
	stamp       uint32
	from        board.Cell
	left        int16 // movement left on arriving
	free, zoned bool
}

// Ends reports whether the unit can stop on a cell.
func (k *Roaming) Ends(c board.Cell) bool { return k.marks[c].stamp == k.stamp && k.marks[c].free }

// AppendWay adds the cells that the unit passes on its way to one that it can reach, that one last.
func (k *Roaming) AppendWay(cells []board.Cell, to board.Cell) []board.Cell {
	start := len(cells)
	for c := to; c != k.Cells[0]; c = k.marks[c].from {
		cells = append(cells, c)
	}
	slices.Reverse(cells[start:])
	return cells
}

// Steps is the movement that a unit has in a whole turn.
func (t *Theatre) Steps(u *world.Unit) int32 {
	if steps := t.Gaits[u.Type].Steps; steps > 0 {
		return min(max(steps+t.World.StatsOf(u).Steps, 0), world.MaxSteps)
	}
	return 0
}

// Left is the movement that remains on arriving at a cell that the unit can reach.
func (k *Roaming) Left(c board.Cell) int32 { return int32(k.marks[c].left) }

// MovesOn reports whether one of the side's units has acted, and may still spend some movement.
func (t *Theatre) MovesOn(u *world.Unit) bool {
	return u.StepsLeft > 0 && u.Acted != 0 && u.Side == t.Side && t.Gaits[u.Type].MovesOn
}

// uncharted reports whether a unit must keep off the ground that its side has never seen.
func (t *Theatre) uncharted(u *world.Unit) bool {
	return t.World.Age != nil && !t.Rules.Spec.GetKnownMap() && u.Side == t.Side
}

// Reach finds where a unit of any side could go with a whole turn's movement, or with what is left
// if it moves on, by what the theatre's side knows. The result is valid until the next Reach or Do.
func (t *Theatre) Reach(unit int32) *Roaming { return t.roam(unit, board.Nowhere) }

// reaches reports whether a unit can stop on a cell, and readies it to travel there.
func (t *Theatre) reaches(unit int32, to board.Cell) bool {
	goal := to
	if len(t.unseen) > 0 || t.Gaits[t.World.Units[unit].Type].MovesOn {
		goal = board.Nowhere // it matters which way it goes
	}
	return t.roam(unit, goal).Ends(to)
}

// roam is Reach. Given a goal, it looks only for some way there, and heads for it first.
func (t *Theatre) roam(unit int32, goal board.Cell) *Roaming {
	u := &t.World.Units[unit]
	steps := t.Steps(u)
	if t.MovesOn(u) {
		steps = min(steps, u.StepsLeft)
	}
	w, k := t.World, &t.walk
	question := roamer{unit, steps, t.Side}
	if k.fresh && k.question == question { // as when an order is played straight after being chosen
		return k
	}
	k.fresh, k.question = goal == board.Nowhere, question
	table, ways := w.Board.Table(), w.Board.Ways
	gait := &t.Gaits[u.Type]
	if k.stamp++; len(k.marks) != w.Board.Size || k.stamp == 0 {
		k.marks, k.stamp = make([]mark, w.Board.Size), 1
	}
	k.marks[u.Cell] = mark{k.stamp, u.Cell, int16(steps), true, gait.HeedsZones && t.zoned(u.Side, u.Cell, t.UnitAt)}
	k.Cells, k.queue = append(k.Cells[:0], u.Cell), append(k.queue[:0], u.Cell)
	uncharted := t.uncharted(u)
	// Costs are small and so is the area, so correcting labels is quicker than keeping a heap.
	for next := 0; next < len(k.queue); next++ {
		if goal != board.Nowhere && !k.headFor(w.Board, goal, next) {
			break
		}
		from := k.queue[next]
		here := k.marks[from]
		for _, c := range table[int(from)*ways:][:ways] {
			there, ground := &k.marks[c], w.Terrain[c]
			cost, known := int16(gait.Costs[ground]), there.stamp == k.stamp
			left := here.left - cost
			if t.LastStep && here.left > 0 {
				left = max(left, 0)
			}
			if cost == 0 || left < 0 || known && left <= there.left || uncharted && w.Age[c] == world.NeverSeen {
				continue
			}
			free, zoned := there.free, there.zoned
			if !known {
				var passable bool
				if passable, free = t.footing(u, gait, c); !passable {
					continue
				}
				zoned = gait.HeedsZones && t.zoned(u.Side, c, t.UnitAt)
			}
			if zoned && (here.zoned || !t.Zones.OnlyBetween) {
				if left -= int16(t.Zones.Cost); left < 0 && !t.LastStep {
					continue
				}
				if t.Zones.Stop || left < 0 {
					left = 0
				}
			}
			if gait.halts>>ground&1 != 0 {
				left = 0
			}
			if known && left <= there.left {
				continue
			}
			if *there = (mark{k.stamp, from, left, free, zoned}); free && !known {
				k.Cells = append(k.Cells, c)
			}
			if left > 0 {
				k.queue = append(k.queue, c)
			}
		}
	}
	return k
}

// headFor brings to the head of the queue the cell that is nearest a goal, of those that were added
// last. It reports false once the goal has been reached.
func (k *Roaming) headFor(b *board.Board, goal board.Cell, head int) bool {
	if k.marks[goal].stamp == k.stamp {
		return false
	}
	nearest, least := head, b.Squared(k.queue[head], goal)
	for i := max(head+1, len(k.queue)-b.Ways); i < len(k.queue); i++ {
		if distance := b.Squared(k.queue[i], goal); distance < least {
			nearest, least = i, distance
		}
	}
	k.queue[head], k.queue[nearest] = k.queue[nearest], k.queue[head]
	return true
}

// footing tells whether a unit may pass through a cell, and whether it may stop there, terrain aside.
func (t *Theatre) footing(u *world.Unit, gait *Gait, c board.Cell) (passable, free bool) {
	if other := t.UnitAt(c); other != world.Nobody {
		return gait.Flies || t.ThroughFriends && !t.Foes(u.Side, t.World.Units[other].Side), false
	}
	if site := t.SiteAt(c); site != world.Nobody && t.Rules.Sites[t.World.Sites[site].Type].Blocks {
		return gait.Flies, false
	}
	return true, true
}

// zoned reports whether a cell lies in the zone of one of a side's enemies.
func (t *Theatre) zoned(side int32, c board.Cell, unitAt func(board.Cell) int32) bool {
	for _, next := range t.World.Board.Around(c) {
		if t.stepper.standing[next] == 0 || next == c {
			continue
		}
		if other := unitAt(next); other != world.Nobody {
			if u := &t.World.Units[other]; t.Gaits[u.Type].ExertsZone && t.Foes(side, u.Side) {
				return true
			}
		}
	}
	return false
}

// ambush follows the last Reach to a cell, and gives where the unit stops: before an unseen enemy, or in its zone.
func (t *Theatre) ambush(unit int32, to board.Cell) board.Cell {
	s, u := &t.stepper, &t.World.Units[unit]
	gait, end := &t.Gaits[u.Type], u.Cell
	s.cells = t.walk.AppendWay(s.cells[:0], to)
	for _, c := range s.cells {
		if other := s.unitAt(c); other == world.Nobody && t.walk.Ends(c) {
			end = c
		} else if other != world.Nobody && t.hidden(other) && !gait.Flies {
			break
		}
		if gait.HeedsZones && t.Zones.Stop && !t.Zones.OnlyBetween && t.zoned(u.Side, c, s.unitAt) {
			break
		}
	}
	return end
}

package odds

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// hesitation is the turns, out of which a unit holds back on one. It stands in for the ways in
	// which real players differ, without which a game with no dice would have one outcome.
	hesitation = 8
	// rankDepth is how many steps behind a side's foremost unit another may be and yet be waited for.
	rankDepth = 3
)

// brawl is a fight on a grid, in which every side closes on its nearest enemies.
type brawl struct {
	*bout

	field     *path.Field
	commander *fight.Commander // where units move and strike
	outnumber *rules.Outnumber
	moves     bool
	taken     []bool          // for each cell
	index     map[int32]int32 // of each starting unit, by id
	stances   [world.MaxSides]fight.Stance
	searched  int // the cells that the last trial's fields reached
}

func newBrawl(b *bout) *brawl {
	w := b.start
	f := &brawl{
		bout: b, field: path.NewField(w.Board, w.Terrain, b.rules.Walls()), outnumber: rules.Find[*rules.Outnumber](b.rules),
		moves: b.rules.Allows(world.Move), taken: make([]bool, w.Board.Size), index: w.UnitsByID(),
	}
	for _, site := range w.Sites {
		if b.rules.Sites[site.Type].Blocks {
			f.field.Block(site.Cell)
		}
	}
	if f.moves && b.rules.Allows(world.Strike) {
		f.commander = fight.NewStats(b.rules).NewCommander(w)
	}
	return f
}

func (f *brawl) Trial(n int, counts, lived []int32) (winner, rounds int32) {
	f.searched = 0
	winner, rounds = f.fight(n, f.command, func(turn int32) {
		for _, u := range f.world.Fallen {
			if i, given := f.index[u.ID]; given {
				lived[i] = turn
			}
		}
	})
	clear(counts)
	for _, u := range f.world.Units {
		if i, given := f.index[u.ID]; given {
			counts[i], lived[i] = u.Count, rounds
		}
	}
	return winner, rounds
}

func (f *brawl) Cost(rounds int32) int {
	n := len(f.start.Units)
	return 1 + f.searched/100 + int(rounds)*n*(n+30)/100
}

func (f *brawl) command(turn int32) {
	for side := range int32(len(f.world.Sides)) {
		if turn == 0 {
			f.stances[side] = [...]fight.Stance{fight.Charge, fight.Kite}[f.dice.IntN(2)]
		}
		if f.commander != nil {
			f.drill(side)
		} else {
			f.advance(side)
		}
	}
}

// locate finds how far each of a side's units is from an enemy.
func (f *brawl) locate(side int32) {
	f.field.Clear()
	units := f.world.Units
	for i := range units {
		if u := &units[i]; f.rules.Foes(side, u.Side) && f.fights[u.Side][u.Type] {
			f.field.Seed(u.Cell)
		}
	}
	for i := range units {
		for u := &units[i]; u.Side == side && !f.rules.Units[u.Type].Immobile && f.field.Dist[u.Cell] == path.Unreached && f.field.Grow(); {
		}
	}
	f.searched += len(f.field.Reached())
}

// step gives a free neighbouring cell that is nearer an enemy. A unit that finds none stays or,
// now and then, steps aside to get round whoever is in its way.
func (f *brawl) step(u *world.Unit, free func(board.Cell) bool) board.Cell {
	if !f.moves || !f.rules.CanStep(u) || f.dice.IntN(hesitation) == 0 {
		return u.Cell
	}
	around := f.world.Board.Around(u.Cell)
	first := f.dice.IntN(len(around))
	for way := range around {
		if to := around[(first+way)%len(around)]; f.field.Has(to) && f.field.Dist[to] < f.field.Dist[u.Cell] && free(to) {
			return to
		}
	}
	if aside := around[first]; f.field.Has(u.Cell) && f.field.Dist[aside] != path.Blocked && free(aside) {
		return aside
	}
	return u.Cell
}

// drill fights as the engines' own play-outs do, and finds the way there by the field.
func (f *brawl) drill(side int32) {
	c, located := f.commander, false
	for _, unit := range c.Begin(&f.world, side) {
		u := &f.world.Units[unit]
		if !c.Types[u.Type].Armed {
			continue
		}
		var order world.Order
		switch inContact := c.Look(unit); {
		case inContact && f.dice.IntN(hesitation) == 0:
			order = c.Go(u.Cell)
		case inContact && (c.HasShot() || c.Prey() == world.Nobody || !c.Blind(u.Cell, f.world.Units[c.Prey()].Cell)):
			order = c.Drill(c.Temper(f.stances[side]))
		default:
			if !located {
				f.locate(side)
				located = true
			}
			order = c.Go(f.step(u, c.Free))
		}
		if !order.Holds() {
			f.orders = append(f.orders, order)
		}
	}
}

// advance has each unit strike if it can, and otherwise step up, in ranks.
func (f *brawl) advance(side int32) {
	w := &f.world
	f.locate(side)
	for i := range w.Units {
		f.taken[w.Units[i].Cell] = true
	}
	front, first := f.front(side), len(f.orders)
	for i := range w.Units {
		u := &w.Units[i]
		if u.Side != side {
			continue
		}
		if target := f.weakestInRange(u); target != world.Nobody {
			f.orders = append(f.orders, world.Order{Unit: int32(i), Actions: [2]world.Action{rules.StrikeAt(target)}})
		} else if f.field.Dist[u.Cell] != front {
			if to := f.step(u, func(c board.Cell) bool { return !f.taken[c] }); to != u.Cell {
				f.taken[u.Cell], f.taken[to] = false, true
				f.orders = append(f.orders, world.MoveTo(int32(i), to))
			}
		}
	}
	for i := range w.Units {
		f.taken[w.Units[i].Cell] = false
	}
	for i := range f.orders[first:] {
		f.taken[w.Destination(&f.orders[first+i])] = false
	}
}

// front gives the distance from the enemy at which a side's units wait for those just behind them,
// as they must near a fight where numbers decide. It gives -1 if none is to wait.
func (f *brawl) front(side int32) int32 {
	if f.outnumber == nil || f.dice.IntN(hesitation) == 0 {
		return -1
	}
	units, nearest := f.world.Units, int32(math.MaxInt32)
	for i := range units {
		if u := &units[i]; u.Side == side && f.field.Has(u.Cell) {
			nearest = min(nearest, f.field.Dist[u.Cell])
		}
	}
	if nearest > 2*f.outnumber.Range.Extent()+rankDepth {
		return -1
	}
	for i := range units {
		if u := &units[i]; u.Side == side && f.field.Has(u.Cell) && uint32(f.field.Dist[u.Cell]-nearest-1) < rankDepth {
			return nearest
		}
	}
	return -1
}

func (f *brawl) weakestInRange(u *world.Unit) int32 {
	weakest, weapon := int32(world.Nobody), f.rules.Kits[u.Type].Weapon
	if weapon == nil {
		return weakest
	}
	units := f.world.Units
	for i := range units {
		if other := &units[i]; f.rules.Foes(u.Side, other.Side) && weapon.Against[other.Type] > 0 && f.world.Board.Within(u.Cell, other.Cell, weapon.Range) &&
			(weakest == world.Nobody || other.Health < units[weakest].Health) {
			weakest = int32(i)
		}
	}
	return weakest
}

package sample

import (
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// How an enemy's option stands, by the numbers that could meet there.
const (
	untouched = iota
	superior
	even
	inferior
	standings
)

// How an option moves, relative to our nearest unit.
const (
	staying = iota
	nearing
	leaving
	motions
)

// traits describes an enemy's option. Each is a row in its own table of weights.
type traits [len(tableSizes)]uint8

var tableSizes = [...]int{
	standings * standings * 4,
	5 * 5 * motions,
	motions * 4 * standings,
	4 * 2,
	5 * standings * motions,
	standings * standings * 2,
	2 * motions * 3,
	standings * standings * motions,
}

// exposure is what could meet an enemy on one of its options.
type exposure struct {
	attackers, support int // the most of ours that could; the fewest of theirs that could meet one of those
	worst, ifHeld      int // its standing if we do our worst, and if we stay
	settled            bool
}

func standing(attackers, support int) int {
	switch {
	case attackers == 0:
		return untouched
	case attackers < support:
		return superior
	case attackers == support:
		return even
	}
	return inferior
}

// threatCounts gives, for each option of each friendly fighter, how many enemies could meet it.
func (f *fight) threatCounts() [][rules.MaxOptions]uint8 {
	counts := make([][rules.MaxOptions]uint8, len(f.fighters))
	for i := range int32(len(f.fighters)) {
		for n := 0; !f.fighters[i].hostile && n < f.Contacts(i); n++ {
			for o, reach := range f.Contact(i, n).Reach {
				if reach != 0 {
					counts[i][o]++
				}
			}
		}
	}
	return counts
}

func (th *theatre) expose(f *fight, threats [][rules.MaxOptions]uint8, enemy int32, option int) exposure {
	const settledAfter = 4
	e := exposure{support: 255, settled: true}
	holders, holderSupport := 0, 255
	for n := range f.Contacts(enemy) {
		contact := f.Contact(enemy, n)
		reach := contact.Reach[option]
		if reach == 0 || f.fighters[contact.Enemy].hostile {
			continue
		}
		e.attackers++
		e.settled = e.settled && th.World.Units[f.fighters[contact.Enemy].unit].Still >= settledAfter
		if reach&1 != 0 {
			holders++
			holderSupport = min(holderSupport, int(threats[contact.Enemy][0]))
		}
		for ; reach != 0; reach &= reach - 1 {
			e.support = min(e.support, int(threats[contact.Enemy][bits.TrailingZeros16(reach)]))
		}
	}
	e.worst, e.ifHeld = standing(e.attackers, e.support), standing(holders, holderSupport)
	return e
}

// describe gives the traits of each of an enemy's options.
func (th *theatre) describe(f *fight, threats [][rules.MaxOptions]uint8, enemy int32) (all [rules.MaxOptions]traits) {
	fighter := &f.fighters[enemy]
	u := &th.World.Units[fighter.unit]
	crowd, still := band(fighter.allies, 3, 7, 12), band(u.Still, 1, 2, 5)
	loot := th.loot(u.Cell)
	var here exposure
	for n := range fighter.options {
		o, e := &fighter.options[n], th.expose(f, threats, enemy, n)
		motion := leaving
		if n == 0 {
			motion, here = staying, e
		} else if o.closing > 0 {
			motion = nearing
		}
		all[n] = traits{
			uint8((e.worst*standings+e.ifHeld)*4 + crowd),
			uint8((min(e.attackers, 4)*5+min(e.support, 4))*motions + motion),
			uint8((motion*4+still)*standings + here.worst),
			uint8(th.momentum(u, o)*2 + min(e.worst, 1)),
			uint8((th.setting(u, o, loot)*standings+e.worst)*motions + motion),
			uint8((e.worst*standings+e.ifHeld)*2 + flag(e.settled)),
			uint8((flag(n > 0 && th.standing.At(o.cell) != world.Nobody)*motions+motion)*3 + band(fighter.allies-fighter.rivals, 0, 2)),
			uint8((here.worst*standings+e.worst)*motions + motion),
		}
	}
	return all
}

// momentum tells whether an option carries on the unit's last step (1), undoes it (2), turns (3) or none of these.
func (th *theatre) momentum(u *world.Unit, o *option) int {
	switch {
	case u.Came == board.Nowhere || u.Came == u.Cell || o.cell == u.Cell:
		return 0
	case th.board.Way(u.Came, u.Cell) == o.way:
		return 1
	case o.cell == u.Came:
		return 2
	}
	return 3
}

// setting tells whether an option nears a site to gather (1), is near the enemy's own base (2), is
// near ours (3), steps towards ours (4), or none of these.
func (th *theatre) setting(u *world.Unit, o *option, loot []board.Cell) int {
	const nearBase = 8
	if th.home.Has(o.cell) && th.home.Dist[o.cell] <= nearBase {
		return 3 + flag(th.home.Dist[o.cell] < th.home.Dist[u.Cell])
	}
	if slices.ContainsFunc(th.enemyBases, func(base board.Cell) bool { return th.board.Steps(u.Cell, base) <= nearBase }) {
		return 2
	}
	for _, c := range loot {
		if th.board.Steps(o.cell, c) < th.board.Steps(u.Cell, c) {
			return 1
		}
	}
	return 0
}

// loot lists the cells of the sites that block, such as food, near a cell.
func (th *theatre) loot(from board.Cell) (cells []board.Cell) {
	th.board.Spans(from, board.Radius{Steps: 3}, func(c, end board.Cell) {
		for ; c < end; c++ {
			if !th.footing.Open(c) && !th.Rules.Wall(th.World, c) {
				cells = append(cells, c)
			}
		}
	})
	return cells
}

// band counts the bounds that a value has reached.
func band(value int32, bounds ...int32) (reached int) {
	for _, bound := range bounds {
		reached += flag(value >= bound)
	}
	return reached
}

func flag(set bool) int { return int(world.Flag(set)) }

package fight

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxBuilds bounds one side's builds in a turn, and so the work of placing them.
const maxBuilds = 128

// Recruiter writes a side's builds for one turn, keeping count of money, cooldowns and room.
type Recruiter struct {
	*Commander
	made    int
	spent   int32 // of the side's money
	builder int32
	own     int32 // spent of the builder's own money
	wait    int32
	cells   []board.Cell
}

// Begin starts on the turn that the commander has begun.
func (r *Recruiter) Begin(c *Commander) {
	r.Commander, r.made, r.spent, r.builder = c, 0, 0, world.Nobody
}

// Recruit has a builder make a unit if it can, on the free cell nearest a place that is not under fire.
// All of one builder's builds must be asked for together.
func (r *Recruiter) Recruit(builder, kind int32, facing board.Cell) (order world.Order, made bool) {
	u := &r.world.Units[builder]
	maker, cost := r.Rules.Kits[u.Type].Builder, r.Rules.Units[kind].Cost
	if r.builder != builder {
		r.builder, r.own, r.wait = builder, 0, max(u.ActWait-r.Rules.Rate, 0)
	}
	spent := &r.spent
	if maker.OwnMoney {
		spent = &r.own
	}
	if *r.Rules.Purse(r.world, u)-*spent < cost || r.made == maxBuilds || r.wait >= r.Rules.Rate || !r.Makes(builder, kind) {
		return order, false
	}
	at := r.cradle(builder, kind, facing)
	if at == board.Nowhere {
		return order, false
	}
	*spent, r.wait, r.taken[at] = *spent+cost, r.wait+maker.Cooldown, r.stamp
	if r.made++; maker.FixedCell {
		at = board.Nowhere
	}
	return rules.BuildOrder(builder, kind, at), true
}

// Makes reports whether a unit type is on a builder's list, and not banned.
func (r *Recruiter) Makes(builder, kind int32) bool {
	u := &r.world.Units[builder]
	return slices.Contains(r.Rules.Kits[u.Type].Builder.Types, kind) && r.world.MayBuild(kind) && !r.world.Banned(u, world.Build)
}

func (r *Recruiter) cradle(builder, kind int32, facing board.Cell) board.Cell {
	const underFire, walledOff = 1 << 20, 1 << 24
	u := &r.world.Units[builder]
	best, least, goal := board.Nowhere, int32(math.MaxInt32), r.spot(facing)
	r.cells = r.board.AppendWithin(r.cells[:0], u.Cell, r.Rules.Kits[u.Type].Builder.Range)
	foes := r.foesNear(u.Cell, r.Rules.Kits[u.Type].Builder.Range.Extent()+r.widest)
	for _, cell := range r.cells {
		if !r.Free(cell) || r.world.Age != nil && r.world.Age[cell] == world.NeverSeen {
			continue
		}
		at := r.spot(cell)
		cost := r.gap(at, goal).squared()
		for i := 0; i < len(foes) && cost < least; i++ {
			if f := &r.foes[foes[i]]; r.Types[f.Type].Bite[kind] > 0 && r.covers(r.gap(at, f.spot), r.Rules.Kits[f.Type].Weapon.Range) {
				cost += underFire
			}
		}
		if cost < least && r.Blind(u.Cell, cell) {
			cost += walledOff
		}
		if cost < least {
			best, least = cell, cost
		}
	}
	return best
}

// Room counts the free cells on which a builder could put a unit.
func (r *Recruiter) Room(builder int32) (free, all int) {
	u := &r.world.Units[builder]
	r.cells = r.board.AppendWithin(r.cells[:0], u.Cell, r.Rules.Kits[u.Type].Builder.Range)
	for _, cell := range r.cells {
		if r.Free(cell) {
			free++
		}
		if !r.closed[cell] {
			all++
		}
	}
	return free, all
}

// Spend adds as many builds as a builder can make of the first of some types that it may make.
func (r *Recruiter) Spend(orders []world.Order, builder int32, kinds []int32, facing board.Cell) []world.Order {
	i := slices.IndexFunc(kinds, func(kind int32) bool { return r.Makes(builder, kind) })
	for i >= 0 {
		order, made := r.Recruit(builder, kinds[i], facing)
		if !made {
			break
		}
		orders = append(orders, order)
	}
	return orders
}

package odds

import (
	"context"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// longestBout bounds a trial, in turns. One that runs out is a draw.
	longestBout = 2000
	// calmTurns is how long a trial goes on with nothing ordered, under way or hurt.
	calmTurns = 20
)

// bout plays a fight out turn by turn, with the rules' own stepper.
type bout struct {
	rules   *rules.Rules
	start   *world.World
	side    int32
	seed    uint64
	stopped <-chan struct{}

	world   world.World
	stepper *rules.Stepper
	dice    search.Rand
	orders  []world.Order
	// fights tells, for each side and unit type, whether such a unit keeps its side in the fight.
	fights [world.MaxSides][]bool
	bound  [world.MaxSides]bool // the side starts with all that the rules' defeats ask for
}

func newBout(ctx context.Context, r *rules.Rules, w *world.World, in *api.OddsRequest) *bout {
	b := &bout{rules: r, start: w, side: in.GetSide(), seed: in.GetSeed(), stopped: ctx.Done(), stepper: r.NewStepper()}
	armed := make([]bool, len(r.Units))
	for unitType, kit := range r.Kits {
		armed[unitType] = kit.Weapon != nil
	}
	for side := range int32(len(w.Sides)) {
		b.fights[side], b.bound[side] = armed, r.InPlay(w, side)
		if !slices.ContainsFunc(w.Units, func(u world.Unit) bool { return u.Side == side && armed[u.Type] }) {
			b.fights[side] = slices.Repeat([]bool{true}, len(r.Units))
		}
	}
	return b
}

// fight plays the nth trial. Before each turn, command writes b.orders; after each, note is called.
func (b *bout) fight(n int, command, note func(turn int32)) (winner, turns int32) {
	w := &b.world
	w.CopyFrom(b.start)
	b.dice = search.NewRand(b.seed, uint64(n))
	limit := b.rules.TurnLimit()
	for calm := 0; turns < longestBout && calm < calmTurns && (limit == 0 || w.Turn <= limit); {
		select {
		case <-b.stopped:
			return cutOff, turns
		default:
		}
		before, _ := b.stir()
		b.orders = b.orders[:0]
		command(turns)
		b.stepper.Step(w, b.orders, &b.dice)
		note(turns)
		turns++
		if winner, over := b.outcome(); over {
			return winner, turns
		}
		calm++
		if after, underWay := b.stir(); after != before || underWay || len(b.orders) > 0 {
			calm = 0
		}
	}
	return world.Nobody, turns
}

// stir gives all the health on the board, and whether any unit is on a link or cooling down.
func (b *bout) stir() (health int64, underWay bool) {
	for i := range b.world.Units {
		u := &b.world.Units[i]
		health += int64(u.Health)
		underWay = underWay || u.LandsIn > 0 || max(u.MoveWait, u.ActWait) > b.rules.Rate
	}
	return health, underWay
}

// outcome ends the fight once the side and its allies, or all its enemies, are out of it.
func (b *bout) outcome() (winner int32, over bool) {
	var standing [world.MaxSides]bool
	for i := range b.world.Units {
		u := &b.world.Units[i]
		standing[u.Side] = standing[u.Side] || b.fights[u.Side][u.Type]
	}
	ours, enemy := false, int32(world.Nobody)
	for side := range int32(len(b.world.Sides)) {
		switch {
		case !standing[side] || b.bound[side] && !b.rules.InPlay(&b.world, side):
		case !b.rules.Foes(b.side, side):
			ours = true
		default:
			enemy = side
		}
	}
	if ours {
		return b.side, enemy == world.Nobody
	}
	return enemy, true
}

// worth is what one of a unit's creatures is worth.
func (b *bout) worth(u *world.Unit) float64 { return float64(b.rules.Units[u.Type].Worth) }

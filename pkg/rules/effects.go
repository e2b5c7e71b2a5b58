package rules

import (
	"cmp"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxSpread bounds a blast's radius and a push's length, in cells.
const maxSpread = 8

// Blast is the harm that a strike does around the cell aimed at.
type Blast struct {
	Range                 board.Radius
	Factor                float64
	FriendlyFire, AnyCell bool
}

// Push is how a strike drives its victims back.
type Push struct{ Cells, Bump int32 }

// Effect is the health that a strike leaves a unit with, and where.
type Effect struct {
	Unit, Health int32
	Cell         board.Cell
}

// addEffects gives a weapon what it does besides hurting its victim.
func (r *Rules) addEffects(weapon *Weapon, in *api.Weapon) error {
	var errs []error
	if blast := in.GetBlast(); blast != nil {
		spread, err := r.reach("range", blast.GetRange())
		weapon.Blast = &Blast{spread, cmp.Or(blast.GetFactor(), 1), blast.GetFriendlyFire(), blast.GetAnyCell()}
		errs = append(errs, fault.In("blast", cmp.Or(
			err, fault.Range("range", spread.Extent(), 1, maxSpread), fault.Range("factor", weapon.Blast.Factor, 0.001, maxFactor),
		)))
	}
	if push := in.GetPush(); push != nil {
		weapon.Push = &Push{cmp.Or(push.GetCells(), 1), push.GetBump()}
		errs = append(errs, fault.In("push", cmp.Or(
			fault.Range("cells", weapon.Push.Cells, 1, maxSpread), fault.Range("bump", push.GetBump(), 0, world.MaxCount),
		)))
	}
	if in.GetHeals() {
		const why = "the weapon heals"
		weapon.Mends, weapon.Against = weapon.Against, make([]int32, len(weapon.Against))
		errs = append(errs, fault.In("blast", unused(in.GetBlast(), why, "friendly_fire")), unused(in, why,
			"attack", "falloff", "blows", "retaliations", "unanswered", "accuracy", "critical", "first_strike",
			"retaliation_factor", "kind", "advances", "push", "supports", "damage_type"))
	}
	if in.GetSupports() && in.GetRetaliations() == 0 {
		errs = append(errs, fault.At("supports", "say how often in a turn, by retaliations; -1 is always"))
	}
	return cmp.Or(errs...)
}

// Simple reports whether a strike with a weapon bears on none but its two parties, and only as Exchange says.
func (w *Weapon) Simple() bool { return w.Blast == nil && w.Push == nil && w.Mends == nil }

// Resolve works out all that a strike from a cell does, and changes nothing. The strike must be possible.
// The effects begin with the striker's and the target's, and are valid until the next strike or Resolve.
func (t *Theatre) Resolve(unit int32, from board.Cell, a *world.Action, dice Dice) ([]Effect, Outcome) {
	u, target := &t.World.Units[unit], &t.World.Units[a.Target]
	weapon, aim := t.Rules.Kits[u.Type].Weapons[a.Count], target.Cell
	if a.Cell != board.Nowhere {
		aim = a.Cell
	}
	left := Outcome{Own: u.Health, Other: target.Health, struck: true}
	if aim == target.Cell && weapon.Mends == nil {
		left = t.Exchange(unit, from, weapon, a.Target, dice)
	}
	t.effects = append(t.effects[:0], Effect{unit, left.Own, from}, Effect{a.Target, left.Other, target.Cell})
	if !left.struck || weapon.Simple() {
		return t.effects, left
	}
	if aim == target.Cell && weapon.Mends != nil {
		t.effects[1].Health = t.mend(u, weapon, target, 1, dice)
	}
	caught := len(t.effects)
	if weapon.Blast != nil {
		t.blast(weapon, aim, dice)
		caught = len(t.effects)
	}
	for i := 1; i < caught && weapon.Push != nil; i++ {
		if t.effects[i].Cell == aim {
			t.push(i, from, weapon.Push)
		} else {
			t.push(i, aim, weapon.Push)
		}
	}
	return t.effects, left
}

// mend gives the health that a healing weapon leaves a friend with.
func (t *Theatre) mend(healer *world.Unit, weapon *Weapon, patient *world.Unit, factor float64, dice Dice) int32 {
	low, high := weapon.matchups[patient.Type].Range(healer.Count, factor*t.World.StatsOf(healer).DamageFactor())
	full := min(int64(patient.Count)*int64(t.Rules.FullHealth(t.World, patient)), world.MaxAmount)
	return max(int32(min(int64(patient.Health)+int64(roll(dice, low, high)), full)), patient.Health)
}

// blast reaches the units around the cell aimed at, unseen ones too, but not through opaque terrain.
func (t *Theatre) blast(weapon *Weapon, aim board.Cell, dice Dice) {
	w, striker := t.World, t.effects[0]
	u := &w.Units[striker.Unit]
	t.area = w.Board.AppendWithin(t.area[:0], aim, weapon.Blast.Range)
	for _, c := range t.area {
		unit := t.occupant(c)
		if unit == world.Nobody || c == aim && unit == t.effects[1].Unit || !t.Rules.InLine(w, aim, c) {
			continue
		}
		other, factor := &w.Units[unit], weapon.Blast.Factor
		if c == aim {
			factor = 1
		}
		switch foe := t.Foes(u.Side, other.Side); {
		case weapon.Mends != nil && !foe && weapon.Mends[other.Type] > 0 && unit != striker.Unit:
			t.effectOn(unit).Health = t.mend(u, weapon, other, factor, dice)
		case weapon.Against[other.Type] > 0 && (foe || weapon.Blast.FriendlyFire):
			e := t.effectOn(unit)
			e.Health = t.volley(striker.Unit, striker.Cell, weapon, *e, factor, dice)
		}
	}
}

// occupant gives the live unit on a cell as the effects so far leave things, or world.Nobody.
func (t *Theatre) occupant(c board.Cell) int32 {
	there := t.stepper.unitAt(c)
	for _, e := range t.effects {
		if e.Cell == c && e.Health > 0 {
			return e.Unit
		}
		if e.Unit == there {
			there = world.Nobody
		}
	}
	return there
}

// effectOn finds a unit's entry among the effects, or adds one. The result is valid until the next is added.
func (t *Theatre) effectOn(unit int32) *Effect {
	for i := range t.effects {
		if t.effects[i].Unit == unit {
			return &t.effects[i]
		}
	}
	u := &t.World.Units[unit]
	t.effects = append(t.effects, Effect{unit, u.Health, u.Cell})
	return &t.effects[len(t.effects)-1]
}

// push drives the unit of one of the effects straight away from a cell.
func (t *Theatre) push(effect int, from board.Cell, push *Push) {
	w, e := t.World, t.effects[effect]
	u, start := &w.Units[e.Unit], e.Cell
	gait := &t.Gaits[u.Type]
	for n := int32(1); n <= push.Cells && e.Health > 0 && gait.Steps > 0 && from != start; n++ {
		c := w.Board.Beyond(from, start, n)
		if c == board.Nowhere || c == start {
			break
		}
		other, site, closed := t.occupant(c), t.SiteAt(c), gait.Costs[w.Terrain[c]] == 0
		if other == world.Nobody && closed && t.Rules.Legend[w.Terrain[c]].GetSwallows() {
			e.Health = 0
		} else if other != world.Nobody || closed || site != world.Nobody && t.Rules.Sites[w.Sites[site].Type].Blocks {
			if e.Health = max(e.Health-push.Bump, 0); other != world.Nobody && push.Bump > 0 {
				bumped := t.effectOn(other)
				bumped.Health = max(bumped.Health-push.Bump, 0)
			}
			break
		} else {
			e.Cell = c
		}
	}
	t.effects[effect] = e
}

// strike carries out a strike.
func (t *Theatre) strike(unit int32, a *world.Action, dice Dice) {
	units := t.World.Units
	u, v := &units[unit], &units[a.Target]
	weapon := t.Rules.Kits[u.Type].Weapons[a.Count]
	effects, left := t.Resolve(unit, u.Cell, a, dice)
	u.ShotsUsed += weapon.Spends * world.Flag(left.struck)
	struckBack(v, left.answer)
	if left.support != nil {
		struckBack(&units[left.supporter], left.support)
	}
	for _, e := range effects {
		if e.Health == 0 || e.Cell != units[e.Unit].Cell {
			t.leave(e.Unit)
		}
	}
	for _, e := range effects {
		hit, by := &units[e.Unit], u.Side
		if e.Unit == unit {
			by = v.Side
		}
		kills := t.World.Sides[by].Kills
		if t.stepper.wound(hit, hit.Health-e.Health, by); !t.Foes(by, hit.Side) {
			t.World.Sides[by].Kills = kills
		}
		if e.Health > 0 && e.Cell != hit.Cell {
			t.Put(e.Unit, e.Cell)
		}
	}
	if gait := &t.Gaits[u.Type]; weapon.Advances && v.Health == 0 && u.Health > 0 && gait.Steps > 0 &&
		t.World.Board.Steps(u.Cell, v.Cell) == 1 && gait.Costs[t.World.Terrain[v.Cell]] > 0 && t.stepper.unitAt(v.Cell) == world.Nobody {
		t.leave(unit)
		t.Put(unit, v.Cell)
		t.lookOut()
	}
	// What the side cannot see may have borne on the strike, so it is asked again.
	t.sighted = t.sighted || len(t.unseen) > 0 && t.Entangled(weapon)
}

// Entangled reports whether other units or cells than the two parties' may bear on a strike with a weapon.
func (p *SideTurn) Entangled(weapon *Weapon) bool {
	return weapon.Blast != nil || weapon.Push != nil || p.supports || p.Boosts != nil || p.shelters != nil
}

// struckBack charges a unit for using a weapon, which may be nil, in the enemy's turn.
func struckBack(u *world.Unit, weapon *Weapon) {
	if weapon != nil {
		u.Retaliated, u.ShotsUsed = min(u.Retaliated+1, world.MaxRetaliations), u.ShotsUsed+weapon.Spends
	}
}

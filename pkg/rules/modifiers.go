package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxBoosts bounds the boosts of a unit type.
const maxBoosts = 8

// Boost is what a unit does for the units near it.
type Boost struct {
	Range   board.Radius
	To      []bool // by unit type
	Enemies bool

	amounts [7]float64 // damage, accuracy and attack; then a cover's share, evasion, flat and defence
}

// modifiers is all that bears on a blow besides the weapon and the ground.
type modifiers struct {
	// Boosts holds those of each unit type. It is nil if there are none at all.
	Boosts [][]Boost

	shelters []Cover // by terrain; nil if none gives any
	modified bool    // there are boosts, shelters or resistances
}

func coverOf(in *api.Cover) Cover {
	return Cover{in.GetShare(), in.GetEvasion(), in.GetFlat(), in.GetDefence()}
}

func (m *modifiers) join(r *Rules) error {
	for i, terrain := range r.Legend {
		if terrain.GetShelter() == nil {
			continue
		}
		if err := r.checkCover(terrain.GetShelter()); err != nil {
			return fault.InItem("terrain", i, fault.In("shelter", err))
		}
		if m.shelters == nil {
			m.shelters = make([]Cover, len(r.Legend))
		}
		m.shelters[i], m.modified = coverOf(terrain.GetShelter()), true
	}
	for i, in := range r.Spec.GetUnitTypes() {
		if err := cmp.Or(m.addBoosts(r, i, in.GetBoosts()), m.addResistances(r, i, in.GetResists())); err != nil {
			return fault.InItem("unit_types", i, err)
		}
	}
	return nil
}

func (m *modifiers) addBoosts(r *Rules, unitType int, boosts []*api.Boost) error {
	if err := fault.AtMost("boosts", len(boosts), maxBoosts); err != nil {
		return err
	}
	for i, in := range boosts {
		boost, err := r.newBoost(in)
		if err != nil {
			return fault.InItem("boosts", i, err)
		}
		if m.Boosts == nil {
			m.Boosts = make([][]Boost, len(r.Units))
		}
		m.Boosts[unitType], m.modified = append(m.Boosts[unitType], boost), true
	}
	return nil
}

func (r *Rules) newBoost(in *api.Boost) (Boost, error) {
	reach, rangeErr := r.reach("range", in.GetRange())
	to, toErr := r.Class("to", in.GetTo(), true)
	cover := coverOf(in.GetCover())
	boost := Boost{reach, to, in.GetEnemies(), [...]float64{
		in.GetDamage(), in.GetAccuracy(), float64(in.GetAttack()), cover.Share, cover.Evasion, float64(cover.Flat), float64(cover.Defence),
	}}
	switch {
	case boost.amounts == [len(boost.amounts)]float64{}:
		return boost, fault.At("damage", "say what the boost does: give damage, accuracy, attack or cover")
	case r.Spec.GetAdvantage() == nil && in.GetAttack() != 0:
		return boost, unused(in, needsAdvantage, "attack")
	}
	return boost, cmp.Or(rangeErr, toErr, fault.In("cover", r.checkCover(in.GetCover())),
		fault.Range("damage", in.GetDamage(), -1, maxFactor),
		fault.Range("accuracy", in.GetAccuracy(), -1, 1),
		fault.Range("attack", in.GetAttack(), -world.MaxCount, world.MaxCount),
	)
}

// addResistances tells each weapon what a unit type has against it.
func (m *modifiers) addResistances(r *Rules, unitType int, resists map[string]*api.Cover) error {
	if err := fault.AtMost("resists", len(resists), maxTags); err != nil {
		return err
	}
	for _, word := range slices.Sorted(maps.Keys(resists)) {
		err := fault.At("resists", "%.60q is no weapon's damage_type", word)
		for _, kit := range r.Kits {
			for _, weapon := range kit.Weapons {
				if weapon.damageType != word || word == "" {
					continue
				}
				if weapon.resisted == nil {
					weapon.resisted = make([]Cover, len(r.Units))
				}
				weapon.resisted[unitType], m.modified, err = coverOf(resists[word]), true, nil
			}
		}
		if err = cmp.Or(err, fault.In("resists."+word, r.checkCover(resists[word]))); err != nil {
			return err
		}
	}
	return nil
}

// modify applies boosts, shelter and resistances to both parties, whose weapons are chosen.
func (t *Theatre) modify(a, b *duellist) {
	for _, pair := range [...][2]*duellist{{a, b}, {b, a}} {
		on, by := pair[0], pair[1]
		if t.Boosts != nil {
			t.boost(on, by)
		}
		if by.weapon == nil {
			continue
		}
		if by.weapon.resisted != nil {
			on.protect(by, by.weapon.resisted[on.unit.Type])
		}
		if !by.weapon.Arcs && !t.Gaits[on.unit.Type].Flies {
			on.protect(by, t.Shelter(on.at, by.at))
		}
	}
}

// protect gives a duellist more cover against another. Shares multiply, and the other amounts add up.
func (d *duellist) protect(from *duellist, more Cover) {
	from.factor *= 1 - more.Share
	d.cover.Evasion, d.cover.Flat, d.cover.Defence = d.cover.Evasion+more.Evasion, d.cover.Flat+more.Flat, d.cover.Defence+more.Defence
}

func (t *Theatre) noteBooster(unit int32) {
	if u := &t.World.Units[unit]; t.Boosts != nil && t.Boosts[u.Type] != nil && u.Age == 0 {
		t.boosters = append(t.boosters, unit)
	}
}

// Touches reports whether a unit's boost works on another, range aside.
func (t *Theatre) Touches(boost *Boost, source, other *world.Unit) bool {
	return source != other && boost.To[other.Type] && boost.Enemies == t.Foes(source.Side, other.Side)
}

func (t *Theatre) boost(d, other *duellist) {
	var gain, loss [len(Boost{}.amounts)]float64
	for _, source := range t.boosters {
		u := &t.World.Units[source]
		if u.Health <= 0 {
			continue
		}
		at := u.Cell
		if u == other.unit {
			at = other.at
		}
		for i := range t.Boosts[u.Type] {
			boost := &t.Boosts[u.Type][i]
			if t.Touches(boost, u, d.unit) && t.World.Board.Within(at, d.at, boost.Range) {
				for j, amount := range boost.amounts {
					gain[j], loss[j] = max(gain[j], amount), min(loss[j], amount)
				}
			}
		}
	}
	for j := range gain {
		gain[j] += loss[j]
	}
	d.factor, d.accuracy, d.attack = d.factor*(1+gain[0]), gain[1], d.attack+int32(gain[2])
	d.protect(other, Cover{gain[3], gain[4], int32(gain[5]), int32(gain[6])})
}

// Shelter is the cover that the terrain next to a cell gives against a strike from another: the best
// of the cells that share an edge with it and are nearer the striker.
func (t *Theatre) Shelter(at, from board.Cell) (best Cover) {
	b := t.World.Board
	if t.shelters == nil || b.Steps(at, from) <= 1 {
		return best
	}
	sides, away := b.Around(at), b.Squared(at, from)
	if b.Shape == api.Shape_SHAPE_SQUARES {
		sides = sides[:straightWays]
	}
	for _, c := range sides {
		if s := &t.shelters[t.World.Terrain[c]]; *s != (Cover{}) && b.Squared(c, from) < away {
			best = Cover{max(best.Share, s.Share), max(best.Evasion, s.Evasion), max(best.Flat, s.Flat), max(best.Defence, s.Defence)}
		}
	}
	return best
}

// Shelters reports whether any terrain shelters its neighbours.
func (m *modifiers) Shelters() bool { return m.shelters != nil }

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

// Gait is how a unit type gets about, and what the ground does for it, where sides take turns.
type Gait struct {
	Steps  int32
	Costs  [256]uint8 // by terrain; 0 where it cannot go
	Covers []Cover    // by terrain

	Flies, HitAndRun, MovesOn bool
	ExertsZone, HeedsZones    bool
	halts                     uint64 // a bit for each terrain that ends its move
}

// Cover is what a kind of ground does for a unit that is struck on it.
type Cover struct {
	Share, Evasion float64
	Flat, Defence  int32
}

// forClass gives the entry under a unit type's name or, failing that, under the first of its tags that has one.
func forClass[V any](entries map[string]V, unitType *api.UnitType) (entry V, found bool) {
	for _, word := range slices.Concat([]string{unitType.GetName()}, unitType.GetTags()) {
		if entry, found = entries[word]; found {
			break
		}
	}
	return entry, found
}

// Class marks the unit types that go by any of some names or tags. With none, every type is marked as otherwise says.
func (r *Rules) Class(field string, words []string, otherwise bool) ([]bool, error) {
	marked := slices.Repeat([]bool{otherwise && len(words) == 0}, len(r.Units))
	if err := fault.AtMost(field, len(words), world.MaxTypes); err != nil {
		return marked, err
	}
	for _, word := range words {
		known := false
		for i, unitType := range r.Spec.GetUnitTypes() {
			if goesBy(unitType, word) {
				marked[i], known = true, true
			}
		}
		if !known {
			return marked, fault.At(field, "%.60q is neither a unit type nor one's tag", word)
		}
	}
	return marked, nil
}

// among marks some of a list of names. With none it gives nil.
func among(names world.Names, field string, chosen []string) ([]bool, error) {
	if len(chosen) == 0 {
		return nil, nil
	}
	marked := make([]bool, len(names))
	for _, name := range chosen {
		i, err := names.Find(field, name)
		if err != nil {
			return nil, err
		}
		marked[i] = true
	}
	return marked, nil
}

func (r *Rules) checkGround(in *api.TerrainType) error {
	classes := slices.Sorted(maps.Keys(in.GetCosts()))
	_, costsErr := r.Class("costs", classes, false)
	covered := slices.Sorted(maps.Keys(in.GetCovers()))
	_, coversErr := r.Class("covers", covered, false)
	err := cmp.Or(costsErr, coversErr, fault.Range("cost", in.GetCost(), 0, world.MaxSteps), fault.In("cover", r.checkCover(in.GetCover())))
	for _, class := range classes {
		err = cmp.Or(err, fault.Range("costs."+class, in.GetCosts()[class], 0, world.MaxSteps))
	}
	for _, class := range covered {
		err = cmp.Or(err, fault.In("covers."+class, r.checkCover(in.GetCovers()[class])))
	}
	if in.GetBlocks() {
		err = cmp.Or(err, unused(in, "the terrain blocks every unit", "cost", "costs", "cover", "covers", "halts", "hides"))
	}
	if !r.Fog {
		err = cmp.Or(err, unused(in, needsFog, "hides"))
	}
	if in == r.Legend[0] && r.Fog && !r.Spec.GetKnownMap() && in.GetOpaque() {
		err = cmp.Or(err, fault.At("opaque", "the first terrain stands for ground not yet seen; list a clear one first"))
	}
	if !r.anyWeapon(func(w *Weapon) bool { return w.Push != nil }) {
		err = cmp.Or(err, unused(in, "it needs a weapon with a push", "swallows"))
	}
	if r.SideTurn.Strike == nil {
		err = cmp.Or(err, unused(in, needsSideStrike, "shelter"))
	}
	return err
}

func (r *Rules) checkCover(in *api.Cover) error {
	if r.Spec.GetAdvantage() == nil && in.GetDefence() != 0 {
		return unused(in, needsAdvantage, "defence")
	}
	return cmp.Or(
		fault.Range("share", in.GetShare(), -1, 1), fault.Range("evasion", in.GetEvasion(), -1, 1),
		fault.Range("flat", in.GetFlat(), -world.MaxCount, world.MaxCount),
		fault.Range("defence", in.GetDefence(), -world.MaxCount, world.MaxCount),
	)
}

func newGait(in *api.UnitType, legend board.Legend) (Gait, error) {
	g := Gait{Steps: cmp.Or(in.GetSteps(), 1), Flies: in.GetFlies(), HitAndRun: in.GetHitAndRun(), MovesOn: in.GetMovesOn()}
	if in.GetImmobile() {
		g.Steps = 0
	}
	for kind, terrain := range legend {
		cost, ownCost := forClass(terrain.GetCosts(), in)
		cover, ownCover := forClass(terrain.GetCovers(), in)
		if !ownCost {
			cost = cmp.Or(terrain.GetCost()*world.Flag(!g.Flies), 1)
		}
		if !ownCover && !g.Flies {
			cover = terrain.GetCover()
		}
		if !terrain.GetBlocks() {
			g.Costs[kind] = uint8(cost)
		}
		if terrain.GetHalts() && !g.Flies {
			g.halts |= 1 << kind
		}
		g.Covers = append(g.Covers, Cover{cover.GetShare(), cover.GetEvasion() + in.GetEvasion(), cover.GetFlat(), cover.GetDefence()})
	}
	return g, cmp.Or(fault.Range("steps", g.Steps, 0, world.MaxSteps), fault.Range("evasion", in.GetEvasion(), 0, 1))
}

func (r *Rules) anyWeapon(fits func(*Weapon) bool) bool {
	return slices.ContainsFunc(r.Kits, func(kit Kit) bool { return slices.ContainsFunc(kit.Weapons, fits) })
}

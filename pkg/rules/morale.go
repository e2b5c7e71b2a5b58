package rules

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// mostLostTurns keeps some turns in a battle, however low morale sinks.
const mostLostTurns = 0.9

type morale struct{ spec *api.Morale }

func newMorale(in *api.Morale) (morale, error) {
	return morale{in}, cmp.Or(
		fault.Range("extra_turn_in", in.GetExtraTurnIn(), 0, world.MaxAmount),
		fault.Range("lost_turn_in", in.GetLostTurnIn(), 0, world.MaxAmount),
		fault.Range("unity", in.GetUnity(), 0, world.MaxMorale),
		fault.Range("discord", in.GetDiscord(), 0, world.MaxMorale),
		fault.Range("dread_limit", in.GetDreadLimit(), 0, world.MaxMorale),
	)
}

// hearten sets a fighter's morale, and the chances that follow from it.
func (m morale) hearten(f *Fighter, level int32) {
	f.morale, f.ExtraTurn, f.LostTurn = min(max(level, -world.MaxMorale), world.MaxMorale), 0, 0
	switch extra, lost := m.spec.GetExtraTurnIn(), m.spec.GetLostTurnIn(); {
	case f.Steady:
		f.morale = 0
	case f.morale > 0 && extra > 0:
		f.ExtraTurn = float32(f.morale) / float32(extra)
	case f.morale < 0 && lost > 0:
		f.LostTurn = min(float32(-f.morale)/float32(lost), mostLostTurns)
	}
}

// Muster adds to each fighter's morale that of its army. No copy of the battle may be in use.
func (f *Field) Muster() {
	for side, army := range f.Sides {
		level := f.armyMorale(army, f.Sides[1-side])
		for i := range army.All {
			f.phase.morale.hearten(&f.Fighters[i], f.Fighters[i].morale+level)
		}
	}
}

func (f *Field) armyMorale(army, enemy Band) int32 {
	var factions []string
	var unease, dread int32
	mixed := false
	for i := range army.All {
		fighter := &f.Fighters[i]
		if !slices.Contains(factions, fighter.faction) {
			factions = append(factions, fighter.faction)
		}
		unease = max(unease, fighter.unease)
		mixed = mixed || fighter.Type != f.Fighters[army.First()].Type
	}
	for i := range enemy.All {
		dread = max(dread, f.Fighters[i].dread)
	}
	spec := f.phase.morale.spec
	level := -spec.GetDiscord()*int32(max(len(factions)-2, 0)) - unease
	if len(factions) == 1 && mixed && unease == 0 {
		level = spec.GetUnity()
	}
	if limit := spec.GetDreadLimit(); limit > 0 {
		return min(level, max(level-dread, -limit))
	}
	return level - dread
}

package world

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Teams tells allies from enemies. Its tables are twice as long as there are sides, so that
// Nobody, masked, is a team of its own.
type Teams struct {
	leaders [2 * MaxSides]int8 // for each side, the lowest of its team
	eyes    [2 * MaxSides]int8 // and the lowest that shares its sight
	// Allied is set if any two sides are allies.
	Allied bool
}

const sideMask = 2*MaxSides - 1

func newTeams(in []*api.Team) (t Teams, err error) {
	for side := range int8(len(t.leaders)) {
		t.leaders[side], t.eyes[side] = side, side
	}
	if err := fault.AtMost("teams", len(in), MaxSides); err != nil {
		return t, err
	}
	var listed [MaxSides]bool
	for i, team := range in {
		if len(team.GetSides()) == 0 {
			return t, fault.InItem("teams", i, fault.At("sides", "list the sides that are allies"))
		}
		leader := int32(MaxSides)
		for _, side := range team.GetSides() {
			if err = fault.Range("sides", side, 0, MaxSides-1); err == nil && listed[side] {
				err = fault.At("sides", "side %d is listed already; give each side one team", side)
			}
			if err != nil {
				return t, fault.InItem("teams", i, err)
			}
			listed[side], leader = true, min(leader, side)
		}
		for _, side := range team.GetSides() {
			t.leaders[side], t.Allied = int8(leader), t.Allied || side != leader
			if !team.GetSeparateSight() {
				t.eyes[side] = int8(leader)
			}
		}
		if len(team.GetSides()) == MaxSides {
			return t, fault.InItem("teams", i, fault.At("sides", "every side is in this team; leave some to be its enemies"))
		}
	}
	return t, nil
}

// Team names a side's team by the lowest side in it.
func (t *Teams) Team(side int32) int32 { return int32(t.leaders[side&sideMask]) }

// Foes reports whether two sides are of different teams. Either may be Nobody, who is no side's ally.
func (t *Teams) Foes(side, other int32) bool {
	return t.leaders[side&sideMask] != t.leaders[other&sideMask]
}

// Allies reports whether two different sides are of one team.
func (t *Teams) Allies(side, other int32) bool { return side != other && !t.Foes(side, other) }

// Eyes gives the lowest side that shares a side's sight.
func (t *Teams) Eyes(side int32) int32 { return int32(t.eyes[side&sideMask]) }

// SeesFor reports whether one side is shown what another's units see. Either may be Nobody.
func (t *Teams) SeesFor(side, other int32) bool {
	return t.Eyes(side) == t.Eyes(other)
}

// FirstFoe gives the lowest side that is a side's enemy.
func (t *Teams) FirstFoe(side int32) (foe int32) {
	for !t.Foes(side, foe) {
		foe++
	}
	return foe
}

// Rivals counts the other teams that a world knows of. There is always at least one.
func (t *Teams) Rivals(w *World) int {
	teams := 0
	for side := range int32(len(w.Sides)) {
		teams += int(Flag(t.Team(side) == side))
	}
	return max(teams-1, 1)
}

// CountFoes counts the units of a side's enemies.
func (t *Teams) CountFoes(w *World, side int32) (count int) {
	for i := range w.Units {
		count += int(Flag(t.Foes(side, w.Units[i].Side)))
	}
	return count
}

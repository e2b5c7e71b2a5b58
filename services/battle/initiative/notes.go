package initiative

import "encoding/binary"

const notesVersion = 1

// notes count the side's turns since a death, for games that do not give a unit's lull.
type notes struct {
	Version   uint8
	Creatures int64 // on the field
	Idle      uint32
}

// idleRounds gives the rounds since the last death, and writes the notes for the next turn.
func (t *turn) idleRounds() float64 {
	b, now := t.battle, notes{Version: notesVersion}
	for i := range b.Alive.All {
		now.Creatures += int64(b.Stacks[i].Count)
	}
	var last notes
	if _, err := binary.Decode(t.Notes, binary.LittleEndian, &last); err == nil && last.Version == notesVersion && last.Creatures == now.Creatures {
		now.Idle = last.Idle
	}
	if len(t.Survey) == 0 { // a refinement belongs to the turn that its survey counted
		now.Idle++
		t.Report.Notes, _ = binary.Append(nil, binary.LittleEndian, now) // the type has a fixed size
	}
	return max(float64(b.Lull), float64(now.Idle)/float64((b.Alive&b.Sides[t.party()]).Len()))
}

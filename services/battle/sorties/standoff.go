package sorties

import (
	"encoding/binary"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
)

const (
	notesVersion = 1
	// A stand-off begins after this many turns in which nobody is hurt, and wears down the search's wariness over as many more.
	calmTurns, wearingTurns = 3, 8
	// boldestReply is the share of its weight that the enemy's reply keeps.
	boldestReply = 0.6
)

// calm is the notes: all the health that was in view, and the turn since which that has not changed.
type calm struct {
	Version uint8
	Health  int64
	Since   int32
}

// noteCalm brings the notes up to date.
func noteCalm(t *engine.Turn) {
	now := calm{Version: notesVersion, Since: t.World.Turn}
	for i := range t.World.Units {
		now.Health += int64(t.World.Units[i].Health)
	}
	if last, known := recallCalm(t); known && last.Health == now.Health {
		now.Since = last.Since
	}
	t.Report.Notes, _ = binary.Append(nil, binary.LittleEndian, now) // the type has a fixed size
}

func recallCalm(t *engine.Turn) (c calm, known bool) {
	_, err := binary.Decode(t.Notes, binary.LittleEndian, &c)
	return c, err == nil && c.Version == notesVersion && c.Since >= 0 && c.Since <= t.World.Turn
}

// emboldened gives the parameters with which to search in a stand-off. The search expects the best of the
// enemy, and would wait for ever for one that waits too. It does so only if waiting wins.
func emboldened(t *engine.Turn, p *doctrine.SortieParams) *doctrine.SortieParams {
	c, known := recallCalm(t)
	if !known || t.World.Turn-c.Since <= calmTurns || winsByWaiting(t) {
		return p
	}
	bold, worn := *p, min(p.Impatience*float64(t.World.Turn-c.Since-calmTurns)/wearingTurns, 1)
	bold.Rejoinder, bold.Reply = p.Rejoinder*(1-worn), p.Reply*(1-worn*(1-boldestReply))
	return &bold
}

func winsByWaiting(t *engine.Turn) bool {
	if t.Rules.TurnLimit() == 0 {
		return false
	}
	for side, rank := range t.Rules.Ranks(t.World) {
		if rank == 0 && t.Rules.Foes(t.Side, int32(side)) {
			return false
		}
	}
	return true
}

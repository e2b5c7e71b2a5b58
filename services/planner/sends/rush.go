package sends

import (
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/timetable"
)

// restingRoutes gives the routes of a side that never relays, whose units rest a turn on every node.
func restingRoutes(t *engine.Turn) *path.Routes {
	return path.GraphRoutes(t.World.Board, 1, t.World.Board.Size)
}

// Rush leaves one unit on each node, sends the closest free unit to each node where it has none,
// and sends the rest at the nearest enemy.
func Rush(t *engine.Turn, _ *doctrine.PlainParams) {
	d, rush := timetable.NewDispatch(t), timetable.Rush{Routes: restingRoutes(t), Contest: true}
	claims, attacks := rush.Sends(d.Tally, t.Side, 0)
	for _, s := range claims {
		d.Send(s.From, s.Via, s.Count, "closest to a node that is not ours")
	}
	for _, s := range attacks {
		d.Send(s.From, s.Via, s.Count, "attack the nearest enemy")
	}
	d.Close(0)
}

// Package field values each unit's steps by fields spread over the board: the pull of things to
// gather, of stale ground, and of the enemy.
package field

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// survey is the working state that the pulls share.
type survey struct {
	*engine.Turn
	board    *board.Board
	field    *path.Field
	standing world.Occupancy
	own      []int32
}

func newSurvey(t *engine.Turn) *survey {
	w := t.World
	return &survey{
		Turn: t, board: w.Board, field: path.NewField(w.Board, w.Terrain, t.Rules.Walls()),
		standing: w.Occupancy(), own: w.UnitsOf(t.Side),
	}
}

// Forage sends units to gather by planned rounds, and spreads the rest over stale ground.
func Forage(t *engine.Turn, p *doctrine.ForageParams) {
	s := newSurvey(t)
	defer s.field.Release()
	errands := s.gather(p)
	if doctrine.UnplannedSites(t.Rules) {
		s.claim(errands)
	}
	s.scout(errands, scouting{
		gain: float32(p.Scout), half: float32(p.ScoutHalf), foresight: p.Foresight,
		unseen: float32(p.Unseen), watch: float32(p.Watch), rivalry: int32(p.Rivalry),
	})
	s.shunDeadEnds(float32(p.DeadEnd))
	s.clearSpawns()
}

// shunDeadEnds makes a step into a blind passage cost a little, so that only a real pull leads there.
func (s *survey) shunDeadEnds(cost float32) {
	const longest = 16
	if cost == 0 {
		return
	}
	pull := s.Pull("keep out of a dead end")
	for _, unit := range s.own {
		from := s.World.Units[unit].Cell
		for way, to := range s.board.Around(from) {
			if s.field.Dist[to] != path.Blocked && s.field.DeadEnd(from, to, longest) {
				pull.Gains(unit)[way] -= cost
			}
		}
	}
}

// clearSpawns keeps units off the team's spawning sites, where they would hold up a birth.
func (s *survey) clearSpawns() {
	const cost = 0.03
	spawn := rules.Find[*rules.Spawn](s.Rules)
	if spawn == nil {
		return
	}
	pull := s.Pull("leave room to spawn")
	for _, site := range s.World.Sites {
		if site.Type != spawn.Site || s.Rules.Foes(s.Side, site.Side) {
			continue
		}
		s.standing.Near(s.board, site.Cell, board.Radius{Steps: 1}, func(unit int32) {
			if u := &s.World.Units[unit]; u.Side == s.Side {
				pull.Gains(unit)[s.board.Way(u.Cell, site.Cell)] -= cost
			}
		})
	}
}

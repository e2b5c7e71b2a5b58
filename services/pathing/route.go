package pathing

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/path"
)

const (
	// A way around threats is taken only if it adds no more than this many steps.
	longestDetour = 8
	// routingWork bounds the cells searched in a turn. Goals beyond it keep the survey's pulls.
	routingWork = 4 << 20
)

// router steers units to their goals.
type router struct {
	*engine.Turn
	direct, safe *path.Field // safe also treats threatened cells as walls
	threats      bool
}

// route pulls each unit with a goal along a shortest way there, around threats where that costs little.
func route[P any](t *engine.Turn, _ *P) {
	w := t.World
	r := router{
		Turn:   t,
		direct: path.NewField(w.Board, w.Terrain, t.Rules.Walls()), safe: path.NewField(w.Board, w.Terrain, t.Rules.Walls()),
	}
	defer r.direct.Release()
	defer r.safe.Release()
	for i := range w.Units {
		if u := &w.Units[i]; t.Rules.Units[u.Type].Immobile {
			r.direct.Block(u.Cell)
			r.safe.Block(u.Cell)
		}
	}
	for _, report := range t.Survey {
		for _, c := range report.GetThreats() {
			r.safe.Block(board.Cell(c))
			r.threats = true
		}
	}
	goals := followedGoals(t)
	for work := 0; len(goals) > 0 && work < routingWork; {
		same := 1
		for same < len(goals) && goals[same].GetCell() == goals[0].GetCell() {
			same++
		}
		r.steer(goals[:same])
		work += len(r.direct.Reached()) + len(r.safe.Reached())
		goals = goals[same:]
	}
}

// followedGoals gives each unit's best goal, with those of one cell together.
func followedGoals(t *engine.Turn) []*api.Goal {
	var goals []*api.Goal
	for _, report := range t.Survey {
		goals = append(goals, report.GetGoals()...)
	}
	goals = slices.DeleteFunc(goals, func(g *api.Goal) bool { return g.GetGain() == 0 })
	slices.SortStableFunc(goals, func(a, b *api.Goal) int {
		return cmp.Or(cmp.Compare(a.GetUnit(), b.GetUnit()), cmp.Compare(b.GetTier(), a.GetTier()), cmp.Compare(b.GetGain(), a.GetGain()))
	})
	goals = slices.CompactFunc(goals, func(a, b *api.Goal) bool { return a.GetUnit() == b.GetUnit() })
	slices.SortStableFunc(goals, func(a, b *api.Goal) int { return cmp.Compare(a.GetCell(), b.GetCell()) })
	return goals
}

// steer routes the units that share a goal.
func (r *router) steer(goals []*api.Goal) {
	target := board.Cell(goals[0].GetCell())
	defer r.fill(r.direct, target, goals, path.Unreached)()
	if r.threats {
		furthest := int32(0)
		for _, goal := range goals {
			if from := r.World.Units[goal.GetUnit()].Cell; r.direct.Has(from) {
				furthest = max(furthest, r.direct.Dist[from])
			}
		}
		defer r.fill(r.safe, target, goals, furthest+longestDetour)()
	}
	for _, goal := range goals {
		from, field := r.World.Units[goal.GetUnit()].Cell, r.direct
		if !field.Has(from) {
			continue
		}
		if r.threats && r.safe.Has(from) && r.safe.Dist[from] <= field.Dist[from]+longestDetour {
			field = r.safe
		}
		gains := r.Pull(goal.GetReason()).Gains(goal.GetUnit())
		field.Slope(gains, from, goal.GetGain())
		r.straighten(gains, from, target, goal.GetGain())
		if r.Explain {
			r.ShowRoute(goal.GetUnit(), field.AppendWalk(nil, from))
		}
	}
}

// fill searches from a goal until its units are reached. A goal on a blocked cell, such as a base,
// is opened until the returned function is called.
func (r *router) fill(f *path.Field, target board.Cell, goals []*api.Goal, limit int32) (restore func()) {
	f.Clear()
	restore = func() {}
	if f.Dist[target] == path.Blocked {
		f.Unblock(target)
		restore = func() {
			f.Clear()
			f.Block(target)
		}
	}
	if first := r.World.Units[goals[0].GetUnit()].Cell; len(goals) == 1 && r.World.Board.Steps(first, target) > longestDetour {
		f.Aim(target, first, int(min(int64(limit)*int64(limit), routingWork)))
		return restore
	}
	f.Seed(target)
	for _, goal := range goals {
		from := r.World.Units[goal.GetUnit()].Cell
		for f.Dist[from] == path.Unreached && f.Depth() < limit && f.Grow() {
		}
	}
	return restore
}

// straighten favours, among equally short ways, the step that points most directly at the goal.
func (r *router) straighten(gains []float32, from, target board.Cell, perStep float32) {
	b := r.World.Board
	here, scale := b.Squared(from, target), float32(64*(b.Steps(from, target)+1))
	for way, to := range b.Around(from) {
		gains[way] += perStep * float32(here-b.Squared(to, target)) / scale
	}
}

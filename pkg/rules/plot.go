package rules

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/world"
)

// Plot is what the rules do to the counts on one node between two send phases.
type Plot struct {
	Size  int32 // what a stack can grow to; 0 if it cannot grow
	Limit int32 // the most that do not starve
	// Early runs before the next landing, and Late after it. Either may be nil.
	Early, Late *Stage
}

// Stage is a run of grow, starve and attrit phases on one node.
type Stage struct {
	// Grows means that the grow phase is in this stage.
	Grows bool

	phases      []phase
	size, limit int32
}

func (r *Rules) newPlots(w *world.World) []*Plot {
	sizes, limits := make([]int32, w.Board.Size), make([]int32, w.Board.Size)
	var stages [2][]phase
	stage, send := 0, slices.Index(r.phases, phase(Find[*Send](r)))
	for _, p := range slices.Concat(r.phases[send:], r.phases[:send]) {
		switch p := p.(type) {
		case *Transit:
			stage = 1
			continue
		case *Grow:
			addSizes(sizes, w, p.Site)
		case *Starve:
			addSizes(limits, w, p.Site)
		case *Attrit:
		default:
			continue
		}
		stages[stage] = append(stages[stage], p)
	}
	plots, alike := make([]*Plot, w.Board.Size), map[[2]int32]*Plot{}
	for node, size := range sizes {
		limit := limits[node]
		if limit == 0 {
			limit = world.MaxCount * world.MaxSides
		}
		key := [2]int32{size, limit}
		if alike[key] == nil {
			alike[key] = &Plot{size, limit, newStage(stages[0], size, limit), newStage(stages[1], size, limit)}
		}
		plots[node] = alike[key]
	}
	return plots
}

func newStage(phases []phase, size, limit int32) *Stage {
	if len(phases) == 0 {
		return nil
	}
	grows := slices.ContainsFunc(phases, func(p phase) bool { _, grows := p.(*Grow); return grows })
	return &Stage{grows, phases, size, limit}
}

// Apply runs the stage on the counts of parties that are all enemies.
func (s *Stage) Apply(counts []int32) {
	if s == nil {
		return
	}
	for _, p := range s.phases {
		s.run(p, counts)
	}
}

// applyAmong runs the stage on each side's count.
func (s *Stage) applyAmong(teams *world.Teams, counts []int32) {
	if s == nil || !teams.Allied {
		s.Apply(counts)
		return
	}
	var allies pool
	for _, p := range s.phases {
		allies.join(teams, counts)
		s.run(p, counts)
		allies.share(teams, counts)
	}
}

func (s *Stage) run(p phase, counts []int32) {
	switch p := p.(type) {
	case *Grow:
		p.Apply(counts, s.size)
	case *Starve:
		p.Apply(counts, s.limit)
	case *Attrit:
		p.Apply(counts, 0)
	}
}

// Key is the same for plots that change counts alike, whatever their game.
func (p *Plot) Key() PlotKey {
	key, i := PlotKey{size: p.Size, limit: p.Limit}, 0
	for late, stage := range [...]*Stage{p.Early, p.Late} {
		if stage == nil {
			continue
		}
		for _, mechanism := range stage.phases {
			switch m := mechanism.(type) {
			case *Grow:
				key.grow, key.order[i] = *m, 'g'
			case *Starve:
				key.starve, key.order[i] = *m, 's'
			case *Attrit:
				key.attrit, key.order[i] = *m, 'a'
			}
			i, key.late = i+1, key.late+late
		}
	}
	return key
}

// PlotKey is a plot's content, for caches.
type PlotKey struct {
	size, limit int32
	grow        Grow
	starve      Starve
	attrit      Attrit
	order       [3]byte
	late        int
}

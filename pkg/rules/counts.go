package rules

import (
	"cmp"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	maxRate  = 10
	maxRatio = 1000
)

// Grow adds to a stack that is alone on a site and has room.
type Grow struct {
	Site int32
	Rate float64
	Base int32
}

// Starve thins the stacks on a site that holds more than its size.
type Starve Grow

// Attrit wears down stacks that share a node, in proportion to their enemies there.
type Attrit struct {
	Kills, Per int32
}

func (r *Rules) newCrowding(siteName string, rate float64, base int32) (Grow, error) {
	site, err := r.SiteNames.Find("site", siteName)
	if err == nil && rate == 0 && base == 0 {
		err = fault.At("rate", "the phase would do nothing; give a rate, a base or both")
	}
	return Grow{site, rate, base}, cmp.Or(err, fault.Range("rate", rate, 0, maxRate), fault.Range("base", base, 0, world.MaxCount))
}

func (r *Rules) newGrow(in *api.Grow) (*Grow, error) {
	g, err := r.newCrowding(in.GetSite(), in.GetRate(), in.GetBase())
	return &g, cmp.Or(needStacks[*Grow](r), err)
}

func (r *Rules) newStarve(in *api.Starve) (*Starve, error) {
	g, err := r.newCrowding(in.GetSite(), in.GetRate(), in.GetBase())
	return (*Starve)(&g), cmp.Or(needStacks[*Starve](r), err)
}

func (r *Rules) newAttrit(in *api.Attrit) (*Attrit, error) {
	a := &Attrit{cmp.Or(in.GetKills(), 1), cmp.Or(in.GetPer(), 1)}
	return a, cmp.Or(needStacks[*Attrit](r), fault.Range("kills", a.Kills, 1, maxRatio), fault.Range("per", a.Per, 1, maxRatio))
}

// Smooth is what a count would grow to on a site of a size, before rounding and the cap.
// The conversions stop a compiler from fusing products with sums, which would change some results.
func (g *Grow) Smooth(count, size int32) float64 {
	room := float64(size-count) / float64(size)
	return float64(g.Base) + float64(float64(count)*(1+float64(g.Rate*room)))
}

// Apply grows the counts of the sides on one node.
func (g *Grow) Apply(counts []int32, size int32) {
	total := sum(counts)
	if total == 0 || total >= size {
		return
	}
	for side, count := range counts {
		if count == total {
			counts[side] = min(size, int32(g.Smooth(count, size)))
		}
	}
}

// Apply starves the counts of the sides on one node.
func (v *Starve) Apply(counts []int32, size int32) {
	if size == 0 || sum(counts) <= size {
		return
	}
	for side, count := range counts {
		crowding := float64(count) / float64(size)
		counts[side] = max(0, int32(float64(count)/(1+float64(v.Rate*crowding)))-v.Base)
	}
}

// Loss is what a stack loses to a number of enemies.
func (a *Attrit) Loss(enemies int32) int32 {
	return int32(min((int64(enemies)*int64(a.Kills)+int64(a.Per)-1)/int64(a.Per), world.MaxCount))
}

// Apply fights out a turn among the counts of the sides on one node, whatever its size.
func (a *Attrit) Apply(counts []int32, _ int32) {
	total := sum(counts)
	for side, count := range counts {
		if count > 0 && count < total {
			counts[side] = max(0, count-a.Loss(total-count))
		}
	}
}

func sum(counts []int32) (total int32) {
	for _, count := range counts {
		total += count
	}
	return total
}

func (g *Grow) run(s *Stepper)   { s.settle(g.Site, g.Apply) }
func (v *Starve) run(s *Stepper) { s.settle(v.Site, v.Apply) }
func (a *Attrit) run(s *Stepper) { s.settle(world.Nobody, a.Apply) }

// settle applies a rule of counts to every node, with the size of its site of a type.
func (s *Stepper) settle(siteType int32, apply func(counts []int32, size int32)) {
	s.muster()
	w := s.world
	numbers := s.zeroed(w.Board.Size + len(w.Sides))
	sizes, counts := numbers[:w.Board.Size], numbers[w.Board.Size:]
	addSizes(sizes, w, siteType)
	var allies pool
	for node, size := range sizes {
		stacks := s.stacksOn(board.Cell(node))
		for side, slot := range stacks {
			if counts[side] = 0; slot > 0 {
				counts[side] = w.Units[slot-1].Count
			}
		}
		allies.join(&s.rules.Teams, counts)
		apply(counts, size)
		allies.share(&s.rules.Teams, counts)
		for side, slot := range stacks {
			if slot > 0 {
				stack := &w.Units[slot-1]
				stack.Health, stack.Count = counts[side], cmp.Or(counts[side], stack.Count) // the fallen keep their count
			}
		}
	}
}

// pool joins each team's counts on a node, so that a rule of counts takes them for one stack.
type pool struct{ own, joined [world.MaxSides]int32 }

func (p *pool) join(teams *world.Teams, counts []int32) {
	copy(p.own[:], counts)
	clear(counts)
	for side := range int32(len(counts)) {
		counts[teams.Team(side)] += p.own[side]
	}
	copy(p.joined[:], counts)
}

// share divides what has become of each team's count, in proportion to what its sides put in.
func (p *pool) share(teams *world.Teams, counts []int32) {
	var left [world.MaxSides]int32
	copy(left[:], counts)
	for side := range int32(len(counts)) {
		team := teams.Team(side)
		if counts[side] = 0; p.own[side] > 0 {
			whole := int64(p.joined[team])
			counts[side] = int32((int64(left[team])*int64(p.own[side]) + whole/2) / whole)
			p.joined[team], left[team] = p.joined[team]-p.own[side], left[team]-counts[side]
		}
	}
}

func addSizes(sizes []int32, w *world.World, siteType int32) {
	for i := range w.Sites {
		if site := &w.Sites[i]; site.Type == siteType {
			join(&sizes[site.Cell], site.Size)
		}
	}
}

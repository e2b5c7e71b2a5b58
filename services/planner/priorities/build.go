package priorities

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

// roles names a builder's unit types by what they are good for. One type may have several.
type roles struct {
	all                   []int32
	killer, tank, shooter int32
}

// newRoles takes the longest reach for the shooter, and of the others the hardest hitter and the hardest to kill.
func newRoles(stats *fight.Stats, list []int32) (r roles, found bool) {
	r.all = slices.DeleteFunc(slices.Clone(list), func(kind int32) bool { return stats.Types[kind].Offence == 0 })
	if len(r.all) == 0 {
		return r, false
	}
	most := func(kinds []int32, measure func(p *fight.Profile) float32) int32 {
		return slices.MaxFunc(kinds, func(a, b int32) int { return cmp.Compare(measure(&stats.Types[a]), measure(&stats.Types[b])) })
	}
	r.shooter = most(r.all, func(p *fight.Profile) float32 { return p.Reach })
	melee := slices.DeleteFunc(slices.Clone(r.all), func(kind int32) bool { return stats.Types[kind].Reach == stats.Types[r.shooter].Reach })
	if len(melee) == 0 {
		melee = r.all
	}
	r.killer = most(melee, func(p *fight.Profile) float32 { return p.Offence })
	r.tank = most(melee, func(p *fight.Profile) float32 { return -p.Frailty })
	return r, true
}

// build buys the unit saved for as soon as it can be paid for, and only then chooses the next.
func (s *script) build() {
	dice := search.NewRand(s.Seed, uint64(s.Side))
	for _, unit := range s.Own {
		u := &s.World.Units[unit]
		if !muster.Builds(s.Rules, u) {
			continue
		}
		allowed := slices.DeleteFunc(slices.Clone(s.Rules.Kits[u.Type].Builder.Types), func(kind int32) bool { return !s.World.MayBuild(kind) })
		r, found := newRoles(s.Commander.Stats, allowed)
		if !found {
			continue
		}
		if !slices.Contains(r.all, s.saving) {
			s.saving = r.killer
		}
		var orders []world.Order
		for {
			order, made := s.Recruiter.Recruit(unit, s.saving, s.away)
			if !made {
				break
			}
			orders, s.saving = append(orders, order), s.choose(r, &dice)
		}
		s.Build(unit, orders, "build the unit saved for")
	}
}

// choose picks the next unit by how near the nearest enemy is to the base.
func (s *script) choose(r roles, dice *search.Rand) int32 {
	usual := []int32{r.killer, r.shooter}
	switch {
	case float64(dice.Float32()) < s.Whim:
		usual = r.all
	case s.closest == world.Nobody:
		return r.shooter
	case s.intruding(s.BuildRadius):
		usual = []int32{r.killer, r.tank}
	}
	return usual[dice.IntN(len(usual))]
}

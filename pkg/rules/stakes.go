package rules

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// Stakes marks the unit types and site types that a side loses without, and the site types that victory counts.
func (r *Rules) Stakes() (vitalUnits, vitalSites, counted []bool) {
	victory := r.Spec.GetVictory()
	vitalUnits, vitalSites = make([]bool, len(r.Units)), make([]bool, len(r.Sites))
	counted = slices.Repeat([]bool{slices.Contains(victory.GetRanking(), api.Measure_MEASURE_SITES)}, len(r.Sites))
	for _, defeat := range victory.GetDefeats() {
		if unit := slices.Index(r.UnitNames, defeat.GetNoUnit()); unit >= 0 {
			vitalUnits[unit] = true
		}
		held := defeat.GetEnemyHolds()
		for site, name := range r.SiteNames {
			vitalSites[site] = vitalSites[site] || name == defeat.GetNoSite()
			counted[site] = counted[site] || held != nil && (len(held.GetSites()) == 0 || slices.Contains(held.GetSites(), name))
		}
	}
	return vitalUnits, vitalSites, counted
}

// Prizes marks the site types that some phase captures, and those that one razes.
func (r *Rules) Prizes() (captured, razed []bool) {
	captured, razed = make([]bool, len(r.Sites)), make([]bool, len(r.Sites))
	for _, capture := range FindAll[*Capture](r) {
		for site, taken := range capture.Sites {
			captured[site] = captured[site] || taken
		}
	}
	for _, raze := range FindAll[*Raze](r) {
		razed[raze.Site] = true
	}
	return captured, razed
}

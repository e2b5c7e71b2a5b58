package rules

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// Stakes is what victory turns on for one side.
type Stakes struct {
	// Units and Sites mark the types that it loses without.
	Units, Sites []bool
	// Fatal marks the site types of which an enemy need hold only one, and Counted all that victory counts.
	Fatal, Counted []bool
	// Deadline is the last turn before it loses, or 0.
	Deadline int32
	// Score is the enemy's score at which it loses, or 0. Scores means that score counts at all.
	Score  int32
	Scores bool
}

// Stakes works out what victory turns on for a side.
func (r *Rules) Stakes(side int32) Stakes {
	victory := r.Spec.GetVictory()
	s := Stakes{
		Units: make([]bool, len(r.Units)), Sites: make([]bool, len(r.Sites)), Fatal: make([]bool, len(r.Sites)),
		Counted: slices.Repeat([]bool{slices.Contains(victory.GetRanking(), api.Measure_MEASURE_SITES)}, len(r.Sites)),
		Scores:  slices.Contains(victory.GetRanking(), api.Measure_MEASURE_SCORE),
	}
	for _, defeat := range victory.GetDefeats() {
		ours, held := threatens(defeat, side), defeat.GetEnemyHolds()
		if unit := slices.Index(r.UnitNames, defeat.GetNoUnit()); unit >= 0 && ours {
			s.Units[unit] = true
		}
		for site, name := range r.SiteNames {
			counted := held != nil && (len(held.GetSites()) == 0 || slices.Contains(held.GetSites(), name))
			s.Sites[site] = s.Sites[site] || ours && name == defeat.GetNoSite()
			s.Fatal[site] = s.Fatal[site] || ours && counted && held.GetCount() == 1
			s.Counted[site] = s.Counted[site] || counted
		}
		if last := defeat.GetAfterTurn(); last > 0 && ours {
			s.Deadline = min(cmp.Or(s.Deadline, last), last)
		}
		if score := defeat.GetEnemyScores(); score > 0 {
			s.Score, s.Scores = min(cmp.Or(s.Score, score), score), true
		}
	}
	return s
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

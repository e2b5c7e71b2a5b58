package field

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// mostClaims bounds the sites gone for in a turn, since each may cost a search of the board.
	mostClaims = 32
	// claimGain is what a step towards a site is worth. It outweighs any scouting.
	claimGain = 0.3
)

// Claims sends units to the sites that can be captured or razed, and has the rest scout.
func Claims(t *engine.Turn, _ *doctrine.PlainParams) {
	s := newSurvey(t)
	defer s.field.Release()
	errands := make([]errand, len(t.World.Units))
	s.claim(errands)
	s.scout(errands, scouting{gain: claimGain / 2, half: 0.01, foresight: 0.95, unseen: world.LongAgo, rivalry: scoutingReach})
}

// claim pairs the units that have no errand with sites, the nearest pair first.
func (s *survey) claim(errands []errand) {
	t := s.Turn
	captured, razed := t.Rules.Prizes()
	var wanted []board.Cell
	for _, site := range t.World.Sites {
		if t.Rules.Foes(t.Side, site.Side) && (captured[site.Type] || razed[site.Type]) {
			wanted = append(wanted, site.Cell)
		}
	}
	pull := t.Pull("take a site")
	for range min(len(wanted), len(s.own), mostClaims) {
		unit := s.nearestClaimant(wanted, errands)
		if unit == world.Nobody {
			break
		}
		from := t.World.Units[unit].Cell
		walk := s.field.AppendWalk([]board.Cell{from}, from)
		site := walk[len(walk)-1]
		s.field.Slope(pull.Gains(unit), from, claimGain)
		errands[unit], wanted = errand{site, int32(len(walk))}, slices.DeleteFunc(wanted, func(c board.Cell) bool { return c == site })
	}
}

// nearestClaimant spreads the field from some sites until it meets a unit of ours that has no errand and could take one.
func (s *survey) nearestClaimant(sites []board.Cell, errands []errand) int32 {
	capture := rules.Find[*rules.Capture](s.Rules)
	s.field.Clear()
	for _, c := range sites {
		s.field.Seed(c)
	}
	for more := true; more; more = s.field.Grow() {
		for _, c := range s.field.Ring() {
			unit := s.standing.At(c)
			if unit == world.Nobody || errands[unit].turns > 0 {
				continue
			}
			if u := &s.World.Units[unit]; u.Side == s.Side && !s.Rules.Units[u.Type].Immobile && (capture == nil || capture.By[u.Type]) && s.mayClaim(u) {
				return unit
			}
		}
	}
	return world.Nobody
}

// mayClaim reports whether a unit may go to the site that the field leads it to.
func (s *survey) mayClaim(u *world.Unit) bool {
	if s.World.Roams(u) {
		return true
	}
	walk := s.field.AppendWalk([]board.Cell{u.Cell}, u.Cell)
	return s.World.MaySend(u, walk[len(walk)-1])
}

package rules

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

type victory struct {
	turnLimit int32
	needs     []func(w *world.World, side int32) bool // a side stays in while it meets them all
	ranking   []measure
}

type measure func(r *Rules, w *world.World, side int32) int64

var measures = map[api.Measure]measure{
	api.Measure_MEASURE_SCORE: func(_ *Rules, w *world.World, side int32) int64 { return int64(w.Sides[side].Score) },
	api.Measure_MEASURE_KILLS: func(_ *Rules, w *world.World, side int32) int64 { return int64(w.Sides[side].Kills) },
	api.Measure_MEASURE_SITES: func(_ *Rules, w *world.World, side int32) int64 { return int64(sitesHeld(w, side, nil)) },
	api.Measure_MEASURE_HEALTH: func(r *Rules, w *world.World, side int32) (total int64) {
		for i := range w.Units {
			if u := &w.Units[i]; u.Side == side && !r.Units[u.Type].Immobile {
				total += int64(u.Health)
			}
		}
		return total
	},
}

func (r *Rules) newVictory(in *api.Victory) (victory, error) {
	v := victory{turnLimit: in.GetTurnLimit()}
	if err := cmp.Or(
		fault.Range("turn_limit", v.turnLimit, 0, world.MaxAmount),
		fault.AtMost("defeats", len(in.GetDefeats()), MaxPhases),
		fault.AtMost("ranking", len(in.GetRanking()), MaxPhases),
	); err != nil {
		return v, err
	}
	for i, defeat := range in.GetDefeats() {
		need, err := r.newNeed(defeat)
		for _, side := range defeat.GetSides() {
			err = cmp.Or(err, fault.Range("sides", side, 0, world.MaxSides-1))
		}
		if err = cmp.Or(err, fault.AtMost("sides", len(defeat.GetSides()), world.MaxSides)); err != nil {
			return v, fault.InItem("defeats", i, err)
		}
		v.needs = append(v.needs, func(w *world.World, side int32) bool { return !threatens(defeat, side) || need(w, side) })
	}
	for _, name := range in.GetRanking() {
		if measures[name] == nil {
			return v, fault.At("ranking", "%v is not a measure; use one such as MEASURE_SCORE", name)
		}
		v.ranking = append(v.ranking, measures[name])
	}
	return v, nil
}

func (r *Rules) newNeed(in *api.Defeat) (func(*world.World, int32) bool, error) {
	switch {
	case in.GetNoUnits():
		return func(w *world.World, side int32) bool {
			return slices.ContainsFunc(w.Units, func(u world.Unit) bool { return u.Side == side })
		}, nil
	case in.GetNoUnit() != "":
		unitType, err := r.UnitNames.Find("no_unit", in.GetNoUnit())
		return func(w *world.World, side int32) bool {
			return slices.ContainsFunc(w.Units, func(u world.Unit) bool { return u.Side == side && u.Type == unitType })
		}, err
	case in.GetNoSite() != "":
		siteType, err := r.SiteNames.Find("no_site", in.GetNoSite())
		return func(w *world.World, side int32) bool {
			return slices.ContainsFunc(w.Sites, func(s world.Site) bool { return s.Side == side && s.Type == siteType })
		}, err
	case in.GetEnemyHolds() != nil:
		counted, err := among(r.SiteNames, "sites", in.GetEnemyHolds().GetSites())
		enough := in.GetEnemyHolds().GetCount()
		return func(w *world.World, side int32) bool {
			var held [world.MaxSides]int32 // by team
			for other := range int32(len(w.Sides)) {
				if r.Foes(side, other) {
					held[r.Team(other)] += sitesHeld(w, other, counted)
				}
			}
			return slices.Max(held[:]) < enough
		}, fault.In("enemy_holds", cmp.Or(err, fault.Range("count", enough, 1, world.MaxSites)))
	case in.GetAfterTurn() != 0:
		if len(in.GetSides()) == 0 {
			return nil, fault.At("sides", "list the sides that must have won by then; for all of them, use turn_limit")
		}
		return func(w *world.World, _ int32) bool { return w.Turn <= in.GetAfterTurn() }, fault.Range("after_turn", in.GetAfterTurn(), 1, world.MaxAmount)
	case in.GetEnemyScores() != 0:
		return func(w *world.World, side int32) bool {
			var scores [world.MaxSides]int64 // by team
			for other := range int32(len(w.Sides)) {
				scores[r.Team(other)] += int64(w.Sides[other].Score * world.Flag(r.Foes(side, other)))
			}
			return slices.Max(scores[:]) < int64(in.GetEnemyScores())
		}, fault.Range("enemy_scores", in.GetEnemyScores(), 1, world.MaxAmount)
	}
	return nil, fault.At("without", "set one of no_units, no_unit, no_site, enemy_holds, enemy_scores or after_turn")
}

// threatens reports whether a defeat can put a side out.
func threatens(defeat *api.Defeat, side int32) bool {
	return len(defeat.GetSides()) == 0 || slices.Contains(defeat.GetSides(), side)
}

// sitesHeld counts a side's sites of some types, or of all if that is nil.
func sitesHeld(w *world.World, side int32, types []bool) (held int32) {
	for i := range w.Sites {
		held += world.Flag(w.Sites[i].Side == side && (types == nil || types[w.Sites[i].Type]))
	}
	return held
}

// TurnLimit is the last turn of a game, or 0 if there is none.
func (r *Rules) TurnLimit() int32 { return r.victory.turnLimit }

// InPlay reports whether a side has met none of the rules' defeats.
func (r *Rules) InPlay(w *world.World, side int32) bool {
	for _, need := range r.victory.needs {
		if !need(w, side) {
			return false
		}
	}
	return true
}

// TeamsInPlay counts the teams that have a side in play. A side on its own is a team.
func (r *Rules) TeamsInPlay(w *world.World) int {
	var teams uint
	for side := range int32(len(w.Sides)) {
		if r.InPlay(w, side) {
			teams |= 1 << r.Team(side)
		}
	}
	return bits.OnesCount(teams)
}

// Over reports whether the game has ended: at most one team is in play, or the turns have run out.
func (r *Rules) Over(w *world.World) bool {
	limit := r.victory.turnLimit
	return limit > 0 && w.Turn > limit || r.TeamsInPlay(w) <= 1
}

// Ranks gives, for each side, how many teams stand strictly above its own. A team's measures are
// the sums over its sides that are in play.
func (r *Rules) Ranks(w *world.World) []int {
	standing := make([][]int64, len(w.Sides)) // by team; nil, and so last, for one that is out
	for side := range int32(len(w.Sides)) {
		if !r.InPlay(w, side) {
			continue
		}
		team := r.Team(side)
		if standing[team] == nil {
			standing[team] = make([]int64, len(r.victory.ranking)+1)
		}
		for i, m := range r.victory.ranking {
			standing[team][i] += m(r, w, side)
		}
	}
	ranks := make([]int, len(standing))
	for side := range int32(len(standing)) {
		for _, other := range standing {
			if slices.Compare(other, standing[r.Team(side)]) > 0 {
				ranks[side]++
			}
		}
	}
	return ranks
}

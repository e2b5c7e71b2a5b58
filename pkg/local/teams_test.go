package local_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// alliance has sides 0 and 2 side by side, and side 1 across the board. Only the two together can beat it.
const alliance = `
rules:
  topology: {shape: SHAPE_SQUARES}
  teams: [sides: [0, 2]]
  unit_types: [{name: foot, sight: {steps: 2}, TRAITS}]
  site_types: [name: flag]
  phases: [PHASES]
  victory: {turn_limit: 200, defeats: [no_units: true]}
board: {width: 16, height: 5}
start:
  units: [{x: 0, y: 1}, {side: 2, x: 0, y: 2}, {x: 0, y: 3}, {side: 2, x: 1, y: 2}, {side: 1, x: 14, y: 2}]
  sites: [{side: 0, x: 1, y: 2}]
`

func TestAlliesSpareEachOtherAndWinTogether(t *testing.T) {
	const armed = "health: 9, weapon: {damage: 2}"
	for phases, traits := range map[string]string{
		"move: {collision: COLLISION_KILLS}, outnumber: {range: {squared: 5}}, raze: {}":                  "",
		"strike: {unprompted: true}, move: {collision: COLLISION_BLOCKS}, aura: {damage: 1}, capture: {}": armed,
		"side_turn: {strike: {}, zones: {stop: true}}, capture: {}":                                       "steps: 3, " + armed,
		"initiative: {}": "speed: 3, " + armed,
	} {
		s := stage.Open(t, stage.Vary(t, alliance, "PHASES", phases, "TRAITS", traits)).Seat(0, "auto", 16).Seat(2, "auto", 16).Play(600)
		result := s.Result()
		if !slices.Equal(result.Ranks, []int{0, 1, 0}) || result.Ending != "one team left" {
			t.Errorf("%s: the result is %+v", phases, result)
		}
		if w := s.World(); len(w.Units) != 4 || len(w.Sites) != 1 || w.Sites[0].Side != 0 {
			t.Errorf("%s: an ally has suffered: %v and %v are left", phases, w.Units, w.Sites)
		}
	}
}

func TestAlliedStacksGrowAndFightAsOne(t *testing.T) {
	const game = `
rules:
  topology: {shape: SHAPE_GRAPH}
  teams: [sides: [0, 2]]
  unit_types: [name: ship]
  site_types: [name: star]
  phases: [transit: {}, send: {}, grow: {base: 4}, attrit: {per: 2}]
board: {nodes: [calm, war]}
start:
  units: [{node: calm, count: 30}, {side: 2, node: calm, count: 10}, {node: war, count: 20}, {side: 2, node: war, count: 10}, {side: 1, node: war, count: 24}]
  sites: [{node: calm, size: 99}]
`
	s := stage.Open(t, stage.Vary(t, game)).Play(1)
	for id, want := range []int32{33, 11, 12, 6, 9} {
		stage.Equal(t, fmt.Sprint("the count of stack ", id), s.Unit(int32(id)).Count, want)
	}
}

func TestAlliesShareSightUnlessToldNotTo(t *testing.T) {
	for sight, want := range map[string]int{"": 5, ", separate_sight: true": 3} {
		file := stage.Vary(t, alliance, "PHASES", "move: {collision: COLLISION_BLOCKS}", "TRAITS", "",
			"[sides: [0, 2]]", "[{sides: [0, 2]"+sight+"}]\n  fog: true", "side: 2, x: 1,", "side: 2, x: 13,")
		stage.Equal(t, "the units shown with "+sight, len(stage.Open(t, file).Observe(0).GetUnits()), want)
	}
}

func TestAnAllianceCanBreakInMidMatch(t *testing.T) {
	file := stage.Vary(t, alliance, "PHASES", "side_turn: {strike: {}}", "TRAITS", "health: 9, weapon: {damage: 9}")
	s, mesh := stage.Open(t, file), testmesh.Client(t)
	request := &api.DecideRequest{Match: s.Match(0), Turn: &api.Turn{Observation: s.Observe(0), Budget: patience()}}
	strikes := func() bool {
		response, err := mesh.Decide(t.Context(), request)
		stage.Must(t, err)
		request.Memory = response.GetMemory()
		return slices.ContainsFunc(response.GetAnswer().GetOrders(), func(o *api.Order) bool {
			return slices.ContainsFunc(o.GetActions(), func(a *api.Action) bool { return a.GetStrike() != nil })
		})
	}
	stage.Equal(t, "it strikes an ally", strikes(), false)
	request.Match.Rules.Teams = nil
	stage.Equal(t, "it strikes a former ally", strikes(), true)
}

func TestUnsoundTeamsAreRefused(t *testing.T) {
	for teams, want := range map[string]string{
		"[sides: [0, 2], sides: [2]]": "rules.teams[1].sides: side 2 is listed already",
		"[sides: [0, 16]]":            "rules.teams[0].sides: 16",
		"[{}]":                        "list the sides that are allies",
		"[sides: [0, 1, 2]]":          "all its sides are allies",
	} {
		file, err := games.Parse("teams.yaml", strings.NewReplacer("PHASES", "move: {collision: COLLISION_BLOCKS}", "TRAITS", "", "[sides: [0, 2]]", teams).Replace(alliance))
		if err == nil {
			_, err = file.NewReferee(games.Setup{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", teams, err, want)
		}
	}
}

func TestUnitsLeaveAnAllyRoomToBuild(t *testing.T) {
	const game = `
rules:
  topology: {shape: SHAPE_SQUARES}
  teams: [sides: [0, 2]]
  unit_types: [{name: foot, cost: 1, TRAITS}]
  site_types: [{name: yard, BUILDER}, name: food]
  phases: [PHASES]
board: {rows: ["....#."]}
start:
  units: [{x: 3}, {side: 1, x: 5}]
  sites: [{type: yard, side: 2, x: 3}]
  sides: [{side: 2, money: 1}]
`
	for _, changes := range [][]string{
		{"PHASES", "move: {collision: COLLISION_KILLS}, spawn: {site: yard}, gather: {site: food}", "TRAITS", "", "BUILDER", ""},
		{"PHASES", "side_turn: {build: true, strike: {}}", "TRAITS", "health: 9, weapon: {damage: 2}", "BUILDER", "builder: {types: [foot]}"},
	} {
		s := stage.Open(t, stage.Vary(t, game, changes...)).Seat(0, "auto", 0).Play(1)
		stage.Equal(t, "where it is under "+changes[1], s.At(0), [2]int32{2, 0})
	}
}

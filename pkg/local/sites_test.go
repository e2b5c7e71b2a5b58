package local_test

import (
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
)

// flagGame has an enemy who cannot be reached, and two of its flags behind a wall.
const flagGame = `
rules:
  topology: {shape: SHAPE_SQUARES}
  fog: false
  unit_types: [{name: runner, health: 5, sight: {steps: 3}, WEAPON}]
  site_types: [name: flag]
  phases: [move: {collision: COLLISION_BLOCKS}, PHASES]
  victory: {defeats: [no_site: flag]}
board: {rows: ["....#.....#.", "....#.....##", "....#.......", "............"]}
start:
  units: [{x: 0, y: 1}, {x: 1, y: 1}, {side: 1, x: 11}]
  sites: [{x: 0, side: 0}, {x: 5, side: 1}, {x: 8, y: 3, side: 1}]
`

func TestAutoGoesForTheSitesThatWinTheGame(t *testing.T) {
	const weapon = "weapon: {damage: 1}"
	for _, c := range []struct{ phases, weapon, fog string }{
		{"capture: {points: 3}", "", "false"},
		{"raze: {}", "", "true"},
		{"capture: {}, outnumber: {range: {steps: 1}}", "", "false"},
		{"raze: {}, strike: {}", weapon, "false"},
		{"raze: {}, strike: {}", weapon, "true"},
	} {
		s := stage.Open(t, stage.Vary(t, flagGame, "PHASES", c.phases, "WEAPON", c.weapon, "false", c.fog)).Seat(0, "auto", 0).Play(60)
		stage.Equal(t, "the enemy is in play with "+c.phases+" and fog "+c.fog, s.Rules.InPlay(s.World(), 1), false)
	}
}

func TestAutoBuildsAndTakesSitesWhateverTheCombat(t *testing.T) {
	for _, phases := range []string{"", "outnumber: {range: {steps: 1}},", "gather: {site: ore},"} {
		s := stage.Open(t, stage.Vary(t, flagGame, "PHASES", phases+" build: {}, capture: {sites: [flag]}", "COLLISION_BLOCKS", "COLLISION_KILLS",
			"WEAPON}]", "cost: 2}, {name: keep, immobile: true, builder: {types: [runner], range: {steps: 1}}}]", "[name: flag]", "[name: flag, name: ore]",
			"units: [{x: 0, y: 1}, {x: 1, y: 1}, {side: 1, x: 11}]", "sides: [{money: 6}]\n  units: [{type: keep, x: 1, y: 1}, {type: runner, side: 1, x: 11}]",
			"sites: [{x: 0, side: 0}, {x: 5, side: 1}, {x: 8", "sites: [{type: flag, x: 0, side: 0}, {type: flag, x: 5, side: 1}, {type: flag, x: 8"))
		s.Seat(0, "auto", 0).Play(60)
		stage.Equal(t, "its units with "+phases, len(s.World().UnitsOf(0)), 4)
		stage.Equal(t, "the enemy is in play with "+phases, s.Rules.InPlay(s.World(), 1), false)
	}
}

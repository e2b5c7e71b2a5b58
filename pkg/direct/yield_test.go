package direct_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
)

// trip is where a unit starts, and where it is sent.
type trip struct{ x, y, toX, toY int32 }

// allArrive sends units on trips, beside any others, and fails unless there comes a turn when all have arrived.
func allArrive(t *testing.T, play player, trips []trip, others []string, changes ...string) {
	t.Helper()
	for id, p := range trips {
		others = append(others, fmt.Sprintf("{id: %d, type: foot, x: %d, y: %d, directive: {go_to: {x: %d, y: %d}}}", id, p.x, p.y, p.toX, p.toY))
	}
	s, late := play(strings.Join(others, ", "), "", changes...), ""
	for range patience * len(trips) {
		s.Turn()
		late = ""
		for id, p := range trips {
			if at := s.At(int32(id)); at != [2]int32{p.toX, p.toY} {
				late += fmt.Sprintf(" %d is at %v.", id, at)
			}
		}
		if late == "" {
			return
		}
	}
	t.Errorf("of %v,%s", trips, late)
}

func TestFriendsMakeWay(t *testing.T) {
	inEachKind(t, func(t *testing.T, k kind, play player) {
		tail := map[bool]string{true: "........", false: ".........."}[k.name == "by speed"]
		corridor := []string{"......#." + tail + "\"\n    - \".......", "....####" + tail + "\"\n    - \"......."}
		for name, test := range map[string]struct {
			trips   []trip
			others  []string
			changes []string
		}{
			"two swap places":         {trips: []trip{{9, 3, 10, 3}, {10, 3, 9, 3}}},
			"four go round":           {trips: []trip{{9, 3, 10, 3}, {10, 3, 10, 4}, {10, 4, 9, 4}, {9, 4, 9, 3}}},
			"two meet in the gap":     {trips: []trip{{4, 6, 9, 6}, {8, 6, 3, 6}}},
			"two files in a corridor": {trips: []trip{{3, 6, 12, 3}, {8, 6, 1, 3}, {9, 6, 1, 4}, {2, 6, 12, 4}}, changes: corridor},
			"a guard is in the gap":   {trips: []trip{{3, 6, 10, 6}}, others: []string{"{id: 7, type: foot, x: 6, y: 6, directive: {guard: {x: 6, y: 6}}}"}},
		} {
			t.Run(name, func(t *testing.T) { allArrive(t, play, test.trips, test.others, test.changes...) })
		}
	})
}

func TestUnitsSentAcrossOneAnotherAllArrive(t *testing.T) {
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(3) {
				// The goals are apart and clear of the gap, so that those who have arrived wall nobody out.
				dice, columns := rand.New(rand.NewPCG(seed, 0)), []int32{0, 2, 4, 8, 10, 12}
				starts, goals := dice.Perm(4*len(columns)), dice.Perm(2*len(columns))
				var trips []trip
				for i := range 8 {
					trips = append(trips, trip{columns[starts[i]/4], int32(3 + starts[i]%4), columns[goals[i]/2], int32(1 + goals[i]%2*2)})
				}
				allArrive(t, func(units, side string, changes ...string) *stage.Stage {
					return stage.Open(t, k.file(t, units, side, changes...)).Seat(0, "auto", 0)
				}, trips, nil)
			}
		})
	}
}

func TestACrowdThatGoesRoundInCirclesIsFreed(t *testing.T) {
	trips := []trip{{2, 5, 12, 1}, {0, 6, 0, 1}, {12, 6, 0, 3}, {4, 4, 4, 3}, {0, 3, 10, 1}, {4, 6, 8, 3}, {8, 4, 4, 1}, {10, 6, 2, 3}}
	inEachKind(t, func(t *testing.T, _ kind, play player) { allArrive(t, play, trips, nil) })
}

func TestTwoThatMeetInALongCorridorPassHoweverSlowTheyAre(t *testing.T) {
	const game = `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types: [{name: foot, step_cooldown: %d}, {name: keep, immobile: true}]
  phases: [move: {collision: COLLISION_BLOCKS}]
board:
  rows: ["..%[2]s..#.", "..%[3]s..##"]
start:
  units:
    - {id: 1, type: foot, y: 1, directive: {go_to: {x: %[4]d}}}
    - {id: 2, type: foot, x: %[4]d, y: 1, directive: {go_to: {}}}
    - {id: 3, side: 1, type: keep, x: %[5]d}`
	for _, c := range []struct{ cooldown, length int32 }{{1, 40}, {10, 20}, {30, 12}} {
		walls, floor, end := strings.Repeat("#", int(c.length)), strings.Repeat(".", int(c.length)), c.length+3
		s := stage.Open(t, stage.Vary(t, fmt.Sprintf(game, c.cooldown, walls, floor, end, end+2))).Seat(0, "auto", 0)
		for s.At(1) != [2]int32{end, 0} || s.At(2) != [2]int32{} {
			if s.Turn(); s.World().Turn > 2000 {
				t.Fatalf("%+v: they are at %v and %v", c, s.At(1), s.At(2))
			}
		}
	}
}

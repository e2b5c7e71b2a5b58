package frontier

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func prioritiesWith(params map[string]float64) *api.Doctrine {
	return &api.Doctrine{Base: "priorities", Planner: &api.Policy{Params: params}}
}

func builds(answer *api.Answer) (types []string) {
	for _, order := range answer.GetOrders() {
		if build := order.GetActions()[0].GetBuild(); build != nil {
			types = append(types, build.GetType())
		}
	}
	return types
}

func TestPrioritiesSavesForItsChoice(t *testing.T) {
	s := field(t).SeatDoctrine(0, prioritiesWith(map[string]float64{"whim": 0}), 0)
	s.World().Sides[0].Money = 79
	stage.Equal(t, "the first build", fmt.Sprint(builds(s.Turn())), "[soldier]")
	// It chose an archer while no enemy was about, and keeps to that though one now stands at the gate.
	s.World().Units = append(s.World().Units, s.Rules.NewUnit(99, 1, soldier, s.World().Board.At(8, 18)))
	stage.Equal(t, "with gold for a soldier only", len(builds(s.Turn())), 0)
	s.World().Sides[0].Money = 50
	stage.Equal(t, "with gold for the archer", fmt.Sprint(builds(s.Turn())), "[archer]")
}

// tally counts what is built over many turns from one position, after the first soldier.
func tally(t *testing.T, whim float64, enemies ...*api.Unit) map[string]int {
	s := field(t, enemies...).SeatDoctrine(0, prioritiesWith(map[string]float64{"whim": whim}), 0)
	s.World().Sides[0].Money = 10_000
	counts := map[string]int{"soldier": -1}
	for range 45 {
		for _, name := range builds(s.Ask(0, s.Observe(0))) {
			counts[name]++
		}
		s.World().Turn++
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
	return counts
}

func TestPrioritiesBuildsByTheNearestEnemy(t *testing.T) {
	for want, enemies := range map[string][]*api.Unit{
		"[archer]":         nil,
		"[lancer soldier]": {unit(1, archer, 19, 18), unit(1, archer, 40, 18)},
		"[archer soldier]": {unit(1, archer, 20, 18)},
	} {
		stage.Equal(t, "types built", fmt.Sprint(slices.Sorted(maps.Keys(tally(t, 0, enemies...)))), want)
	}
	// A third of the choices are at random, and two in three of those are not the usual archer.
	counts := tally(t, doctrine.Priorities.Params.(doctrine.PriorityParams).Whim)
	others := counts["soldier"] + counts["lancer"]
	if share := float64(others) / float64(others+counts["archer"]); share < 0.18 || share > 0.27 {
		t.Errorf("built %v, want two ninths not to be archers", counts)
	}
}

func TestPrioritiesInOrder(t *testing.T) {
	// The points: 0 and 1 behind our base, 2 and 3 behind the enemy's, 4 in the middle.
	for _, c := range []struct {
		owned   []int
		enemies []*api.Unit
		want    string
		goal    [2]int32
	}{
		{nil, []*api.Unit{unit(1, soldier, 5, 12), unit(1, soldier, 3, 33)}, "clear the ground round the base", [2]int32{5, 12}},
		{nil, []*api.Unit{unit(1, soldier, 12, 6)}, "take a near point", [2]int32{2, 34}},
		{nil, []*api.Unit{unit(1, soldier, 7, 35)}, "clear a near point", [2]int32{7, 35}},
		{[]int{0}, nil, "take a near point", [2]int32{2, 2}},
		{[]int{0, 1}, []*api.Unit{unit(1, soldier, 45, 3)}, "take a near point", [2]int32{32, 18}},
		{[]int{0, 1, 4}, []*api.Unit{unit(1, soldier, 45, 3)}, "clear the danger zone", [2]int32{45, 3}},
		{[]int{0, 1, 4}, []*api.Unit{unit(1, soldier, 56, 18)}, "take a far point", [2]int32{62, 34}},
		{[]int{0, 1, 4, 2}, []*api.Unit{unit(1, soldier, 60, 4)}, "clear a far point", [2]int32{60, 4}},
		{[]int{0, 1, 2, 3, 4}, nil, "attack the enemy base", [2]int32{52, 18}},
	} {
		s := field(t, append([]*api.Unit{unit(0, soldier, 22, 24)}, c.enemies...)...)
		s.SeatDoctrine(0, prioritiesWith(map[string]float64{"opening": 0}), 0)
		w := s.World()
		w.Sides[0].Money = 0
		for _, point := range c.owned {
			w.Sites[point].Side = 0
		}
		goal := w.Board.At(c.goal[0], c.goal[1])
		before := w.Board.Steps(s.Unit(2).Cell, goal)
		answer := s.Turn()
		stage.Equal(t, "strategy", answer.GetStrategy().GetName(), c.want)
		stage.Equal(t, "reason", stage.OrderOf(answer, 2).GetReason(), c.want)
		s.Play(4)
		if after := w.Board.Steps(s.Unit(2).Cell, goal); after > before-4 {
			t.Errorf("%s: went from %d steps off %v to %d", c.want, before, c.goal, after)
		}
	}
}

func TestPrioritiesOpening(t *testing.T) {
	s := field(t).Seat(0, "priorities", 0)
	var stages []string
	takers := map[int]int32{}
	for range 60 {
		stages = append(stages, s.Turn().GetStrategy().GetName())
		for i, site := range s.World().Sites {
			if _, known := takers[i]; !known && site.Side == 0 {
				near := func(u world.Unit) bool { return s.World().Board.Steps(u.Cell, site.Cell) <= 2 }
				takers[i] = s.World().Units[slices.IndexFunc(s.World().Units, near)].ID
			}
		}
	}
	stage.Equal(t, "who took the corners", [2]int32{takers[0], takers[1]}, [2]int32{2, 3})
	stage.Equal(t, "stages", strings.Join(slices.Compact(stages), ", "), "opening, take a far point")
}

func TestPrioritiesAdvancesOnALostMiddle(t *testing.T) {
	s := field(t, unit(0, soldier, 2, 34), unit(0, soldier, 2, 2), unit(1, soldier, 32, 18)).Seat(0, "priorities", 0)
	s.Turn()
	answer := s.Turn()
	stage.Equal(t, "stage", answer.GetStrategy().GetName(), "advance")
	stage.Equal(t, "reason", stage.OrderOf(answer, 2).GetReason(), "advance on the middle")
}

func TestDoctrinesNameWhatIsMissing(t *testing.T) {
	noPoints := stage.Vary(t, text, "    - capture: {range: {steps: 2}}\n", "")
	for name, want := range map[string]string{"priorities": "a capture phase", "buddy": "sight"} {
		if _, err := doctrine.Resolve(&api.Doctrine{Base: name}, noPoints.Rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want it to ask for %s", name, err, want)
		}
	}
}

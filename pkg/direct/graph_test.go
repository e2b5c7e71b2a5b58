package direct_test

import (
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// The way from home to far is shorter by way of mid. The enemy is out of reach.
const lanes = `
rules:
  topology: {shape: SHAPE_GRAPH}
  unit_types: [name: ship]
  site_types: [name: star]
  phases: [transit: {}, send: {}, grow: {rate: 0.2, base: 1}, attrit: {}]
board:
  nodes: [home, near, mid, far, lair]
  links: [{from: home, to: near}, {from: home, to: mid, length: 2}, {from: mid, to: far, length: 2}, {from: home, to: far, length: 9}]
start:
  units: [{node: home, count: 10}, {side: 1, node: lair}]
  sites: [{node: home, size: 10}, {node: near, size: 50}, {node: mid, size: 50}]
`

// directing plays some turns with one directive on every stack, as a game does that carries it from a stack
// to what is sent from it. It gives the nodes that any were sent to, in order.
func directing(t *testing.T, doctrine string, directive *api.Directive) (s *stage.Stage, visited []string) {
	t.Helper()
	s = stage.Open(t, stage.Vary(t, lanes)).Seat(0, doctrine, 8)
	for range 12 {
		seen := s.Observe(0)
		for _, unit := range seen.GetUnits() {
			unit.Directive = directive
		}
		orders := s.Ask(0, seen).GetOrders()
		for _, order := range orders {
			if to := order.GetActions()[0].GetSend().GetTo(); !slices.Contains(visited, to) {
				visited = append(visited, to)
			}
		}
		stage.Equal(t, "illegal orders", s.Step([][]*api.Order{orders})[0], 0)
	}
	return s, visited
}

func TestStacksKeepToTheirDirectives(t *testing.T) {
	for _, doctrine := range []string{"auto", "aggressive", "balanced", "defensive"} {
		_, visited := directing(t, doctrine, &api.Directive{Post: &api.Directive_HandsOff{HandsOff: true}})
		stage.Equal(t, "nodes sent to, hands off", len(visited), 0)
		_, visited = directing(t, doctrine, &api.Directive{Post: &api.Directive_Guard{Guard: &api.Mark{Node: "home"}}})
		stage.Equal(t, "nodes sent to, on guard", len(visited), 0)

		_, visited = directing(t, doctrine, &api.Directive{Post: &api.Directive_StayNear{StayNear: &api.Mark{Node: "home", Range: &api.Radius{Steps: 1}}}})
		if !slices.Contains(visited, "near") || slices.Contains(visited, "mid") || slices.Contains(visited, "far") {
			t.Errorf("%s sent to %v, want only the nodes within a turn of home", doctrine, visited)
		}

		s, visited := directing(t, doctrine, &api.Directive{Post: &api.Directive_GoTo{GoTo: &api.Mark{Node: "far"}}})
		arrived := slices.ContainsFunc(s.World().Units, func(u world.Unit) bool { return u.Cell == 3 && u.Count == 10 })
		if !slices.Equal(visited, []string{"mid", "far"}) || !arrived {
			t.Errorf("%s sent to %v and left %v, want all ten at far by way of mid", doctrine, visited, s.World().Units)
		}
	}
}

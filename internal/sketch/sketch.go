// Package sketch builds small positions of a colony game from pictures, for tests.
package sketch

import (
	"context"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Rules has units that gather food, spawn at nests and fight by numbers, on a board that wraps.
func Rules() *api.Rules {
	return &api.Rules{
		Topology:  &api.Topology{Shape: api.Shape_SHAPE_SQUARES, Wraps: true},
		UnitTypes: []*api.UnitType{{Name: "worker", Cost: 1, Sight: &api.Radius{Squared: 77}}},
		SiteTypes: []*api.SiteType{{Name: "food", Blocks: true}, {Name: "nest"}},
		Phases: []*api.Phase{
			{Mechanism: &api.Phase_Move{Move: &api.Move{Collision: api.Collision_COLLISION_KILLS}}},
			{Mechanism: &api.Phase_Outnumber{Outnumber: &api.Outnumber{Range: &api.Radius{Squared: 5}}}},
			{Mechanism: &api.Phase_Raze{Raze: &api.Raze{Site: "nest", Gain: 2, Loss: 1}}},
			{Mechanism: &api.Phase_Spawn{Spawn: &api.Spawn{Site: "nest", Unit: "worker"}}},
			{Mechanism: &api.Phase_Gather{Gather: &api.Gather{Site: "food", Range: &api.Radius{Squared: 1}}}},
		},
	}
}

// Position is a picture, as messages and decoded. Side 0 is to play.
type Position struct {
	Match       *api.Match
	Observation *api.Observation
	Rules       *rules.Rules
	World       *world.World
}

// Draw reads a picture: "#" is wall, "*" food, "a" and "b" units, "0" and "1" nests, "A" and "B" both.
// Units are in reading order. Each change is applied to the rules first.
func Draw(t testing.TB, picture string, changes ...func(*api.Rules)) *Position {
	t.Helper()
	p := &Position{Match: &api.Match{Rules: Rules(), Board: new(api.Board)}, Observation: &api.Observation{Turn: 1}}
	for _, change := range changes {
		change(p.Match.GetRules())
	}
	for y, row := range strings.Fields(picture) {
		ground := []byte(strings.Repeat(".", len(row)))
		for x, symbol := range row {
			p.add(symbol, int32(x), int32(y))
			if symbol == '#' {
				ground[x] = '#'
			}
		}
		p.Match.Board.Rows = append(p.Match.Board.Rows, string(ground))
	}
	var err error
	p.Rules, err = rules.New(p.Match.GetRules())
	must(t, err)
	start, err := p.Rules.NewWorld(p.Match.GetBoard())
	must(t, err)
	sighting, err := p.Rules.Decode(start.Board, p.Observation)
	must(t, err)
	memory := world.NewMemory(p.Rules.Catalog, start, 0)
	must(t, memory.Observe(sighting))
	p.World = memory.World
	p.World.Seat(1)
	return p
}

func (p *Position) add(symbol rune, x, y int32) {
	o := p.Observation
	if side := strings.IndexRune("abcABC", symbol); side >= 0 {
		o.Units = append(o.Units, &api.Unit{Side: int32(side % 3), X: x, Y: y})
	}
	if side := strings.IndexRune("012ABC", symbol); side >= 0 {
		o.Sites = append(o.Sites, &api.Site{Type: "nest", Side: new(int32(side % 3)), X: x, Y: y})
	}
	if symbol == '*' {
		o.Sites = append(o.Sites, &api.Site{Type: "food", X: x, Y: y})
	}
}

// Fog turns fog on, with a sight of some squared distance.
func Fog(squared int32) func(*api.Rules) {
	return func(r *api.Rules) {
		r.Fog, r.UnitTypes[0].Sight = true, &api.Radius{Squared: squared}
	}
}

// NoWrap gives the board edges.
func NoWrap(r *api.Rules) { r.Topology.Wraps = false }

// Turn is the position as an engine is handed it, with a budget of some iterations.
func (p *Position) Turn(iterations int64) *engine.Turn {
	return &engine.Turn{
		Rules: p.Rules, World: p.World, Seed: 1, Report: new(api.Report),
		Budget: search.NewBudget(context.Background(), &api.Allowance{Iterations: iterations}),
	}
}

// Request is the position as a caller sends it.
func (p *Position) Request(iterations int64) *api.DecideRequest {
	turn := &api.Turn{Observation: p.Observation, Budget: &api.Budget{Iterations: &iterations}}
	return proto.CloneOf(&api.DecideRequest{Match: p.Match, Turn: turn})
}

// Params gives a policy's defaults, to change.
func Params[P any](policy *doctrine.Policy) *P { return new(policy.Params.(P)) }

// Best names the step that the pulls in a report favour for each of side 0's units: n, e, s, w or -.
func (p *Position) Best(report *api.Report) string {
	gains, footing := engine.SumPulls(p.World, []*api.Report{report}), p.Rules.Footing(p.World)
	var steps []byte
	for _, unit := range p.World.UnitsOf(0) {
		own, best := gains[unit*5:][:5], 4
		for way := range 4 {
			if footing.Step(unit, way) >= 0 && own[way] > own[best] {
				best = way
			}
		}
		steps = append(steps, "nesw-"[best])
	}
	return string(steps)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package replay_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/taped"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/replay"
)

const directed = `
rules:
  topology: {shape: SHAPE_SQUARES}
  teams: [sides: [0, 2]]
  unit_types: [{name: foot, health: 12, weapon: {damage: 2}%s}]
  phases: [%s]
board: {width: 16, height: 6}
start:
  units:
    - {id: 1, x: 1, y: 1, directive: {go_to: {x: 12, y: 1}}}
    - {id: 2, x: 0, y: 2, directive: {guard: {unit: 1}}}
    - {id: 3, x: 1, y: 4, directive: {hands_off: true}}
    - {id: 4, x: 4, y: 4, directive: {go_to: {x: 4, y: 4}}}
    - {id: 5, side: 2, x: 6, y: 5}
    - {id: 6, side: 1, x: 15, y: 3}
`

func TestDirectedTurnsRepeatAndAreExplainedByTheirDirectives(t *testing.T) {
	for phase, traits := range map[string]string{"one_by_one: {move: true, strike: {}}": "", "side_turn: {strike: {}}": ", steps: 3"} {
		mesh, game := taped.Mesh(t), fixture.Temp(t, "game.yaml", fmt.Sprintf(directed, traits, phase))
		r, _ := read(t, taped.Play(t, mesh, game, nil, 12))
		checkRepeats(t, r, mesh, 1)

		turns := r.Moments[0].Turns
		decision, err := turns[slices.IndexFunc(turns, func(turn *replay.Turn) bool { return turn.Seat == 0 })].Decision()
		stage.Must(t, err)
		stray := &api.Order{Unit: new(int32(4)), Actions: []*api.Action{{Kind: &api.Action_Move{Move: &api.Position{X: 5, Y: 4}}}}}
		out := decision.Explain(&api.Question{Units: []int32{1, 2, 3}, Orders: []*api.Order{stray}}, time.Now().Add(time.Minute))
		stage.Equal(t, "why 4 may not stray", out.GetVerdicts()[0].GetIllegal(), "a ban or a directive in the observation forbids it")
		stage.Equal(t, "why 1 moves", out.GetUnits()[0].GetChosen().GetReason(), "go where it was directed")
		stage.Equal(t, "why 3 holds", out.GetUnits()[2].GetChosen().GetReason(), "it is hands off, or banned from every action")
		if traits != "" {
			stage.Equal(t, "why 2 follows", out.GetUnits()[1].GetChosen().GetReason(), "keep beside what it guards")
		}
	}
}

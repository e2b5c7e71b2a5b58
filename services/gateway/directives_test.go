package gateway

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// An escort that its ward leaves behind, and whose way leads round a wall.
const detour = `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types: [{name: foot, steps: 2}]
  phases: [side_turn: {}]
board: {rows: [".#......", ".#......", "........"]}
start:
  units:
    - {id: 1, x: 2, directive: {go_to: {x: 7}}}
    - {id: 2, x: 0, directive: {stay_near: {unit: 1, range: {steps: 2}}}}
    - {id: 3, side: 1, x: 7, y: 2}`

// escortsRow plays a turn of the detour, and gives the row to which the escort moves.
func escortsRow(t *testing.T, r *rig, deadline time.Duration) (row int32, degraded bool) {
	t.Helper()
	file, err := games.Parse("detour.yaml", detour)
	if err != nil {
		t.Fatal(err)
	}
	r.position = &sketch.Position{Match: &api.Match{Rules: file.Spec.GetRules(), Board: file.Spec.GetBoard()}}
	turn := &api.Turn{Observation: file.Spec.GetStart(), Budget: &api.Budget{Deadline: durationpb.New(deadline)}}
	answer := r.decide(t, turn, nil).GetAnswer()
	for _, order := range answer.GetOrders() {
		if order.GetUnit() == 2 {
			row = order.GetActions()[0].GetMove().GetY()
		}
	}
	return row, answer.GetDegraded()
}

func TestWaysAreFoundHoweverLongATurnHasWaited(t *testing.T) {
	for name, hinder := range map[string]func(*rig){
		"for nothing": func(*rig) {},
		"for an engine": func(r *rig) {
			r.engines[0].ask = func(ctx context.Context, wave api.Wave, brief *api.Brief) (*api.Report, error) {
				if wave == api.Wave_WAVE_REFINE {
					return takes(time.Hour)(ctx, brief)
				}
				return &api.Report{Appetite: durationpb.New(time.Second)}, nil
			}
		},
		"in the queue": func(r *rig) {
			for range cap(r.admission.queue.places) {
				r.admission.queue.places <- struct{}{}
			}
		},
	} {
		for _, deadline := range []time.Duration{50 * time.Millisecond, time.Second, time.Minute} {
			t.Run(name+" "+deadline.String(), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					r := newRig(t)
					hinder(r)
					if row, degraded := escortsRow(t, r, deadline); row != 2 || degraded != (name == "for an engine") {
						t.Errorf("the escort goes to row %d, and degraded is %t", row, degraded)
					}
				})
			})
		}
	}
}

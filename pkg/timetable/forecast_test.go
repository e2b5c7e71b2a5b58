package timetable

import (
	"math/rand/v2"
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
)

func TestADraftsForecastComesTrueInAnyOrderOfPhases(t *testing.T) {
	values := doctrine.TimetableValues{Horizon: 1.2, Malice: 1.3, Urge: 0.25}
	for seed := range uint64(60) {
		p := sketch.Graph(t, "a-b:2 b-c:1 c-d:2 a-e:3 e-d:3 b-e:1 c-f:2 a=90 b=90 c=90 d=90 e=90 +a:35 +b:6 +a>e/2:3 -d:30 -c:4 -d>e/3:5",
			func(r *api.Rules) {
				phases := r.GetPhases()
				rand.New(rand.NewPCG(seed, 0)).Shuffle(len(phases), func(i, j int) { phases[i], phases[j] = phases[j], phases[i] })
			})
		tally, _ := p.Rules.NewTally(p.World)
		o := NewChart(p.World.Board, tally).NewOutlook()
		o.Look(tally, 0, o.NewStyle(values, Strategies[seed%4], tally, 0))
		if o.Draft(o.Window-1, nil); len(o.Ours.Sends) == 0 {
			t.Fatalf("seed %d: nothing was drafted", seed)
		}
		for at := range o.Window { // longer sends are taken to land at the very end
			Play(tally, 0, o.Ours.Sends, at)
			for node := range board.Cell(o.Board.Size) {
				if got, want := o.Trace(node)[at], (Moment{tally.On(node)[0], tally.On(node)[1]}); got != want {
					t.Fatalf("seed %d, node %d, moment %d: forecast %v, but the rules give %v", seed, node, at, got, want)
				}
			}
			tally.Advance()
		}
	}
}

func TestDispatchJoinsSendsAndNeverOverdraws(t *testing.T) {
	p := sketch.Graph(t, "a-b:1 a-c:1 +a:4 +b>a/1:2 +c:1")
	d := NewDispatch(p.Turn(0))
	d.Send(0, 1, 2, "x")
	d.Send(0, 1, 1, "x")
	d.Send(0, 2, 9, "y")
	d.Send(1, 0, 1, "nobody is there")
	d.Close(0)
	if sent, orders := p.Sent(t, d.Turn), p.Orders(t, d.Turn); sent != "a>b:3 a>c:3" || len(orders) != 3 || !orders[2].Holds() {
		t.Errorf("sent %q, in %v", sent, orders)
	}
}

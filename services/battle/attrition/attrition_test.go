package attrition

import (
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/timetable"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const melee = "a-b:2 b-c:1 c-d:2 a-e:3 e-d:3 b-e:1 c-f:2 +a:30 +b:6 +a>e/2:3 -d:30 -c:4 -d>e/3:5"

func defaults() *doctrine.AttritionParams {
	return sketch.Params[doctrine.AttritionParams](doctrine.Attrition)
}

func refine(p *sketch.Position, iterations int64) *engine.Turn {
	turn := p.Turn(iterations)
	Refine(turn, defaults())
	return turn
}

func TestOddsFollowTheArmies(t *testing.T) {
	var odds []float32
	for _, enemy := range []string{"-b:40", "-b:10", "-b:1 -b>a/1:1"} {
		turn := sketch.Graph(t, "a-b:1 +a:10 "+enemy).Turn(0)
		Survey(turn, defaults())
		odds = append(odds, turn.Report.GetEngagements()[0].GetOdds())
	}
	if odds[0] > 0.25 || odds[1] != 0.5 || odds[2] < 0.75 {
		t.Errorf("got %v", odds)
	}
}

func TestAnAttackIsMetWithoutEmptyingTheRear(t *testing.T) {
	p := sketch.Graph(t, "a-b:1 b-c:9 a-d:1 +a:20 +b:2 -c>b/2:8")
	p.Rules.NewStepper().Step(p.World, p.Orders(t, refine(p, 200)), nil)
	tally, _ := p.Rules.NewTally(p.World)
	if b := tally.On(1); b[0] <= b[1] || tally.On(0)[0] == 0 || tally.On(3)[0] == 0 {
		t.Errorf("as the attack lands the counts are %v", tally.Counts)
	}
}

func TestAWonGameIsFinished(t *testing.T) {
	for name, position := range map[string]string{
		"full nodes":           "a-b:1 b-c:3 +a:50 +b:50 -c:50",
		"a very long link":     "a-b:1 a-d:1 b-d:1 a-e:1 b-e:1 d-e:1 a-f:1 b-f:1 d-f:1 e-f:1 b-c:25 +a:50 +b:50 -c:50",
		"one large stronghold": "a-b:2 b-c:2 a-c:2 a=30 b=30 c=100 +a:30 +b:30 -c:100",
	} {
		p := sketch.Graph(t, position)
		for stepper := p.Rules.NewStepper(); !p.Rules.Over(p.World) && p.World.Turn < 100; {
			stepper.Step(p.World, p.Orders(t, refine(p, 20)), nil)
		}
		if p.Rules.InPlay(p.World, 1) {
			t.Errorf("%s: a side that never moves is still alive: %+v", name, p.World.Units)
		}
	}
}

func TestTheSameIterationsGiveTheSameOrders(t *testing.T) {
	p := sketch.Graph(t, melee)
	if first, again := p.Sent(t, refine(p, 60)), p.Sent(t, refine(p, 60)); first == "" || first != again {
		t.Errorf("got %q, then %q", first, again)
	}
}

func TestAnotherPlannersOrdersAreTheStart(t *testing.T) {
	p := sketch.Graph(t, melee)
	planner, turn := p.Turn(0), p.Turn(0)
	planner.Propose([]world.Order{world.SendTo(0, 4, 29), world.SendTo(0, 3, 1)}, 0, "a whim, and one with no link")
	turn.Survey = []*api.Report{planner.Report}
	c := newClimb(timetable.NewDispatch(turn), defaults(), 0)
	if first := c.ours.Ours.Sends[0]; first != c.ours.Direct(0, 4, 0, 29) {
		t.Errorf("the timetable begins with %+v", first)
	}
}

func TestRunningForecastsEqualFreshOnes(t *testing.T) {
	p := sketch.Graph(t, melee)
	d := timetable.NewDispatch(p.Turn(0))
	c := newClimb(d, defaults(), 0)
	drafted := slices.Clone(c.ours.Ours.Sends)
	for range 100 {
		c.step()
	}
	if slices.Equal(drafted, c.ours.Ours.Sends) {
		t.Fatal("the search changed nothing")
	}
	fresh := c.ours.NewTable()
	fresh.Load(d.Tally, 0, false)
	for _, s := range c.ours.Ours.Sends {
		fresh.Book(s)
	}
	for i, f := range c.futures {
		for node, worth := range f.worths {
			if want := c.style.Forecast(fresh, f.theirs, board.Cell(node), nil); worth != want {
				t.Errorf("future %d, node %d: kept %v, want %v", i, node, worth, want)
			}
		}
	}
	if allocations := testing.AllocsPerRun(100, c.step); allocations > 0 {
		t.Errorf("an iteration allocates %v times", allocations)
	}
}

func TestExplainingAddsRunnersUpAndChangesNoOrder(t *testing.T) {
	p := sketch.Graph(t, "a-b:1 b-c:9 +a:2 -c:1")
	turn := p.Turn(30)
	turn.Explain = true
	Refine(turn, defaults())
	plans := turn.Report.GetPlans()
	if sent := p.Sent(t, turn); sent != "a>b:1" || sent != p.Sent(t, refine(p, 30)) || len(plans) != 3 {
		t.Fatalf("sent %q, with plans %v", sent, plans)
	}
	for _, plan := range plans[1:] {
		if !plan.GetAside() || plan.GetGain() >= plans[0].GetGain() {
			t.Errorf("%v should be an aside worth less than %v", plan, plans[0].GetGain())
		}
	}
}

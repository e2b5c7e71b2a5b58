package sends

import (
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
)

type step struct{ name, position, want string }

func check[P any](t *testing.T, policy *doctrine.Policy, survey func(*engine.Turn, *P), steps []step) {
	t.Helper()
	for _, s := range steps {
		t.Run(s.name, func(t *testing.T) {
			p := sketch.Graph(t, s.position)
			turn := p.Turn(0)
			survey(turn, sketch.Params[P](policy))
			if got := p.Sent(t, turn); got != s.want {
				t.Errorf("sent %q, want %q", got, s.want)
			}
		})
	}
}

func TestAttraction(t *testing.T) {
	// An empty node of size 50 attracts by 1.196, and one that is half full or more not at all.
	check(t, doctrine.Attraction, Attraction, []step{
		{"one is left behind", "a-b:1 +a:31", "a>b:30"},
		{"a lone unit stays", "a-b:1 +a:1", ""},
		{"attraction falls with distance", "a-b:1 a-c:3 +a:31", "a>b:20 a>c:10"},
		{"a link sums the nodes beyond it", "a-b:1 b-d:1 a-c:1 +a:31", "a>b:18 a>c:12"},
		{"staying has the node's own attraction", "a-b:1 a=1000 +a:41", "a>b:31"},
		{"a small stack attracts less than an empty node", "a-b:1 a-c:1 +a:31 +c:1 c=1000", "a>b:26 a>c:4"},
		{"nothing goes where nothing would grow", "a-b:1 +a:40 +b:40", ""},
		{"units on links are not counted", "a-b:1 a-c:1 +a:31 +a>b/1:20", "a>b:15 a>c:15"},
		{"it does not relay", "a-b:1 +a:1 +b>a/1:20", ""},
	})
}

func TestRush(t *testing.T) {
	check(t, doctrine.Rush, Rush, []step{
		{"one goes for each empty node", "a-b:1 b-c:1 a-d:2 +a:10", "a>b:2 a>d:1"},
		{"one holds each node", "a-b:1 +a:1", ""},
		{"the shortest paths are served first", "a-b:3 a-c:1 a-d:2 +a:3", "a>c:1 a>d:1"},
		{"the closest unit goes", "a-c:2 b-c:1 +a:2 +b:2", "b>c:1"},
		{"a taken unit gives way to the next closest", "a-c:1 a-d:2 b-d:4 +a:2 +b:2", "a>c:1 b>d:1"},
		{"a unit on a link takes the claim", "a-b:3 +a:5 +a>b/2:1", ""},
		{"units on a link claim beyond it too", "a-b:3 b-c:1 +a:5 +a>b/2:2", ""},
		{"an enemy node is claimed like an empty one", "a-b:1 a-c:2 +a:2 -b:9", "a>b:1"},
		{"the rest go at the nearest enemy", "a-b:3 a-c:1 c-d:3 +a:10 +c:1 -b:5 -d:5", "a>b:8 a>c:1"},
		{"an enemy on a node of ours draws the rest", "a-b:1 +a:10 +b:1 -b:5", "a>b:9"},
		{"the rest stay to fight at home", "a-b:1 +a:10 -a:2 -b:5", "a>b:1"},
	})
}

func TestGarrison(t *testing.T) {
	check(t, doctrine.Garrison, Garrison, []step{
		{"only neighbours are claimed, by one each", "a-b:1 b-c:1 a-d:2 +a:10", "a>b:1 a>d:1"},
		{"claims stop at the last unit", "a-b:1 a-c:1 a-d:1 +a:3", "a>b:1 a>c:1"},
		{"an enemy's node is not claimed", "a-b:1 +a:10 -b:1", ""},
		{"a friend would be there first", "a-b:3 +a:10 +a>b/3:1", ""},
		{"an enemy would be there first", "a-b:3 b-c:5 +a:10 -c>b/2:1", ""},
		{"a later enemy is raced", "a-b:3 b-c:5 +a:10 -c>b/5:1", "a>b:1"},
		{"half the node stays, and the rest attack the nearest", "a-b:1 a-c:2 +a:30 -b:50 -c:1", "a>b:5"},
		{"the rest go to an empty node too", "a-b:1 b-c:1 +a:30 +b:1", "a>b:5"},
		{"all in, when that takes the node", "a-b:1 b=20 +a:30 -b:20", "a>b:21"},
		{"the target's growth is allowed for", "a-b:2 +a:30 -b:10", "a>b:15"},
		{"no all in that would empty the node", "a-b:1 b=29 +a:30 -b:29", "a>b:5"},
	})
}

func TestTimetable(t *testing.T) {
	check(t, doctrine.Timetable, Timetable, []step{
		{"units on links are counted", "a-b:2 +a:3 +a>b/2:1", ""},
		{"it relays", "a-b:1 b-c:1 +a:1 +b:1 +a>b/1:1", "b>c:1"},
		{"it claims beyond its neighbours", "a-b:1 b-c:1 +a:3", "a>b:2"},
	})
}

func TestTimetableDoesNotStarve(t *testing.T) {
	p := sketch.Graph(t, "a-b:2 +a:50 +b>a/1:4 +b:10")
	turn := p.Turn(0)
	Timetable(turn, sketch.Params[doctrine.TimetableParams](doctrine.Timetable))
	p.Rules.NewStepper().Step(p.World, p.Orders(t, turn), nil)
	if tally, _ := p.Rules.NewTally(p.World); tally.Armies()[0] <= 64 {
		t.Errorf("64 units became %d", tally.Armies()[0])
	}
}

func TestPlayoutsChooseAStrategyAndGiveItsMargin(t *testing.T) {
	p := sketch.Graph(t, "a-b:2 b-c:1 c-d:2 a-e:3 e-d:3 b-e:1 c-f:2 +a:30 +b:6 -d:30 -c:4")
	params := sketch.Params[doctrine.TimetableParams](doctrine.Timetable)
	params.Loyalty = 0
	refinement, survey := p.Turn(128), p.Turn(0)
	CompareStrategies(refinement, params)
	survey.Notes = refinement.Report.GetNotes()
	Timetable(survey, params)
	if strategy := survey.Report.GetStrategy(); strategy.GetName() == "" || strategy.GetMargin() <= 0 {
		t.Errorf("got %v", strategy)
	}
}

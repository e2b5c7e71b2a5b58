package gateway

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func planOf(gain float32, reason string, orders ...world.Order) *api.Plan {
	return &api.Plan{Orders: world.PackRows(orders), Gain: gain, Reasons: []string{reason}}
}

// pullOf gives one unit a gain for one way.
func pullOf(reason string, unit int32, way int, gain float32) *api.Pull {
	gains := make([]float32, 5)
	gains[way] = gain
	return &api.Pull{Reason: reason, Units: []int32{unit}, Gains: gains}
}

func TestMerge(t *testing.T) {
	const east, west = 1, 3
	tiered := planOf(0, "tier", world.MoveTo(0, 0))
	tiered.Tier = 1
	aside := planOf(9, "aside", world.MoveTo(0, 0))
	aside.Aside = true
	for name, c := range map[string]struct {
		survey, refinement *api.Report
		want               string // where the units of ".a.a*b" end, and why
	}{
		"the greater gain gets the cell": {
			&api.Report{Pulls: []*api.Pull{pullOf("weak", 0, east, 1), pullOf("strong", 1, west, 2)}}, nil, "1 2:strong",
		},
		"pulls add up": {
			&api.Report{Pulls: []*api.Pull{pullOf("one", 0, east, 3), pullOf("two", 0, west, 2), pullOf("three", 0, west, 1.5)}}, nil, "0:two 3",
		},
		"a plan reserves its cell": {
			&api.Report{Plans: []*api.Plan{planOf(0, "plan", world.MoveTo(0, 2))}, Pulls: []*api.Pull{pullOf("pull", 1, west, 99)}}, nil, "2:plan 3",
		},
		"a plan is taken whole or not at all": {
			&api.Report{Plans: []*api.Plan{planOf(1, "both", world.MoveTo(0, 0), world.MoveTo(1, 2)), planOf(2, "one", world.Order{Unit: 0})}}, nil, "1 3",
		},
		"a refinement beats a survey": {
			&api.Report{Plans: []*api.Plan{planOf(5, "quick", world.MoveTo(0, 0))}},
			&api.Report{Plans: []*api.Plan{planOf(1, "searched", world.MoveTo(0, 2))}}, "2:searched 3",
		},
		"a tier beats both": {
			&api.Report{Plans: []*api.Plan{tiered}}, &api.Report{Plans: []*api.Plan{planOf(9, "searched", world.MoveTo(0, 2))}}, "0:tier 3",
		},
		"a refined pull replaces its survey": {
			&api.Report{Pulls: []*api.Pull{pullOf("goal", 0, east, 5)}}, &api.Report{Pulls: []*api.Pull{pullOf("goal", 0, west, 1)}}, "0:goal 3",
		},
		"runners-up, illegal orders and the enemy's units are left out": {
			&api.Report{Plans: []*api.Plan{aside, planOf(1, "onto food", world.MoveTo(1, 4)), planOf(1, "theirs", world.MoveTo(2, 4))}}, nil, "1 3",
		},
	} {
		p := sketch.Draw(t, ".a.a*b", sketch.NoWrap)
		ends := []string{"1", "3"}
		for _, choice := range merge(p.Rules, p.World, []*api.Report{c.survey}, []*api.Report{c.refinement}) {
			if !choice.Holds() {
				ends[choice.Unit] = string(rune('0'+p.World.Destination(&choice.Order))) + ":" + choice.reason
			}
		}
		if got := strings.Join(ends, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestMergeIsLegalAndFreeOfCollisionsWhateverIsProposed(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		picture := []byte(strings.Repeat("...... ", 5))
		for i := range picture {
			if picture[i] == '.' {
				picture[i] = "aaaa..#*b"[random.IntN(9)]
			}
		}
		p := sketch.Draw(t, string(picture))
		w, report := p.World, new(api.Report)
		for unit := range int32(len(w.Units)) {
			report.Pulls = append(report.Pulls, pullOf("pull", unit, random.IntN(5), random.Float32()))
			if random.IntN(3) == 0 {
				to := w.Board.Around(w.Units[unit].Cell)[random.IntN(4)]
				report.Plans = append(report.Plans, planOf(random.Float32(), "plan", world.MoveTo(unit, to)))
			}
		}
		ends := map[board.Cell]bool{}
		choices := merge(p.Rules, w, []*api.Report{report}, nil)
		for _, c := range choices {
			to := w.Destination(&c.Order)
			if err := p.Rules.Screen(w, 0, []world.Order{c.Order})[0]; err != nil || ends[to] {
				t.Fatalf("in %s, unit %d goes to %d: %v", picture, c.Unit, to, err)
			}
			ends[to] = true
		}
		if len(choices) != len(w.UnitsOf(0)) {
			t.Fatalf("in %s, %d units were placed", picture, len(choices))
		}
	}
}

// merge is side 0's merge of some reports.
func merge(r *rules.Rules, w *world.World, survey, refinement []*api.Report) []choice {
	t := &turn{match: &match{setting: &setting{rules: r}}, world: w, shown: w, survey: survey, refinement: refinement}
	choices, _ := t.merge()
	return choices
}

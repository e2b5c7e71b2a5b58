package doctrine

import (
	"maps"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

func TestLevelsSetOnlyParametersThatExist(t *testing.T) {
	for _, p := range policies {
		for _, level := range Levels {
			if _, err := p.With(p.at(level).GetParams()); err != nil {
				t.Errorf("%s, %s: %v", p.Name, level, err)
			}
		}
		if _, graded := gradings[p]; !graded && p.Auto > 0 && len(p.Describe()) > 0 {
			t.Errorf("the levels leave out %s, which auto may take", p.Name)
		}
	}
}

func sideTurns(t *testing.T) *rules.Rules {
	t.Helper()
	r, err := rules.New(&api.Rules{
		Topology: &api.Topology{Shape: api.Shape_SHAPE_SQUARES}, UnitTypes: []*api.UnitType{{Name: "pike"}},
		Phases: []*api.Phase{{Mechanism: &api.Phase_SideTurn{SideTurn: new(api.SideTurn)}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAFileOverridesItsLevel(t *testing.T) {
	changes := &api.Policy{Name: Sorties.Name, Params: skills{"caution": 1}, Iterations: new(int64(30))}
	d, err := Resolve(&api.Doctrine{Base: Easy, Battle: changes}, sideTurns(t))
	if want := (skills{"judgement": 0, "caution": 1, "focus": 0, "mend": 0, "protect": 0, "land": 1}); err != nil || !maps.Equal(d.GetBattle().GetParams(), want) {
		t.Fatalf("got %v, %v", d, err)
	}
	for units, want := range map[int]int64{1: 30, 60: 30, 120: 15, 20_000: 1} {
		if got, fixed := Iterations(d, Battle, units); got != want || !fixed {
			t.Errorf("with %d units it runs %d iterations, want %d", units, got, want)
		}
	}
	changes.Iterations = new(int64(-1))
	if _, err := Resolve(&api.Doctrine{Battle: changes}, sideTurns(t)); err == nil || !strings.Contains(err.Error(), "battle.iterations") {
		t.Errorf("a count of -1 gave %v", err)
	}
}

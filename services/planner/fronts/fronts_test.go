package fronts_test

import (
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/services/planner/fronts"
)

func TestStancesAndGoals(t *testing.T) {
	for name, c := range map[string]struct{ picture, stance, steps string }{
		"with no enemy known":          {"a....", "expand", "-"},
		"the larger front gets more":   {"bbbbb............aaaa............b", "hold", "wwwe"},
		"an enemy nest is stormed":     {"aaa....1", "attack", "eee"},
		"a newborn meets a raider":     {"1.....A......b.b", "defend", "e"},
		"a raider recalls the nearest": {"b.....0...a......................a....1", "attack", "we"},
	} {
		p := sketch.Draw(t, c.picture, sketch.NoWrap)
		turn, params := p.Turn(0), sketch.Params[doctrine.FrontParams](doctrine.Fronts)
		params.Guards, params.Commit, params.Alarm = 0, 0.6, 14
		fronts.Survey(turn, params)
		if stance, steps := turn.Report.GetStrategy().GetName(), p.Best(turn.Report); stance != c.stance || steps != c.steps {
			t.Errorf("%s: got %s and %s, want %s and %s", name, stance, steps, c.stance, c.steps)
		}
	}
}

func TestUnitsGoRoundAHeldPass(t *testing.T) {
	const picture = `
		..............................
		.############################.
		.############################.
		..........a....b.........1....`
	for still, want := range map[int32]string{0: "e", 9: "w"} {
		p := sketch.Draw(t, picture, sketch.NoWrap)
		p.World.Units[1].Still = still
		turn, params := p.Turn(0), sketch.Params[doctrine.FrontParams](doctrine.Fronts)
		params.Siege, params.Haste, params.Commit = 5, 1, 0.05
		if fronts.Survey(turn, params); p.Best(turn.Report) != want {
			t.Errorf("with the enemy still for %d turns: got %s, want %s", still, p.Best(turn.Report), want)
		}
	}
}

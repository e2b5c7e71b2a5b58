package field_test

import (
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/services/pathing/field"
)

type example struct {
	picture, want string
	change        func(*api.Rules)
}

func (e example) draw(t *testing.T) *sketch.Position {
	if e.change == nil {
		return sketch.Draw(t, e.picture, sketch.NoWrap)
	}
	return sketch.Draw(t, e.picture, sketch.NoWrap, e.change)
}

func wrap(r *api.Rules) { r.Topology.Wraps = true }

func TestInfluence(t *testing.T) {
	for name, e := range map[string]example{
		"food pulls only the first friend":   {"*..a.a", "w-", nil},
		"a pull goes round a wall":           {"*#a .#. ...", "s", nil},
		"a pull wraps round the board":       {"a.......*. .......... ..........", "w", wrap},
		"the horizon pulls":                  {"..a.......", "e", sketch.Fog(4)},
		"but not through a wall":             {".....a.#....", "w", sketch.Fog(9)},
		"an enemy pulls":                     {"a.......b", "e", nil},
		"near food pulls more than an enemy": {"*..a.....b", "w", nil},
		"an enemy nest pulls more than food": {"*..a........1", "e", nil},
		"our own nest does not pull":         {"0...a", "-", nil},
	} {
		p := e.draw(t)
		turn := p.Turn(0)
		field.Influence(turn, sketch.Params[doctrine.InfluenceParams](doctrine.Influence))
		if got := p.Best(turn.Report); got != e.want {
			t.Errorf("%s: got %s, want %s", name, got, e.want)
		}
	}
}

func TestForage(t *testing.T) {
	for name, e := range map[string]example{
		"each site has one gatherer":      {"*..a.a......*", "we", nil},
		"one round takes a row of sites":  {"a...........a..*.*.*", "-e", nil},
		"the richer side comes first":     {"*....a....*** ..........***", "e", nil},
		"it waits beside a site":          {"a*..", "-", nil},
		"it leaves a site that is lost":   {"b.*....a......*", "e", nil},
		"units spread over unseen ground": {"..........aa..........", "we", sketch.Fog(4)},
		"a newborn leaves the nest":       {"A.", "e", nil},
	} {
		p := e.draw(t)
		turn := p.Turn(0)
		field.Forage(turn, sketch.Params[doctrine.ForageParams](doctrine.Forage))
		if got := p.Best(turn.Report); got != e.want {
			t.Errorf("%s: got %s, want %s", name, got, e.want)
		}
	}
}

func TestStaleGroundIsRevisited(t *testing.T) {
	p := sketch.Draw(t, "........a........ .................", sketch.NoWrap, sketch.Fog(4))
	for c, age := range p.World.Age {
		if x := c % 17; age != 0 {
			p.World.Age[c] = uint8(90 - 5*x)
		}
	}
	turn := p.Turn(0)
	field.Forage(turn, sketch.Params[doctrine.ForageParams](doctrine.Forage))
	if got := p.Best(turn.Report); got != "w" {
		t.Errorf("got %s, want the staler west", got)
	}
}

func TestADeadEndIsEnteredOnlyForSomethingInIt(t *testing.T) {
	for picture, want := range map[string]float32{"..#### .a.... ..####": -1, "..#### .a...* ..####": 1} {
		p := sketch.Draw(t, picture, sketch.NoWrap)
		turn := p.Turn(0)
		field.Forage(turn, sketch.Params[doctrine.ForageParams](doctrine.Forage))
		const east = 1
		if gain := engine.SumPulls(p.World, []*api.Report{turn.Report})[east]; gain*want <= 0 {
			t.Errorf("%s: a step into the passage gains %v", picture, gain)
		}
	}
}

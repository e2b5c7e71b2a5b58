package doctrine

import (
	"maps"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// The levels of difficulty. Each takes the policies that auto does, and withholds some of their skills.
const (
	Easy   = "easy"
	Normal = "normal"
	Hard   = "hard"
)

// Levels lists the levels of difficulty, the easiest first.
var Levels = []string{Easy, Normal, Hard}

var _, _, _ = define(Easy, &api.Doctrine{}), define(Normal, &api.Doctrine{}), define(Hard, &api.Doctrine{})

// skills holds the values that switch some of a policy's skills off, or cut them down.
type skills = map[string]float64

// grading is what the levels make of one policy. Hard has every skill, and easy never searches.
type grading struct {
	// The iterations searched. Hard's are about what auto gets from its thinking time in a usual position.
	hardSearch, normalSearch int64
	// crowd is the units beyond which a count is cut in proportion, where an iteration grows dearer with them.
	crowd int64
	// What normal goes without, and what easy goes without as well.
	normalLacks, easyLacks skills
}

// gradings leaves out the policies that have neither skills nor a search.
var gradings = map[*Policy]grading{
	Forage: {
		normalLacks: skills{"reach": 8, "foresight": 0.8, "race": 1, "beaten": 1, "watch": 0, "dead_end": 0},
		easyLacks:   skills{"reach": 6},
	},
	Fronts: {
		normalLacks: skills{"recall": 0, "homeland": 0},
		easyLacks:   skills{"alarm": 0, "guards": 0},
	},
	Sample: {
		hardSearch: 1000, normalSearch: 50,
		normalLacks: skills{"wary": 64, "learning": 0, "cornered": 0, "crowd": 0, "guard": 0},
	},

	Campaign: {
		hardSearch:  120,
		normalLacks: skills{"adapt": 0, "outposts": 2},
		easyLacks:   skills{"outposts": 1, "muster": 0, "counters": 0, "thrift": 0, "guard": 0},
	},
	Volleys: {
		hardSearch: 240, crowd: 100,
		normalLacks: skills{"kite": 0},
		easyLacks:   skills{"focus": 0, "attack": 0},
	},

	Tree: {hardSearch: 1200, crowd: 10, easyLacks: skills{"targeting": 0, "caution": 0}},

	Dominion: {easyLacks: skills{"spread": 0, "hunt": 0, "counters": 0, "thrift": 0, "mass": 0, "defend": 0, "scout": 0}},
	Marches:  {easyLacks: skills{"caution": 0}},
	Sorties:  {hardSearch: 200, crowd: 60, easyLacks: skills{"judgement": 0, "caution": 0, "focus": 0, "mend": 0, "protect": 0, "land": 1}},

	Timetable: {
		hardSearch:  170,
		normalLacks: skills{"adapt": 0, "relay": 0, "harass": 0, "daring": 0.8},
		easyLacks:   skills{"foresight": 0, "daring": 0},
	},
	Attrition: {hardSearch: 640},
}

// IsLevel reports whether a doctrine's name is a level of difficulty.
func IsLevel(name string) bool { return slices.Contains(Levels, name) }

// at gives the policy as a level plays it.
func (p *Policy) at(level string) *api.Policy {
	g := gradings[p]
	chosen := &api.Policy{Name: p.Name, Params: skills{}, Iterations: new(g.hardSearch)}
	if level != Hard {
		maps.Copy(chosen.Params, g.normalLacks)
		chosen.Iterations = new(g.normalSearch)
	}
	if level == Easy {
		maps.Copy(chosen.Params, g.easyLacks)
		chosen.Iterations = new(int64(0))
	}
	return chosen
}

// Iterations gives the count that a resolved doctrine fixes for an engine, if it does, in a position with
// some units. It depends on nothing else, so it is the same on every machine.
func Iterations(d *api.Doctrine, engine string, units int) (count int64, fixed bool) {
	chosen := Of(d, engine)
	if chosen == nil || chosen.Iterations == nil {
		return 0, false
	}
	policy, _ := Lookup(engine, chosen.GetName()) // Resolve has checked the name
	if crowd, n := gradings[policy].crowd, int64(units); crowd > 0 && n > crowd {
		return (chosen.GetIterations()*crowd + n - 1) / n, true
	}
	return chosen.GetIterations(), true
}

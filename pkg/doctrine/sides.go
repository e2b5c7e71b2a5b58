package doctrine

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

var needSideTurn = Need{"a side_turn phase", func(r *rules.Rules) bool { return r.SideTurn != nil }}

// SortieParams tunes Sorties. A skill is off at 0.
type SortieParams struct {
	Search     float64 `param:"search 0 1"`     // skill: improve the whole turn against the enemy's reply
	Judgement  float64 `param:"judgement 0 1"`  // skill: weigh strikes, captures and moves together, not in that order
	Caution    float64 `param:"caution 0 2"`    // skill: how much the enemy's next strikes count against a cell
	Focus      float64 `param:"focus 0 1"`      // skill: the share of a unit's worth that goes only when it dies
	Mend       float64 `param:"mend 0 1"`       // skill: wounded units value the sites that heal
	Reply      float64 `param:"reply 0 2"`      // in search, how much the enemy's reply counts
	Riposte    float64 `param:"riposte 0 2"`    // and our strikes after that; 0 does not look so far
	Rejoinder  float64 `param:"rejoinder 0 2"`  // and the enemy's after those; likewise
	Protect    float64 `param:"protect 0 2"`    // skill: how much the risk of losing a unit that decides the game counts
	Ambush     float64 `param:"ambush 0 1"`     // skill: in search, enemies that have been closing in keep coming, so it can pay to wait
	Recall     float64 `param:"recall 0 1"`     // skill: in search, enemies that have just gone out of sight reply too
	Impatience float64 `param:"impatience 0 4"` // how fast a stand-off that waiting would not win makes the search bolder
	Land       float64 `param:"land 0 2"`       // what a site that falls at once counts for to a unit in a fight, as a share of its full worth
}

// Sorties fights a side's whole turn: who strikes whom, from where, and in what sequence.
var Sorties = register(Policy{
	Engine: Battle, Name: "sorties", Auto: 2, Needs: []Need{needSideTurn},
	Params: SortieParams{Search: 1, Judgement: 1, Caution: 0.5, Focus: 0.35, Mend: 1, Reply: 0.8, Riposte: 0.6, Rejoinder: 0.4, Protect: 0.3, Ambush: 1, Recall: 1, Impatience: 1, Land: 0.25},
})

// MarchParams tunes Marches.
type MarchParams struct {
	Caution float64 `param:"caution 0 2"` // skill: how much the enemy's next strikes count against a cell
}

// Marches takes the units that are not fighting to their goals, by the cheapest terrain.
var Marches = register(Policy{Engine: Pathing, Name: "marches", Auto: 2, Needs: []Need{needSideTurn}, Params: MarchParams{Caution: 0.5}})

// DominionParams tunes Dominion. A skill is off at 0.
type DominionParams struct {
	Spread   float64 `param:"spread 0 1"`   // skill: share the sites out, rather than send each unit to the nearest
	Hunt     float64 `param:"hunt 0 1"`     // skill: send fighters at what they beat and at what takes our sites
	Counters float64 `param:"counters 0 1"` // skill: build against the enemy's army, rather than for any army
	Thrift   float64 `param:"thrift 0 1"`   // skill: what money kept is worth, beside money well spent
	Defend   float64 `param:"defend 0 4"`   // skill: units called back for each enemy near what the side loses without
	Scout    float64 `param:"scout 0 1"`    // skill: under fog, spare units fan out to where there is most to discover
	Push     float64 `param:"push 0 1"`     // the share of its worth that a fighter gains by a turn's advance
	Mass     float64 `param:"mass 0 2"`     // how much builds favour many cheap units over few dear ones
}

// Dominion shares out sites and enemies among the units, and builds what the enemy's army is weakest against.
var Dominion = register(Policy{
	Engine: Planner, Name: "dominion", Auto: 2, Needs: []Need{needSideTurn},
	Params: DominionParams{Spread: 1, Hunt: 1, Counters: 1, Thrift: 0.4, Defend: 1, Scout: 1, Push: 0.08, Mass: 0.6},
})

// Each unit makes its best attack, else captures, else advances, and builds are counters.
// Without search it does better with more, cheaper units.
var _ = define("greedy", &api.Doctrine{
	Planner: &api.Policy{Name: Dominion.Name, Params: map[string]float64{"hunt": 0, "thrift": 0, "defend": 0, "scout": 0, "mass": 1}},
	Pathing: &api.Policy{Name: Marches.Name, Params: map[string]float64{"caution": 0}},
	Battle:  &api.Policy{Name: Sorties.Name, Params: map[string]float64{"search": 0, "judgement": 0, "caution": 0, "mend": 0, "focus": 0.2, "protect": 0, "land": 1}},
})

package doctrine

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

var (
	needSend   = Need{"a send phase", func(r *rules.Rules) bool { return rules.Find[*rules.Send](r) != nil }}
	needGrow   = Need{"a grow phase", func(r *rules.Rules) bool { return rules.Find[*rules.Grow](r) != nil }}
	needAttrit = Need{"an attrit phase", func(r *rules.Rules) bool { return rules.Find[*rules.Attrit](r) != nil }}
)

// TimetableValues is what a side with stacks on a graph cares for.
type TimetableValues struct {
	Horizon float64 // how far ahead gains still count, in crossings of an average link
	Malice  float64 // the worth of an enemy's loss
	Urge    float64 // the worth of bringing a unit one average link nearer to the front
}

// TimetableParams is TimetableValues, and how strategies are chosen.
type TimetableParams struct {
	Horizon float64 `param:"horizon 0.2 10"`
	Malice  float64 `param:"malice 0 10"`
	Urge    float64 `param:"urge 0 5"`
	// Loyalty is the lead, in points of the share of all units, that a strategy needs to replace another.
	Loyalty float64 `param:"loyalty 0 100"`
	// Adapt is a skill: it chooses among strategies. At 0 it keeps to the first.
	Adapt float64 `param:"adapt 0 1"`
	// Foresight is another: it counts the enemy's units on links. At 0 it sees only those on nodes.
	Foresight float64 `param:"foresight 0 1"`
	// Relay is another: it plans beyond a node's neighbours.
	Relay float64 `param:"relay 0 1"`
	// Harass is another: it sends single units to stop an enemy's growth.
	Harass float64 `param:"harass 0 1"`
	// Daring is another: the share of a growing node's garrison that it will send into a fight or to the front.
	Daring float64 `param:"daring 0 1"`
}

// Timetable drafts sends from a forecast of every node, in the strategy that plays forward best.
var Timetable = register(Policy{
	Engine: Planner, Name: "timetable", Needs: []Need{needSend}, Auto: 10,
	Params: TimetableParams{Horizon: 1.15, Malice: 1.35, Urge: 0.25, Loyalty: 4, Adapt: 1, Foresight: 1, Relay: 1, Harass: 1, Daring: 1},
})

// AttritionParams is TimetableValues, and what is expected of the enemy.
type AttritionParams struct {
	Horizon float64 `param:"horizon 0.2 10"`
	Malice  float64 `param:"malice 0 10"`
	Urge    float64 `param:"urge 0 5"`
	// Futures is how many enemy timetables ours must do well against, on a small board.
	Futures float64 `param:"futures 1 32"`
	// Calm is the weight, in futures, of an enemy that sends nothing more.
	Calm float64 `param:"calm 0.1 32"`
}

// Attrition searches the whole board's sends against many things that the enemy might do.
var Attrition = register(Policy{
	Engine: Battle, Name: "attrition", Needs: []Need{needSend, needAttrit}, Auto: 10,
	Params: AttritionParams{Horizon: 1.15, Malice: 1.35, Urge: 0.25, Futures: 8, Calm: 1.5},
})

// Attraction shares each stack among its links by the growth to be had beyond them.
var Attraction = register(Policy{Engine: Planner, Name: "attraction", Needs: []Need{needSend, needGrow}, Params: PlainParams{}})

// Rush sends the closest unit to each node that it lacks, and the rest at the nearest enemy.
var Rush = register(Policy{Engine: Planner, Name: "rush", Needs: []Need{needSend}, Params: PlainParams{}})

// GarrisonParams sets how much stays at home.
type GarrisonParams struct {
	Keep float64 `param:"keep 0 1"` // the share of a node's size
}

// Garrison claims only neighbouring nodes, and attacks only with what its garrisons can spare.
var Garrison = register(Policy{
	Engine: Planner, Name: "garrison", Needs: []Need{needSend, needGrow, needAttrit}, Params: GarrisonParams{Keep: 0.5},
})

func plannerAlone(p *Policy) *api.Doctrine {
	return &api.Doctrine{Planner: &api.Policy{Name: p.Name}, Pathing: &api.Policy{Off: true}, Battle: &api.Policy{Off: true}}
}

var (
	_ = define("balanced", plannerAlone(Attraction))
	_ = define("aggressive", plannerAlone(Rush))
	_ = define("defensive", plannerAlone(Garrison))
)

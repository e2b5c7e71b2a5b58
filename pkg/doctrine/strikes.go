package doctrine

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

var (
	needStrike  = Need{"a strike phase", func(r *rules.Rules) bool { return rules.Find[*rules.Strike](r) != nil }}
	needBuild   = Need{"a build phase", func(r *rules.Rules) bool { return rules.Find[*rules.Build](r) != nil }}
	needCapture = Need{"a capture phase", func(r *rules.Rules) bool { return rules.Find[*rules.Capture](r) != nil }}
	needSight   = Need{"sight for every unit type", func(r *rules.Rules) bool {
		return !slices.ContainsFunc(r.Spec.GetUnitTypes(), func(t *api.UnitType) bool {
			return t.GetSight().GetSquared() == 0 && t.GetSight().GetSteps() == 0
		})
	}}
)

// VolleyParams tunes Volleys. Odds are our strength in an engagement over the enemy's.
type VolleyParams struct {
	Attack  float64 `param:"attack 0 10"`  // without search, the least odds at which to attack
	Stand   float64 `param:"stand 0 10"`   // and the least at which not to withdraw
	Horizon float64 `param:"horizon 1 64"` // the turns that a playout lasts, once all can reach
	Focus   float64 `param:"focus 0 1"`    // skill: gather fire on the enemy soonest killed, rather than on the nearest
	Kite    float64 `param:"kite 0 1"`     // skill: step back out of reach between shots
}

// Volleys fights with health and cooldowns, by searching over stances and first steps.
var Volleys = register(Policy{
	Engine: Battle, Name: "volleys", Auto: 1, Needs: []Need{needSteps, needStrike},
	Params: VolleyParams{Attack: 1.1, Stand: 0.8, Horizon: 8, Focus: 1, Kite: 1},
})

// Reflex has each unit attack the enemies that it sees itself, whatever the odds.
var Reflex = register(Policy{Engine: Battle, Name: "reflex", Params: PlainParams{}, Needs: []Need{needSteps, needStrike}})

// CampaignParams tunes Campaign.
type CampaignParams struct {
	Margin   float64 `param:"margin 1 10"`   // how many times an enemy's strength is sent against it
	Nerve    float64 `param:"nerve 0 10"`    // the odds at which pressing turns to the enemy's base
	Review   float64 `param:"review 1 1000"` // turns between comparisons of strategies or builds
	Loyalty  float64 `param:"loyalty 0 10"`  // the lead needed to change either, as a share of the army's worth
	Adapt    float64 `param:"adapt 0 1"`     // skill: choose among strategies and builds, rather than keep to the first of each
	Muster   float64 `param:"muster 0 1"`    // skill: keep the army together and wait for the odds, rather than send each unit as it is built
	Counters float64 `param:"counters 0 1"`  // skill: build against the enemy's army, rather than an even mix
	Thrift   float64 `param:"thrift 0 1"`    // skill: a builder that is beset saves until what it can field would win
	Guard    float64 `param:"guard 0 1"`     // skill: send detachments to defend the base and to hold sites
	Outposts float64 `param:"outposts 0 32"` // skill: how many sites it goes for, those that pay most for their distance first
}

// Campaign leads an army and its economy, and picks its strategy and builds by playing them forward.
var Campaign = register(Policy{
	Engine: Planner, Name: "campaign", Auto: 1, Needs: []Need{needSteps, needStrike},
	Params: CampaignParams{
		Margin: 1.5, Nerve: 1.3, Review: 10, Loyalty: 0.15,
		Adapt: 1, Muster: 1, Counters: 1, Thrift: 1, Guard: 1, Outposts: 32,
	},
})

// PriorityParams tunes Priorities. Radii are in cells.
type PriorityParams struct {
	BuildRadius   float64 `param:"build_radius 0 128"`   // with an enemy this near the base, only close fighters are built
	DefenceRadius float64 `param:"defence_radius 0 128"` // the circle round the base that is cleared first
	PointRadius   float64 `param:"point_radius 0 128"`   // an enemy nearer than this to a point is on it
	Whim          float64 `param:"whim 0 1"`             // the chance of building any type at random
	Openers       float64 `param:"openers 0 16"`         // the units sent out singly at the start
	Opening       float64 `param:"opening 0 1000"`       // the last turn of the opening and the advance
}

// Priorities saves for one unit at a time, and sends the whole army after the first of five aims that applies.
var Priorities = register(Policy{
	Engine: Planner, Name: "priorities", Needs: []Need{needSteps, needStrike, needBuild, needCapture},
	Params: PriorityParams{BuildRadius: 8, DefenceRadius: 12, PointRadius: 6, Whim: 1.0 / 3, Openers: 3, Opening: 60},
})

// BuddyParams tunes Buddies.
type BuddyParams struct {
	Pairing float64 `param:"pairing 0 1"`  // 0 keeps every unit alone
	Siege   float64 `param:"siege 1 1000"` // the size of a group that besieges a builder
	Call    float64 `param:"call 0 128"`   // how many cells away a builder that sees enemies is heard
}

// Buddies pairs units up by their own sight, so that squads form themselves.
var Buddies = register(Policy{
	Engine: Planner, Name: "buddies", Needs: []Need{needSteps, needStrike, needSight},
	Params: BuddyParams{Pairing: 1, Siege: 8, Call: 10},
})

func byReflex(planner *Policy, params map[string]float64) *api.Doctrine {
	return &api.Doctrine{
		Planner: &api.Policy{Name: planner.Name, Params: params},
		Pathing: &api.Policy{Name: Routes.Name},
		Battle:  &api.Policy{Name: Reflex.Name},
	}
}

var (
	_ = define("priorities", byReflex(Priorities, nil))
	_ = define("buddy", byReflex(Buddies, nil))
	_ = define("lone", byReflex(Buddies, map[string]float64{"pairing": 0}))
)

package doctrine

import (
	"github.com/turnmesh/turnmesh/pkg/api"
)

// ForageParams weighs gathering and scouting. Gains are for one step, in the worth of a unit.
type ForageParams struct {
	Gather    float64 `param:"gather 0 1"`        // the gain of a step towards a site about to be gathered
	Patience  float64 `param:"patience 0.7 0.99"` // what a site is worth a turn later
	Reach     float64 `param:"reach 4 60"`        // the furthest that a unit walks to gather
	Toil      float64 `param:"toil 0 0.1"`        // the cost of each step of a gatherer's time
	Race      float64 `param:"race 1 10"`         // multiplies the gain when an enemy is about as near
	Beaten    float64 `param:"beaten 0 1"`        // multiplies a site's worth when an enemy is nearer
	Scout     float64 `param:"scout 0 0.5"`       // the most gained by a step towards stale ground
	ScoutHalf float64 `param:"scout_half 0.01 5"` // the sites expected there for which half of that is gained
	Foresight float64 `param:"foresight 0.7 1"`   // what stale ground is worth a step further off
	Unseen    float64 `param:"unseen 10 2000"`    // ground never seen counts as this many turns stale
	Watch     float64 `param:"watch 0 20"`        // how much faster ground near our own bases goes stale
	Rivalry   float64 `param:"rivalry 0 30"`      // ground is left to an enemy that is nearer by this many steps
	DeadEnd   float64 `param:"dead_end 0 1"`      // the cost of stepping into a dead end
}

// Forage sends units to gather by planned rounds, and spreads the rest over stale ground.
var Forage = register(Policy{
	Engine: Pathing, Name: "forage", Needs: []Need{needSteps, needGather}, Auto: 10,
	Params: ForageParams{
		Gather: 0.33, Patience: 0.93, Reach: 24, Toil: 0.01, Race: 2, Beaten: 0.3,
		Scout: 0.14, ScoutHalf: 0.25, Foresight: 0.95, Unseen: 200, Watch: 2, Rivalry: 4, DeadEnd: 0.005,
	},
})

// InfluenceParams gives the pull of each kind of thing at its source.
type InfluenceParams struct {
	Food    float64 `param:"food 0 100"`     // a site to gather; its pull stops at the first friend
	Horizon float64 `param:"horizon 0 100"`  // unseen ground next to seen ground
	Enemy   float64 `param:"enemy 0 100"`    // an enemy unit
	Base    float64 `param:"base 0 1000"`    // an enemy site that can be razed
	Decay   float64 `param:"decay 0.5 0.99"` // the share of a pull that is left a step further off
	Heat    float64 `param:"heat 0 1"`       // the most gained by a step towards stale ground
	DeadEnd float64 `param:"dead_end 0 1"`   // the cost of stepping into a dead end
}

// Influence has each unit climb a sum of pulls that spread around walls.
var Influence = register(Policy{
	Engine: Pathing, Name: "influence", Needs: []Need{needSteps},
	Params: InfluenceParams{Food: 1, Horizon: 0.15, Enemy: 0.1, Base: 20, Decay: 0.85},
})

// FrontParams weighs where an army is needed.
type FrontParams struct {
	March     float64 `param:"march 0 0.2"`      // the gain of a step towards a front
	Haste     float64 `param:"haste 0.9 1"`      // what a front is worth a step further off
	Match     float64 `param:"match 0.5 5"`      // the units wanted for each enemy at a front
	Depth     float64 `param:"depth 0.2 1"`      // the power of their number: below 1, since only so many can fight at once
	Explorers float64 `param:"explorers 0.5 10"` // the units wanted at each patch of unexplored ground
	Frontier  float64 `param:"frontier 0 3"`     // the worth of unexplored ground, where a front is 1
	Siege     float64 `param:"siege 0 5"`        // the worth of an enemy base, likewise
	Besiege   float64 `param:"besiege 0 1"`      // the share of our units wanted at an enemy base
	Storm     float64 `param:"storm 0 2"`        // the gain of the last step onto an enemy base
	Homeland  float64 `param:"homeland 0 10"`    // how much more a front is worth right at our own base
	Alarm     float64 `param:"alarm 0 40"`       // enemies within this many steps of a base are intercepted
	Defend    float64 `param:"defend 0 2"`       // the gain of a step to intercept an enemy at the base
	Guards    float64 `param:"guards 0 4"`       // interceptors beyond one for each enemy
	Recall    float64 `param:"recall 0 40"`      // turns for which an enemy out of sight still makes a front
	Commit    float64 `param:"commit 0.05 1.0"`  // with this share of the board in view, the stance is to attack
}

// Fronts sends units to fronts by need, storms enemy bases and intercepts raiders.
var Fronts = register(Policy{
	Engine: Planner, Name: "fronts", Needs: []Need{needSteps, needOutnumber}, Auto: 10,
	Params: FrontParams{
		March: 0.02, Haste: 0.97, Match: 1.3, Frontier: 0.6, Siege: 1, Besiege: 0.15, Depth: 0.8, Explorers: 2, Storm: 0.4,
		Homeland: 2.5, Alarm: 11, Defend: 0.4, Guards: 1, Recall: 15, Commit: 0.6,
	},
})

// SampleParams values a fight. Lives are in the worth of a unit.
type SampleParams struct {
	Kill      float64 `param:"kill 0 3"`        // a dead enemy
	Loss      float64 `param:"loss 0 3"`        // a dead friend
	Crowd     float64 `param:"crowd 0 2"`       // added to a kill where friends far outnumber enemies
	Bystander float64 `param:"bystander 0 1"`   // the share of a kill lost among many sides, where others gain by a trade
	Finish    float64 `param:"finish 0 1"`      // a kill is multiplied by this times our lead in numbers, if that is more
	Guard     float64 `param:"guard 0 10"`      // added to a kill right at our own base
	Raze      float64 `param:"raze 0 100"`      // surviving on the other side's base
	Approach  float64 `param:"approach 0 0.5"`  // a step towards the nearest enemy
	Press     float64 `param:"press 0 0.5"`     // added to that where friends outnumber enemies
	Cornered  float64 `param:"cornered 0 3"`    // the cost of a step after which a lone unit has no way out
	Position  float64 `param:"position 0 10"`   // multiplies the other engines' pulls
	Wary      float64 `param:"wary 0 64"`       // of 64 replies, how many are searched for; the rest are predicted
	Learning  float64 `param:"learning 0 2"`    // how fast the predictions follow what the enemy does
	Heat      float64 `param:"heat 0.001 0.5"`  // the sampler's temperature
	Think     float64 `param:"think 0 10"`      // the most milliseconds to ask for
	ThinkEach float64 `param:"think_each 0 10"` // the milliseconds to ask for each friend in a fight
}

// Sample fights by Gibbs sampling over both sides' moves.
var Sample = register(Policy{
	Engine: Battle, Name: "sample", Needs: []Need{needSteps, needOutnumber}, Auto: 10,
	Params: SampleParams{
		Kill: 0.8, Loss: 1, Crowd: 0.4, Bystander: 0.15, Finish: 0.6, Guard: 2, Raze: 20, Approach: 0.003, Press: 0.005, Cornered: 0.2, Position: 0.2,
		Wary: 12, Learning: 0.3, Heat: 0.01, Think: 4, ThinkEach: 0.08,
	},
})

// The influence doctrine scores a dead enemy 1000 and a dead friend -800, so it takes even trades.
var _ = define("influence", &api.Doctrine{
	Planner: &api.Policy{Off: true},
	Pathing: &api.Policy{Name: Influence.Name},
	Battle: &api.Policy{Name: Sample.Name, Params: map[string]float64{
		"kill": 1, "loss": 0.8, "crowd": 0, "bystander": 0, "finish": 0, "guard": 0, "raze": 0, "approach": 0.01, "press": 0, "cornered": 0, "position": 0, "wary": 64, "learning": 0,
	}},
})

package doctrine

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

var (
	needInitiative = Need{"an initiative phase", func(r *rules.Rules) bool { return rules.Find[*rules.Initiative](r) != nil }}
	needDrain      = Need{"a weapon with drain", func(r *rules.Rules) bool {
		return slices.ContainsFunc(r.Traits, func(t rules.Traits) bool { return t.Drains })
	}}
)

// TreeParams steer the tree search of a battle fought by speed.
type TreeParams struct {
	// Think is the milliseconds asked for, unless the caller sets a time.
	Think float64 `param:"think 0 1000"`
	// Margin is what a whole army's worth counts for, where a win over a loss counts 1.
	Margin float64 `param:"margin 0 10"`
	// Haste is what each further round costs, on the same scale.
	Haste float64 `param:"haste 0 1"`
	// Patience is the rounds without a death after which only attacks and advances are weighed.
	Patience float64 `param:"patience 1 1000"`
	// Explore is how many standard errors of doubt keep an act under trial.
	Explore float64 `param:"explore 0 10"`
	// Expand is the play-outs after which a position gets a node of its own.
	Expand float64 `param:"expand 1 1000000"`
	// Targeting is a skill of the quick rule: it attacks where that gains most. At 0 it goes for the enemy with most health.
	Targeting float64 `param:"targeting 0 1"`
	// Caution is another: it stops short of the enemy's reach, and declines a ruinous attack.
	Caution float64 `param:"caution 0 1"`
}

// Tree fights by Monte Carlo tree search over dice and morale.
var Tree = register(Policy{
	Engine: Battle, Name: "tree", Needs: []Need{needInitiative}, Auto: 10,
	Params: TreeParams{Think: 10, Margin: 0.6, Haste: 0.002, Patience: 8, Explore: 1.5, Expand: 8, Targeting: 1, Caution: 1},
})

// FeedingParams steer the units that gain from kills.
type FeedingParams struct {
	// Horizon is the rounds looked ahead. A stack that outlives them counts as surviving.
	Horizon float64 `param:"horizon 1 100"`
}

// Feeding scores each attack by the count that it leaves, and plays selfishly or sells itself dearly.
var Feeding = register(Policy{
	Engine: Battle, Name: "feeding", Needs: []Need{needInitiative, needDrain}, Params: FeedingParams{Horizon: 20},
})

var _ = define("ghost", &api.Doctrine{Battle: &api.Policy{Name: Feeding.Name}})

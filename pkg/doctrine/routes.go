package doctrine

import "github.com/turnmesh/turnmesh/pkg/rules"

// Routes steers units to the planner's goals, around the threats that battle reports.
var Routes = register(Policy{Engine: Pathing, Name: "routes", Params: PlainParams{}, Needs: []Need{needSteps}, Auto: 1})

var needUnplannedSites = Need{"a capture or raze phase that no planner attends to", UnplannedSites}

// UnplannedSites reports whether a game has sites to capture or raze that none of its planners goes for.
func UnplannedSites(r *rules.Rules) bool {
	return !needStrike.Met(r) && (needCapture.Met(r) || rules.Find[*rules.Raze](r) != nil && !needOutnumber.Met(r))
}

// Claims sends the nearest unit to each site that can be captured or razed, and has the rest look for more.
var Claims = register(Policy{Engine: Pathing, Name: "claims", Params: PlainParams{}, Needs: []Need{needSteps, needUnplannedSites}, Auto: 2})

var needNoStrike = Need{"no strike phase", func(r *rules.Rules) bool { return !needStrike.Met(r) }}

// Levy builds as many units as it can, where there is no fighting to plan for.
var Levy = register(Policy{Engine: Planner, Name: "levy", Params: PlainParams{}, Needs: []Need{needSteps, needBuild, needNoStrike}, Auto: 1})

package doctrine

// RouteParams is empty: a route is as short as it can be without crossing a threat.
type RouteParams struct{}

// Routes steers units to the planner's goals, around the threats that battle reports.
var Routes = register(Policy{Engine: Pathing, Name: "routes", Params: RouteParams{}, Needs: []Need{needSteps}, Auto: 1})

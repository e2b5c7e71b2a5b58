package fight

// The tiers of the plans that give way to ordinary ones, which have tier 0.
const (
	// TierBuilderStrike is for an armed builder's strike, when it is not building.
	TierBuilderStrike = -1 - iota
	// TierSaving is for a builder that the planner keeps from spending.
	TierSaving
	// TierStandIn is for what one engine proposes in case another is off.
	TierStandIn
)

package timetable

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
)

// Style is what a side values, in units.
type Style struct {
	// Patience is what a unit gained a turn later is worth.
	Patience float32
	// Malice is what an enemy's loss is worth.
	Malice float32
	// Urge is the worth of bringing a unit one turn nearer to the front.
	Urge float32
	// Debt is the cost of each unit that a send of ours turns out to lack.
	Debt float32
}

// Strategies names the ways of leaning a style, the neutral one first.
var Strategies = []string{"press", "spread", "raid", "storm"}

// leanings holds, for each strategy, factors on the horizon, malice and urge.
var leanings = [...]struct{ horizon, malice, urge float64 }{
	{1, 1, 1},
	{1.3, 0.7, 0.5},
	{0.85, 1.4, 0.8},
	{1, 1.1, 2.5},
}

// firmDebt is more than a unit can gain anywhere, so that no plan counts on units that it will not have.
const firmDebt = 8

// NewStyle fits a doctrine's values to a position, and leans them towards a strategy if it is one of Strategies.
func (c *Chart) NewStyle(values doctrine.TimetableValues, strategy string, tally *rules.Tally, side int32) Style {
	lean := leanings[max(slices.Index(Strategies, strategy), 0)]
	armies := tally.Armies()
	var enemies, rivals float64
	for other, army := range armies {
		if tally.Foes(side, int32(other)) && army > 0 {
			enemies, rivals = enemies+float64(army), rivals+1
		}
	}
	// Trading units helps a side that is well ahead, and helps the bystanders when there are any.
	lead := min(max(float64(armies[tally.Team(side)])/max(enemies, 1)-1.5, 0), 4)
	malice := values.Malice * lean.malice * (1 + lead/2) / math.Pow(max(rivals, 1), 0.8)
	return Style{
		Patience: float32(math.Exp(-1 / (values.Horizon * lean.horizon * max(c.pace, 2)))),
		Malice:   float32(malice), Urge: float32(values.Urge * lean.urge / c.pace), Debt: firmDebt,
	}
}

// Varied gives a style that another player of like mind might have.
func (s Style) Varied(dice *search.Rand) Style {
	const spread = 0.4
	vary := func(x float32) float32 { return x * (1 + spread*(2*dice.Float32()-1)) }
	s.Patience, s.Malice = max(1-vary(1-s.Patience), 0), vary(s.Malice)
	return s
}

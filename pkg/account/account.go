// Package account packs a turn's proposals and orders into the little space that a replay gives them.
// Orders are kept exactly, and gains to about 1%.
package account

import (
	"math"
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// The widths of the account's own tables.
const (
	creditColumns = 3
	goalColumns   = 5
	pullColumns   = 2
	fightColumns  = 3
	planColumns   = 3
)

// topLevel is the byte that stands for a unit's greatest gain in a pull.
const topLevel = 63

// Choice is an order that won, and why. It may be to hold.
type Choice struct {
	world.Order
	Engine, Reason string
	Gain           float32
}

// Encode writes the account of a turn.
func Encode(w *world.World, choices []Choice, survey, refinement []*api.Report) []byte {
	e := encoder{world: w, ways: w.Board.Ways + 1, places: map[string]int32{}}
	orders, credits := make([]world.Order, len(choices)), make([]int32, 0, creditColumns*len(choices))
	for i := range choices {
		c := &choices[i]
		orders[i] = c.Order
		anchor(&orders[i], w)
		credits = append(credits, e.phrase(c.Engine), e.phrase(c.Reason), shorten(c.Gain))
	}
	out := &api.Account{
		Orders: FoldRows(orders), Credits: Fold(creditColumns, credits),
		Survey: e.reports(survey), Refinement: e.reports(refinement),
	}
	out.Phrases = e.phrases
	data, _ := out.MarshalVT() // cannot fail
	return data
}

// anchor makes an order's cells offsets from its unit. A site's order is left as it is.
func anchor(o *world.Order, w *world.World) {
	if o.Unit != world.Nobody {
		shift(o, -w.Units[o.Unit].Cell)
	}
}

// shift moves an order's cells. As offsets from their units, most are one of a few values.
func shift(o *world.Order, by board.Cell) {
	for i := range o.Actions {
		if a := &o.Actions[i]; a.Kind != world.Hold {
			a.Cell += by
		}
	}
}

func shorten(gain float32) int32 { return int32(math.Float32bits(gain)+1<<15) >> 16 }

func lengthen(short int32) float32 { return math.Float32frombits(uint32(short) << 16) }

type encoder struct {
	world   *world.World
	ways    int
	phrases []string
	places  map[string]int32
}

func (e *encoder) phrase(text string) int32 {
	place, known := e.places[text]
	if !known {
		place = int32(len(e.phrases))
		e.places[text], e.phrases = place, append(e.phrases, text)
	}
	return place
}

func (e *encoder) reports(reports []*api.Report) []*api.Proposals {
	all := make([]*api.Proposals, len(reports))
	for i, r := range reports {
		goals := make([]int32, 0, goalColumns*len(r.GetGoals()))
		for _, g := range r.GetGoals() {
			goals = append(goals, g.GetUnit(), g.GetCell(), shorten(g.GetGain()), g.GetTier(), e.phrase(g.GetReason()))
		}
		all[i] = &api.Proposals{
			Report: &api.Report{Engine: r.GetEngine(), Squads: r.GetSquads()},
			Goals:  Fold(goalColumns, goals), Threats: Fold(1, e.inOrder(r.GetThreats())), Engagements: engagements(r.GetEngagements()),
		}
		e.plans(r.GetPlans(), all[i])
		for _, pull := range r.GetPulls() {
			if len(pull.GetUnits()) > 0 {
				all[i].Pulls = append(all[i].Pulls, e.pull(pull))
			}
		}
	}
	return all
}

// inOrder sorts cells, whose differences are then mostly 1.
func (e *encoder) inOrder(cells []int32) []int32 {
	if len(cells) == 0 {
		return nil
	}
	marks, sorted := make([]uint64, e.world.Board.Size/64+1), make([]int32, 0, len(cells))
	for _, c := range cells {
		marks[c/64] |= 1 << (c % 64)
	}
	for i, word := range marks {
		for ; word != 0; word &= word - 1 {
			sorted = append(sorted, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return sorted
}

func engagements(all []*api.Engagement) *api.Columns {
	var rows []int32
	for i, fight := range all {
		units := slices.Clone(fight.GetUnits())
		slices.Sort(units)
		for _, unit := range units {
			rows = append(rows, int32(i), unit, shorten(fight.GetOdds()))
		}
	}
	return Fold(fightColumns, rows)
}

func (e *encoder) plans(plans []*api.Plan, out *api.Proposals) {
	var heads, reasons []int32
	var orders []world.Order
	for _, plan := range plans {
		if plan.GetAside() {
			continue
		}
		own := engine.Orders(plan)
		for i := range own {
			anchor(&own[i], e.world)
			reasons = append(reasons, e.phrase(plan.GetReasons()[i%len(plan.GetReasons())]))
		}
		heads, orders = append(heads, int32(len(own)), shorten(plan.GetGain()), plan.GetTier()), append(orders, own...)
	}
	out.Plans, out.Orders, out.Reasons = Fold(planColumns, heads), FoldRows(orders), Fold(1, reasons)
}

func (e *encoder) pull(in *api.Pull) *api.RoundedPull {
	units, levels := make([]int32, 0, pullColumns*len(in.GetUnits())), make([]byte, 0, len(in.GetGains()))
	rows := make([]int32, len(e.world.Units)) // 1 + each unit's row, so as to write them in order
	for row, unit := range slices.Backward(in.GetUnits()) {
		rows[unit] = int32(row + 1)
	}
	for unit, row := range rows {
		if row == 0 {
			continue
		}
		gains := in.GetGains()[int(row-1)*e.ways:][:e.ways]
		size := float32(1e-30)
		for _, gain := range gains {
			if gain < 0 {
				gain = -gain
			}
			if gain > size {
				size = gain
			}
		}
		units = append(units, int32(unit), (shorten(size)+1)>>1)
		for _, gain := range gains {
			const offset = topLevel + 1 // so that truncation rounds to the nearest
			levels = append(levels, byte(int32(gain*(topLevel/size)+offset+0.5)-offset))
		}
	}
	return &api.RoundedPull{Reason: e.phrase(in.GetReason()), Units: Fold(pullColumns, units), Levels: levels}
}

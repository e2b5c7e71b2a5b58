// Package account packs a turn's proposals and orders into the little space that a replay gives them.
// Orders are kept exactly, and gains to about 1%.
package account

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// The widths of the account's own tables.
const (
	creditColumns = 3
	goalColumns   = 5
	pullColumns   = 2
)

// topLevel is the byte that stands for a unit's greatest gain in a pull.
const topLevel = 127

// Choice is an order that won, and why. It may be to hold.
type Choice struct {
	world.Order
	Engine, Reason string
	Gain           float32
}

// Encode writes the account of a turn, of whose world the first units are the observed ones.
func Encode(w *world.World, observed int, choices []Choice, survey, refinement []*api.Report) []byte {
	e := encoder{ways: w.Board.Ways + 1, places: map[string]int32{}}
	ids := make([]int32, observed)
	for i := range ids {
		ids[i] = w.Units[i].ID
	}
	orders, credits := make([]world.Order, len(choices)), make([]int32, 0, creditColumns*len(choices))
	for i := range choices {
		c := &choices[i]
		orders[i] = c.Order
		if c.Unit != world.Nobody {
			shift(&orders[i], -w.Units[c.Unit].Cell)
		}
		credits = append(credits, e.phrase(c.Engine), e.phrase(c.Reason), shorten(c.Gain))
	}
	out := &api.Account{
		Ids: fold(1, ids), Orders: Fold(world.PackRows(orders)), Credits: fold(creditColumns, credits),
		Survey: e.reports(survey), Refinement: e.reports(refinement),
	}
	out.Phrases = e.phrases
	data, _ := out.MarshalVT() // cannot fail
	return data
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

func lengthen(bits int32) float32 { return math.Float32frombits(uint32(bits) << 16) }

type encoder struct {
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
			Report: &api.Report{Engine: r.GetEngine(), Plans: r.GetPlans(), Engagements: r.GetEngagements(), Squads: r.GetSquads()},
			Goals:  fold(goalColumns, goals), Threats: fold(1, r.GetThreats()),
		}
		for _, pull := range r.GetPulls() {
			if len(pull.GetUnits()) > 0 {
				all[i].Pulls = append(all[i].Pulls, e.pull(pull))
			}
		}
	}
	return all
}

func (e *encoder) pull(in *api.Pull) *api.RoundedPull {
	units, levels := make([]int32, 0, pullColumns*len(in.GetUnits())), make([]byte, 0, len(in.GetGains()))
	for gains := range slices.Chunk(in.GetGains(), e.ways) {
		size := float32(1e-30)
		for _, gain := range gains {
			if gain < 0 {
				gain = -gain
			}
			if gain > size {
				size = gain
			}
		}
		units = append(units, in.GetUnits()[len(units)/pullColumns], shorten(size))
		for _, gain := range gains {
			const offset = topLevel + 1 // so that truncation rounds to the nearest
			levels = append(levels, byte(int32(gain*(topLevel/size)+offset+0.5)-offset))
		}
	}
	return &api.RoundedPull{Reason: e.phrase(in.GetReason()), Units: fold(pullColumns, units), Levels: levels}
}

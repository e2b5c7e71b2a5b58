package engine

import (
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Turn is one brief, decoded, and the report being written in reply.
type Turn struct {
	Rules   *rules.Rules
	World   *world.World
	Side    int32
	Seed    uint64
	Budget  *search.Budget
	Notes   []byte        // what this engine last wrote; they passed through the caller, so check them
	Survey  []*api.Report // in the refinement
	Explain bool

	Report *api.Report
	pulls  []*Pull
}

// Propose adds orders to be taken whole. There is one reason for all, or one for each.
func (t *Turn) Propose(orders []world.Order, gain float32, reasons ...string) *api.Plan {
	plan := &api.Plan{Orders: world.PackRows(orders), Gain: gain, Reasons: reasons}
	t.Report.Plans = append(t.Report.Plans, plan)
	return plan
}

// AskToThink requests a refinement, and this many milliseconds for it unless the caller sets a time.
func (t *Turn) AskToThink(milliseconds float64) {
	t.Report.Appetite = durationpb.New(time.Duration(milliseconds * float64(time.Millisecond)))
}

// Pull collects the gains that one reason offers.
type Pull struct {
	message *api.Pull
	choices int
	rows    []int32 // for each unit, 1 + its place in the message
}

// Pull gives the report's pull for a reason, adding it if it is new.
func (t *Turn) Pull(reason string) *Pull {
	for _, p := range t.pulls {
		if p.message.GetReason() == reason {
			return p
		}
	}
	p := &Pull{&api.Pull{Reason: reason}, t.World.Board.Ways + 1, make([]int32, len(t.World.Units))}
	t.pulls, t.Report.Pulls = append(t.pulls, p), append(t.Report.Pulls, p.message)
	return p
}

// Gains gives a unit's gain for each way and then for staying, to add to. It is valid until the next call.
func (p *Pull) Gains(unit int32) []float32 {
	m := p.message
	if p.rows[unit] == 0 {
		m.Units = append(m.Units, unit)
		m.Gains = append(m.Gains, make([]float32, p.choices)...)
		p.rows[unit] = int32(len(m.GetUnits()))
	}
	return m.GetGains()[int(p.rows[unit]-1)*p.choices:][:p.choices]
}

// EachPull visits every unit's gains in reports, leaving out those that a later report replaces.
func EachPull(w *world.World, reports []*api.Report, visit func(engine, reason string, unit int32, gains []float32)) {
	choices := w.Board.Ways + 1
	replaced := map[string][]bool{}
	for i := len(reports) - 1; i >= 0; i-- {
		for _, pull := range reports[i].GetPulls() {
			seen := replaced[pull.GetReason()]
			if seen == nil {
				seen = make([]bool, len(w.Units))
				replaced[pull.GetReason()] = seen
			}
			for row, unit := range pull.GetUnits() {
				if !seen[unit] {
					seen[unit] = true
					visit(reports[i].GetEngine(), pull.GetReason(), unit, pull.GetGains()[row*choices:][:choices])
				}
			}
		}
	}
}

// SumPulls adds up the pulls in reports: for each unit in turn, each way and then staying.
func SumPulls(w *world.World, reports []*api.Report) []float32 {
	choices := w.Board.Ways + 1
	sums := make([]float32, len(w.Units)*choices)
	EachPull(w, reports, func(_, _ string, unit int32, gains []float32) {
		for way, gain := range gains {
			sums[int(unit)*choices+way] += gain
		}
	})
	return sums
}

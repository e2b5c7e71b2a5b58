package gateway

import (
	"cmp"
	"context"
	"slices"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/trace"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/direct"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func tracer() trace.Tracer { return otel.Tracer("github.com/turnmesh/turnmesh/services/gateway") }

// turn is one turn on its way through the mesh.
type turn struct {
	*match
	world     *world.World
	shown     *world.World      // to the engines; it is the same unless there are directives
	packed    *api.PackedWorld  // from shown
	direction *direct.Direction // nil if there are none
	budget    *api.Budget
	seed      uint64
	offers    []world.Offer
	mergeDue  time.Time // for the searches that the merge makes

	question *api.Question // nil unless the caller wants an explanation

	survey, refinement []*api.Report // only the usable ones
	calls              []*api.Call
}

// answer plays one turn of a match. Only bad input is an error: to hold is always legal, so
// whatever the engines do there is an answer.
func (s *Service) answer(ctx context.Context, m *match, in *api.Turn, arrived time.Time) (*api.Answer, error) {
	queue, allowed := s.admission.queue, timeAllowed(ctx, in.GetBudget(), arrived)
	deadline := arrived.Add(allowed)
	leave := queue.enter(ctx, arrived.Add(allowed/2))
	defer leave()
	t, err := m.begin(in)
	if err == nil {
		err = fault.In("observation", t.direct(in.GetObservation(), partWay(deadline, 3)))
	}
	if err != nil {
		return nil, fault.In("turn", err)
	}
	t.packed = t.shown.Pack()
	record := t.beginRecord(ctx, in)
	due := enginesDue(ctx, t.budget, arrived)
	if _, congested := queue.state(); congested {
		due = due.Add(-allowed / 10) // the way back is slower too
	}
	t.runSurvey(ctx, s.engines, due)
	leave()
	t.addPulls()
	t.runRefinement(ctx, s.engines, due, queue.thinkShare())

	t.mergeDue = partWay(deadline, 2)
	_, merging := tracer().Start(ctx, "merge")
	choices, free := t.merge()
	answer := t.finish(choices)
	answer.Orders = slices.Insert(answer.Orders, 0, t.freeOrders(free)...)
	merging.End()
	answer.Record = t.endRecord(record, in, choices)
	answer.Explanation = t.explain(choices, deadline)
	return answer, nil
}

// begin checks a turn and takes it into the match's memory.
func (m *match) begin(in *api.Turn) (*turn, error) {
	if in.GetObservation() == nil {
		return nil, fault.At("observation", "give what the side sees")
	}
	if err := checkBudget(in.GetBudget()); err != nil {
		return nil, fault.In("budget", err)
	}
	if err := checkQuestion(in.GetExplain()); err != nil {
		return nil, fault.In("explain", err)
	}
	sighting, err := m.rules.Decode(m.start.Board, in.GetObservation())
	if err == nil {
		err = m.memory.Observe(sighting)
	}
	var offers []world.Offer
	if err == nil {
		offers, err = m.rules.ReadOffers(m.memory.World, m.side, in.GetObservation())
		err = cmp.Or(err, m.memory.World.ReadBans(in.GetObservation()), m.rules.CheckTurn(m.memory.World), m.checkActive())
	}
	if err != nil {
		return nil, fault.In("observation", err)
	}
	w := m.memory.World
	seed := uint64(search.NewRand(in.GetSeed(), uint64(w.Turn)))
	return &turn{match: m, world: w, shown: w, budget: in.GetBudget(), seed: seed, offers: offers, question: in.GetExplain()}, nil
}

// checkActive refuses a turn that the observation gives to another side.
func (m *match) checkActive() error {
	if active := rules.ActiveSide(m.memory.World); active != world.Nobody && active != m.side {
		return fault.At("active_side", "it is side %d's turn, but the match is side %d's", active, m.side)
	}
	return nil
}

// finish writes the answer, and remembers the orders.
func (t *turn) finish(choices []choice) *api.Answer {
	answer := &api.Answer{Turn: t.world.Turn, Calls: t.calls, Orders: make([]*api.Order, 0, len(choices))}
	orders := make([]world.Order, 0, len(choices))
	for i := range choices {
		if c := &choices[i]; !c.Holds() || c.offer != "" {
			order := t.rules.EncodeOrder(t.world, &c.Order)
			order.Engine, order.Reason, order.Gain = c.engine, c.reason, c.gain
			order.Offer, order.AskAgain = c.offer, t.rules.Uncertain(&c.Order)
			answer.Orders, orders = append(answer.Orders, order), append(orders, c.Order)
		}
	}
	t.memory.Expect(orders)
	for _, report := range slices.Concat(t.survey, t.refinement) {
		if report.GetStrategy() != nil {
			answer.Strategy = report.GetStrategy()
		}
	}
	answer.Degraded = t.direction != nil && t.direction.Hurried ||
		slices.ContainsFunc(t.calls, func(c *api.Call) bool { return c.GetOutcome() != api.Outcome_OUTCOME_OK })
	return answer
}

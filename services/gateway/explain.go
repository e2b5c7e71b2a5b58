package gateway

import (
	"cmp"
	"slices"
	"time"

	"github.com/turnmesh/turnmesh/pkg/account"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	maxRunnersUp = 12
	maxProposed  = 100
	gatewayName  = "gateway"
	// These keep an explanation quick, whatever the engines or a replay say.
	maxPlansEach, maxShares = 512, 32
)

// Decision is a turn that has been merged: all that an explanation is drawn from.
type Decision struct {
	Rules              *rules.Rules
	World              *world.World
	Side               int32
	Survey, Refinement []*api.Report
	Choices            []account.Choice
}

func checkQuestion(q *api.Question) error {
	return cmp.Or(fault.AtMost("units", len(q.GetUnits()), world.MaxUnits), fault.AtMost("orders", len(q.GetOrders()), maxProposed))
}

// explain answers the turn's question, if it has one, using at most half of the time that is left.
func (t *turn) explain(choices []choice, deadline time.Time) *api.Explanation {
	if t.question == nil {
		return nil
	}
	d := Decision{t.rules, t.world, t.side, t.survey, t.refinement, accounted(choices)}
	return d.Explain(t.question, deadline.Add(-time.Until(deadline)/2))
}

// Explain answers a question, as far as it can by a time. Ids that are not of the side's units are passed over.
func (d *Decision) Explain(q *api.Question, due time.Time) *api.Explanation {
	e, out := d.newExplainer(), new(api.Explanation)
	inTime := func() bool {
		out.CutShort = time.Now().After(due)
		return !out.GetCutShort()
	}
	if q.GetPicture() {
		out.Picture = d.picture()
	}
	for _, order := range q.GetOrders() {
		if inTime() {
			out.Verdicts = append(out.Verdicts, e.judge(order))
		}
	}
	asked, everyone := slices.Sorted(slices.Values(q.GetUnits())), len(q.GetUnits())+len(q.GetOrders()) == 0
	for _, unit := range d.World.UnitsOf(d.Side) {
		u := &d.World.Units[unit]
		if _, named := slices.BinarySearch(asked, u.ID); (named || everyone) && inTime() {
			chosen, others := e.weigh(unit)
			explained := &api.UnitExplanation{Unit: u.ID, At: d.World.Board.Position(u.Cell), Chosen: e.spell(unit, chosen)}
			for _, o := range others[:min(len(others), maxRunnersUp)] {
				explained.RunnersUp = append(explained.RunnersUp, e.spell(unit, o))
			}
			out.Units = append(out.Units, explained)
		}
	}
	return out
}

// option is an api.Option while it is being weighed.
type option struct {
	actions        []world.Action
	engine, reason string
	value          float32
	shares         []*api.Share
	obstacle       string
	plan           *api.Plan // that proposed it; nil if it is valued by pulls
	searched       bool      // the plan is the refinement's
}

// pulled is one pull on one unit.
type pulled struct {
	engine, reason string
	gains          []float32
}

// explainer holds a decision's proposals, sorted by unit.
type explainer struct {
	*Decision
	footing *rules.Footing // nil unless the merge chooses steps
	pulls   [][]pulled
	planned [][]option // the refinement's first
	chosen  [][]account.Choice
	taker   map[board.Cell]int32 // the unit of ours that ends on each cell
}

func (d *Decision) newExplainer() *explainer {
	w, n := d.World, len(d.World.Units)
	e := &explainer{
		Decision: d, pulls: make([][]pulled, n), planned: make([][]option, n), chosen: make([][]account.Choice, n),
		taker: map[board.Cell]int32{},
	}
	if rules.Find[*rules.Move](d.Rules) != nil {
		e.footing = new(d.Rules.Footing(w))
	}
	engine.EachPull(w, slices.Concat(d.Survey, d.Refinement), func(name, reason string, unit int32, gains []float32) {
		e.pulls[unit] = append(e.pulls[unit], pulled{name, reason, gains})
	})
	for _, c := range d.Choices {
		if c.Unit == world.Nobody {
			continue
		}
		e.chosen[c.Unit], e.taker[w.Destination(&c.Order)] = append(e.chosen[c.Unit], c), c.Unit
	}
	for i, report := range slices.Concat(d.Refinement, d.Survey) {
		for _, plan := range report.GetPlans() {
			e.addPlan(report.GetEngine(), plan, i < len(d.Refinement))
		}
	}
	return e
}

// addPlan gives each unit of a plan its part as an option.
func (e *explainer) addPlan(name string, plan *api.Plan, searched bool) {
	orders, reasons := engine.Orders(plan), plan.GetReasons()
	for i, order := range orders {
		if order.Unit == world.Nobody {
			continue
		}
		options := e.planned[order.Unit]
		if len(options) == 0 || options[len(options)-1].plan != plan {
			if len(options) == maxPlansEach {
				continue
			}
			options = append(options, option{plan: plan, searched: searched})
		}
		o := &options[len(options)-1]
		o.actions = appendActions(o.actions, &order)
		o.add(name, reasons[i%len(reasons)], engine.Share(plan, i, len(orders)))
		e.planned[order.Unit] = options
	}
}

func appendActions(actions []world.Action, order *world.Order) []world.Action {
	for _, a := range order.Actions {
		if a.Kind != world.Hold {
			actions = append(actions, a)
		}
	}
	return actions
}

// add counts a gain towards an option, which is then credited to its greatest share.
func (o *option) add(engine, reason string, gain float32) {
	i := slices.IndexFunc(o.shares, func(s *api.Share) bool { return s.GetEngine() == engine && s.GetReason() == reason })
	if i < 0 && len(o.shares) == maxShares {
		i = maxShares - 1
	} else if i < 0 {
		i, o.shares = len(o.shares), append(o.shares, &api.Share{Engine: engine, Reason: reason})
	}
	o.shares[i].Value += gain
	o.value += gain
	slices.SortStableFunc(o.shares, func(a, b *api.Share) int { return cmp.Compare(b.GetValue(), a.GetValue()) })
	o.engine, o.reason = o.shares[0].GetEngine(), o.shares[0].GetReason()
}

// step values one way, or staying, by the pulls on a unit.
func (e *explainer) step(unit int32, way int, to board.Cell) option {
	o := option{actions: appendActions(nil, new(e.World.Step(unit, to)))}
	for _, pull := range e.pulls[unit] {
		if pull.gains[way] != 0 {
			o.add(pull.engine, pull.reason, pull.gains[way])
		}
	}
	return o
}

// steps lists the single steps that a unit could take, and staying.
func (e *explainer) steps(unit int32) (options []option) {
	for way := e.World.Board.Ways; way >= 0 && e.footing != nil; way-- {
		if to := e.footing.Step(unit, way); to != board.Nowhere {
			options = append(options, e.step(unit, way, to))
		}
	}
	return options
}

// weigh gives what a unit was told, and the rest of its options, best first.
func (e *explainer) weigh(unit int32) (chosen option, others []option) {
	chosen = e.told(unit)
	candidates := slices.Concat(e.planned[unit], e.steps(unit))
	if chosen.plan == nil { // then its steps were what counted
		candidates = slices.Concat(e.steps(unit), e.planned[unit])
	}
	for _, o := range candidates {
		same := func(other option) bool { return sameActions(other.actions, o.actions) }
		// An engine's quick look is on another scale than its search, which has since overruled it.
		overruled := chosen.searched && o.plan != nil && !o.searched && o.engine == chosen.engine
		if overruled || same(chosen) || slices.ContainsFunc(others, same) {
			continue
		}
		if o.value > chosen.value {
			o.obstacle = e.obstacle(unit, &chosen, &o)
		}
		others = append(others, o)
	}
	slices.SortStableFunc(others, func(a, b option) int { return cmp.Compare(b.value, a.value) })
	return chosen, others
}

// told gives a unit's orders as one option, traced back to the plan or the pulls that they came from.
func (e *explainer) told(unit int32) (o option) {
	choices := e.chosen[unit]
	if e.World.Banned(&e.World.Units[unit], world.Hold) && !slices.ContainsFunc(choices, func(c account.Choice) bool { return c.Reason == offerReason }) {
		return option{engine: gatewayName, reason: "it is hands off, or banned from every action"}
	}
	if slices.ContainsFunc(choices, func(c account.Choice) bool { return c.Engine == gatewayName && !c.Holds() }) {
		// An engine may have had it hold before or after a directive moved it.
		choices = slices.DeleteFunc(slices.Clone(choices), func(c account.Choice) bool { return c.Holds() })
	}
	if len(choices) == 0 {
		o.engine, o.reason = gatewayName, "no engine gave it an order"
		if len(e.planned[unit]) > 0 {
			o.reason = "no plan that was taken had an order for it"
		}
		if u := &e.World.Units[unit]; u.LandsIn > 1 {
			o.reason = "it is still on its way"
		} else if u.Active == 0 && slices.ContainsFunc(e.World.Units, func(u world.Unit) bool { return u.Active != 0 }) {
			o.reason = "it is another unit's turn"
		}
		return o
	}
	for _, c := range choices {
		o.actions = appendActions(o.actions, &c.Order)
		o.add(c.Engine, c.Reason, c.Gain)
	}
	for _, p := range e.planned[unit] {
		proposed := func(s *api.Share) bool { return s.GetEngine() == o.engine && s.GetReason() == o.reason }
		if !p.plan.GetAside() && slices.ContainsFunc(p.shares, proposed) {
			o.plan, o.searched = p.plan, p.searched
			return o
		}
	}
	for _, step := range e.steps(unit) {
		if sameActions(step.actions, o.actions) {
			o.shares, o.value = step.shares, step.value
		}
	}
	return o
}

// sameActions compares what is done. A strike may leave its aim to the rules, and is the same strike.
func sameActions(a, b []world.Action) bool {
	agree := func(x, y board.Cell) bool { return x == y || x == board.Nowhere || y == board.Nowhere }
	return slices.EqualFunc(a, b, func(x, y world.Action) bool {
		if x.Kind == world.Strike && y.Kind == world.Strike {
			return x.Target == y.Target && agree(x.Cell, y.Cell) && agree(x.From, y.From)
		}
		return x == y || x.Kind == world.Wait && y.Kind == world.Wait
	})
}

// obstacle says why a unit did not take an option that is worth more than its own.
func (e *explainer) obstacle(unit int32, chosen, o *option) string {
	to := e.World.Units[unit].Cell
	if i := slices.IndexFunc(o.actions, func(a world.Action) bool { return a.Kind == world.Move }); i >= 0 {
		to = o.actions[i].Cell
	}
	taker, taken := e.taker[to]
	switch {
	case taken && taker != unit && !e.World.Board.IsGraph():
		return "a friend needs that cell"
	case o.plan == nil && chosen.plan != nil:
		return "a plan comes before single steps, which leave out the fighting"
	case o.plan == nil:
		return "that cell is not free"
	case chosen.plan != nil && chosen.plan.GetTier() > o.plan.GetTier() && !o.plan.GetAside():
		return "the chosen plan has a higher tier"
	case o.plan.GetAside():
		return "the engine's search settled on the other order"
	case chosen.plan != nil:
		return "a plan that was searched further, or gains more in all, came first"
	}
	return "its plan needs a unit or cell that another plan took"
}

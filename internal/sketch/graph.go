package sketch

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// GraphRules has stacks that relay, grow, starve and wear each other down.
func GraphRules() *api.Rules {
	return &api.Rules{
		Topology:  &api.Topology{Shape: api.Shape_SHAPE_GRAPH},
		UnitTypes: []*api.UnitType{{Name: "ship"}},
		SiteTypes: []*api.SiteType{{Name: "star"}},
		Phases: []*api.Phase{
			{Mechanism: &api.Phase_Transit{Transit: &api.Transit{}}},
			{Mechanism: &api.Phase_Send{Send: &api.Send{}}},
			{Mechanism: &api.Phase_Grow{Grow: &api.Grow{Rate: 0.2, Base: 1}}},
			{Mechanism: &api.Phase_Starve{Starve: &api.Starve{Rate: 0.2, Base: 1}}},
			{Mechanism: &api.Phase_Attrit{Attrit: &api.Attrit{Per: 5}}},
		},
		Victory: &api.Victory{Defeats: []*api.Defeat{{Without: &api.Defeat_NoUnits{NoUnits: true}}}},
	}
}

// Graph reads a position from words, in which each node is a letter. "a-b:2" is a link of length 2, and
// "a=30" a size other than 50. "+a:5" is five units of side 0, and "-a:5" of side 1.
// "+a>b/2:5" is five on their way, who land in 2. Each change is applied to the rules first.
func Graph(t testing.TB, words string, changes ...func(*api.Rules)) *Position {
	t.Helper()
	p := &Position{Match: &api.Match{Rules: GraphRules(), Board: new(api.Board)}, Observation: &api.Observation{Turn: 1}}
	for _, change := range changes {
		change(p.Match.GetRules())
	}
	sizes := map[string]int32{}
	for word := range strings.FieldsSeq(words) {
		var sign, from, to rune
		var n, count int32
		reads := func(format string, into ...any) bool {
			_, err := fmt.Sscanf(word, format, into...)
			return err == nil
		}
		switch {
		case reads("%c-%c:%d", &from, &to, &n):
			p.Match.Board.Links = append(p.Match.Board.Links, &api.Link{From: string(from), To: string(to), Length: n})
			sizes[string(from)], sizes[string(to)] = 50, 50
		case reads("%c=%d", &from, &n):
			sizes[string(from)] = n
		case reads("%c%c:%d", &sign, &from, &count):
			p.Observation.Units = append(p.Observation.Units, &api.Unit{Side: int32(strings.IndexRune("+-", sign)), Node: string(from), Count: count})
		case reads("%c%c>%c/%d:%d", &sign, &from, &to, &n, &count):
			p.Observation.Units = append(p.Observation.Units, &api.Unit{
				Side: int32(strings.IndexRune("+-", sign)), Node: string(from), Toward: string(to), LandsIn: n, Count: count,
			})
		default:
			t.Fatalf("%q is not a link, size or stack", word)
		}
	}
	p.Match.Board.Nodes = slices.Sorted(maps.Keys(sizes))
	for _, node := range p.Match.GetBoard().GetNodes() {
		p.Observation.Sites = append(p.Observation.Sites, &api.Site{Node: node, Size: sizes[node]})
	}
	var err error
	p.Rules, err = rules.New(p.Match.GetRules())
	must(t, err)
	p.World, err = p.Rules.NewWorld(p.Match.GetBoard())
	must(t, err)
	sighting, err := p.Rules.Decode(p.World.Board, p.Observation)
	must(t, err)
	p.World.Populate(sighting)
	p.World.Seat(1)
	return p
}

// Orders gives the orders of a turn's first plan, which must be legal.
func (p *Position) Orders(t testing.TB, turn *engine.Turn) []world.Order {
	t.Helper()
	if len(turn.Report.GetPlans()) == 0 {
		return nil
	}
	orders := engine.Orders(turn.Report.GetPlans()[0])
	for _, err := range p.Rules.Screen(p.World, turn.Side, orders) {
		must(t, err)
	}
	return orders
}

// Sent adds up a turn's sends by link, and writes them in order, as in "a>b:3 a>c:1".
func (p *Position) Sent(t testing.TB, turn *engine.Turn) string {
	t.Helper()
	counts := map[string]int32{}
	for _, order := range p.Orders(t, turn) {
		encoded := p.Rules.EncodeOrder(p.World, &order)
		for _, action := range encoded.GetActions() {
			counts[encoded.GetNode()+">"+action.GetSend().GetTo()] += action.GetSend().GetCount()
		}
	}
	var words []string
	for _, link := range slices.Sorted(maps.Keys(counts)) {
		words = append(words, fmt.Sprintf("%s:%d", link, counts[link]))
	}
	return strings.Join(words, " ")
}

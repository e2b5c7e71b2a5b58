package rules

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const graphTypes = `topology {shape: SHAPE_GRAPH} unit_types {name: "ship"} site_types {name: "star"} `

var stackPhases = []string{
	"phases {transit {}}", "phases {send {}}", "phases {grow {rate: 0.2 base: 1}}",
	"phases {starve {rate: 0.2 base: 1}}", "phases {attrit {per: 5}}",
}

func stackRules(t *testing.T, text string) (*Rules, error) {
	t.Helper()
	spec := new(api.Rules)
	if err := prototext.Unmarshal([]byte(text), spec); err != nil {
		t.Fatal(err)
	}
	return New(spec)
}

// chain lays out a -1- b -3- c, of sizes 50 and 81, and with no site on c.
func chain(t *testing.T, phases []string, units ...*api.Unit) (*Rules, *world.World) {
	t.Helper()
	r, err := stackRules(t, graphTypes+strings.Join(phases, " "))
	if err != nil {
		t.Fatal(err)
	}
	w, err := r.NewWorld(&api.Board{Nodes: []string{"a", "b", "c"}, Links: []*api.Link{{From: "a", To: "b"}, {From: "b", To: "c", Length: 3}}})
	if err != nil {
		t.Fatal(err)
	}
	seen, err := r.Decode(w.Board, &api.Observation{Units: units, Sites: []*api.Site{{Node: "a", Size: 50}, {Node: "b", Size: 81}}})
	if err != nil {
		t.Fatal(err)
	}
	w.Populate(seen)
	w.Seat(1)
	return r, w
}

func TestCountsSettle(t *testing.T) {
	for _, c := range []struct {
		name, node string
		from, want [2]int32
	}{
		{"one grows by the base", "a", [2]int32{1, 0}, [2]int32{2, 0}},
		{"growth is in floating point", "b", [2]int32{45, 0}, [2]int32{49, 0}},
		{"a full node stays", "a", [2]int32{50, 0}, [2]int32{50, 0}},
		{"one over starves", "a", [2]int32{51, 0}, [2]int32{41, 0}},
		{"a contested node does not grow", "a", [2]int32{20, 6}, [2]int32{18, 2}},
		{"one against one", "a", [2]int32{1, 1}, [2]int32{0, 0}},
		{"no site, no growth or hunger", "c", [2]int32{900, 0}, [2]int32{900, 0}},
	} {
		var units []*api.Unit
		for side, count := range c.from {
			if count > 0 {
				units = append(units, &api.Unit{Side: int32(side), Node: c.node, Count: count})
			}
		}
		r, w := chain(t, stackPhases, units...)
		node := w.Units[0].Cell
		r.NewStepper().Step(w, nil, nil)
		if got := [2]int32(standingCounts(w)[2*node:]); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestALandingStackCanBeRelayedOnlyAfterTransit(t *testing.T) {
	units := []*api.Unit{{Node: "a", Toward: "b", LandsIn: 1, Count: 7}, {Node: "c", Toward: "b", LandsIn: 2, Count: 4}, {Node: "b", Count: 1}}
	r, w := chain(t, stackPhases, units...)
	orders := []world.Order{world.SendTo(0, 2, 8), world.SendTo(2, 0, 1), world.SendTo(1, 0, 1), world.SendTo(0, 1, 1), world.SendTo(0, 0, -1)}
	for i, err := range r.Screen(w, 0, orders) {
		if (err == nil) != (i == 0) {
			t.Errorf("order %d: %v", i, err)
		}
	}
	r.NewStepper().Step(w, orders[:1], nil)
	if sent := w.Units[len(w.Units)-1]; len(w.Units) != 2 || len(w.Fallen) != 0 || sent.Count != 8 || sent.Toward != 2 || sent.LandsIn != 3 {
		t.Errorf("units %+v, fallen %+v", w.Units, w.Fallen)
	}
	r, w = chain(t, []string{stackPhases[1], stackPhases[0]}, units...)
	if r.Screen(w, 0, orders[:1])[0] == nil {
		t.Error("a stack was relayed before it had landed")
	}
}

func TestTallyEqualsStepperInAnyOrderOfPhases(t *testing.T) {
	byAll := func(a, b Convoy) int {
		return cmp.Or(cmp.Compare(a.Side, b.Side), cmp.Compare(a.To, b.To), cmp.Compare(a.In, b.In), cmp.Compare(a.Count, b.Count))
	}
	for seed := range uint64(100) {
		dice, phases := rand.New(rand.NewPCG(seed, 0)), slices.Clone(stackPhases)
		dice.Shuffle(len(phases), func(i, j int) { phases[i], phases[j] = phases[j], phases[i] })
		r, w := chain(t, phases, &api.Unit{Node: "a", Count: 70}, &api.Unit{Side: 1, Node: "b", Count: 60}, &api.Unit{Side: 2, Node: "c", Count: 300})
		if seed%2 == 1 {
			r.Spec.Teams = []*api.Team{{Sides: []int32{0, 2}}}
			r, _ = New(r.Spec)
		}
		quick, _ := r.NewTally(w)
		stepper := r.NewStepper()
		for turn := range 25 {
			plain, stacks := r.NewTally(w)
			slices.SortFunc(plain.Convoys, byAll)
			slices.SortFunc(quick.Convoys, byAll)
			if !slices.Equal(plain.Counts, quick.Counts) || !slices.Equal(plain.Convoys, quick.Convoys) {
				t.Fatalf("%v, turn %d: the stepper has %v, the tally %v", phases, turn, plain, quick)
			}
			var orders []world.Order
			for slot, count := range plain.Counts {
				if from := board.Cell(slot / plain.Sides); count > 0 && dice.IntN(2) == 0 {
					edge, sent := w.Board.Edges(from)[dice.IntN(len(w.Board.Edges(from)))], 1+dice.Int32N(count)
					orders = append(orders, world.SendTo(stacks[slot], edge.To, sent))
					quick.Send(from, Convoy{int32(slot % plain.Sides), edge.To, sent, edge.Length})
					if err := r.Screen(w, int32(slot%plain.Sides), orders[len(orders)-1:])[0]; err != nil {
						t.Fatalf("%v, turn %d: %v", phases, turn, err)
					}
				}
			}
			stepper.Step(w, orders, nil)
			quick.Advance()
		}
	}
}

func TestUnsoundStackRulesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		graphTypes + "phases {send {}}":                                            "add a transit phase",
		graphTypes + "phases {transit {}} phases {transit {}}":                     "listed twice",
		graphTypes + "phases {grow {}}":                                            "would do nothing",
		graphTypes + "phases {starve {rate: nan}}":                                 "out of range",
		graphTypes + `phases {grow {site: "moon" base: 1}}`:                        "moon",
		graphTypes + "phases {attrit {per: -1}}":                                   "out of range",
		graphTypes + `unit_types {name: "boat"} phases {attrit {}}`:                "one unit type",
		`topology {shape: SHAPE_HEXES} unit_types {name: "a"} phases {transit {}}`: "SHAPE_GRAPH",
	} {
		if _, err := stackRules(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

package sample

import (
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func defaults() *doctrine.SampleParams { return sketch.Params[doctrine.SampleParams](doctrine.Sample) }

// steps spells out the plans' orders for our units, in reading order.
func steps(p *sketch.Position, report *api.Report) string {
	var orders []world.Order
	for _, plan := range report.GetPlans() {
		if !plan.GetAside() {
			orders = append(orders, engine.Orders(plan)...)
		}
	}
	slices.SortFunc(orders, func(a, b world.Order) int { return int(a.Unit - b.Unit) })
	var spelt []byte
	for _, o := range orders {
		spelt = append(spelt, "nesw-"[p.World.Board.Way(p.World.Units[o.Unit].Cell, p.World.Destination(&o))])
	}
	return string(spelt)
}

func TestEngagementsHoldThoseWhoCouldMeet(t *testing.T) {
	p := sketch.Draw(t, `
		a...b.......a....b......
		........................
		........................
		a.................a..b..`, sketch.NoWrap)
	turn := p.Turn(0)
	Survey(turn, defaults())
	var got [][]int32
	for _, e := range turn.Report.GetEngagements() {
		got = append(got, slices.Sorted(slices.Values(e.GetUnits())))
	}
	if want := [][]int32{{0, 1}, {3, 5, 6}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("engagements are %v, want %v", got, want)
	}
}

func TestQuickRule(t *testing.T) {
	for picture, want := range map[string]string{
		".a...b. .a.....": "ee",
		".a...b. .......": "-",
		".a...b. .....b.": "w",
	} {
		p := sketch.Draw(t, picture, sketch.NoWrap)
		turn := p.Turn(0)
		if Survey(turn, defaults()); steps(p, turn.Report) != want {
			t.Errorf("%s: got %s, want %s", picture, steps(p, turn.Report), want)
		}
	}
}

func TestSearchFindsWhatTheQuickRuleMisses(t *testing.T) {
	for name, c := range map[string]struct{ picture, want string }{
		"two close on one that cannot flee": {"....### .a..b## .a..### ....###", "ee"},
		"one flees from two":                {"..a..b. .....b.", "w"},
		"a free nest is razed":              {"1.... a...b", "n"},
	} {
		p := sketch.Draw(t, c.picture, sketch.NoWrap)
		turn := p.Turn(200)
		if Refine(turn, defaults()); steps(p, turn.Report) != c.want {
			t.Errorf("%s: got %s, want %s", name, steps(p, turn.Report), c.want)
		}
	}
}

func TestOnlyInfluenceSeeksAnEvenTrade(t *testing.T) {
	p := sketch.Draw(t, ".a.#b#", sketch.NoWrap)
	for name, want := range map[string]bool{"influence": true, doctrine.Auto: false} {
		resolved, err := doctrine.Resolve(&api.Doctrine{Base: name}, p.Rules)
		if err != nil {
			t.Fatal(err)
		}
		params, _ := doctrine.Sample.With(resolved.GetBattle().GetParams())
		turn := p.Turn(50)
		if Refine(turn, params.(*doctrine.SampleParams)); (steps(p, turn.Report) == "e") != want {
			t.Errorf("%s plays %s", name, steps(p, turn.Report))
		}
	}
}

func TestAChasedUnitTurnsAwayFromACorner(t *testing.T) {
	p := sketch.Draw(t, `
		..........######..............
		..........#...................
		..........#..a...b............
		..........###.....b...........`+strings.Repeat(" ..............................", 12), sketch.NoWrap)
	turn := p.Turn(0)
	Survey(turn, defaults())
	if got := p.Best(turn.Report); got != "s" {
		t.Errorf("it goes %s, not south into the open", got)
	}
}

func TestAWonGameIsWorthAnEvenTrade(t *testing.T) {
	for reserves, want := range map[int]string{5: "-", 40: "e"} {
		p := sketch.Draw(t, "#a.#b#"+strings.Repeat("#", 20)+"0"+strings.Repeat("a", reserves), sketch.NoWrap)
		turn := p.Turn(50)
		if Refine(turn, defaults()); steps(p, turn.Report) != want {
			t.Errorf("with %d in reserve it plays %s, want %s", reserves, steps(p, turn.Report), want)
		}
	}
}

func TestHabitsAreLearnt(t *testing.T) {
	p := sketch.Draw(t, "....... .a..b.. .......", sketch.NoWrap)
	chanceOfStaying := func(notes []byte) float32 {
		h := readHabits(notes)
		return h.chances(h.watched[0].traits[:h.watched[0].options])[0]
	}
	var notes [][]byte
	for range 30 {
		turn := p.Turn(0)
		if len(notes) > 0 {
			turn.Notes = notes[len(notes)-1]
		}
		Survey(turn, defaults())
		notes = append(notes, turn.Report.GetNotes())
	}
	if first, last := chanceOfStaying(notes[0]), chanceOfStaying(notes[29]); first > 0.5 || last < 0.8 {
		t.Errorf("an enemy that never moves is given a chance of staying of %v, then %v", first, last)
	}
}

func FuzzNotes(f *testing.F) {
	p := sketch.Draw(f, "....... .a..b.. .a.....", sketch.NoWrap)
	turn := p.Turn(0)
	Survey(turn, defaults())
	f.Add(turn.Report.GetNotes())
	f.Add(turn.Report.GetNotes()[:len(turn.Report.GetNotes())-3])
	f.Add(append([]byte{notesVersion}, slices.Repeat([]byte{0xff}, 5000)...))
	f.Fuzz(func(t *testing.T, notes []byte) {
		for _, wave := range []func(*engine.Turn, *doctrine.SampleParams){Survey, Refine} {
			turn := p.Turn(5)
			turn.Notes = notes
			wave(turn, defaults())
			if err := engine.CheckReport(p.Rules.Catalog, p.World, turn.Report); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// thirtyASide is two armies in two ranks, every unit of which could be in the fight next turn.
func thirtyASide(t testing.TB) (*sketch.Position, *sampler) {
	row := func(cells string) string { return ".." + strings.Repeat(cells, 15) + ".. " }
	p := sketch.Draw(t, row("..")+row("..")+row("a.")+row(".a")+row("..")+row("..")+row(".b")+row("b.")+row("..")+row(".."), sketch.NoWrap)
	th := newTheatre(p.Turn(0), defaults())
	fights := th.fights(th.cluster())
	if len(fights) != 1 || len(fights[0].ours) != 30 || len(fights[0].theirs) != 30 {
		t.Fatal("the armies do not make one engagement of 30 a side")
	}
	return p, th.newSampler(fights[0], newHabits(), search.NewRand(1, 1))
}

func TestSamplingNeitherAllocatesNorCollides(t *testing.T) {
	_, s := thirtyASide(t)
	if allocations := testing.AllocsPerRun(300, s.iterate); allocations != 0 {
		t.Errorf("%v allocations an iteration", allocations)
	}
	taken := map[int32]bool{}
	for _, i := range s.ours {
		spot := s.fighters[i].options[s.own.choice[i]].spot
		if taken[spot] {
			t.Fatalf("two fighters end on spot %d", spot)
		}
		taken[spot] = true
	}
}

// Both benchmarks count a move scored against one enemy reply. The sampler scores 64 at a time.
func BenchmarkSampler(b *testing.B) {
	_, s := thirtyASide(b)
	s.replies = nil
	b.ReportAllocs()
	for b.Loop() {
		s.iterate()
	}
	b.ReportMetric(float64(64*s.scored)/b.Elapsed().Seconds(), "moves/s")
}

func BenchmarkPlainEvaluator(b *testing.B) {
	p, _ := thirtyASide(b)
	p.Match.Rules.Phases = p.Match.GetRules().GetPhases()[1:2]
	onlyCombat, err := rules.New(p.Match.GetRules())
	if err != nil {
		b.Fatal(err)
	}
	stepper, w, random := onlyCombat.NewStepper(), p.World.Clone(), search.NewRand(1, 1)
	for b.Loop() {
		w.CopyFrom(p.World)
		u := &w.Units[random.IntN(len(w.Units))]
		u.Cell = w.Board.Around(u.Cell)[random.IntN(4)]
		stepper.Step(w, nil, nil)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "moves/s")
}

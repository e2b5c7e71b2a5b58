package path

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
)

var boards = flag.Uint64("boards", 2, "how many boards of each kind to generate")

// eachState puts a generated board through preparing, blocking and changes, and calls check in each state.
func eachState(t *testing.T, s setting, seed uint64, side int32, check func(*testing.T, *rand.Rand, *plain, *Finder)) {
	t.Helper()
	dice := rand.New(rand.NewPCG(seed, uint64(side)))
	p := s.generate(t, dice, side)
	first := NewMap(p.Board, p.Terrain, p.Movement)
	prepared, err := first.Prepared(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	try := func(m *Map) {
		f := m.Finder()
		defer f.Release()
		check(t, dice, p, f)
		p.blocked = p.pick(dice, 1+p.Board.Size/100)
		f.Block(p.blocked...)
		mark := f.Block(p.pick(dice, 5)...)
		f.Path(0, 0)
		f.Unblock(mark)
		check(t, dice, p, f)
		p.blocked = nil
	}
	try(prepared)
	var changes []Change
	for _, c := range p.pick(dice, 8) {
		changes = append(changes, Change{c, uint8(dice.IntN(2) * dice.IntN(4))})
	}
	changed := prepared.With(changes...)
	try(first)
	for _, change := range changes {
		p.Terrain[change.Cell] = change.Terrain
	}
	try(changed)
}

func eachSetting(t *testing.T, check func(*testing.T, *rand.Rand, *plain, *Finder)) {
	t.Helper()
	for name, s := range settings() {
		t.Run(name, func(t *testing.T) {
			for seed := range *boards {
				eachState(t, s, seed+uint64(len(name))<<32, 12, check)
			}
		})
	}
}

func checkPaths(t *testing.T, dice *rand.Rand, p *plain, f *Finder) {
	from := p.pick(dice, 1)[0]
	if len(p.blocked) > 0 && dice.IntN(2) == 0 {
		from = p.blocked[0]
	}
	p = p.startingAt(from)
	want := p.distances(false, from)
	for _, to := range append(p.pick(dice, 2*int(p.Board.Width)), from) {
		length, found := f.Path(from, to)
		if found == math.IsInf(want[to], 1) || found && !same(length, want[to]) {
			t.Fatalf("%d to %d is %v, but got %v, %v on %+v", from, to, want[to], length, found, p)
		}
		if found {
			p.checkWay(t, f, from, to, length)
		} else if steps := f.AppendSteps(nil); steps != nil {
			t.Fatalf("there is no way, but got %v", steps)
		}
		if !p.Board.IsGraph() && len(f.blocked) == 0 && f.m.Joined(from, to) != found {
			t.Fatalf("the regions are wrong about %d and %d on %+v", from, to, p)
		}
	}
}

func TestPathsAreShortest(t *testing.T) { eachSetting(t, checkPaths) }

// Jumps cross words of bits only on larger boards.
func TestJumpsAreShortest(t *testing.T) {
	s := setting{&api.Topology{Shape: api.Shape_SHAPE_SQUARES, Diagonals: true}, Movement{Costs: Costs{0, 1, 1, 1}}}
	for seed := range 2 * *boards {
		eachState(t, s, seed, 100, checkPaths)
		eachState(t, s, seed, 30, checkPaths)
	}
}

// However a map came about, it has the same regions and bits as one made afresh.
func TestChangesKeepUp(t *testing.T) {
	for name, s := range settings() {
		dice := rand.New(rand.NewPCG(uint64(len(name)), *boards))
		p := s.generate(t, dice, 12)
		m := NewMap(p.Board, p.Terrain, p.Movement)
		for _, c := range p.pick(dice, 30*int(*boards)) {
			p.Terrain[c] = uint8(dice.IntN(2))
			m = m.With(Change{c, p.Terrain[c]})
			fresh := NewMap(p.Board, p.Terrain, p.Movement)
			if !reflect.DeepEqual(m.lanes, fresh.lanes) {
				t.Fatalf("%s: the lanes differ after changing %d of %+v", name, c, p)
			}
			for _, from := range p.pick(dice, 3) {
				for to := range board.Cell(p.Board.Size) {
					if m.Joined(from, to) != fresh.Joined(from, to) {
						t.Fatalf("%s: %d and %d after changing %d of %+v", name, from, to, c, p)
					}
				}
			}
		}
	}
}

// someLimit gives no limit, or one that no distance is close to.
func someLimit(dice *rand.Rand) float64 {
	return []float64{math.Inf(1), 0, 6.001, 25.001}[dice.IntN(4)]
}

func TestFieldsAreShortest(t *testing.T) {
	eachSetting(t, func(t *testing.T, dice *rand.Rand, p *plain, f *Finder) {
		sources, limit, inward := p.pick(dice, 1+dice.IntN(4)), someLimit(dice), dice.IntN(2) == 0
		want, spread := p.startingAt(sources...).distances(inward, sources...), f.Spread
		if inward {
			spread = f.Gather
		}
		reached := spread(sources, limit)
		f.SortByDistance(reached)
		for i, c := range reached {
			if !same(f.Distance(c), want[c]) || i > 0 && f.Distance(reached[i-1]) > f.Distance(c) {
				t.Fatalf("cell %d is at %v, but got %v in place %d", c, want[c], f.Distance(c), i)
			}
		}
		if within := slices.DeleteFunc(want, func(d float64) bool { return d > min(limit, math.MaxFloat64) }); len(within) != len(reached) {
			t.Fatalf("%d cells are within %v, but got %d", len(within), limit, len(reached))
		}
	})
}

func TestNearestTargetsAreNearest(t *testing.T) {
	eachSetting(t, func(t *testing.T, dice *rand.Rand, p *plain, f *Finder) {
		from, targets, count, limit := p.pick(dice, 1)[0], p.pick(dice, 12), 1+dice.IntN(5), someLimit(dice)
		p = p.startingAt(from)
		dist := p.distances(false, from)
		var want []float64
		for c, d := range dist {
			if d <= min(limit, math.MaxFloat64) && slices.Contains(targets, board.Cell(c)) {
				want = append(want, d)
			}
		}
		slices.Sort(want)
		got := f.Nearest(from, targets, count, limit)
		if len(got) != min(count, len(want)) {
			t.Fatalf("the nearest %d of %v were %v", count, want, got)
		}
		for i, c := range got {
			if !slices.Contains(targets, c) || !same(dist[c], want[i]) {
				t.Fatalf("target %d is at %v, but got cell %d at %v", i, want[i], c, dist[c])
			}
			f.Choose(c)
			p.checkWay(t, f, from, c, f.Distance(c))
		}
	})
}

func TestAimFindsShortestWalks(t *testing.T) {
	for name, s := range settings() {
		s.movement = Movement{Costs{0, 1, 1, 1}, true, true}
		if s.topology.GetShape() == api.Shape_SHAPE_GRAPH {
			continue
		}
		dice := rand.New(rand.NewPCG(uint64(len(name)), 0))
		p := s.generate(t, dice, 20)
		f, source := NewField(p.Board, p.Terrain, &[256]bool{0: true}), p.pick(dice, 1)[0]
		want := p.distances(false, source)
		for _, goal := range p.pick(dice, 20) {
			f.Clear()
			found := f.Aim(source, goal, p.Board.Size)
			if found == math.IsInf(want[goal], 1) || found && float64(len(f.AppendWalk(nil, goal))) != want[goal] {
				t.Fatalf("%s: %d to %d is %v, but got %v, %d", name, source, goal, want[goal], found, f.Dist[goal])
			}
			if f.Clear(); want[goal] > 4 && f.Aim(source, goal, 2) {
				t.Fatalf("%s: the search went past its limit", name)
			}
		}
	}
}

func openMap(t *testing.T, diagonals bool, width, height int32, fill func(x, y int32) uint8, costs Costs) *Map {
	t.Helper()
	b, err := board.NewGrid(&api.Topology{Shape: api.Shape_SHAPE_SQUARES, Diagonals: diagonals}, width, height)
	if err != nil {
		t.Fatal(err)
	}
	terrain := make([]uint8, b.Size)
	for c := range terrain {
		terrain[c] = fill(b.XY(board.Cell(c)))
	}
	return NewMap(b, terrain, Movement{Costs: costs})
}

func TestUnreachableGoalsNeedNoFlood(t *testing.T) {
	m := openMap(t, true, 64, 64, func(x, _ int32) uint8 { return uint8(x % 2) }, Costs{1, 2})
	goal := m.board.At(40, 40)
	var ring []Change
	for _, c := range m.board.Around(goal) {
		ring = append(ring, Change{c, 2})
	}
	walled, fenced := m.With(ring...).Finder(), m.Finder()
	fenced.Block(m.board.Around(goal)...)
	for _, f := range []*Finder{walled, fenced} {
		if _, found := f.Path(0, goal); found || len(f.search.reached) > 0 {
			t.Errorf("found = %v after searching %d cells", found, len(f.search.reached))
		}
	}
}

// Landmarks hold 32 bits, which the distances along this dear, winding road outgrow.
func TestVeryLongWaysStayExact(t *testing.T) {
	const width, roads = 256, 32
	m := openMap(t, true, width, 2*roads-1, func(x, y int32) uint8 {
		switch {
		case x == 0 && y == 0:
			return 2
		case y%2 == 0, y%4 == 1 && x == width-1, y%4 == 3 && x == 0:
			return 1
		}
		return 0
	}, Costs{0, MaxCost, 1})
	m, err := m.Prepared(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	length, _ := m.Finder().Path(0, m.board.At(0, 2*roads-2))
	if want := float64(MaxCost * (width*roads + roads - 2)); length != want {
		t.Errorf("the length is %v, not %v", want, length)
	}
}

func TestALimitIncludesItself(t *testing.T) {
	m := openMap(t, true, 8, 8, func(_, _ int32) uint8 { return 0 }, Costs{3})
	if reached := m.Finder().Spread([]board.Cell{0}, 15*math.Sqrt2); !slices.Contains(reached, m.board.At(5, 5)) {
		t.Error("five diagonal steps are left out")
	}
}

func TestPreparingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := openMap(t, false, 8, 8, func(_, _ int32) uint8 { return 0 }, Costs{1}).Prepared(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestASearchToTargetsGoesAMarginBeyondThem(t *testing.T) {
	eachSetting(t, func(t *testing.T, dice *rand.Rand, p *plain, f *Finder) {
		sources, targets, margin, inward := p.pick(dice, 2), p.pick(dice, 3), float64(dice.IntN(4)), dice.IntN(2) == 0
		want, furthest := p.startingAt(sources...).distances(inward, sources...), -1.0
		map[bool]func(_, _ []board.Cell, _ float64){false: f.SpreadTo, true: f.GatherTo}[inward](sources, targets, margin)
		for _, c := range targets {
			if !math.IsInf(want[c], 1) {
				furthest = max(furthest, want[c]+margin)
			}
		}
		for c, dist := range want {
			if got, reached := f.Reached(board.Cell(c)); reached && !same(got, dist) || !reached && dist < furthest-1e-3 {
				t.Fatalf("cell %d is at %v, within %v, but got %v, %v", c, dist, furthest, got, reached)
			}
		}
	})
}

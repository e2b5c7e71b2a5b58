package path

import (
	"container/heap"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
)

// plain is the rules of movement and Dijkstra's search, written as simply as they can be.
type plain struct {
	Layout
	blocked []board.Cell
}

func (p *plain) open(c board.Cell) bool {
	return c != board.Nowhere && p.Movement.Costs[p.Terrain[c]] > 0 && !slices.Contains(p.blocked, c)
}

// steps gives the cost of each legal step from c.
func (p *plain) steps(c board.Cell) map[board.Cell]float64 {
	b, steps := p.Board, map[board.Cell]float64{}
	add := func(to board.Cell, length float64) {
		if p.open(c) && p.open(to) {
			steps[to] = length * float64(p.Movement.Costs[p.Terrain[to]])
		}
	}
	if b.IsGraph() {
		for _, e := range b.Edges(c) {
			add(e.To, float64(e.Length))
		}
	}
	for way := range b.Ways {
		to, length := b.Toward(c, way), 1.0
		if b.Ways == 8 && way >= 4 && to != board.Nowhere {
			x, y := b.XY(c)
			toX, toY := b.XY(to)
			if !p.Movement.CutCorners && (!p.open(b.At(x, toY)) || !p.open(b.At(toX, y))) {
				continue
			}
			if !p.Movement.EqualDiagonals {
				length = math.Sqrt2
			}
		}
		add(to, length)
	}
	return steps
}

type visit struct {
	cell board.Cell
	dist float64
}

type visits []visit

func (v *visits) Len() int           { return len(*v) }
func (v *visits) Less(i, j int) bool { return (*v)[i].dist < (*v)[j].dist }
func (v *visits) Swap(i, j int)      { (*v)[i], (*v)[j] = (*v)[j], (*v)[i] }
func (v *visits) Push(x any)         { *v = append(*v, x.(visit)) }
func (v *visits) Pop() (last any) {
	last, *v = (*v)[len(*v)-1], (*v)[:len(*v)-1]
	return last
}

func (p *plain) distances(inward bool, sources ...board.Cell) []float64 {
	edges := make([][]visit, p.Board.Size)
	for from := range board.Cell(p.Board.Size) {
		for to, cost := range p.steps(from) {
			if inward {
				edges[to] = append(edges[to], visit{from, cost})
			} else {
				edges[from] = append(edges[from], visit{to, cost})
			}
		}
	}
	dist, open := slices.Repeat([]float64{math.Inf(1)}, p.Board.Size), new(visits)
	for _, c := range sources {
		if p.open(c) {
			heap.Push(open, visit{c, 0})
		}
	}
	for open.Len() > 0 {
		if v := heap.Pop(open).(visit); v.dist < dist[v.cell] {
			dist[v.cell] = v.dist
			for _, e := range edges[v.cell] {
				heap.Push(open, visit{e.cell, v.dist + e.dist})
			}
		}
	}
	return dist
}

// startingAt gives the rules for a question, which may start on blocked cells.
func (p *plain) startingAt(sources ...board.Cell) *plain {
	return &plain{p.Layout, slices.DeleteFunc(slices.Clone(p.blocked), func(c board.Cell) bool { return slices.Contains(sources, c) })}
}

// checkWay fails unless the finder's steps are legal and cost what was said, and its waypoints are their turns.
func (p *plain) checkWay(t *testing.T, f *Finder, from, to board.Cell, length float64) {
	t.Helper()
	steps, sum, b := f.AppendSteps(nil), 0.0, p.Board
	turns := []board.Cell{steps[0]}
	for i, c := range steps[1:] {
		cost, legal := p.steps(steps[i])[c]
		if !legal {
			t.Fatalf("step %d of %v is not legal", i, steps)
		}
		sum += cost
		if i+2 == len(steps) || b.IsGraph() || b.Way(steps[i], c) != b.Way(c, steps[i+2]) || b.Wraps && c-steps[i] != steps[i+2]-c {
			turns = append(turns, c)
		}
	}
	if steps[0] != from || steps[len(steps)-1] != to || !same(sum, length) {
		t.Fatalf("%d to %d is said to cost %v, but %v costs %v", from, to, length, steps, sum)
	}
	if waypoints := f.AppendWaypoints(nil); !slices.Equal(waypoints, turns) {
		t.Fatalf("the waypoints of %v are %v, not %v", steps, turns, waypoints)
	}
}

func same(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-7*min(a, b) }

// setting is a kind of board and of movement.
type setting struct {
	topology *api.Topology
	movement Movement
}

func settings() map[string]setting {
	all := map[string]setting{}
	for name, costs := range map[string]Costs{"flat": {0, 1, 1, 1}, "tripled": {0, 3, 3, 3}, "hilly": {0, 2, 3, 7}, "steep": {0, 1, 1, 255}} {
		add := func(kind string, topology *api.Topology, cut, equal bool) {
			all[name+" "+kind] = setting{topology, Movement{costs, cut, equal}}
		}
		add("graph", &api.Topology{Shape: api.Shape_SHAPE_GRAPH}, false, false)
		for stagger := api.Stagger(1); stagger <= 4; stagger++ {
			add(stagger.String(), &api.Topology{Shape: api.Shape_SHAPE_HEXES, Stagger: stagger}, false, false)
		}
		for _, wraps := range []bool{false, true} {
			add(fmt.Sprint("four wraps=", wraps), &api.Topology{Shape: api.Shape_SHAPE_SQUARES, Wraps: wraps}, false, false)
			for i := range 4 {
				cut, equal := i&1 != 0, i&2 != 0
				add(fmt.Sprint("eight wraps=", wraps, " cut=", cut, " equal=", equal), &api.Topology{Shape: api.Shape_SHAPE_SQUARES, Diagonals: true, Wraps: wraps}, cut, equal)
			}
		}
	}
	return all
}

// generate makes a board with scattered walls and slabs of every terrain.
func (s setting) generate(t *testing.T, dice *rand.Rand, side int32) *plain {
	t.Helper()
	least := int32(1)
	if s.topology.GetWraps() {
		least = 3
	}
	layout := &api.Board{Width: least + dice.Int32N(side), Height: least + dice.Int32N(side)}
	if s.topology.GetShape() == api.Shape_SHAPE_GRAPH {
		layout = tangledLinks(dice, 2+dice.IntN(int(3*side)))
	}
	b, err := board.New(s.topology, layout)
	if err != nil {
		t.Fatal(err)
	}
	terrain, walls := make([]uint8, b.Size), []float64{0, 0.01, 0.1, 0.25, 0.4}[dice.IntN(5)]
	for c := range terrain {
		if dice.Float64() >= walls {
			terrain[c] = uint8(1 + dice.IntN(3))
		}
	}
	for range dice.IntN(8) {
		left, top, kind := dice.Int32N(b.Width), dice.Int32N(b.Height), uint8(dice.IntN(3)/2*3)
		right, bottom := min(b.Width, left+1+dice.Int32N(side/2)), min(b.Height, top+1+dice.Int32N(side/4))
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				terrain[b.At(x, y)] = kind
			}
		}
	}
	return &plain{Layout: Layout{Board: b, Terrain: terrain, Movement: s.movement}}
}

func tangledLinks(dice *rand.Rand, nodes int) *api.Board {
	layout, longest := new(api.Board), []int32{1, 5, board.MaxLength}[dice.IntN(3)]
	for node := range nodes {
		layout.Nodes = append(layout.Nodes, strconv.Itoa(node))
		for _, other := range dice.Perm(node)[:min(node, dice.IntN(4))] {
			ends := [2]string{strconv.Itoa(node), strconv.Itoa(other)}
			first := dice.IntN(2)
			layout.Links = append(layout.Links, &api.Link{From: ends[first], To: ends[1-first], Length: 1 + dice.Int32N(longest), OneWay: dice.IntN(2) == 0})
		}
	}
	return layout
}

func (p *plain) pick(dice *rand.Rand, count int) []board.Cell {
	cells := make([]board.Cell, count)
	for i := range cells {
		cells[i] = board.Cell(dice.IntN(p.Board.Size))
	}
	return cells
}

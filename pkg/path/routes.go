package path

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// Hop is a shortest route between some node and another.
type Hop struct {
	Node     board.Cell // the other end
	Via      board.Cell // the first node that a traveller reaches
	Distance int32
}

// Routes holds the shortest routes between the nodes of a graph. Each node's are found when first
// asked for. Goroutines may share one.
type Routes struct {
	out, in  [][]board.Edge // with the toll added
	reach    int
	from, to []atomic.Pointer[[]Hop]
}

const (
	// maxHops bounds the routes kept each way: all pairs, on up to 724 nodes.
	maxHops      = 1 << 19
	cachedGraphs = 16
)

var (
	knownRoutes, _ = lru.New[string, *Routes](cachedGraphs) // fails only for a size below 1
	graphFields    = sync.Pool{New: func() any { return new(GraphField) }}
)

// GraphRoutes gives a graph's routes, where a link costs its length plus a toll. Each node has routes
// to its reach nearest others, or fewer on a huge graph. Results are cached by content.
func GraphRoutes(b *board.Board, toll int32, reach int) *Routes {
	reach = min(reach, b.Size, maxHops/b.Size)
	key := binary.AppendUvarint(make([]byte, 0, 16*b.Size), uint64(reach))
	for node := range board.Cell(b.Size) {
		key = binary.AppendUvarint(key, uint64(len(b.Edges(node))))
		for _, e := range b.Edges(node) {
			key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(e.To)), uint64(e.Length+toll))
		}
	}
	if r, cached := knownRoutes.Get(string(key)); cached {
		return r
	}
	r := &Routes{
		out: make([][]board.Edge, b.Size), in: make([][]board.Edge, b.Size), reach: reach,
		from: make([]atomic.Pointer[[]Hop], b.Size), to: make([]atomic.Pointer[[]Hop], b.Size),
	}
	for node := range board.Cell(b.Size) {
		for _, e := range b.Edges(node) {
			r.out[node] = append(r.out[node], board.Edge{To: e.To, Length: e.Length + toll})
			r.in[e.To] = append(r.in[e.To], board.Edge{To: node, Length: e.Length + toll})
		}
	}
	knownRoutes.Add(string(key), r)
	return r
}

// From lists the routes that start at a node, nearest first.
func (r *Routes) From(node board.Cell) []Hop { return r.row(&r.from[node], node, true) }

// To lists the routes that end at a node, nearest first.
func (r *Routes) To(node board.Cell) []Hop { return r.row(&r.to[node], node, false) }

func (r *Routes) row(slot *atomic.Pointer[[]Hop], node board.Cell, outward bool) []Hop {
	if known := slot.Load(); known != nil {
		return *known
	}
	f := graphFields.Get().(*GraphField)
	defer graphFields.Put(f)
	edges := r.in
	if outward {
		edges = r.out
	}
	f.flood(edges, []board.Cell{node}, r.reach+1)
	hops := make([]Hop, len(f.settled)-1)
	for i, other := range f.settled[1:] {
		if parent := f.Via[other]; outward && parent == node {
			f.Via[other] = other
		} else if outward {
			f.Via[other] = f.Via[parent]
		}
		hops[i] = Hop{other, f.Via[other], f.Distance[other]}
	}
	slot.Store(&hops)
	return hops
}

// NoRoute is the distance from a node that leads to no goal.
const NoRoute = math.MaxInt32

// GraphField is the way from every node to the nearest of some goals. The zero value is ready to fill.
type GraphField struct {
	Distance []int32      // or NoRoute
	Via      []board.Cell // the next node; Nowhere on a goal, or with no route

	settled []board.Cell
	open    []uint64 // a heap of distance<<32 | node
}

// Toward fills a field for some goals, reusing its storage.
func (r *Routes) Toward(f *GraphField, goals []board.Cell) { f.flood(r.in, goals, len(r.in)) }

// flood is Dijkstra's search, stopped once limit nodes are settled. Ties go to the lower node.
func (f *GraphField) flood(edges [][]board.Edge, starts []board.Cell, limit int) {
	n := len(edges)
	f.Distance, f.Via = slices.Grow(f.Distance[:0], n)[:n], slices.Grow(f.Via[:0], n)[:n]
	for node := range n {
		f.Distance[node], f.Via[node] = NoRoute, board.Nowhere
	}
	f.settled, f.open = f.settled[:0], f.open[:0]
	for _, node := range starts {
		f.Distance[node] = 0
		f.push(uint64(node))
	}
	for len(f.open) > 0 && len(f.settled) < limit {
		nearest := f.pop()
		node, distance := board.Cell(uint32(nearest)), int32(nearest>>32)
		if distance > f.Distance[node] {
			continue
		}
		f.settled = append(f.settled, node)
		for _, e := range edges[node] {
			if further := distance + e.Length; further < f.Distance[e.To] {
				f.Distance[e.To], f.Via[e.To] = further, node
				f.push(uint64(further)<<32 | uint64(e.To))
			}
		}
	}
}

func (f *GraphField) push(entry uint64) {
	i := len(f.open)
	f.open = append(f.open, entry)
	for ; i > 0 && f.open[(i-1)/2] > entry; i = (i - 1) / 2 {
		f.open[i] = f.open[(i-1)/2]
	}
	f.open[i] = entry
}

func (f *GraphField) pop() uint64 {
	last := len(f.open) - 1
	top, moved, i := f.open[0], f.open[last], 0
	for child := 1; child < last; i, child = child, 2*child+1 {
		if f.open[child+1] < f.open[child] {
			child++
		}
		if f.open[child] >= moved {
			break
		}
		f.open[i] = f.open[child]
	}
	f.open[i] = moved
	f.open = f.open[:last]
	return top
}

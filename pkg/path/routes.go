package path

import (
	"encoding/binary"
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
	steps    metric // with the toll added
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
	r := &Routes{steps: evenSteps(nil), reach: reach, from: make([]atomic.Pointer[[]Hop], b.Size), to: make([]atomic.Pointer[[]Hop], b.Size)}
	r.steps.link(b, toll)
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
	hops := r.list(node, outward)
	slot.Store(&hops)
	return hops
}

// list finds a node's routes. Of nodes equally far, the lowest comes first.
func (r *Routes) list(node board.Cell, outward bool) []Hop {
	f := graphFields.Get().(*GraphField)
	defer graphFields.Put(f)
	f.start(r)
	s, nearest := &f.search, f.nearest[:0]
	s.spread([]board.Cell{node}, unbounded, !outward, func(other board.Cell) {
		rank := uint64(f.Distance[other])<<32 | uint64(other)
		at := len(nearest)
		for nearest = append(nearest, rank); at > 0 && nearest[at-1] > rank; at-- {
			nearest[at] = nearest[at-1]
		}
		if nearest[at] = rank; len(nearest) > r.reach {
			nearest, s.bound = nearest[:r.reach+1], int64(f.Distance[other])
		}
	})
	f.nearest, f.first = nearest, slices.Grow(f.first[:0], len(f.Distance))[:len(f.Distance)]
	hops := make([]Hop, len(nearest)-1)
	for i, rank := range nearest[1:] {
		other := board.Cell(uint32(rank))
		via := f.Via(other)
		if outward {
			if f.first[other] = other; via != node {
				f.first[other] = f.first[via]
			}
			via = f.first[other]
		}
		hops[i] = Hop{other, via, f.Distance[other]}
	}
	return hops
}

// NoRoute is the distance from a node that leads to no goal.
const NoRoute = Unreached

// GraphField is the way from every node to the nearest of some goals. The zero value is ready to fill.
type GraphField struct {
	Distance []int32 // or NoRoute

	search search[int32]
	open   queue
	goals  []board.Cell

	// While listing a node's routes.
	nearest []uint64     // distance<<32 | node, in order
	first   []board.Cell // the first step to each node
}

// Toward fills a field for some goals, reusing its storage.
func (r *Routes) Toward(f *GraphField, goals []board.Cell) {
	if f.search.metric == &r.steps && slices.Equal(f.goals, goals) {
		return // a playout's turns often leave the front where it was
	}
	f.start(r)
	f.goals = append(f.goals[:0], goals...)
	f.search.spread(goals, unbounded, true, nil)
}

func (f *GraphField) start(r *Routes) {
	s := &f.search
	if s.clear(); len(f.Distance) != len(r.from) {
		f.Distance = slices.Repeat([]int32{NoRoute}, len(r.from))
	}
	s.metric, s.dist, s.unreached, s.open = &r.steps, f.Distance, NoRoute, &f.open
}

// Via gives the next node on the way to a goal: Nowhere on one, or with no route. Of equal ways it takes
// the longest first step, and then the lowest node.
func (f *GraphField) Via(node board.Cell) board.Cell {
	edges := f.search.in[node]
	if f.search.backward {
		edges = f.search.out[node]
	}
	here, best := f.Distance[node], board.Edge{To: board.Nowhere}
	for _, e := range edges {
		if f.Distance[e.To] == here-e.Length && (e.Length > best.Length || e.Length == best.Length && e.To < best.To) {
			best = e
		}
	}
	return best.To
}

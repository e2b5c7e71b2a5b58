package initiative

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/rules"
)

// The tree's limits. A full tree stops growing, and its play-outs go on.
const (
	mostEdges = 1 << 15
	mostNodes = mostEdges / nodeWidth
	nodeWidth = 8
	mostDepth = 24
)

// edge is an act in a node, and what has come of it.
type edge struct {
	act     rules.Act
	visits  int32
	sum     float32
	outcome int32 // the first of the nodes that the dice have led to, or 0
}

// node is a turn. It stands for every position in one situation after the same acts, whatever the
// damage rolled, since the same acts are legal in them all.
type node struct {
	situation    rules.Situation
	first, width int32 // its edges
	visits       int32
	sibling      int32 // the next outcome of the same edge, or 0
}

// tree holds the turns that follow the root's acts. Node 0 is unused.
type tree struct {
	nodes []node
	edges []edge
	path  []*edge
}

func newTree() tree {
	return tree{make([]node, 1, mostNodes), make([]edge, 0, mostEdges), make([]*edge, 0, mostDepth)}
}

// descend plays from an edge down through the tree, growing it by at most one node.
func (s *lane) descend(b *rules.Battle, e *edge, how *style) {
	s.path = s.path[:0]
	for {
		s.path = append(s.path, e)
		b.Play(e.act, &s.luck)
		if b.Over() || e.visits < s.expand || len(s.path) == mostDepth {
			return
		}
		n := s.outcome(b, e, how)
		if n == nil {
			return
		}
		s.luck.draw(b.Active, noiseStream) // as a play-out would, so that later rolls line up
		e = s.pick(n, b.Sides[s.stakes.side].Has(b.Active))
	}
}

// outcome finds or adds the node that an edge has led to.
func (s *lane) outcome(b *rules.Battle, e *edge, how *style) *node {
	situation := b.Situation()
	for i := e.outcome; i != 0; i = s.nodes[i].sibling {
		if s.nodes[i].situation == situation {
			return &s.nodes[i]
		}
	}
	if len(s.nodes) == mostNodes {
		return nil
	}
	n := node{situation: situation, first: int32(len(s.edges)), sibling: e.outcome}
	usual := s.next(b, how, 0)
	s.edges = append(s.edges, edge{act: usual})
	for _, o := range s.list(b, 0, false) {
		if o.Act != usual && int32(len(s.edges))-n.first < nodeWidth {
			s.edges = append(s.edges, edge{act: o.Act})
		}
	}
	n.width, e.outcome = int32(len(s.edges))-n.first, int32(len(s.nodes))
	s.nodes = append(s.nodes, n)
	return &s.nodes[e.outcome]
}

// pick chooses an edge by its upper confidence bound, among the first few: more as visits grow.
func (s *lane) pick(n *node, ours bool) *edge {
	n.visits++
	root := float32(math.Sqrt(float64(n.visits)))
	edges := s.edges[n.first:][:min(n.width, 1+int32(root*widening))]
	best, most := &edges[0], float32(math.Inf(-1))
	for i := range edges {
		e := &edges[i]
		if e.visits == 0 {
			return e
		}
		mean := e.sum / float32(e.visits)
		if !ours {
			mean = -mean
		}
		if bound := mean + s.spread()*curiosity*root/float32((1+e.visits)*int32(1+i)); bound > most {
			best, most = e, bound
		}
	}
	return best
}

// How fast a node takes up further acts, and how long it doubts them.
const widening, curiosity = 0.4, 2

func (t *tree) backUp(value float32) {
	for _, e := range t.path {
		e.visits++
		e.sum += value
	}
}

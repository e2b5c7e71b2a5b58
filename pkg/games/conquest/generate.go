package conquest

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/search"
)

const (
	maxGenerated = 2000 // nodes
	startingArmy = 10
)

// sketch is a map being generated.
type sketch struct {
	dice       *rand.Rand
	layout     *api.Board
	neighbours [][]int
}

// generate draws a map as the hub does. Given a number of nodes, it joins them by a random tree in
// place of the one node that the hub links to all others.
func generate(seed uint64, sides, nodes int) (*api.Board, *api.Observation) {
	s := &sketch{dice: rand.New(new(search.NewRand(seed, 1))), layout: new(api.Board)}
	start, hasHub := new(api.Observation), nodes == 0
	if hasHub {
		nodes = s.normal(6*sides, sides, 4*sides, 10*sides)
	}
	s.neighbours = make([][]int, nodes)
	for node := range nodes {
		name := "n" + strconv.Itoa(node)
		s.layout.Nodes = append(s.layout.Nodes, name)
		start.Sites = append(start.Sites, &api.Site{Node: name, Size: int32(s.normal(50, 25, 10, 100))})
	}
	for node := 1; node < nodes; node++ {
		if hasHub {
			s.link(0, node)
		} else {
			s.link(s.dice.IntN(node), node)
		}
	}
	for node := 1; node < nodes; node++ {
		s.branch(node, s.normal(4, 2, 2, nodes-1))
	}

	homes := s.dice.Perm(nodes)[:sides]
	size, links := start.GetSites()[homes[0]].GetSize(), 0
	for _, home := range homes {
		size, links = min(size, start.GetSites()[home].GetSize()), max(links, len(s.neighbours[home]))
	}
	for side, home := range homes {
		start.Sites[home].Size = size
		start.Units = append(start.Units, &api.Unit{Side: int32(side), Node: s.layout.GetNodes()[home], Count: startingArmy})
		s.branch(home, links)
	}
	return s.layout, start
}

func (s *sketch) normal(mean, deviation, low, high int) int {
	return min(max(int(float64(s.dice.NormFloat64()*float64(deviation))+float64(mean)), low), high)
}

func (s *sketch) link(a, b int) {
	s.neighbours[a], s.neighbours[b] = append(s.neighbours[a], b), append(s.neighbours[b], a)
	names := s.layout.GetNodes()
	s.layout.Links = append(s.layout.Links, &api.Link{From: names[a], To: names[b], Length: int32(s.normal(3, 1, 1, 5))})
}

// branch gives a node half of the links that it lacks, rounded up.
func (s *sketch) branch(node, want int) {
	for len(s.neighbours[node]) < want {
		if other := s.dice.IntN(len(s.neighbours)); other != node && !slices.Contains(s.neighbours[node], other) {
			s.link(node, other)
			want--
		}
	}
}

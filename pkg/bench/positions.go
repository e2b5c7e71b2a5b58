package bench

import (
	"cmp"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

// position gives rules, a board and a start. A small one is the opening of a generated match, a usual one
// is its middle, and the larger ones are copies of that, side by side.
func (g *game) position(l *lab, size string) (*api.Game, error) {
	return shared(l, g.name+" position "+size, func() (*api.Game, error) {
		if !g.tiles {
			return g.lay(l.seed, size), nil
		}
		m, err := shared(l, g.name+" match", func() (*sample, error) { return g.sample(l) })
		switch {
		case err != nil:
			return nil, err
		case size == small:
			return m.opening, nil
		case size == usual:
			return m.middle, nil
		}
		return tile(m.middle, size), nil
	})
}

// sample is two positions of one match.
type sample struct{ opening, middle *api.Game }

// sample plays generated matches until one is of a usual size, and long enough.
func (g *game) sample(l *lab) (*sample, error) {
	const mostTries = 500
	v, err := inside(l)
	if err != nil {
		return nil, err
	}
	for try := range uint64(mostTries) {
		referee, err := g.NewReferee(games.Setup{Seed: l.seed + try})
		if err != nil {
			return nil, err
		}
		if cells := referee.World().Board.Size; g.cells != 0 && (cells < g.cells*3/4 || cells > g.cells*5/4) {
			continue
		}
		if m, err := g.follow(l, v, referee); m != nil || err != nil {
			return m, err
		}
	}
	return nil, fmt.Errorf("none of %d generated matches was of a usual size and length", mostTries)
}

// follow gives nil if the match ends before a whole scene has followed its middle.
func (g *game) follow(l *lab, v *venue, referee games.Referee) (*sample, error) {
	opening, failure := snapshot(referee)
	m, turn, after, fighting := &sample{opening: opening}, 0, 0, 0.0
	err := l.selfPlay(v, referee, func(seen []*api.Observation, _ [][]*api.Order) bool {
		w := referee.World()
		turn, fighting = turn+1, 0.8*fighting+float64(len(w.Fallen))
		if m.middle == nil && failure == nil && (turn > g.turns || g.units > 0 && len(w.Units) >= g.units && fighting >= 2) {
			m.middle, failure = snapshot(referee)
		}
		if m.middle != nil && seen[0] != nil {
			after++
		}
		return failure == nil && after < sceneTurns
	})
	if err = cmp.Or(err, failure); err != nil || after < sceneTurns {
		return nil, err
	}
	return m, nil
}

// snapshot writes down the whole truth of a match.
func snapshot(referee games.Referee) (*api.Game, error) {
	spec, w := referee.Match(0).GetRules(), referee.World()
	unfogged := proto.CloneOf(spec)
	unfogged.Fog, unfogged.KnownMap = false, false
	r, err := rules.New(unfogged)
	if err != nil {
		return nil, err
	}
	all := games.RefereeOf(r, w.Clone(), 0)
	all.World().CopyFrom(w) // starting a match may have begun a turn
	start := all.Observe(0)
	start.Fallen = nil
	return &api.Game{Rules: spec, Board: all.Match(0).GetBoard(), Start: start}, nil
}

// tile lays ten or a hundred copies of a position in rows. Unless the board wraps, neighbours are mirror
// images, so that no unit finds a new enemy beside it. Copies of a graph are joined by one link each.
func tile(one *api.Game, size string) *api.Game {
	across, down := int32(5), int32(2)
	if size == huge {
		across, down = 10, 10
	}
	copies, width, height := across*down, one.GetBoard().GetWidth(), one.GetBoard().GetHeight()
	all := &api.Game{
		Rules: scaleRules(one.GetRules(), copies), Board: &api.Board{Width: across * width, Height: down * height},
		Start: &api.Observation{Turn: one.GetStart().GetTurn(), ActiveSide: one.GetStart().ActiveSide},
	}
	all.Board.Cells = make([]byte, copies*width*height)
	for n := range copies {
		along := func(at, tile, length int32) int32 {
			if tile%2 == 1 && !one.GetRules().GetTopology().GetWraps() {
				at = length - 1 - at
			}
			return tile*length + at
		}
		place := func(x, y int32) (int32, int32) {
			if width == 0 {
				return 0, 0
			}
			return along(x, n%across, width), along(y, n/across, height)
		}
		for c, terrain := range one.GetBoard().GetCells() {
			x, y := place(int32(c)%width, int32(c)/width)
			all.Board.Cells[y*all.GetBoard().GetWidth()+x] = terrain
		}
		copyGraph(all.GetBoard(), one.GetBoard(), n)
		for _, u := range proto.CloneOf(one.GetStart()).GetUnits() {
			u.X, u.Y = place(u.GetX(), u.GetY())
			u.Id, u.Node, u.Toward = new(int32(len(all.GetStart().GetUnits()))), nodeOf(n, u.GetNode()), nodeOf(n, u.GetToward())
			all.Start.Units = append(all.Start.Units, u)
		}
		for _, site := range proto.CloneOf(one.GetStart()).GetSites() {
			site.X, site.Y = place(site.GetX(), site.GetY())
			site.Node = nodeOf(n, site.GetNode())
			all.Start.Sites = append(all.Start.Sites, site)
		}
	}
	for _, side := range proto.CloneOf(one.GetStart()).GetSides() {
		side.Money *= copies
		all.Start.Sides = append(all.Start.Sides, side)
	}
	return all
}

func nodeOf(n int32, node string) string {
	if node == "" {
		return ""
	}
	return fmt.Sprintf("%s.%d", node, n)
}

func copyGraph(all, one *api.Board, n int32) {
	for _, node := range one.GetNodes() {
		all.Nodes = append(all.Nodes, nodeOf(n, node))
	}
	for _, link := range one.GetLinks() {
		all.Links = append(all.Links, &api.Link{From: nodeOf(n, link.GetFrom()), To: nodeOf(n, link.GetTo()), Length: link.GetLength()})
	}
	if nodes := one.GetNodes(); len(nodes) > 0 && n > 0 {
		all.Links = append(all.Links, &api.Link{From: nodeOf((n-1)/2, nodes[0]), To: nodeOf(n, nodes[0]), Length: 3})
	}
}

// scaleRules multiplies what the rules give or allow to a whole board.
func scaleRules(spec *api.Rules, copies int32) *api.Rules {
	spec = proto.CloneOf(spec)
	for _, phase := range spec.GetPhases() {
		if scatter := phase.GetScatter(); scatter != nil {
			scatter.Rate *= float64(copies)
		}
		if turn := phase.GetSideTurn(); turn != nil {
			turn.MaxUnits *= copies
		}
	}
	return spec
}

package launchers

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/search"
)

const (
	leastSide, mostSide = 20, 60
	mostHQs             = 4
	cellsPerHQ          = 700 // a smaller map has fewer
	mostWallPercent     = 14
	longestWall         = 7
	// Squared distances: the clearing round an HQ, and the least between friendly and between hostile HQs.
	clearing, friendsApart, enemiesApart = 5, 36, 144
)

// Generate makes a map like the original's: symmetric by a half turn or a reflection, with 1 to 4 HQs
// a team and a way between them all.
func Generate(seed uint64) *Map {
	g := generator{dice: search.NewRand(seed, 1)}
	for !g.attempt() {
	}
	return &g.Map
}

type generator struct {
	Map
	dice   search.Rand
	board  *board.Board
	mirror board.Symmetry
	hqs    []board.Cell // in pairs: a cell, then its image
}

func (g *generator) between(low, high int32) int32 { return low + int32(g.dice.IntN(int(high-low+1))) }

func (g *generator) anywhere() board.Cell { return board.Cell(g.dice.IntN(g.board.Size)) }

func (g *generator) attempt() bool {
	g.Map = Map{Width: g.between(leastSide, mostSide), Height: g.between(leastSide, mostSide)}
	g.board, _ = board.NewGrid(File().Rules.Topology, g.Width, g.Height) // the size is within the limits
	g.mirror = board.Symmetry{Turn: g.between(1, 3)}
	g.Terrain = make([]uint8, g.board.Size)
	if !g.placeHQs(g.between(1, min(mostHQs, 1+int32(g.board.Size/cellsPerHQ)))) {
		return false
	}
	g.raiseWalls(int32(g.board.Size) * g.between(0, mostWallPercent) / 100)
	field := path.NewField(g.board, g.Terrain, File().Rules.Walls())
	defer field.Release()
	field.From(g.hqs[0], path.Unreached)
	return !slices.ContainsFunc(g.hqs, func(c board.Cell) bool { return !field.Has(c) })
}

func (g *generator) placeHQs(each int32) bool {
	g.hqs = g.hqs[:0]
	first := g.between(0, teams-1) // the team that acts first
	for tries := 0; len(g.hqs) < teams*int(each); tries++ {
		if tries > 100 {
			return false
		}
		c := g.anywhere()
		image := g.board.Image(g.mirror, c)
		roomy := g.board.Squared(c, image) >= enemiesApart
		for i, other := range g.hqs {
			roomy = roomy && g.board.Squared(c, other) >= [teams]int32{friendsApart, enemiesApart}[i%teams]
		}
		if roomy {
			g.hqs = append(g.hqs, c, image)
		}
	}
	for i, c := range g.hqs {
		x, y := g.board.XY(c)
		g.HQs = append(g.HQs, HQ{(first + int32(i)) % teams, x, y})
	}
	return true
}

// raiseWalls draws straight walls, two cells thick where they run diagonally, over about this many cells.
func (g *generator) raiseWalls(cells int32) {
	for cells > 0 {
		c, way := g.anywhere(), g.dice.IntN(g.board.Ways)
		for length := g.between(1, longestWall); length > 0 && c != board.Nowhere; length-- {
			g.raise(c)
			if cells -= teams; way >= 4 {
				g.raise(g.board.Around(c)[1])
				cells -= teams
			}
			c = g.board.Toward(c, way)
		}
	}
}

func (g *generator) raise(c board.Cell) {
	if !slices.ContainsFunc(g.hqs, func(hq board.Cell) bool { return g.board.Squared(c, hq) <= clearing }) {
		g.Terrain[c], g.Terrain[g.board.Image(g.mirror, c)] = wall, wall
	}
}

package ants

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// What makes a generated map fit to play. The sizes are the contest's.
const (
	maxRows, maxCols, maxSquares = 150, 200, 24_000

	leastLandPercent = 45
	leastHillSteps   = 24      // on foot, between hills of different players
	leastHillSquared = 14 * 14 // in a straight line, between any two
)

// Generate makes a map that looks the same to every player, with all its land connected.
func Generate(players int, random *rand.Rand) (*Map, error) {
	if err := fault.Range("players", players, minPlayers, maxPlayers); err != nil {
		return nil, err
	}
	style := styles[random.IntN(len(styles))]
	hills := []int{1, 1, 1, 2, 2, 3, 4}[random.IntN(7)]
	for {
		c := &canvas{random: random}
		if !c.frame(players) {
			continue
		}
		style(c)
		if c.settle(hills) {
			return c.Map, nil
		}
	}
}

// canvas is a map being drawn. Whatever is painted on it is painted for every player.
type canvas struct {
	*Map
	symmetry group
	random   *rand.Rand
}

func (c *canvas) between(low, high int) int { return low + c.random.IntN(high-low+1) }

func (c *canvas) anywhere() board.Cell { return board.Cell(c.random.IntN(c.Board.Size)) }

func (c *canvas) paint(centre board.Cell, squared int32, terrain uint8) {
	for _, s := range c.symmetry {
		c.Board.Spans(c.Board.Image(s, centre), board.Radius{Squared: squared}, func(from, to board.Cell) {
			for cell := from; cell < to; cell++ {
				c.Terrain[cell] = terrain
			}
		})
	}
}

// frame draws a size, and tries for a symmetry with one image a player: shifts, with up to two mirrors or turns.
func (c *canvas) frame(players int) bool {
	turns := c.between(0, 2)
	shifts := players
	for range turns {
		shifts /= max(1, c.between(1, 2)*2*(1-shifts%2))
	}
	if shifts == 0 {
		return false
	}
	area := float64(min(players*c.between(1500, 5500), maxSquares))
	width := math.Sqrt(area * (1 + c.random.Float64()*float64(c.between(0, 2))))
	fit := func(length float64, most int) int32 { return int32(min(int(length), most) / (2 * shifts) * 2 * shifts) }
	var err error
	if c.Map, err = newMap(fit(width, maxCols), fit(area/width, maxRows), players); err != nil {
		return false
	}
	b := c.Board
	part := func(length int32, parts int) int32 { return length / int32(parts) * int32(c.random.IntN(parts)) }
	generators := []board.Symmetry{{DX: part(b.Width, shifts), DY: part(b.Height, shifts)}}
	for range turns {
		generators = append(generators, board.Symmetry{Turn: c.random.Int32N(b.Turns()), DX: part(b.Width, 2), DY: part(b.Height, 2)})
	}
	c.symmetry = span(b, generators, players)
	return len(c.symmetry) == players
}

// settle places each player's hills, floods the land that they cannot reach, and judges the result.
func (c *canvas) settle(hills int) bool {
	for tries := 0; len(c.Hills) < hills*c.Players; tries++ {
		if tries == 50 {
			return false
		}
		c.tryHill(c.anywhere())
	}
	for _, home := range c.hillsOf(0) {
		steps := walk(c.Board, c.Terrain, home)
		defer steps.Release()
		if slices.ContainsFunc(c.Hills, func(site world.Site) bool {
			return !steps.Has(site.Cell) || site.Side != 0 && steps.Dist[site.Cell] < leastHillSteps
		}) {
			return false
		}
		for cell := range board.Cell(c.Board.Size) {
			if !steps.Has(cell) {
				c.Terrain[cell] = water
			}
		}
	}
	slices.SortFunc(c.Hills, func(a, b world.Site) int { return int(a.Cell - b.Cell) })
	return 100*bytes.Count(c.Terrain, []byte{land}) >= leastLandPercent*c.Board.Size
}

func (c *canvas) tryHill(at board.Cell) {
	hills := slices.Clone(c.Hills)
	for player, s := range c.symmetry {
		image := c.Board.Image(s, at)
		crowded := slices.ContainsFunc(hills, func(site world.Site) bool { return c.Board.Squared(site.Cell, image) < leastHillSquared })
		if crowded || c.Terrain[at] == water {
			return
		}
		hills = append(hills, world.Site{Type: hill, Side: int32(player), Cell: image})
	}
	c.Hills = hills
	c.paint(at, 2, land)
}

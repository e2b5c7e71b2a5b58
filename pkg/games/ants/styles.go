package ants

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// styles are the ways of drawing water on an empty canvas.
var styles = []func(*canvas){(*canvas).lakes, (*canvas).rooms, (*canvas).maze}

// lakes is open ground, with pools left by random walks.
func (c *canvas) lakes() {
	length := c.between(15, 80)
	for range c.Board.Size * c.between(12, 30) / (100 * c.Players * length) {
		at, girth := c.anywhere(), int32(c.between(0, 2))
		for range length {
			c.paint(at, girth, water)
			at = c.Board.Around(at)[c.random.IntN(c.Board.Ways)]
		}
	}
}

// rooms walls in the ground nearest to each of some centres, and opens doors between neighbours.
func (c *canvas) rooms() {
	spacing := c.between(8, 16)
	var centres []board.Cell
	for range 4 * c.Board.Size / (c.Players * spacing * spacing) {
		at := c.anywhere()
		if !slices.ContainsFunc(centres, func(other board.Cell) bool { return int(c.Board.Squared(at, other)) < spacing*spacing }) {
			centres = append(centres, c.symmetry.images(c.Board, at)...)
		}
	}
	thickness, doorPercent := 1.5+1.5*c.random.Float64(), c.between(45, 75)
	var doors [][2]board.Cell
	decided := map[[2]board.Cell]bool{}
	for cell := range board.Cell(c.Board.Size) {
		if slices.Min(c.symmetry.images(c.Board, cell)) != cell {
			continue
		}
		pair, gap := c.nearestTwo(centres, cell)
		if gap > thickness {
			continue
		}
		c.paint(cell, 0, water)
		if !decided[pair] && c.random.IntN(100) < doorPercent {
			doors = append(doors, pair)
		}
		decided[pair] = true
	}
	for _, door := range doors {
		c.dig(door[0], door[1], int32(c.between(1, 4)))
	}
}

// nearestTwo finds the two centres nearest to a cell, and how much farther the second is.
func (c *canvas) nearestTwo(centres []board.Cell, cell board.Cell) (pair [2]board.Cell, gap float64) {
	squared := [2]int32{math.MaxInt32, math.MaxInt32}
	for _, centre := range centres {
		switch d := c.Board.Squared(cell, centre); {
		case d < squared[0]:
			pair, squared = [2]board.Cell{centre, pair[0]}, [2]int32{d, squared[0]}
		case d < squared[1]:
			pair[1], squared[1] = centre, d
		}
	}
	slices.Sort(pair[:])
	return pair, math.Sqrt(float64(squared[1])) - math.Sqrt(float64(squared[0]))
}

// dig clears a straight passage.
func (c *canvas) dig(from, to board.Cell, girth int32) {
	x, y := c.Board.XY(from)
	dx, dy := c.Board.Offset(from, to)
	steps := c.Board.Steps(from, to)
	for step := range steps {
		c.paint(c.Board.At(x+dx*step/steps, y+dy*step/steps), girth, land)
	}
}

// maze grows straight walls that turn and branch, each stopping a corridor's width short of any other.
func (c *canvas) maze() {
	corridor, girth := int32(c.between(3, 5)), int32(c.between(0, 1))
	pitch := corridor + 2*girth + 1
	for range c.Board.Size / (c.Players * int(pitch)) {
		at := c.anywhere()
		if c.Terrain[at] == land && !c.clear(at, pitch-girth, 0, 0) {
			continue
		}
		for range c.between(2, 8) {
			next := c.Board.Around(at)[c.random.IntN(c.Board.Ways)]
			dx, dy := c.Board.Offset(at, next)
			for range pitch * int32(c.between(1, 2)) {
				x, y := c.Board.XY(at)
				if next = c.Board.At(x+dx, y+dy); !c.clear(c.Board.At(x+dx*(girth+1), y+dy*(girth+1)), corridor+girth, dx, dy) {
					break
				}
				c.paint(at, 2*girth, water)
				at = next
				c.paint(at, 2*girth, water)
			}
		}
	}
}

// clear reports whether a square of ground is all land. Given a heading, only its front half counts.
func (c *canvas) clear(centre board.Cell, reach, dx, dy int32) bool {
	x, y := c.Board.XY(centre)
	for j := -reach; j <= reach; j++ {
		for i := -reach; i <= reach; i++ {
			if i*dx+j*dy >= 0 && c.Terrain[c.Board.At(x+i, y+j)] == water {
				return false
			}
		}
	}
	return true
}

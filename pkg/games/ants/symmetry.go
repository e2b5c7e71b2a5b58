package ants

import (
	"math/rand/v2"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// group is symmetries of a board that are closed under composition, the identity first.
type group []board.Symmetry

// span gives the group that some symmetries generate, or nil if it has more than limit members.
func span(b *board.Board, generators []board.Symmetry, limit int) group {
	members := group{{}}
	for i := 0; i < len(members); i++ {
		for _, generator := range generators {
			if next := b.Compose(members[i], generator); !slices.Contains(members, next) {
				members = append(members, next)
			}
		}
		if len(members) > limit {
			return nil
		}
	}
	return members
}

// images lists a cell and its distinct images.
func (g group) images(b *board.Board, c board.Cell) []board.Cell {
	cells := make([]board.Cell, 0, len(g))
	for _, s := range g {
		if image := b.Image(s, c); !slices.Contains(cells, image) {
			cells = append(cells, image)
		}
	}
	return cells
}

// symmetry picks at random a group that takes player 0's view to each player's, or gives nil.
func (m *Map) symmetry(random *rand.Rand) group {
	owner := slices.Repeat([]int32{world.Nobody}, m.Board.Size)
	for _, site := range m.Hills {
		owner[site.Cell] = site.Side
	}
	var pools []board.Cell
	for c, terrain := range m.Terrain {
		if terrain == water {
			pools = append(pools, board.Cell(c))
		}
	}
	home := m.hillsOf(0)[0]
	choices := make([][]board.Symmetry, m.Players)
	for _, site := range m.Hills {
		for turn := range m.Board.Turns() {
			if s := m.Board.Mapping(turn, home, site.Cell); site.Side != 0 && m.keeps(s, pools, owner, site.Side) {
				choices[site.Side] = append(choices[site.Side], s)
			}
		}
	}
	var extend func(generators []board.Symmetry) group
	extend = func(generators []board.Symmetry) group {
		members := span(m.Board, generators, m.Players)
		reached := make([]bool, m.Players)
		for _, s := range members {
			player := owner[m.Board.Image(s, home)]
			if reached[player] {
				return nil
			}
			reached[player] = true
		}
		missing := slices.Index(reached, false)
		if members == nil || missing < 0 {
			return members
		}
		for _, i := range random.Perm(len(choices[missing])) {
			if whole := extend(append(generators, choices[missing][i])); whole != nil {
				return whole
			}
		}
		return nil
	}
	return extend(nil)
}

// keeps reports whether a symmetry takes water to water, hills to hills, and player 0's to a player's.
func (m *Map) keeps(s board.Symmetry, pools []board.Cell, owner []int32, player int32) bool {
	for _, site := range m.Hills {
		if to := owner[m.Board.Image(s, site.Cell)]; to == world.Nobody || (site.Side == 0) != (to == player) {
			return false
		}
	}
	return !slices.ContainsFunc(pools, func(c board.Cell) bool { return m.Terrain[m.Board.Image(s, c)] != water })
}

package path_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/path/movingai"
)

var (
	fourWays  = &api.Topology{Shape: api.Shape_SHAPE_SQUARES}
	eightWays = &api.Topology{Shape: api.Shape_SHAPE_SQUARES, Diagonals: true}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eachGridMap(b *testing.B, run func(*testing.B, *movingai.Grid, []movingai.Query)) {
	b.Helper()
	for _, name := range fixture.GridMaps {
		grid, queries, err := movingai.Read(fixture.GridMap(b, name))
		if err != nil {
			b.Fatal(err)
		}
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(queries), func(i, j int) { queries[i], queries[j] = queries[j], queries[i] })
		b.Run(name, func(b *testing.B) { run(b, grid, queries) })
	}
}

func benchmarkField(b *testing.B, topology *api.Topology) {
	b.Helper()
	eachGridMap(b, func(b *testing.B, grid *movingai.Grid, queries []movingai.Query) {
		geometry := must(board.NewGrid(topology, grid.Board.Width, grid.Board.Height))
		field, cells := path.NewField(geometry, grid.Terrain, &[256]bool{'@': true, 'T': true}), 0
		for i := 0; b.Loop(); i++ {
			field.From(queries[i%len(queries)].From, path.Unreached)
			cells += len(field.Reached())
		}
		b.ReportMetric(float64(b.Elapsed())/float64(cells), "ns/cell")
	})
}

// BenchmarkField times whole breadth-first fields, each with the clearing of the last.
func BenchmarkField(b *testing.B) {
	b.Run("four", func(b *testing.B) { benchmarkField(b, fourWays) })
	b.Run("eight", func(b *testing.B) { benchmarkField(b, eightWays) })
}

// BenchmarkChange times a change of one cell, which makes a new map.
func BenchmarkChange(b *testing.B) {
	eachGridMap(b, func(b *testing.B, grid *movingai.Grid, queries []movingai.Query) {
		m := path.NewMap(grid.Board, grid.Terrain, movingai.Movement())
		for i := 0; b.Loop(); i++ {
			m.With(path.Change{Cell: queries[i%len(queries)].From, Terrain: '@'})
		}
	})
}

// BenchmarkBoards times each question on every kind of grid: 256 x 256, with patches of wall and of dear ground.
func BenchmarkBoards(b *testing.B) {
	const side, patch = 256, 6
	dice, terrain := rand.New(rand.NewPCG(2, 2)), make([]uint8, side*side)
	for range 1500 {
		corner, kind := dice.IntN(len(terrain)-patch*side), uint8(1+dice.IntN(3))
		for i := range patch * patch {
			terrain[corner+i/patch*side+i%patch] = kind
		}
	}
	var cells []board.Cell
	for _, c := range dice.Perm(len(terrain))[:4096] {
		if terrain[c] != 1 {
			cells = append(cells, board.Cell(c))
		}
	}
	for _, kind := range []struct {
		name     string
		topology *api.Topology
	}{
		{"four", fourWays},
		{"eight", eightWays},
		{"wrapping", &api.Topology{Shape: api.Shape_SHAPE_SQUARES, Wraps: true}},
		{"hexes", &api.Topology{Shape: api.Shape_SHAPE_HEXES}},
	} {
		geometry := must(board.NewGrid(kind.topology, side, side))
		for i, costs := range []path.Costs{{1, 0, 1, 1}, {1, 0, 2, 5}} {
			m := path.NewMap(geometry, terrain, path.Movement{Costs: costs})
			b.Run(kind.name+[]string{"/flat", "/costs"}[i], func(b *testing.B) { benchmarkQuestions(b, m, cells) })
		}
	}
}

func benchmarkQuestions(b *testing.B, m *path.Map, cells []board.Cell) {
	b.Helper()
	f, prepared := m.Finder(), must(m.Prepared(b.Context())).Finder()
	ask := func(name string, question func(some []board.Cell)) {
		b.Run(name, func(b *testing.B) {
			groups := slices.Collect(slices.Chunk(cells[:len(cells)/22*22], 22))
			for i := 0; b.Loop(); i++ {
				question(groups[i%len(groups)])
			}
		})
	}
	ask("path", func(some []board.Cell) { f.Path(some[0], some[1]) })
	ask("prepared", func(some []board.Cell) { prepared.Path(some[0], some[1]) })
	ask("blocked", func(some []board.Cell) {
		mark := prepared.Block(some[2:]...)
		prepared.Path(some[0], some[1])
		prepared.Unblock(mark)
	})
	ask("field", func(some []board.Cell) { f.Spread(some, math.Inf(1)) })
	ask("reachable", func(some []board.Cell) { f.SortByDistance(f.Spread(some[:1], 8)) })
	ask("nearest", func(some []board.Cell) { f.Nearest(some[0], some[1:], 1, math.Inf(1)) })
}

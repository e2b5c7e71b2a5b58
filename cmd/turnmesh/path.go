package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/path/movingai"
)

var _ = command[pathCmd]("path", "Find the shortest paths of a Moving AI scenario, and time them.")

type pathCmd struct {
	Map      string         `arg:"" help:"A map, plain or gzipped."`
	Scenario string         `arg:"" name:"scen" help:"Its queries, plain or gzipped."`
	Prepare  bool           `help:"Prepare the map first, to make each query quicker."`
	Astar    bool           `help:"Use A*, the search for maps with costs, even if this one has none."`
	Cost     map[string]int `help:"The cost of entering a symbol: 1 to 255, or 0 for a wall." placeholder:"S=3"`
	Every    int            `help:"Run only every Nth query." default:"1" placeholder:"N"`
	JSON     bool           `help:"Print one object, with each query's length."`
}

type pathResult struct {
	Lengths     []float64 `json:"lengths"` // -1 where there is no path
	Unreachable int       `json:"unreachable"`
	MeanUS      float64   `json:"mean_us"`
	PrepareMS   float64   `json:"prepare_ms"`
}

func (c *pathCmd) Run(ctx context.Context, std *streams) error {
	movement, err := c.movement()
	if err != nil {
		return err
	}
	if c.Every < 1 {
		return fault.At("--every", "%d is too few; use 1 or more", c.Every)
	}
	grid, queries, err := movingai.Read(c.Map, c.Scenario)
	if err != nil {
		return err
	}
	start := time.Now()
	m := path.NewMap(grid.Board, grid.Terrain, movement)
	if c.Prepare {
		if m, err = m.Prepared(ctx); err != nil {
			return err
		}
	}
	finder := m.Finder()
	defer finder.Release()
	result := pathResult{Lengths: make([]float64, 0, len(queries)), PrepareMS: 1e3 * time.Since(start).Seconds()}
	if err := c.find(ctx, finder, queries, &result); err != nil {
		return err
	}
	if c.JSON {
		return jsonLine(std.out, result)
	}
	_, err = fmt.Fprintf(std.out, "queries: %d\nwith no path: %d\nmean time: %.2f µs\nmap ready in: %.1f ms\n",
		len(result.Lengths), result.Unreachable, result.MeanUS, result.PrepareMS)
	return err
}

// find times one pass over the queries, with each path's waypoints written out.
func (c *pathCmd) find(ctx context.Context, finder *path.Finder, queries []movingai.Query, result *pathResult) error {
	search := finder.Path
	if c.Astar {
		search = finder.PathByCost
	}
	var waypoints []board.Cell
	start := time.Now()
	for group := range slices.Chunk(queries, c.Every) {
		if err := ctx.Err(); err != nil {
			return err
		}
		length, found := search(group[0].From, group[0].To)
		if waypoints = finder.AppendWaypoints(waypoints[:0]); !found {
			length = -1
			result.Unreachable++
		}
		result.Lengths = append(result.Lengths, length)
	}
	result.MeanUS = 1e6 * time.Since(start).Seconds() / float64(max(len(result.Lengths), 1))
	return nil
}

func (c *pathCmd) movement() (path.Movement, error) {
	const symbols = movingai.Open + movingai.Closed
	movement := movingai.Movement()
	for _, symbol := range slices.Sorted(maps.Keys(c.Cost)) {
		if len(symbol) != 1 || !strings.Contains(symbols, symbol) {
			return movement, fault.At("--cost", "%.40q is not a map symbol; use one of %q", symbol, symbols)
		}
		if err := fault.Range("--cost", c.Cost[symbol], 0, path.MaxCost); err != nil {
			return movement, err
		}
		movement.Costs[symbol[0]] = uint8(c.Cost[symbol])
	}
	return movement, nil
}

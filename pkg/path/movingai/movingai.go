// Package movingai reads the grid maps and scenarios of the Moving AI Lab's benchmarks, plain or gzipped.
package movingai

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/textfile"
)

// The symbols of a map. Ground and swamp can be walked on; what is out of bounds, trees and water cannot.
const (
	Open   = ".GS"
	Closed = "@OTW"
)

// Grid is a map: squares with eight ways. Each cell's kind of terrain is its symbol.
type Grid struct {
	Board   *board.Board
	Terrain []uint8
}

// Query is one line of a scenario.
type Query struct {
	From, To board.Cell
	Length   float64 // as the file states it
}

// Movement is the rule of the benchmarks.
func Movement() (m path.Movement) {
	for _, symbol := range Open {
		m.Costs[symbol] = 1
	}
	return m
}

// Read reads a map and a scenario for it.
func Read(mapFile, scenarioFile string) (*Grid, []Query, error) {
	grid, err := read(mapFile, ParseGrid)
	if err != nil {
		return nil, nil, err
	}
	queries, err := read(scenarioFile, grid.ParseScenario)
	return grid, queries, err
}

func read[T any](name string, parse func(string) (T, error)) (parsed T, err error) {
	file, err := os.Open(name)
	if err != nil {
		return parsed, err
	}
	defer file.Close()
	text, err := textfile.DecodeZipped(file)
	if err == nil {
		parsed, err = parse(text)
	}
	if err != nil {
		return parsed, fmt.Errorf("%s: %w", name, err)
	}
	return parsed, nil
}

// eachLine calls parse with every line that is not blank, and adds its number to an error.
func eachLine(text string, parse func(line string) error) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := parse(line); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

// ParseGrid reads the text of a map.
func ParseGrid(text string) (*Grid, error) {
	g := new(Grid)
	var width, height int32
	err := eachLine(text, func(line string) (err error) {
		if g.Board != nil {
			return g.addRow(line)
		}
		switch words := strings.Fields(line); {
		case line == "map":
			g.Board, err = board.NewGrid(&api.Topology{Shape: api.Shape_SHAPE_SQUARES, Diagonals: true}, width, height)
		case len(words) == 2 && words[0] == "width":
			width, err = whole(words[1])
		case len(words) == 2 && words[0] == "height":
			height, err = whole(words[1])
		case len(words) != 2 || words[0] != "type" || words[1] != "octile":
			err = fmt.Errorf(`found %.40q; a map starts with the lines "type octile", "height H", "width W" and "map"`, line)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case g.Board == nil:
		return nil, errors.New(`there is no line "map", followed by the rows`)
	case len(g.Terrain) < g.Board.Size:
		return nil, fmt.Errorf("there are %d rows but the height is %d", len(g.Terrain)/int(width), height)
	}
	return g, nil
}

func (g *Grid) addRow(row string) error {
	if rest := strings.TrimLeft(row, Open+Closed); rest != "" {
		return fmt.Errorf("%.1q is not a map symbol; use those of %q", rest, Open+Closed)
	}
	if len(row) != int(g.Board.Width) {
		return fmt.Errorf("the row has %d cells but the width is %d", len(row), g.Board.Width)
	}
	if len(g.Terrain) == g.Board.Size {
		return fmt.Errorf("there are more rows than the height of %d", g.Board.Height)
	}
	g.Terrain = append(g.Terrain, row...)
	return nil
}

// ParseScenario reads the text of a scenario. It ignores the name of the map.
func (g *Grid) ParseScenario(text string) ([]Query, error) {
	var queries []Query
	if strings.TrimSpace(text) == "" {
		return nil, errors.New(`it is empty; a scenario starts with the line "version 1"`)
	}
	err := eachLine(text, func(line string) error {
		words := strings.Fields(line)
		if words[0] == "version" && len(queries) == 0 {
			return nil
		}
		if len(words) < 9 {
			return fmt.Errorf("found %d fields; a query has 9: bucket, map, width, height, start x and y, goal x and y, length", len(words))
		}
		query, err := g.parseQuery(words[len(words)-7:]) // the map's name may have spaces
		queries = append(queries, query)
		return err
	})
	return queries, err
}

func (g *Grid) parseQuery(words []string) (q Query, err error) {
	var n [6]int32
	for i := range n {
		if n[i], err = whole(words[i]); err != nil {
			return q, err
		}
	}
	if q.Length, err = strconv.ParseFloat(words[6], 64); err != nil {
		return q, fmt.Errorf("the length %.40q is not a number", words[6])
	}
	if b := g.Board; n[0] != b.Width || n[1] != b.Height {
		return q, fmt.Errorf("the query is for a map of %d x %d, but this one is %d x %d", n[0], n[1], b.Width, b.Height)
	}
	from, fromErr := g.Board.Locate(n[2], n[3], "")
	to, toErr := g.Board.Locate(n[4], n[5], "")
	q.From, q.To = from, to
	return q, cmp.Or(fromErr, toErr)
}

func whole(word string) (int32, error) {
	n, err := strconv.ParseInt(word, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a whole number that fits a map", word)
	}
	return int32(n), nil
}

package launchers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Limits on a text map. The original's maps are 20 to 60 cells a side, with up to 4 HQs a team.
const (
	MaxSide = 256
	MaxHQs  = 64
)

const (
	teams      = 2
	teamNames  = "AB"
	open, wall = 0, 1 // the default terrain types
)

// Map is walls and HQs.
type Map struct {
	Width, Height int32
	Terrain       []uint8 // row y = 0 first
	HQs           []HQ    // in turn order
}

// HQ is where one starts.
type HQ struct {
	Team, X, Y int32
}

// ParseMap reads a text map: `size`, and `hq` lines in turn order, then `grid` and its rows, the
// highest y first. The HQs drawn on the grid must be those listed.
func ParseMap(name, text string) (*Map, error) {
	p := parser{rowsLeft: -1}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := p.line(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	switch {
	case p.rowsLeft < 0:
		return nil, fmt.Errorf("%s: there is no `grid` line; a map has `size`, `hq` lines, `grid` and then its rows", name)
	case p.rowsLeft > 0:
		return nil, fmt.Errorf("%s: the grid has %d rows; `size` asks for %d", name, p.Height-p.rowsLeft, p.Height)
	}
	return &p.Map, nil
}

type parser struct {
	Map
	rowsLeft int32 // -1 before the grid
}

func (p *parser) line(line string) error {
	if line == "" {
		return nil
	}
	if p.rowsLeft >= 0 {
		return p.row([]rune(line))
	}
	switch words := strings.Fields(line); words[0] {
	case "name", "symmetry": // players are told neither
		return nil
	case "size":
		if p.Width != 0 {
			return errors.New("`size` is given twice; keep one")
		}
		var sound bool
		if p.Width, p.Height, sound = pair(words[1:]); !sound || min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > MaxSide {
			return fmt.Errorf("write `size WIDTH HEIGHT`, each from 1 to %d", MaxSide)
		}
		return nil
	case "hq":
		return p.hq(words[1:])
	case "grid":
		return p.startGrid()
	default:
		return fmt.Errorf("%.30q is not part of a map; use name, size, symmetry, hq or grid", words[0])
	}
}

func pair(words []string) (a, b int32, sound bool) {
	if len(words) != 2 {
		return 0, 0, false
	}
	first, firstErr := strconv.ParseInt(words[0], 10, 32)
	second, secondErr := strconv.ParseInt(words[1], 10, 32)
	return int32(first), int32(second), cmp.Or(firstErr, secondErr) == nil
}

func (p *parser) hq(words []string) error {
	x, y, sound := pair(words[min(1, len(words)):])
	if !sound || words[0] != "A" && words[0] != "B" {
		return errors.New("write `hq TEAM X Y`, with team A or B")
	}
	if p.teamAt(x, y) >= 0 {
		return fmt.Errorf("there is already an HQ at %d, %d", x, y)
	}
	if len(p.HQs) == MaxHQs {
		return fmt.Errorf("there are too many HQs; the limit is %d", MaxHQs)
	}
	p.HQs = append(p.HQs, HQ{int32(strings.Index(teamNames, words[0])), x, y})
	return nil
}

// teamAt gives the team whose HQ is on a cell, or -1.
func (m *Map) teamAt(x, y int32) int32 {
	for _, hq := range m.HQs {
		if hq.X == x && hq.Y == y {
			return hq.Team
		}
	}
	return -1
}

func (p *parser) startGrid() error {
	if p.Width == 0 {
		return errors.New("give `size` before `grid`")
	}
	for team := range int32(teams) {
		if !slices.ContainsFunc(p.HQs, func(hq HQ) bool { return hq.Team == team }) {
			return fmt.Errorf("team %c has no HQ; give it an `hq` line before `grid`", teamNames[team])
		}
	}
	for _, hq := range p.HQs {
		if hq.X < 0 || hq.X >= p.Width || hq.Y < 0 || hq.Y >= p.Height {
			return fmt.Errorf("the HQ at %d, %d is off the map", hq.X, hq.Y)
		}
	}
	p.Terrain, p.rowsLeft = make([]uint8, p.Width*p.Height), p.Height
	return nil
}

func (p *parser) row(symbols []rune) error {
	if p.rowsLeft == 0 {
		return fmt.Errorf("the grid has more than the %d rows that `size` asks for", p.Height)
	}
	if len(symbols) != int(p.Width) {
		return fmt.Errorf("the row has %d cells; `size` asks for %d", len(symbols), p.Width)
	}
	p.rowsLeft--
	y := p.rowsLeft
	for x := range p.Width {
		symbol := symbols[x]
		if !strings.ContainsRune(".#"+teamNames, symbol) {
			return fmt.Errorf("%q is not a cell; use . # A or B", symbol)
		}
		if int32(strings.IndexRune(teamNames, symbol)) != p.teamAt(x, y) {
			return fmt.Errorf("the grid has %q at %d, %d, which does not agree with the `hq` lines; the top row is y = %d", symbol, x, y, p.Height-1)
		}
		if symbol == '#' {
			p.Terrain[y*p.Width+x] = wall
		}
	}
	return nil
}

package ants

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/textfile"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const minPlayers, maxPlayers = 2, 10

// Map is water and hills. Each player starts with an ant on each of its hills.
type Map struct {
	Board   *board.Board
	Players int
	Terrain []uint8
	Hills   []world.Site
}

func newMap(width, height int32, players int) (*Map, error) {
	b, err := board.Shared(file().Rules.Topology, &api.Board{Width: width, Height: height})
	if err != nil {
		return nil, err
	}
	return &Map{Board: b, Players: players, Terrain: make([]uint8, b.Size)}, nil
}

// ReadMap reads a map file of the contest.
func ReadMap(file string) (*Map, error) {
	text, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	return ParseMap(file, text)
}

// ParseMap is ReadMap for text in hand. As in the contest, ants and food in the file are left out.
func ParseMap(name, text string) (*Map, error) {
	var r mapReader
	for i, line := range strings.Split(text, "\n") {
		if words := strings.Fields(line); len(words) > 0 {
			if err := r.line(strings.ToLower(words[0]), strings.Join(words[1:], " ")); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
			}
		}
	}
	if r.m == nil {
		return nil, fmt.Errorf("%s: this is not an Ants map; one has rows, cols and players, then an `m` line for each row", name)
	}
	if r.row != r.rows {
		return nil, fmt.Errorf("%s: there are %d `m` lines but rows is %d; make them agree", name, r.row, r.rows)
	}
	for player := range int32(r.m.Players) {
		if own := len(r.m.hillsOf(player)); own == 0 || own*r.m.Players != len(r.m.Hills) {
			return nil, fmt.Errorf("%s: player %d has %d of the %d hills; give each player as many, and at least one", name, player, own, len(r.m.Hills))
		}
	}
	return r.m, nil
}

type mapReader struct {
	rows, cols, players int
	row                 int
	m                   *Map
}

func (r *mapReader) line(key, value string) error {
	switch key {
	case "rows":
		return r.header(&r.rows, key, value, 3, board.MaxSide)
	case "cols":
		return r.header(&r.cols, key, value, 3, board.MaxSide)
	case "players":
		return r.header(&r.players, key, value, minPlayers, maxPlayers)
	case "m":
		return r.squares(value)
	}
	return nil
}

func (r *mapReader) header(into *int, key, value string, low, high int) (err error) {
	if r.m != nil {
		return fault.At(key, "put it before the first `m` line")
	}
	if *into, err = strconv.Atoi(value); err != nil {
		return fault.At(key, "%.20q is not a whole number", value)
	}
	return fault.Range(key, *into, low, high)
}

func (r *mapReader) squares(row string) (err error) {
	if min(r.rows, r.cols, r.players) == 0 {
		return errors.New("give rows, cols and players before the first `m` line")
	}
	if r.m == nil {
		if r.m, err = newMap(int32(r.cols), int32(r.rows), r.players); err != nil {
			return err
		}
	}
	if width := utf8.RuneCountInString(row); width != r.cols {
		return fmt.Errorf("this row has %d squares but cols is %d; make them agree", width, r.cols)
	}
	if r.row == r.rows {
		return fmt.Errorf("this is one row too many; rows is %d", r.rows)
	}
	for x, symbol := range row {
		c := board.Cell(r.row*r.cols + x)
		owns := func(first rune) bool { return symbol >= first && symbol < first+rune(r.players) }
		switch {
		case symbol == '%':
			r.m.Terrain[c] = water
		case owns('0'):
			r.m.Hills = append(r.m.Hills, world.Site{Type: hill, Side: symbol - '0', Cell: c})
		case owns('A'):
			r.m.Hills = append(r.m.Hills, world.Site{Type: hill, Side: symbol - 'A', Cell: c})
		case symbol != '.' && symbol != '*' && !owns('a'):
			return fmt.Errorf("%q in column %d is not a square; use . for land, %% for water, and 0 to %d for hills", symbol, x, r.players-1)
		}
	}
	r.row++
	return fault.AtMost("hills", len(r.m.Hills), maxHills)
}

// maxHills keeps the search for a map's symmetry short.
const maxHills = 500

func (m *Map) hillsOf(player int32) (cells []board.Cell) {
	for _, site := range m.Hills {
		if site.Side == player {
			cells = append(cells, site.Cell)
		}
	}
	return cells
}

// String writes the map as a map file.
func (m *Map) String() string {
	squares := make([]byte, len(m.Terrain))
	for c, terrain := range m.Terrain {
		squares[c] = ".%"[terrain]
	}
	for _, site := range m.Hills {
		squares[site.Cell] = '0' + byte(site.Side)
	}
	text := fmt.Appendf(nil, "rows %d\ncols %d\nplayers %d\n", m.Board.Height, m.Board.Width, m.Players)
	for ; len(squares) > 0; squares = squares[m.Board.Width:] {
		text = fmt.Appendf(text, "m %s\n", squares[:m.Board.Width])
	}
	return string(text)
}

// walk gives the steps over land from a start to each cell that it leads to. Release it after use.
func walk(b *board.Board, terrain []uint8, start board.Cell) *path.Field {
	field := path.NewField(b, terrain, &[256]bool{water: true})
	field.From(start, path.Unreached)
	return field
}

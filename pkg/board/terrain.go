package board

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// MaxTerrainTypes bounds the kinds of ground in a game.
const MaxTerrainTypes = 64

// Legend is a game's kinds of ground. A map's terrain is a byte a cell, each an index into it.
type Legend []*api.TerrainType

// NewLegend checks terrain types. With none, there is open ground and wall.
func NewLegend(types []*api.TerrainType) (Legend, error) {
	if len(types) == 0 {
		return Legend{{Name: "open", Symbol: "."}, {Name: "wall", Symbol: "#", Blocks: true}}, nil
	}
	if err := fault.AtMost("terrain", len(types), MaxTerrainTypes); err != nil {
		return nil, err
	}
	for i, t := range types {
		taken := slices.ContainsFunc(types[:i], func(o *api.TerrainType) bool { return o.GetSymbol() == t.GetSymbol() })
		if taken || utf8.RuneCountInString(t.GetSymbol()) != 1 {
			return nil, fault.InItem("terrain", i, fault.At("symbol", "use one character that no other terrain has"))
		}
	}
	return types, nil
}

// Read gives the terrain of each cell of a map.
func (l Legend) Read(b *Board, layout *api.Board) ([]uint8, error) {
	rows, cells := layout.GetRows(), layout.GetCells()
	switch {
	case len(rows) > 0 && len(cells) > 0:
		return nil, fault.At("cells", "give rows or cells, not both")
	case len(rows) > 0:
		return l.readRows(b, rows)
	case len(cells) > 0:
		return slices.Clone(cells), fault.In("cells", l.Check(b, cells))
	}
	return make([]uint8, b.Size), nil
}

// Check refuses packed terrain that does not fit the board or the legend.
func (l Legend) Check(b *Board, terrain []uint8) error {
	if len(terrain) != b.Size {
		return fault.At("length", "there are %d bytes for %d cells; give one a cell", len(terrain), b.Size)
	}
	// Eight cells at a time: one past the legend carries into the highest bit of its byte, or has it already.
	const eachByte = 0x0101010101010101
	carries, lift, rest := uint64(0), uint64(0x80-len(l))*eachByte, terrain
	for ; len(rest) > 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		carries |= word | (word + lift)
	}
	if carries&(0x80*eachByte) != 0 || int(slices.Max(rest)) >= len(l) {
		return fault.At("value", "%d is not a terrain type; use 0 to %d", slices.Max(terrain), len(l)-1)
	}
	return nil
}

func (l Legend) readRows(b *Board, rows []string) ([]uint8, error) {
	if len(rows) != int(b.Height) {
		return nil, fault.At("rows", "there are %d rows but the height is %d; make them agree", len(rows), b.Height)
	}
	symbols := make([]rune, len(l))
	for i, t := range l {
		symbols[i], _ = utf8.DecodeRuneInString(t.GetSymbol())
	}
	terrain := make([]uint8, 0, b.Size)
	for y, row := range rows {
		if width := utf8.RuneCountInString(row); width != int(b.Width) {
			return nil, fault.InItem("rows", y, fmt.Errorf("this row has %d cells; give every row %d", width, b.Width))
		}
		for _, symbol := range row {
			kind := slices.Index(symbols, symbol)
			if kind < 0 {
				return nil, fault.InItem("rows", y, fmt.Errorf("this row has %q; use the terrain symbols %q", symbol, string(symbols)))
			}
			terrain = append(terrain, uint8(kind))
		}
	}
	return terrain, nil
}

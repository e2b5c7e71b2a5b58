package world

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Row is a struct made only of int32s. Stored memory and replays hold rows, so a field may be added
// at the end, with 0 as its default, but never moved or removed. TestColumnsStayPut enforces both.
type Row interface {
	Unit | Site | Side | Order | Stats | Ban | Directive | board.Symmetry
}

// ColumnsOf counts a row's fields.
func ColumnsOf[R Row]() int {
	var row R
	return int(unsafe.Sizeof(row) / 4)
}

// Flatten views rows as their values end to end, without copying them.
func Flatten[R Row](rows []R) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*ColumnsOf[R]())
}

// PackRows encodes rows, without the last columns where they are all 0, as most of a unit's are in any one game.
func PackRows[R Row](rows []R) *api.Table {
	if len(rows) == 0 {
		return nil
	}
	return pack(Flatten(rows), ColumnsOf[R]())
}

func pack(values []int32, whole int) *api.Table {
	columns := usedColumns(values, whole)
	out := make([]byte, 0, len(values)/whole*(columns+4)+binary.MaxVarintLen32*columns)
	for ; len(values) > 0; values = values[whole:] {
		out = slices.Grow(out, binary.MaxVarintLen32*columns)
		room, n := out[len(out):cap(out)], 0
		for _, value := range values[:columns] {
			zigzag := uint32(value<<1 ^ value>>31)
			for ; zigzag >= 0x80; zigzag >>= 7 {
				room[n], n = byte(zigzag)|0x80, n+1
			}
			room[n], n = byte(zigzag), n+1
		}
		out = out[:len(out)+n]
	}
	return &api.Table{Columns: int32(columns), Values: out}
}

func usedColumns(values []int32, whole int) int {
	columns := 1
	for ; len(values) > 0; values = values[whole:] {
		var rest int32
		for _, value := range values[columns:whole] {
			rest |= value
		}
		for last := whole; rest != 0; last-- {
			if values[last-1] != 0 {
				columns, rest = last, 0
			}
		}
	}
	return columns
}

// UnpackRows decodes at most limit rows of a table.
func UnpackRows[R Row](field string, table *api.Table, limit int) ([]R, error) {
	data, have := table.GetValues(), int(table.GetColumns())
	if len(data) == 0 {
		return nil, nil
	}
	count := countVarints(data)
	if have <= 0 || count%have != 0 || data[len(data)-1] >= 0x80 {
		return nil, fault.At(field, "%d values do not make rows of %d", count, have)
	}
	if err := fault.AtMost(field, count/have, limit); err != nil {
		return nil, err
	}
	rows := make([]R, count/have)
	unpack(Flatten(rows), ColumnsOf[R](), data, have)
	return rows, nil
}

// unpack fills rows of zeros from whole rows of varints, which may be narrower or wider.
func unpack(values []int32, whole int, data []byte, have int) {
	for at := 0; len(values) > 0; values = values[whole:] {
		row := values[:min(have, whole)]
		for column := 0; column < have; column++ {
			zigzag := uint32(data[at])
			if zigzag == 0 && column+8 <= have && binary.LittleEndian.Uint64(data[at:]) == 0 {
				at, column = at+8, column+7
				continue
			}
			for shift := uint(7); data[at] >= 0x80; shift += 7 {
				at++
				zigzag = zigzag&^(1<<shift) | uint32(data[at])<<shift
			}
			if at++; column < len(row) {
				row[column] = int32(zigzag>>1) ^ -int32(zigzag&1)
			}
		}
	}
}

// countVarints counts the bytes that end a varint.
func countVarints(data []byte) (count int) {
	for ; len(data) >= 8; data = data[8:] {
		count += bits.OnesCount64(^binary.LittleEndian.Uint64(data) & (0x80 * eachByte))
	}
	for _, b := range data {
		count += int(^b >> 7)
	}
	return count
}

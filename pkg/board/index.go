package board

import (
	"iter"
	"math/bits"
	"slices"
)

// Index finds which of many items lie near a cell of a grid, without a look at the rest. An item is
// a number of the caller's. Once warm it does not allocate. Goroutines may share one only to call AppendNear.
type Index struct {
	board   *Board
	shift   int // a bucket is 1<<shift cells wide and high
	columns int32
	first   []int32 // for each bucket, 1 + its last entry, or 0
	entries []indexed
	ranked  []uint64
}

type indexed struct {
	item, next int32
	x, y       int16
}

// fewItems is how many are quicker to go through than to look up.
const fewItems = 32

// Reset empties the index, for about so many items.
func (ix *Index) Reset(b *Board, items int) {
	ix.board, ix.entries = b, slices.Grow(ix.entries[:0], items)
	ix.shift = max(bits.Len(uint(b.Size/(items+1)))/2+1, 2)
	ix.columns = (b.Width-1)>>ix.shift + 1
	buckets := int(ix.columns * ((b.Height-1)>>ix.shift + 1))
	ix.first = slices.Grow(ix.first[:0], buckets)[:buckets]
	clear(ix.first)
}

// Add puts an item on a cell. Items must be added in rising order.
func (ix *Index) Add(item int32, c Cell) {
	x, y := ix.board.XY(c)
	first := &ix.first[y>>ix.shift*ix.columns+x>>ix.shift]
	ix.entries = append(ix.entries, indexed{item, *first, int16(x), int16(y)})
	*first = int32(len(ix.entries))
}

// AppendNear adds, in rising order, the items that are at most extent columns and rows from a cell.
// They include all within that many steps.
func (ix *Index) AppendNear(items []int32, centre Cell, extent int32) []int32 {
	b := ix.board
	x, y := b.XY(centre)
	width, height := int32(2*MaxSide), int32(2*MaxSide) // the way round
	if b.Wraps {
		width, height = b.Width, b.Height
	}
	near := func(e *indexed) bool {
		dx, dy := abs(int32(e.x)-x), abs(int32(e.y)-y)
		return min(dx, width-dx) <= extent && min(dy, height-dy) <= extent
	}
	if len(ix.entries) <= fewItems || 4*int(min(2*extent+1, b.Width)*min(2*extent+1, b.Height)) >= b.Size {
		for i := range ix.entries {
			if e := &ix.entries[i]; near(e) {
				items = append(items, e.item)
			}
		}
		return items
	}
	start := len(items)
	firstColumn, columns, allColumns := ix.buckets(x, extent, b.Width)
	firstRow, rows, allRows := ix.buckets(y, extent, b.Height)
	for row := firstRow; row < firstRow+rows; row++ {
		first := ix.first[wrapOnce(row, allRows)*ix.columns:]
		for column := firstColumn; column < firstColumn+columns; column++ {
			for entry := first[wrapOnce(column, allColumns)]; entry != 0; entry = ix.entries[entry-1].next {
				if e := &ix.entries[entry-1]; near(e) {
					items = append(items, e.item)
				}
			}
		}
	}
	slices.Sort(items[start:])
	return items
}

// buckets gives the run of buckets along one axis that covers an extent, which may wrap, and how many the axis has.
func (ix *Index) buckets(at, extent, length int32) (first, count, all int32) {
	all = (length-1)>>ix.shift + 1
	from, to := at-extent, at+extent
	switch {
	case !ix.board.Wraps || from >= 0 && to < length:
		first = max(from, 0) >> ix.shift
		return first, min(to, length-1)>>ix.shift - first + 1, all
	case to-from >= length:
		return 0, all, all
	}
	first = (from + length) % length >> ix.shift
	return first, min(all-first+to%length>>ix.shift+1, all), all
}

func wrapOnce(i, n int32) int32 {
	if i >= n {
		return i - n
	}
	return i
}

// Widening gives extents to look within, each twice the last, until one takes in every item.
func (ix *Index) Widening(first int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		whole := max(ix.board.Width, ix.board.Height)
		for extent := max(first, 1<<ix.shift); extent < whole && len(ix.entries) > fewItems; extent *= 2 {
			if !yield(extent) {
				return
			}
		}
		yield(whole)
	}
}

// AppendNearest adds the count items fewest steps from a cell, nearest first and then in rising order.
// cell gives an item's cell, or Nowhere to pass it over.
func (ix *Index) AppendNearest(items []int32, centre Cell, count int, cell func(item int32) Cell) []int32 {
	start := len(items)
	for extent := range ix.Widening(0) {
		items, ix.ranked = ix.AppendNear(items[:start], centre, extent), ix.ranked[:0]
		for _, item := range items[start:] {
			if c := cell(item); c != Nowhere {
				ix.rank(uint64(ix.board.Steps(centre, c))<<32|uint64(item), count)
			}
		}
		if len(ix.ranked) == count && int32(ix.ranked[count-1]>>32) <= extent {
			break
		}
	}
	items = items[:start]
	for _, key := range ix.ranked {
		items = append(items, int32(key))
	}
	return items
}

// rank keeps the least few keys, in order.
func (ix *Index) rank(key uint64, count int) {
	if len(ix.ranked) < count {
		ix.ranked = append(ix.ranked, key)
	} else if key > ix.ranked[count-1] {
		return
	}
	i := len(ix.ranked) - 1
	for ; i > 0 && ix.ranked[i-1] > key; i-- {
		ix.ranked[i] = ix.ranked[i-1]
	}
	ix.ranked[i] = key
}

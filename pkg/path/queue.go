package path

import (
	"math/bits"
	"slices"
)

// queue is a ring of buckets, for keys that never fall. Within a bucket the newest entry comes first,
// which follows one promising line to its end. A bucket may hold several keys, so a search goes on
// until no bucket could hold anything better than what it has.
type queue struct {
	heads   []int32  // each bucket's newest entry, or 0
	filled  []uint64 // a bit for each bucket that may have entries
	entries []entry
	free    int32 // a list of spent entries
	waiting int
	at      int64 // the bucket being emptied, counted from key 0
	shift   uint  // a bucket is 1<<shift keys wide
}

type entry struct {
	cost       int64
	item, next int32
}

// reset empties the queue for keys that start at first, and are never more than span ahead of the least.
func (q *queue) reset(first, span int64, shift uint) {
	for i, word := range q.filled {
		for ; word != 0; word &= word - 1 {
			q.heads[i<<6|bits.TrailingZeros64(word)] = 0
		}
	}
	clear(q.filled)
	buckets := max(64, 1<<bits.Len64(uint64(span>>shift+1)))
	q.heads, q.filled = slices.Grow(q.heads[:0], buckets)[:buckets], slices.Grow(q.filled[:0], buckets/64)[:buckets/64]
	q.entries, q.free, q.waiting = append(q.entries[:0], entry{}), 0, 0
	q.at, q.shift = first>>shift, shift
}

func (q *queue) push(key, cost int64, item int32) {
	mask := int64(len(q.heads) - 1)
	slot := min(key>>(q.shift&63), q.at+mask) & mask
	i := q.free
	if i == 0 {
		i = int32(len(q.entries))
		q.entries = append(q.entries, entry{})
	}
	e := &q.entries[i]
	q.free = e.next
	e.cost, e.item, e.next = cost, item, q.heads[slot]
	q.heads[slot] = i
	q.filled[slot>>6] |= 1 << (slot & 63)
	q.waiting++
}

// pop takes an entry from the least bucket, unless there is none whose key could be within bound.
func (q *queue) pop(bound int64) (cost int64, item int32, ok bool) {
	if q.waiting == 0 {
		return 0, 0, false
	}
	mask := int64(len(q.heads) - 1)
	slot := q.at & mask
	if q.heads[slot] == 0 {
		q.filled[slot>>6] &^= 1 << (slot & 63)
		ahead := q.filled[slot>>6] >> (slot & 63)
		for ahead == 0 {
			q.at = q.at | 63 + 1
			ahead = q.filled[q.at&mask>>6]
		}
		q.at += int64(bits.TrailingZeros64(ahead))
		slot = q.at & mask
	}
	if q.at<<(q.shift&63) > bound {
		return 0, 0, false
	}
	i := q.heads[slot]
	e := &q.entries[i]
	q.heads[slot], e.next, q.free = e.next, q.free, i
	q.waiting--
	return e.cost, e.item, true
}

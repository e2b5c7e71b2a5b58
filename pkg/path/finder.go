package path

import (
	"math"
	"slices"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// Finder answers questions about one map, each by the quickest search that suits it. It is for one
// goroutine. An answer lasts until the next question, or the next change to the blocked cells.
type Finder struct {
	m    *Map
	open queue

	// Each search has its own copy of the walls, made when first needed.
	search     search[int64]
	searchMap  *Map
	field      *Field
	jumper     jumper
	lanes      lanes
	lanesMap   *Map
	blocked    []board.Cell
	lifted     []board.Cell // blocked cells that the last question started from
	flags      []uint8      // of each cell
	answeredBy searchKind
	goal       board.Cell
	targets    []board.Cell
}

type searchKind uint8

const (
	byCost searchKind = iota
	byRings
	byJumps
)

const (
	isBlocked = 1 << iota
	isTarget
)

var finders = sync.Pool{New: func() any { return new(Finder) }}

// Finder gives a finder with no cells blocked. Release it after use.
func (m *Map) Finder() *Finder {
	f := finders.Get().(*Finder)
	f.m = m
	if len(f.flags) < m.board.Size {
		f.flags = make([]uint8, m.board.Size)
	}
	if m.canJump() && len(f.jumper.best) < m.board.Size {
		f.jumper.best = slices.Repeat([]int32{Unreached}, m.board.Size)
	}
	return f
}

// Release gives the finder's storage back for reuse.
func (f *Finder) Release() {
	f.Unblock(0)
	if f.field != nil {
		f.field.Release()
		f.field = nil
	}
	finders.Put(f)
}

// Block makes walls of some cells, though a search may still start from one. Pass the mark to Unblock to undo it.
func (f *Finder) Block(cells ...board.Cell) (mark int) {
	f.begin()
	mark = len(f.blocked)
	for _, c := range cells {
		if f.isOpen(c) {
			f.blocked = append(f.blocked, c)
			f.set(c, true)
		}
	}
	return mark
}

// Unblock opens the cells blocked since a mark.
func (f *Finder) Unblock(mark int) {
	f.begin()
	for _, c := range f.blocked[mark:] {
		f.set(c, false)
	}
	f.blocked = f.blocked[:mark]
}

// Open reports whether a cell is neither a wall nor blocked. It ends the last answer.
func (f *Finder) Open(c board.Cell) bool {
	f.begin()
	return f.isOpen(c)
}

func (f *Finder) isOpen(c board.Cell) bool { return f.m.price[c] != 0 && f.flags[c]&isBlocked == 0 }

// set blocks or opens a cell in every copy of the walls. The searches must be clear.
func (f *Finder) set(c board.Cell, blocked bool) {
	flag, ring, dist := uint8(0), int32(Unreached), int64(math.MaxInt64)
	if blocked {
		flag, ring, dist = isBlocked, Blocked, Blocked
	}
	f.flags[c] = flag
	if f.searchMap == f.m {
		f.search.dist[c] = dist
	}
	if f.field != nil {
		f.field.Dist[c] = ring
	}
	if f.lanesMap == f.m {
		x, y := f.m.board.XY(c)
		f.lanes.set(x, y, blocked)
	}
}

// begin forgets the last question, and opens the blocked cells that the next one starts from.
func (f *Finder) begin(sources ...board.Cell) {
	f.search.clear()
	if f.field != nil {
		f.field.Clear()
	}
	for _, c := range f.lifted {
		f.set(c, true)
	}
	f.lifted, f.goal = f.lifted[:0], board.Nowhere
	for _, c := range sources {
		if len(f.blocked) > 0 && f.flags[c]&isBlocked != 0 {
			f.lifted = append(f.lifted, c)
			f.set(c, false)
		}
	}
}

// catchUp brings a new copy of the walls up to date.
func (f *Finder) catchUp() {
	for _, c := range f.blocked {
		f.set(c, !f.isOpen(c))
	}
}

func (f *Finder) weighted() *search[int64] {
	if s, size := &f.search, f.m.board.Size; f.searchMap != f.m {
		s.metric, s.open, s.unreached, s.dist = &f.m.metric, &f.open, math.MaxInt64, slices.Grow(s.dist[:0], size)[:size]
		for c, price := range f.m.price {
			s.dist[c] = [2]int64{Blocked, math.MaxInt64}[min(price, 1)]
		}
		f.searchMap = f.m
		f.catchUp()
	}
	f.answeredBy = byCost
	return &f.search
}

func (f *Finder) rings() *Field {
	if f.field == nil {
		f.field = NewField(f.m.board, f.m.price, &[256]bool{0: true})
		f.catchUp()
	}
	f.answeredBy = byRings
	return f.field
}

func (f *Finder) jumps() *jumper {
	j := &f.jumper
	j.lanes, j.marks, j.open = f.m.lanes, f.m.marks, &f.open
	if len(f.blocked) > 0 {
		if j.lanes = &f.lanes; f.lanesMap != f.m {
			f.lanes.copyFrom(f.m.lanes)
			f.lanesMap = f.m
			f.catchUp()
		}
	}
	f.answeredBy = byJumps
	return j
}

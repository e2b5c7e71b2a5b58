package path

import (
	"cmp"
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

// Path finds a shortest way between two cells. AppendSteps and AppendWaypoints then give it.
func (f *Finder) Path(from, to board.Cell) (length float64, found bool) {
	if !f.m.canJump() {
		return f.PathByCost(from, to)
	}
	if !f.mayReach(from, to) {
		return 0, false
	}
	dist, found := f.jumps().search(f.m.board, from, to)
	return f.arrive(to, dist, found)
}

// PathByCost is Path by A*, even on a map that allows something quicker.
func (f *Finder) PathByCost(from, to board.Cell) (length float64, found bool) {
	if !f.mayReach(from, to) {
		return 0, false
	}
	s := f.weighted()
	found = s.toGoal(from, to, math.MaxInt)
	return f.arrive(to, s.dist[to], found)
}

func (f *Finder) arrive(goal board.Cell, dist int64, found bool) (float64, bool) {
	if !found {
		return 0, false
	}
	f.goal = goal
	return f.m.length(dist), true
}

// mayReach begins a question, and rules out the goals that a search would flood the map to find unreachable.
func (f *Finder) mayReach(from, to board.Cell) bool {
	f.begin(from)
	if !f.m.Joined(from, to) {
		return false
	}
	if len(f.blocked) == 0 {
		return true
	}
	if !f.isOpen(to) {
		return false
	}
	// Blocked cells may ring the goal in. Then a small search back from it runs out of cells.
	const pocket = 64
	s := f.weighted()
	defer s.clear()
	s.spread([]board.Cell{to}, unbounded, true, func(c board.Cell) {
		if c == from || len(s.reached) > pocket {
			s.bound = -1
		}
	})
	return s.bound < 0
}

// AppendSteps adds every cell of the way last found, with both ends. It adds nothing if none was.
func (f *Finder) AppendSteps(cells []board.Cell) []board.Cell { return f.appendWay(cells, false) }

// AppendWaypoints is AppendSteps without the cells inside a straight run on a grid. No run crosses
// the edge of a wrapping board: the cells on both sides of it are waypoints.
func (f *Finder) AppendWaypoints(cells []board.Cell) []board.Cell { return f.appendWay(cells, true) }

func (f *Finder) appendWay(cells []board.Cell, turnsOnly bool) []board.Cell {
	first := len(cells)
	switch {
	case f.goal == board.Nowhere:
	case f.answeredBy == byJumps:
		cells = f.jumper.appendTrail(cells, turnsOnly)
	default:
		cells = f.search.appendTrail(cells, f.goal, turnsOnly)
	}
	slices.Reverse(cells[first:])
	return cells
}

// Spread finds each cell's distance from the nearest source, up to a limit, which may be infinite.
// It lists the cells within the limit, in no set order. Distance then gives theirs.
func (f *Finder) Spread(sources []board.Cell, limit float64) []board.Cell {
	return f.spread(sources, limit, false)
}

// Gather is Spread with distances to the nearest source. They differ where there are costs or one-way links.
func (f *Finder) Gather(sources []board.Cell, limit float64) []board.Cell {
	return f.spread(sources, limit, true)
}

func (f *Finder) spread(sources []board.Cell, limit float64, backward bool) []board.Cell {
	f.begin(sources...)
	if m := f.m; m.cost != nil || m.out != nil || m.corners || m.diagonal != m.straight {
		s := f.weighted()
		s.spread(sources, m.bound(limit), backward, nil)
		return s.reached
	}
	field := f.rings()
	for _, c := range sources {
		field.Seed(c)
	}
	field.Spread(int32(min(f.m.bound(limit), Unreached)))
	return field.Reached()
}

// Distance gives the distance of a cell that Spread, Gather or Nearest listed.
func (f *Finder) Distance(c board.Cell) float64 {
	if f.answeredBy == byRings {
		return float64(int64(f.field.Dist[c]) * f.m.scale)
	}
	return f.m.length(f.search.dist[c])
}

// SortByDistance puts cells that Spread or Gather listed nearest first, with ties in the order of the board.
func (f *Finder) SortByDistance(cells []board.Cell) {
	slices.SortFunc(cells, func(a, b board.Cell) int {
		if f.answeredBy == byRings {
			return cmp.Or(int(f.field.Dist[a]-f.field.Dist[b]), int(a-b))
		}
		return cmp.Or(cmp.Compare(f.search.dist[a], f.search.dist[b]), int(a-b))
	})
}

// Nearest lists the count targets nearest to a cell and within a limit, in the order of SortByDistance.
// Distance then gives theirs, and Choose the way to one.
func (f *Finder) Nearest(from board.Cell, targets []board.Cell, count int, limit float64) []board.Cell {
	f.begin(from)
	s, possible := f.weighted(), 0
	for _, c := range targets {
		if f.flags[c] == 0 && f.m.Joined(from, c) {
			f.flags[c] = isTarget
			possible++
		}
	}
	f.targets = f.targets[:0]
	if count = min(count, possible); count > 0 {
		furthest := int64(0)
		s.spread([]board.Cell{from}, f.m.bound(limit), false, func(c board.Cell) {
			if f.flags[c] == isTarget {
				f.targets, furthest = append(f.targets, c), max(furthest, s.dist[c])
				if len(f.targets) == count {
					s.bound = furthest
				}
			}
		})
	}
	for _, c := range targets {
		f.flags[c] &^= isTarget
	}
	f.SortByDistance(f.targets)
	return f.targets[:max(0, min(count, len(f.targets)))]
}

// SpreadTo is Spread that goes only a margin beyond the furthest target that it can reach. Reached then gives the distances.
func (f *Finder) SpreadTo(sources, targets []board.Cell, margin float64) {
	f.spreadTo(sources, targets, margin, false)
}

// GatherTo is SpreadTo with distances to the nearest source.
func (f *Finder) GatherTo(sources, targets []board.Cell, margin float64) {
	f.spreadTo(sources, targets, margin, true)
}

func (f *Finder) spreadTo(sources, targets []board.Cell, margin float64, backward bool) {
	f.begin(sources...)
	s, left := f.weighted(), 0
	for _, c := range targets {
		if f.flags[c] == 0 && slices.ContainsFunc(sources, func(source board.Cell) bool { return f.m.Joined(source, c) }) {
			f.flags[c] = isTarget
			left++
		}
	}
	if furthest := int64(0); left > 0 {
		s.spread(sources, unbounded, backward, func(c board.Cell) {
			if f.flags[c] == isTarget {
				if furthest, left = max(furthest, s.dist[c]), left-1; left == 0 {
					s.bound = furthest + f.m.bound(margin)
				}
			}
		})
	}
	for _, c := range targets {
		f.flags[c] &^= isTarget
	}
}

// Reached gives the distance of any cell after SpreadTo or GatherTo, or false if it lies beyond where they went.
func (f *Finder) Reached(c board.Cell) (distance float64, reached bool) {
	if dist := f.search.dist[c]; dist >= 0 && dist <= f.search.bound {
		return f.m.length(dist), true
	}
	return 0, false
}

// Work is how many cells the last SpreadTo or GatherTo came to.
func (f *Finder) Work() int { return len(f.search.reached) }

// Choose makes AppendSteps and AppendWaypoints give the way to one of the cells that Nearest listed.
func (f *Finder) Choose(target board.Cell) { f.goal = target }

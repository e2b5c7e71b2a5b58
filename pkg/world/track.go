package world

import "github.com/turnmesh/turnmesh/pkg/board"

// tracker pairs this turn's units, living and fallen, with last turn's.
type tracker struct {
	board  *board.Board
	now    []*Unit
	before []Unit
	was    []int32 // for each of now, its index in before, or Nobody
	is     []int32 // the reverse
}

// track gives each unit its id and its history, and returns the units of last turn that are unaccounted for.
func (m *Memory) track(before []Unit, hasIDs bool, elapsed int32) (missing []*Unit) {
	w := m.World
	t := tracker{board: w.Board, before: before, now: make([]*Unit, 0, len(w.Units)+len(w.Fallen))}
	for _, units := range [][]Unit{w.Units, w.Fallen} {
		for i := range units {
			t.now = append(t.now, &units[i])
		}
	}
	t.was, t.is = nobodies(len(t.now)), nobodies(len(before))
	if hasIDs {
		t.pairByID()
	} else {
		t.pairByPlace(m.expected, m.side)
	}
	for i, u := range t.now {
		if t.was[i] == Nobody {
			if !hasIDs {
				m.nextID++
				u.ID = m.nextID
			}
			continue
		}
		old := &before[t.was[i]]
		u.ID = old.ID
		switch {
		case old.Age > 0:
		case elapsed == 0:
			u.Came, u.Still = old.Came, old.Still
		case u.Cell == old.Cell:
			u.Came, u.Still = old.Cell, min(old.Still+elapsed, MaxAmount)
		default:
			u.Came = old.Cell
		}
	}
	for i := range before {
		if t.is[i] == Nobody {
			missing = append(missing, &before[i])
		}
	}
	return missing
}

func nobodies(n int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = Nobody
	}
	return list
}

func (t *tracker) pair(now, before int32) { t.was[now], t.is[before] = before, now }

func (t *tracker) pairByID() {
	var byID map[int32]int32 // not needed while the units come in the same order as before
	next := 0
	for i, u := range t.now {
		old, known := int32(next), next < len(t.before) && t.before[next].ID == u.ID
		if !known {
			if byID == nil {
				byID = make(map[int32]int32, len(t.before)-next)
				for j := next; j < len(t.before); j++ {
					byID[t.before[j].ID] = int32(j)
				}
			}
			old, known = byID[u.ID]
		}
		if known && t.is[old] == Nobody {
			t.pair(int32(i), old)
			next = int(old) + 1
		}
	}
}

// place is where a unit of some side and type is, in one word so that it hashes quickly.
func place(u *Unit, c board.Cell) uint64 {
	return uint64(c) | uint64(u.Side)<<20 | uint64(u.Type)<<24 | uint64(u.LandsIn)<<32 | uint64(u.Toward)<<44
}

// pairByPlace takes units to be where they were expected. Of the rest, it explains as many as it
// can by single steps, and then those that come out of the fog by the nearest memory.
func (t *tracker) pairByPlace(expected []board.Cell, side int32) {
	at := make(map[uint64]int32, len(t.before))
	for i := len(t.before) - 1; i >= 0; i-- {
		at[place(&t.before[i], expected[i])] = int32(i)
	}
	for i, u := range t.now {
		if old, known := at[place(u, u.Cell)]; known && t.is[old] == Nobody && t.before[old].Age == 0 {
			t.pair(int32(i), old)
		}
	}
	if t.board.IsGraph() {
		return
	}
	tried := nobodies(len(t.before))
	var shift func(now, attempt int32, depth int) bool
	shift = func(now, attempt int32, depth int) bool {
		u := t.now[now]
		for _, displace := range [...]bool{false, true} {
			for _, c := range t.board.Around(u.Cell) {
				old, known := at[place(u, c)]
				if !known || tried[old] == attempt || t.before[old].Age > 0 || (t.is[old] != Nobody) != displace {
					continue
				}
				tried[old] = attempt
				// Our own units went where they were told, so only enemies are moved along to make room.
				if !displace || u.Side != side && depth > 0 && shift(t.is[old], attempt, depth-1) {
					t.pair(now, old)
					return true
				}
			}
		}
		return false
	}
	const longestFile = 12
	for i := range int32(len(t.now)) {
		if t.was[i] == Nobody {
			shift(i, i, longestFile)
		}
	}
	t.pairNearest(side)
}

// pairNearest pairs each unexplained enemy with the nearest memory that could have walked there.
func (t *tracker) pairNearest(side int32) {
	var memories []int32
	for i := range t.before {
		if t.is[i] == Nobody && t.before[i].Age > 0 {
			memories = append(memories, int32(i))
		}
	}
	work := 1 << 20 // on a huge board, the rest are simply taken for new units
	for i, u := range t.now {
		if t.was[i] != Nobody || u.Side == side || work < 0 {
			continue
		}
		work -= len(memories)
		nearest, least := int32(Nobody), int32(forgetAfter)
		for _, m := range memories {
			if old := &t.before[m]; t.is[m] == Nobody && old.Side == u.Side && old.Type == u.Type {
				if steps := t.board.Steps(old.Cell, u.Cell); steps < least && steps <= old.Age+2 {
					nearest, least = m, steps
				}
			}
		}
		if nearest != Nobody {
			t.pair(int32(i), nearest)
		}
	}
}

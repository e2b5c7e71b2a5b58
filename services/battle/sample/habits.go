package sample

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	notesVersion = 2
	mostWatched  = 256
	greatestPull = 8 // bounds a weight
	// noise is the bits of a float, a few parts in 100,000, that would only fill a replay.
	noise = 0xff
)

// tableStarts gives where each table of weights begins; the last entry is their total size.
var tableStarts = func() (starts [len(tableSizes) + 1]int) {
	for i, size := range tableSizes {
		starts[i+1] = starts[i] + size
	}
	return starts
}()

// habits predicts which option an enemy takes: a softmax over the weights of each option's traits.
// It starts from what any careful player does, and learns from every move that it sees.
type habits struct {
	weights  []float32
	evidence []float32 // for each weight, the sum of its squared errors, which slows its learning
	watched  []watched
}

// watched is an enemy's options in one turn, kept until we see which it took.
type watched struct {
	id      int32
	options int
	cells   [rules.MaxOptions]board.Cell
	traits  [rules.MaxOptions]traits
}

func newHabits() *habits {
	size := tableStarts[len(tableSizes)]
	h := &habits{weights: make([]float32, size), evidence: make([]float32, size)}
	caution := [standings]float32{untouched: 0, superior: 0.5, even: -1.5, inferior: -3}
	for worst := range standings {
		for rest := range standings * 4 {
			h.weights[worst*standings*4+rest] = caution[worst]
		}
	}
	return h
}

func (h *habits) chances(options []traits) (chances [rules.MaxOptions]float32) {
	var total float32
	for o := range options {
		var sum float32
		for table, row := range options[o] {
			sum += h.weights[tableStarts[table]+int(row)]
		}
		chances[o] = float32(math.Exp(float64(sum)))
		total += chances[o]
	}
	for o := range options {
		chances[o] /= total
	}
	return chances
}

// learn compares last turn's predictions with where the enemies now are, or fell. It reports
// whether there were any.
func (h *habits) learn(w *world.World, rate float32) bool {
	if len(h.watched) == 0 {
		return false
	}
	now := make(map[int32]board.Cell, len(w.Units))
	for _, u := range slices.Concat(w.Units, w.Fallen) {
		if u.Age == 0 {
			now[u.ID] = u.Cell
		}
	}
	for i := range h.watched {
		seen := &h.watched[i]
		cell, visible := now[seen.id]
		taken := slices.Index(seen.cells[:seen.options], cell)
		if !visible || taken < 0 {
			continue
		}
		chances := h.chances(seen.traits[:seen.options])
		for o := range seen.options {
			miss := float32(flag(o == taken)) - chances[o]
			for table, row := range seen.traits[o] {
				at := tableStarts[table] + int(row)
				h.evidence[at] += miss * miss
				step := rate * miss / float32(math.Sqrt(float64(1+h.evidence[at])))
				h.weights[at] = min(max(h.weights[at]+step, -greatestPull), greatestPull)
			}
		}
	}
	h.watched = h.watched[:0]
	return true
}

// watch notes the options of a fight's enemies, to learn from next turn.
func (h *habits) watch(th *theatre, f *fight) {
	if th.Learning == 0 {
		return
	}
	threats := f.threatCounts()
	for _, i := range f.theirs[:min(len(f.theirs), mostWatched-len(h.watched))] {
		fighter := &f.fighters[i]
		seen := watched{id: th.World.Units[fighter.unit].ID, options: len(fighter.options), traits: th.describe(f, threats, i)}
		for o := range fighter.options {
			seen.cells[o] = fighter.options[o].cell
		}
		h.watched = append(h.watched, seen)
	}
}

// predict deals each enemy's options to the first n lanes, in proportion to their chances. Good
// players advance and retreat together, so in most lanes all are equally bold.
func (h *habits) predict(th *theatre, f *fight, n int, rand *search.Rand) {
	if n == 0 {
		return
	}
	threats, taken := f.threatCounts(), make([]rules.Lanes, f.spots)
	together := n * 2 / 3
	for _, i := range f.theirs {
		options, traits := f.fighters[i].options, th.describe(f, threats, i)
		chances := h.chances(traits[:len(options)])
		order := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}[:len(options)]
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(options[b].closing, options[a].closing) })

		var dealt [rules.MaxOptions]rules.Lanes
		for lane, offset := 0, rand.Float32(); lane < n; lane++ {
			luck := (float32(lane) + offset) / float32(together)
			if lane >= together {
				luck = rand.Float32()
			}
			pick := 0
			for ; pick < len(order)-1 && luck >= chances[order[pick]]; pick++ {
				luck -= chances[order[pick]]
			}
			dealt[order[pick]] |= 1 << lane
		}

		// Where a friend already has the cell, it takes its likeliest free option instead.
		var displaced rules.Lanes
		for o := range options {
			displaced |= dealt[o] & taken[options[o].spot]
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(chances[b], chances[a]) })
		for _, o := range order {
			lanes := (dealt[o] | displaced) &^ taken[options[o].spot]
			displaced &^= lanes
			taken[options[o].spot] |= lanes
			f.Move(i, lanes, o)
		}
	}
}

// notes encodes the habits: a version, the weights with their evidence, then the watched enemies.
func (h *habits) notes() []byte {
	le := binary.LittleEndian
	out := append(make([]byte, 0, 1+8*len(h.weights)+72*len(h.watched)), notesVersion)
	for i := range h.weights {
		out = le.AppendUint32(le.AppendUint32(out, math.Float32bits(h.weights[i])&^noise), math.Float32bits(h.evidence[i])&^noise)
	}
	for i := range h.watched {
		seen := &h.watched[i]
		out = append(le.AppendUint32(out, uint32(seen.id)), byte(seen.options))
		before := board.Cell(0) // as differences, cells take far less room in a replay
		for o, cell := range seen.cells[:seen.options] {
			out, before = append(le.AppendUint32(out, uint32(cell-before)), seen.traits[o][:]...), cell
		}
	}
	return out
}

// readHabits decodes notes. If they are absent or unsound, learning starts afresh.
func readHabits(notes []byte) *habits {
	le, h := binary.LittleEndian, newHabits()
	if len(notes) < 1+8*len(h.weights) || notes[0] != notesVersion {
		return h
	}
	notes = notes[1:]
	for i := range h.weights {
		h.weights[i], h.evidence[i] = math.Float32frombits(le.Uint32(notes)), math.Float32frombits(le.Uint32(notes[4:]))
		if !(h.evidence[i] >= 0 && max(h.weights[i], -h.weights[i]) <= greatestPull) {
			return newHabits()
		}
		notes = notes[8:]
	}
	const optionSize = 4 + len(traits{})
	for len(notes) > 5 && len(h.watched) < mostWatched {
		seen := watched{id: int32(le.Uint32(notes)), options: int(notes[4])}
		if notes = notes[5:]; seen.options > rules.MaxOptions || len(notes) < seen.options*optionSize {
			return newHabits()
		}
		for o, cell := 0, board.Cell(0); o < seen.options; o++ {
			cell += board.Cell(le.Uint32(notes))
			seen.cells[o], seen.traits[o] = cell, traits(notes[4:])
			for table, row := range seen.traits[o] {
				if int(row) >= tableSizes[table] {
					return newHabits()
				}
			}
			notes = notes[optionSize:]
		}
		h.watched = append(h.watched, seen)
	}
	return h
}

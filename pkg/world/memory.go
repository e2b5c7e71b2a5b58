package world

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Memory is what one side knows of a match: what it sees now, and what it saw before.
type Memory struct {
	// World is the side's knowledge. Its units begin with those in view, in the order observed.
	World *World

	catalog  *Catalog
	side     int32
	expected []board.Cell // for each unit, where the last orders should have left it
	nextID   int32

	infers      bool // the map is symmetric, and was not given
	symmetries  []board.Symmetry
	ownsTerrain bool // it has been copied in this turn
}

// NewMemory starts a side's memory from the map that it was given.
func NewMemory(c *Catalog, start *World, side int32) *Memory {
	if c.Fog {
		start.Age = bytes.Repeat([]byte{NeverSeen}, start.Board.Size)
	}
	infers := c.Fog && c.Topology.GetSymmetric() && bytes.Count(start.Terrain, []byte{0}) == len(start.Terrain)
	return &Memory{World: start, catalog: c, side: side, infers: infers}
}

// Observe takes in a turn's sighting, which it keeps. The same turn may be observed again.
func (m *Memory) Observe(s *Sighting) error {
	before := *m.World
	if s.Turn != 0 && s.Turn < before.Turn {
		return fault.At("turn", "%d comes before turn %d, which was already played; start a new match without memory", s.Turn, before.Turn)
	}
	// An engine that was given up on may still be reading the last turn's slices, so none is changed.
	w := m.World
	if m.ownsTerrain = false; len(s.Ground) > 0 {
		m.ownTerrain()
	}
	w.Populate(s)
	w.Seat(m.side)
	elapsed := min(w.Turn-before.Turn, LongAgo)
	if m.catalog.Fog {
		w.Age = aged(before.Age, uint8(elapsed))
		m.catalog.Look(w, m.side, w.Age)
	}
	missing := m.track(before.Units, s.HasIDs, elapsed)
	if m.catalog.Fog {
		m.rememberUnits(missing, before.Stats, elapsed)
		m.rememberSites(before.Sites, elapsed)
		w.Seat(int32(len(before.Sides) - 1)) // what is remembered may belong to a side that is out of sight
	}
	if m.infers {
		m.inferFromSymmetry(m.settleNewGround(before.Age, s.Ground))
	}
	m.Expect(nil)
	return nil
}

// ownTerrain makes the terrain safe to change.
func (m *Memory) ownTerrain() {
	if !m.ownsTerrain {
		m.World.Terrain, m.ownsTerrain = slices.Clone(m.World.Terrain), true
	}
}

// Expect records the turn's orders, by which units without ids are recognised next turn.
func (m *Memory) Expect(orders []Order) {
	m.expected = make([]board.Cell, len(m.World.Units))
	for i := range m.World.Units {
		m.expected[i] = m.World.Units[i].Cell
	}
	for i := range orders {
		if move := orders[i].Find(Move); move != nil {
			m.expected[orders[i].Unit] = move.Cell
		}
	}
}

// settleNewGround replaces guesses with the truth, and lists the cells known for the first time.
func (m *Memory) settleNewGround(ageBefore []uint8, told []Ground) (fresh []board.Cell) {
	w := m.World
	for _, g := range told {
		w.Age[g.Cell] = min(w.Age[g.Cell], LongAgo)
	}
	fresh = make([]board.Cell, 0, max(bytes.Count(ageBefore, []byte{NeverSeen})-bytes.Count(w.Age, []byte{NeverSeen}), 0))
	before, now, c := ageBefore, w.Age, board.Cell(0)
	for ; len(now) >= 8 && len(before) >= 8; before, now, c = before[8:], now[8:], c+8 {
		for lifted := neverSeen(before) &^ neverSeen(now); lifted != 0; lifted &= lifted - 1 {
			fresh = append(fresh, c+board.Cell(bits.TrailingZeros64(lifted)/8))
		}
	}
	for i := range now {
		if now[i] != NeverSeen && before[i] == NeverSeen {
			fresh = append(fresh, c+board.Cell(i))
		}
	}
	if len(fresh) > 0 && len(m.symmetries) > 0 {
		m.ownTerrain()
		for _, c := range fresh {
			w.Terrain[c] = 0
		}
		for _, g := range told {
			w.Terrain[g.Cell] = g.Terrain
		}
	}
	return fresh
}

// eachByte has the lowest bit of each of a word's bytes.
const eachByte = 0x0101010101010101

// neverSeen has the highest bit of each of the first eight ages that is NeverSeen.
func neverSeen(ages []uint8) uint64 { return allOnes(binary.LittleEndian.Uint64(ages)) }

func allOnes(word uint64) uint64 { return (word&(0x7f*eachByte) + eachByte) & word & (0x80 * eachByte) }

func aged(ages []uint8, elapsed uint8) []uint8 {
	out, c := make([]uint8, len(ages)), 0
	for ; elapsed == 1 && c+8 <= len(ages); c += 8 {
		word := binary.LittleEndian.Uint64(ages[c:])
		oldest := allOnes(word|eachByte) >> 7 // LongAgo and NeverSeen stay as they are
		binary.LittleEndian.PutUint64(out[c:], word+eachByte-oldest)
	}
	for ; c < len(ages); c++ {
		if out[c] = ages[c]; ages[c] != NeverSeen {
			out[c] = uint8(min(max(int(ages[c])+int(elapsed), 1), LongAgo)) // the view can shrink within a turn, when it is asked again
		}
	}
	return out
}

// forgetAfter is the age at which a unit that can move is no longer thought to be where it was seen.
const forgetAfter = 40

// rememberUnits keeps the enemies that have gone out of sight rather than died.
func (m *Memory) rememberUnits(missing []*Unit, stats []Stats, elapsed int32) {
	w := m.World
	if len(missing) > 0 {
		w.Units = append(make([]Unit, 0, len(w.Units)+len(missing)), w.Units...) // room for them all, and no more
	}
	for _, last := range missing {
		u := *last
		immobile := m.catalog.Units[u.Type].Immobile
		u.Age, u.Came, u.Active = min(max(u.Age+elapsed, 1), LongAgo), board.Nowhere, 0
		if m.catalog.SeesFor(m.side, u.Side) || u.Age > forgetAfter && !immobile || len(w.Units) >= 2*MaxUnits {
			continue
		}
		if w.InView(u.Cell) {
			around := w.Board.Around(u.Cell)
			hiding := slices.IndexFunc(around, func(c board.Cell) bool {
				return !w.InView(c) && !m.catalog.Legend[w.Terrain[c]].GetBlocks()
			})
			if hiding < 0 || immobile {
				continue
			}
			u.Cell, u.Still = around[hiding], 0
		}
		if u.Own != 0 {
			w.Stats = append(w.Stats, stats[u.Own-1])
			u.Own = int32(len(w.Stats))
		}
		w.Units = append(w.Units, u)
	}
}

// rememberSites keeps the sites that are out of sight. A game may also show them, and then it is right.
func (m *Memory) rememberSites(before []Site, elapsed int32) {
	w := m.World
	shown := make(map[board.Cell]bool)
	for i := range w.Sites {
		if c := w.Sites[i].Cell; !w.InView(c) {
			shown[c] = true
		}
	}
	for _, site := range before {
		if w.InView(site.Cell) || shown[site.Cell] || len(w.Sites) >= 2*MaxSites {
			continue
		}
		if m.catalog.SeesFor(m.side, site.Side) && m.catalog.Sites[site.Type].Sees {
			site.Side = Nobody // it would be in view if it were still ours
		}
		if site.Age != NeverSeen {
			site.Age = min(max(site.Age+elapsed, 1), LongAgo)
		}
		w.Sites = append(w.Sites, site)
	}
}

// Save writes the memory's part of a message. The message shares its storage.
func (m *Memory) Save(out *api.Memory) {
	out.World, out.NextId, out.Symmetries = m.World.Pack(), m.nextID, PackRows(m.symmetries)
	out.Expected = make([]int32, len(m.expected))
	for i, c := range m.expected {
		out.Expected[i] = int32(c)
	}
}

// Restore replaces the memory with a saved one of the same match.
func (m *Memory) Restore(in *api.Memory) error {
	w, err := m.catalog.Unpack(m.World.Board, in.GetWorld())
	if err != nil {
		return fault.In("world", err)
	}
	expected := make([]board.Cell, len(in.GetExpected()))
	for i, c := range in.GetExpected() {
		expected[i] = board.Cell(c)
	}
	if len(expected) != len(w.Units) || slices.ContainsFunc(expected, func(c board.Cell) bool { return !w.Board.Has(c) }) {
		return fault.At("expected", "it does not fit the units")
	}
	symmetries, err := UnpackRows[board.Symmetry]("symmetries", in.GetSymmetries(), mostSymmetries)
	if err != nil || slices.ContainsFunc(symmetries, func(s board.Symmetry) bool { return !w.Board.Allows(s) }) {
		return fault.At("symmetries", "they do not fit the board")
	}
	m.World, m.expected, m.nextID, m.symmetries = w, expected, in.GetNextId(), symmetries
	return nil
}

package rules

import (
	"slices"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Dice is the source of chance. A *rand.Rand is one.
type Dice interface {
	IntN(n int) int
}

// Stepper plays turns. It keeps its working storage, so after the first few it does not allocate.
// It is for one goroutine.
type Stepper struct {
	// Razed lists the sites that the last turn destroyed.
	Razed []world.Site
	// Paused is set when a surprise stopped a side's orders short. Its turn goes on, and it is to be asked again.
	Paused bool
	// Undefeated keeps every side taking turns whatever the defeats say, for playing out part of a game.
	Undefeated bool

	rules  *Rules
	world  *world.World
	orders []world.Order
	dice   Dice
	nextID int32

	standing []int32 // for each cell, 1 + the index of the live unit on it; valid during a phase
	placed   []board.Cell
	cells    []board.Cell
	numbers  []int32
	pairs    [][2]int32
	stacks   stackIndex
	queue    []queued
	battle   *Battle
	told     []uint8 // for each unit, a bit for each kind of action that it was given

	barred     []board.Cell // under sites that block, in order
	barsListed bool         // since the last locate

	// Where sides take turns.
	side     int32
	sameTurn bool // the turn's number is not to rise
	theatres [2]*Theatre

	// In a rehearsal, which plays one side's orders to judge them: why each was refused.
	faults  []error
	refused bool
}

// NewStepper makes a stepper for these rules.
func (r *Rules) NewStepper() *Stepper { return &Stepper{rules: r} }

// Step plays one turn in place, with the orders of all sides, which should have passed Screen.
// With nil dice nothing appears at random. Indexes of units change: the dead move to w.Fallen.
func (s *Stepper) Step(w *world.World, orders []world.Order, dice Dice) {
	s.begin(w, orders, dice)
	for _, p := range s.rules.phases {
		p.run(s)
	}
	s.dropEmptied()
	w.Bury()
	if !s.sameTurn {
		w.Turn++
	}
}

func (s *Stepper) begin(w *world.World, orders []world.Order, dice Dice) {
	s.world, s.orders, s.dice = w, orders, dice
	s.Razed, w.Fallen = s.Razed[:0], w.Fallen[:0]
	for i := range w.Units {
		s.nextID = max(s.nextID, w.Units[i].ID+1)
	}
	if s.rules.cools {
		s.rules.cool(w)
	}
}

// locate indexes the live units by cell, for unitAt. Of several on a cell, the last is kept.
func (s *Stepper) locate() {
	s.vacate()
	s.placed, s.barsListed = slices.Grow(s.placed, len(s.world.Units)), false
	if s.standing == nil {
		s.standing = *emptyBoards.Get().(*[]int32)
	}
	if len(s.standing) < s.world.Board.Size {
		s.standing = make([]int32, s.world.Board.Size)
	}
	for i := range s.world.Units {
		if u := &s.world.Units[i]; u.Health > 0 && (u.Age == 0 || s.rules.SideTurn == nil) {
			s.place(int32(i))
		}
	}
}

func (s *Stepper) vacate() {
	for _, c := range s.placed {
		s.standing[c] = 0
	}
	s.placed = s.placed[:0]
}

// emptyBoards holds lists of zeros for Stepper.standing, which on a large board is most of what a stepper allocates.
var emptyBoards = sync.Pool{New: func() any { return new([]int32) }}

// Release gives the stepper's storage back for reuse. It is never required.
func (s *Stepper) Release() {
	if s != nil && s.standing != nil {
		s.vacate()
		emptyBoards.Put(new(s.standing))
		s.standing = nil
	}
}

func (s *Stepper) place(unit int32) {
	c := s.world.Units[unit].Cell
	s.standing[c] = unit + 1
	s.placed = append(s.placed, c)
}

// unitAt gives the index of the unit on a cell as of the last locate, or world.Nobody.
func (s *Stepper) unitAt(c board.Cell) int32 { return s.standing[c] - 1 }

// enlist adds a new unit with the next id. It follows a locate.
func (s *Stepper) enlist(side, unitType int32, at board.Cell) {
	s.world.Units = append(s.world.Units, s.rules.NewUnit(s.nextID, side, unitType, at))
	s.nextID++
	s.place(int32(len(s.world.Units) - 1))
}

// zeroed gives n zeros, valid until the next call.
func (s *Stepper) zeroed(n int) []int32 {
	s.numbers = slices.Grow(s.numbers[:0], n)[:n]
	clear(s.numbers)
	return s.numbers
}

package ants

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// chance makes a match's random choices. A recording can stand in for it.
type chance interface {
	// placeFood adds the opening food before turn 1, and each turn's food after it.
	placeFood(w *world.World)
	// breakTies orders the sites, which decides between hills that have been unused equally long.
	breakTies(w *world.World)
}

// supply deals food as the contest does: in symmetric sets, from a shuffled deck.
type supply struct {
	m       *Map
	random  *rand.Rand
	deck    deck
	pending []board.Cell // paid for, and waiting for the square to be free

	// Each turn adds income to the balance, and one food costs price.
	income, price, balance int
}

// deck is sets of squares that look alike to all players.
type deck struct {
	sets, left [][]board.Cell
}

func newSupply(m *Map, random *rand.Rand) (*supply, error) {
	symmetry := m.symmetry(random)
	if symmetry == nil {
		return nil, errors.New("the map is not symmetric; make it look the same from each player's hills, after a shift, turn or mirror")
	}
	between := func(low, high int) int { return low + random.IntN(high-low+1) }
	s := &supply{m: m, random: random, income: between(5, 11) * m.Players, price: between(19, 37)}
	s.deck.sets = foodSets(m, symmetry)
	visible := between(3, 5) * m.Players
	s.spend(&deck{sets: nearHills(m, s.deck.sets)}, visible)
	s.spend(&s.deck, bytes.Count(m.Terrain, []byte{land})/between(75, 175)-visible)
	return s, nil
}

// foodSets groups the squares with their images. Water is kept: its food is paid for and lost.
func foodSets(m *Map, symmetry group) (sets [][]board.Cell) {
	taken := make([]bool, m.Board.Size)
	for _, site := range m.Hills {
		taken[site.Cell] = true
	}
	for c := range board.Cell(m.Board.Size) {
		if taken[c] {
			continue
		}
		set := symmetry.images(m.Board, c)
		for _, image := range set {
			taken[image] = true
		}
		if !slices.ContainsFunc(set, func(image board.Cell) bool { return m.Board.Squared(c, image) == 1 }) {
			sets = append(sets, set)
		}
	}
	return sets
}

// nearHills keeps the full sets that an ant can walk to without leaving its hill's view.
func nearHills(m *Map, sets [][]board.Cell) [][]board.Cell {
	near := make([]bool, m.Board.Size)
	for _, home := range m.hillsOf(0) {
		inView := bytes.Repeat([]byte{water}, m.Board.Size)
		for _, c := range m.Board.AppendWithin(nil, home, board.Radius{Squared: int32(contest.viewRadius2)}) {
			inView[c] = m.Terrain[c]
		}
		steps := walk(m.Board, inView, home)
		for _, c := range steps.Reached() {
			near[c] = true
		}
		steps.Release()
	}
	return slices.DeleteFunc(slices.Clone(sets), func(set []board.Cell) bool {
		return len(set) < m.Players || !slices.ContainsFunc(set, func(c board.Cell) bool { return near[c] })
	})
}

// spend deals sets while the amount covers the next, and gives what they cost.
func (s *supply) spend(d *deck, amount int) (spent int) {
	for len(d.sets) > 0 {
		if len(d.left) == 0 {
			d.left = d.sets
			shuffle(s.random, d.left)
		}
		set := d.left[0]
		if spent+len(set) > amount {
			break
		}
		spent += len(set)
		d.left = d.left[1:]
		if s.m.Terrain[set[0]] == land {
			s.pending = append(s.pending, set...)
		}
	}
	return spent
}

func (s *supply) placeFood(w *world.World) {
	if w.Turn > 1 {
		s.balance += s.income
		s.balance -= s.price * s.spend(&s.deck, s.balance/s.price)
	}
	s.pending = slices.DeleteFunc(s.pending, func(c board.Cell) bool {
		free := !slices.ContainsFunc(w.Units, func(u world.Unit) bool { return u.Cell == c }) &&
			!slices.ContainsFunc(w.Sites, func(site world.Site) bool { return site.Cell == c })
		if free {
			w.Sites = append(w.Sites, world.Site{Type: food, Side: world.Nobody, Cell: c})
		}
		return free
	})
}

func (s *supply) breakTies(w *world.World) { shuffle(s.random, w.Sites) }

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// Package choose picks among named candidates, such as strategies or builds, by playing each forward.
// What it learns travels in the planner's notes, so evidence builds up and the choice is steady.
package choose

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/search"
)

const (
	version  = 1
	header   = 3 // the version, the number of candidates and the choice
	maxScore = 1e9
	// freshness is the share of a running score that comes from the latest turn.
	freshness = 0.35
)

// Standing is how the candidates compare so far.
type Standing struct {
	// Choice is the candidate to follow. Until playouts say otherwise, it is the first.
	Choice int

	names  []string
	scores []float32 // running means, each relative to its round's mean
}

// Playout advances a candidate's playout by one iteration, starting one if none is under way.
// It is called for the same candidate until it reports done, with a score; more is better.
// In a round every candidate should meet the same opponent and dice.
type Playout func(candidate, round int) (score float32, done bool)

// Recall reads the standing of 1 to 255 candidates from the front of notes, and gives the bytes
// that follow it. Notes that do not fit are a fresh start.
func Recall(names []string, notes []byte) (s *Standing, rest []byte) {
	s = &Standing{names: names, scores: make([]float32, len(names))}
	size := header + 4*len(names)
	if len(notes) < size || notes[0] != version || int(notes[1]) != len(names) || notes[2] >= notes[1] {
		return s, nil
	}
	for i := range s.scores {
		s.scores[i] = math.Float32frombits(binary.LittleEndian.Uint32(notes[header+4*i:]))
		if sound := math.Abs(float64(s.scores[i])) <= maxScore; !sound {
			clear(s.scores)
			return s, nil
		}
	}
	s.Choice = int(notes[2])
	return s, notes[size:]
}

// Forget goes back to the first candidate, with no scores.
func (s *Standing) Forget() {
	s.Choice = 0
	clear(s.scores)
}

// Notes writes the standing for Recall. Other notes may be appended to it.
func (s *Standing) Notes() []byte {
	notes := []byte{version, byte(len(s.names)), byte(s.Choice)}
	for _, score := range s.scores {
		notes = binary.LittleEndian.AppendUint32(notes, math.Float32bits(score))
	}
	return notes
}

// Compare spends a budget on rounds of playouts, one for each candidate. Only whole rounds count.
// The choice changes when another candidate's running score leads it by more than loyalty.
// Each core in use plays rounds of its own, by a Playout that newPlayout makes before any is begun.
func (s *Standing) Compare(budget *search.Budget, loyalty float32, newPlayout func() Playout) {
	lanes := make([]*lane, budget.Copies(1))
	for i := range lanes {
		lanes[i] = &lane{play: newPlayout(), latest: make([]float32, len(s.names)), sums: make([]float32, len(s.names))}
	}
	budget.Run(slices.Repeat([]int{1}, len(lanes)), func(i int) { lanes[i].step(i, len(lanes)) })
	sums, rounds := make([]float32, len(s.names)), 0
	for _, l := range lanes {
		for i, sum := range l.sums {
			sums[i] += sum
		}
		rounds += l.rounds
	}
	if rounds == 0 {
		return
	}
	for i, sum := range sums {
		s.scores[i] += float32(freshness * (sum/float32(rounds) - s.scores[i]))
	}
	if best := slices.Max(s.scores); best > s.scores[s.Choice]+loyalty {
		s.Choice = slices.Index(s.scores, best)
	}
}

// lane plays every nth round.
type lane struct {
	play              Playout
	latest, sums      []float32
	candidate, rounds int
}

func (l *lane) step(first, n int) {
	score, done := l.play(l.candidate, first+n*l.rounds)
	if !done {
		return
	}
	l.latest[l.candidate] = score
	if l.candidate++; l.candidate == len(l.latest) {
		addRound(l.sums, l.latest)
		l.candidate, l.rounds = 0, l.rounds+1
	}
}

// addRound takes out what the candidates share, which is the position's merit and not theirs.
func addRound(sums, scores []float32) {
	var total float32
	for _, score := range scores {
		total += score
	}
	for i, score := range scores {
		sums[i] += score - total/float32(len(scores))
	}
}

// Strategy names the choice and its lead over the best other candidate.
// The lead is below 0 while loyalty keeps a choice that is slightly behind.
func (s *Standing) Strategy() *api.Strategy {
	strategy := &api.Strategy{Name: s.names[s.Choice]}
	if others := slices.Delete(slices.Clone(s.scores), s.Choice, s.Choice+1); len(others) > 0 {
		strategy.Margin = s.scores[s.Choice] - slices.Max(others)
	}
	return strategy
}

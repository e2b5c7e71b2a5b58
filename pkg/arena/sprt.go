package arena

import (
	"fmt"
	"math"
	"slices"
)

// A sequential test's verdicts.
const (
	Undecided = "undecided"
	Passed    = "passed" // the score is Upper or more, rather than Lower
	Failed    = "failed"
)

// SPRTBound is the log-likelihood ratio at which either verdict is wrong one time in twenty.
var SPRTBound = math.Log(0.95 / 0.05)

// SPRT is a sequential probability ratio test between two scores. It takes a round's matches as one
// sample, which cancels the luck of the map and of the seat.
type SPRT struct {
	Lower   float64 `json:"lower"`
	Upper   float64 `json:"upper"`
	Rounds  int     `json:"rounds"`
	LLR     float64 `json:"llr"`
	Verdict string  `json:"verdict"`

	tallies []tally
}

// tally counts the rounds that had one score.
type tally struct{ score, rounds float64 }

// NewSPRT starts a test.
func NewSPRT(lower, upper float64) (*SPRT, error) {
	if lower > 0 && lower < upper && upper < 1 {
		return &SPRT{Lower: lower, Upper: upper, Verdict: Undecided}, nil
	}
	return nil, fmt.Errorf("%v,%v: give two rising scores between 0 and 1, such as 0.5,0.55", lower, upper)
}

// Add takes a round's mean score.
func (t *SPRT) Add(score float64) {
	t.Rounds++
	if i := slices.IndexFunc(t.tallies, func(seen tally) bool { return seen.score == score }); i >= 0 {
		t.tallies[i].rounds++
	} else {
		t.tallies = append(t.tallies, tally{score, 1})
	}
	switch t.LLR = t.misfit(t.Lower) - t.misfit(t.Upper); {
	case t.LLR >= SPRTBound:
		t.Verdict = Passed
	case t.LLR <= -SPRTBound:
		t.Verdict = Failed
	}
}

// misfit is the log-likelihood lost by holding that scores have a given mean, whatever their
// distribution from 0 to 1. It is the peak of a concave function of one multiplier, found by bisection.
// A normal approximation would pass too often near a score of 1.
func (t *SPRT) misfit(mean float64) (lost float64) {
	low, high := -1/(1-mean), 1/mean
	for range 30 {
		middle, slope := (low+high)/2, 0.0
		for _, seen := range t.tallies {
			slope += seen.rounds * (seen.score - mean) / (1 + middle*(seen.score-mean))
		}
		if slope > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	for _, seen := range t.tallies {
		lost += seen.rounds * math.Log1p((low+high)/2*(seen.score-mean))
	}
	return lost
}

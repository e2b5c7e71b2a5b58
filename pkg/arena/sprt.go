package arena

import (
	"fmt"
	"math"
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

	sum, squares float64
}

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
	t.sum += score
	t.squares += score * score
	// The scores are taken as normal, with the variance that best fits each hypothesis. One imagined
	// round of the greatest variance keeps a few like results from deciding the test.
	n := float64(t.Rounds)
	scatter := func(mean float64) float64 { return t.squares - 2*mean*t.sum + n*mean*mean + 0.25 }
	switch t.LLR = n / 2 * math.Log(scatter(t.Lower)/scatter(t.Upper)); {
	case t.LLR >= SPRTBound:
		t.Verdict = Passed
	case t.LLR <= -SPRTBound:
		t.Verdict = Failed
	}
}

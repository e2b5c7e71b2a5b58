package arena

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/search"
)

// Knob is one parameter being fitted.
type Knob struct {
	Engine string  `json:"engine"`
	Name   string  `json:"name"`
	Start  float64 `json:"start"`
	Value  float64 `json:"value"`

	low, high float64
}

// nudge is how far a trial moves the knob. Its distance from 0 or from a bound gives its scale, since
// a decay of 0.98 is far more delicate than its range suggests.
func (k *Knob) nudge() float64 {
	nudge := (k.high - k.low) / 5
	for _, scale := range []float64{0.3 * math.Abs(k.Start), 0.4 * (k.Start - k.low), 0.4 * (k.high - k.Start)} {
		if scale > 0 {
			nudge = min(nudge, scale)
		}
	}
	return nudge
}

func (k *Knob) moved(nudges float64) float64 {
	return min(max(k.Value+nudges*k.nudge(), k.low), k.high)
}

// spsa is simultaneous perturbation stochastic approximation: each step nudges every knob up or down
// at random, sets that against the opposite nudges, and moves towards the better.
type spsa struct {
	knobs  []Knob
	steps  int
	rate   float64
	random search.Rand

	step    int
	signs   []float64
	squares float64 // of the advantages so far, whose scale depends on the game
}

// trial gives the next two settings to compare.
func (s *spsa) trial() (plus, minus []float64) {
	s.signs = s.signs[:0]
	for i := range s.knobs {
		sign := float64(2*s.random.IntN(2) - 1)
		s.signs = append(s.signs, sign)
		plus, minus = append(plus, s.knobs[i].moved(sign)), append(minus, s.knobs[i].moved(-sign))
	}
	return plus, minus
}

// learn takes how much better plus did than minus.
func (s *spsa) learn(advantage float64) {
	s.step++
	if s.squares += advantage * advantage; advantage == 0 {
		return
	}
	// At rate 1, luck alone moves a knob by about one nudge in a whole run, however long. Steps shrink towards the end.
	gain := s.rate * (1.6 - 1.3*float64(s.step)/float64(s.steps)) / math.Sqrt(float64(s.steps))
	stride := gain * advantage / math.Sqrt(s.squares/float64(s.step))
	for i, sign := range s.signs {
		s.knobs[i].Value = s.knobs[i].moved(stride * sign)
	}
}

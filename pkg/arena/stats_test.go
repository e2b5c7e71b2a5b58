package arena

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/pkg/search"
)

func TestSPRTKeepsItsErrorRate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ lower, upper, draws float64 }{{0.5, 0.6, 0}, {0.5, 0.55, 0.8}, {0.7, 0.8, 0.2}, {0.85, 0.95, 0}} {
		for i, truth := range []float64{c.lower, c.upper} {
			wrong := []string{Passed, Failed}[i]
			game := func() float64 {
				switch roll := random.Float64(); {
				case roll < c.draws:
					return 0.5
				case roll < truth+c.draws/2:
					return 1
				}
				return 0
			}
			const runs = 500
			mistakes := 0
			for range runs {
				test, _ := NewSPRT(c.lower, c.upper)
				for test.Verdict == Undecided {
					test.Add((game() + game()) / 2)
				}
				if test.Verdict == wrong {
					mistakes++
				}
			}
			if mistakes > runs*8/100 {
				t.Errorf("%+v, true score %v: %d of %d verdicts were wrong", c, truth, mistakes, runs)
			}
		}
	}
}

func TestSPSAClimbsThroughNoise(t *testing.T) {
	best := []float64{16, 0.96, 3}
	knobs := []Knob{{Start: 10, Value: 10, low: 1, high: 100}, {Start: 0.98, Value: 0.98, low: 0.5, high: 1}, {Start: 3, Value: 3, high: 3}}
	loss := func(values []float64) (total float64) {
		for i, value := range values {
			total += math.Pow((value-best[i])/knobs[i].nudge(), 2)
		}
		return total
	}
	before := loss([]float64{10, 0.98, 3})
	s := &spsa{knobs: knobs, steps: 500, rate: 1, random: search.NewRand(1, 0)}
	random := rand.New(rand.NewPCG(1, 2))
	for range s.steps {
		plus, minus := s.trial()
		s.learn(0.01*(loss(minus)-loss(plus)) + 0.35*random.NormFloat64()) // as noisy as a pair of games
	}
	if after := loss([]float64{knobs[0].Value, knobs[1].Value, knobs[2].Value}); after > before/5 || knobs[2].Value > 3 {
		t.Errorf("the loss went from %.2f to %.2f: %+v", before, after, knobs)
	}
}

func TestLatenciesOfTwoMatchesAddUp(t *testing.T) {
	var halves [2]Conduct
	for n := range 1001 {
		halves[n%2].note(nil, time.Duration(n)*time.Millisecond, 900*time.Millisecond)
	}
	halves[0].Add(&halves[1])
	got := halves[0].Latencies()[WholeTurn]
	if got.Calls != 1001 || got.Mean != 500 || got.Max != 1000 || math.Abs(got.Median-500) > 5 || math.Abs(got.P99-990) > 10 || halves[0].Late != 100 {
		t.Errorf("got %+v, and %d late", got, halves[0].Late)
	}
}

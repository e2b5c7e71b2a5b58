package choose

import (
	"math"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/search"
)

var names = []string{"wait", "raid", "storm"}

// turn compares candidates whose playouts take two iterations, and passes the result through notes.
func turn(t *testing.T, notes []byte, iterations int64, scores ...float32) *Standing {
	t.Helper()
	s, _ := Recall(names, notes)
	s.Compare(search.NewBudget(t.Context(), &api.Allowance{Iterations: iterations}), 1, func() Playout {
		begun := false
		return func(candidate, _ int) (float32, bool) {
			begun = !begun
			return scores[candidate], !begun
		}
	})
	s, _ = Recall(names, s.Notes())
	return s
}

func TestAClearLeaderIsChosenWithItsMargin(t *testing.T) {
	got := turn(t, nil, 12, 100, 120, 110).Strategy()
	if got.GetName() != "raid" || math.Abs(float64(got.GetMargin())-10*freshness) > 1e-4 {
		t.Errorf("got %v", got)
	}
}

func TestLanesShareOutTheRounds(t *testing.T) {
	compare := func(counts ...int64) []float32 {
		s, _ := Recall(names, nil)
		s.Compare(search.NewBudget(t.Context(), &api.Allowance{Repeat: counts}), 1, func() Playout {
			return func(candidate, round int) (float32, bool) { return float32(3 * candidate * round * round), true }
		})
		return s.scores
	}
	if one, two := compare(12), compare(6, 7); one[2] == 0 || !slices.Equal(one, two) {
		t.Errorf("four rounds gave %v in one lane, and %v in two", one, two)
	}
}

func TestAnUnfinishedRoundDoesNotCount(t *testing.T) {
	if got := turn(t, nil, 5, 0, 100, 0).Strategy(); got.GetName() != "wait" || got.GetMargin() != 0 {
		t.Errorf("got %v", got)
	}
}

func TestNoiseDoesNotFlipTheChoiceButALastingLeadDoes(t *testing.T) {
	s, _ := Recall(names, nil)
	for i := range 20 {
		if s = turn(t, s.Notes(), 6, 0, float32(4*(i%2)-2), -5); s.Choice != 0 {
			t.Fatalf("noise changed the choice on turn %d", i)
		}
	}
	for range 5 {
		s = turn(t, s.Notes(), 6, 0, 2, -5)
	}
	if s.Choice != 1 {
		t.Errorf("a lasting lead left the choice at %v", s.Strategy())
	}
}

func TestOtherNotesFollow(t *testing.T) {
	s, rest := Recall(names, append(turn(t, nil, 6, 0, 0, 9).Notes(), "more"...))
	if s.Choice != 2 || string(rest) != "more" {
		t.Errorf("got choice %d and %q", s.Choice, rest)
	}
}

func FuzzRecall(f *testing.F) {
	f.Add([]byte{version, 3, 2, 0, 0, 0, 0, 0, 0, 0x80, 0x3f, 0, 0, 0, 0})
	f.Add([]byte{version, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0})
	f.Add([]byte{version, 3, 1, 0, 0, 0xc0, 0x7f, 0, 0, 0, 0, 0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, notes []byte) {
		s, _ := Recall(names, notes)
		if margin := float64(s.Strategy().GetMargin()); math.IsNaN(margin) || math.IsInf(margin, 0) {
			t.Errorf("the margin is %v", margin)
		}
	})
}

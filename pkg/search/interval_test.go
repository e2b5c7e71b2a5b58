package search_test

import (
	"math"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/search"
)

func TestInterval(t *testing.T) {
	for _, c := range [][4]float64{{0.75, 100, 0.657, 0.825}, {1, 10, 0.722, 1}, {0, 10, 0, 0.278}} {
		if low, high := search.Interval(c[0], int(c[1])); math.Abs(low-c[2]) > 0.001 || math.Abs(high-c[3]) > 0.001 {
			t.Errorf("%v of %v: got %.3f to %.3f", c[0], c[1], low, high)
		}
	}
}

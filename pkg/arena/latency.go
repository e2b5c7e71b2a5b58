package arena

import (
	"maps"
	"math"
	"slices"
	"time"
)

// Latency sums up how long some calls took, in milliseconds. The percentiles are right to 1%.
type Latency struct {
	Calls  int     `json:"calls"`
	Mean   float64 `json:"mean_ms"`
	Median float64 `json:"median_ms"`
	P99    float64 `json:"p99_ms"`
	Max    float64 `json:"max_ms"`
}

// binWidth is the logarithm of the ratio between neighbouring bins.
const binWidth = 0.02

// histogram counts times in bins, so that a long series takes no more memory than a short one.
type histogram struct {
	bins           map[int]int
	count          int
	total, longest time.Duration
}

func (h *histogram) note(took time.Duration) {
	h.bins[int(math.Round(math.Log(float64(max(took, 1)))/binWidth))]++
	h.count, h.total, h.longest = h.count+1, h.total+took, max(h.longest, took)
}

func (h *histogram) add(other *histogram) {
	for bin, count := range other.bins {
		h.bins[bin] += count
	}
	h.count, h.total, h.longest = h.count+other.count, h.total+other.total, max(h.longest, other.longest)
}

func (h *histogram) percentile(percent int) time.Duration {
	below := (h.count - 1) * percent / 100
	for _, bin := range slices.Sorted(maps.Keys(h.bins)) {
		if below -= h.bins[bin]; below < 0 {
			return min(time.Duration(math.Exp(float64(bin)*binWidth)), h.longest)
		}
	}
	return 0
}

func (h *histogram) latency() Latency {
	return Latency{
		Calls: h.count, Mean: milliseconds(h.total / time.Duration(h.count)),
		Median: milliseconds(h.percentile(50)), P99: milliseconds(h.percentile(99)), Max: milliseconds(h.longest),
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

package assign_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/assign"
)

func bestByTrial(offers []map[int32]float64, taken map[int32]bool) float64 {
	if len(offers) == 0 {
		return 0
	}
	best := math.Inf(-1)
	for job, gain := range offers[0] {
		if !taken[job] {
			taken[job] = true
			best = max(best, gain+bestByTrial(offers[1:], taken))
			taken[job] = false
		}
	}
	return best
}

func TestSolveFindsTheGreatestTotal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		problem := assign.NewProblem(2, 1)
		offers := make([]map[int32]float64, 1+random.IntN(7))
		for worker := range offers {
			problem.AddWorker()
			offers[worker] = map[int32]float64{}
			for _, job := range []int32{int32(worker), random.Int32N(9), random.Int32N(9), random.Int32N(9)} {
				if _, listed := offers[worker][job]; !listed {
					offers[worker][job] = float64(random.IntN(9) - 4)
					problem.Offer(job, offers[worker][job])
				}
			}
		}
		total, taken := 0.0, map[int32]bool{}
		for worker, job := range problem.Solve() {
			gain, offered := offers[worker][job]
			if !offered || taken[job] {
				t.Fatalf("worker %d got job %d of %v", worker, job, offers)
			}
			total, taken[job] = total+gain, true
		}
		if want := bestByTrial(offers, map[int32]bool{}); total != want {
			t.Fatalf("total %v, want %v, for %v", total, want, offers)
		}
	}
}

func TestAWorkerWithNoJobLeftGetsNone(t *testing.T) {
	problem := assign.NewProblem(2, 1)
	for range 2 {
		problem.AddWorker()
		problem.Offer(7, 1)
	}
	if jobs := problem.Solve(); jobs[0] != 7 || jobs[1] != assign.None {
		t.Errorf("got %v", jobs)
	}
}

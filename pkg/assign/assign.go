// Package assign matches workers to jobs for the greatest total gain, when each has few offers.
package assign

import (
	"math"
	"math/bits"
)

// None is the job of a worker for whom no job is left.
const None = -1

// Problem is a list of workers, each with the jobs that it could take.
type Problem struct {
	starts []int32 // each worker's first offer
	offers []offer
	jobs   []int32 // the caller's number for each job
	index  []int32 // an open hash table of 1 + each job's place in jobs
}

type offer struct {
	job  int32
	gain float64
}

// NewProblem makes an empty problem, with room for some workers and so many offers each.
func NewProblem(workers, offers int) *Problem {
	total := workers * offers
	return &Problem{make([]int32, 0, workers+1), make([]offer, 0, total), make([]int32, 0, total), make([]int32, 2<<bits.Len(uint(total)))}
}

// AddWorker begins the next worker's offers.
func (p *Problem) AddWorker() { p.starts = append(p.starts, int32(len(p.offers))) }

// Offer lets the last worker take a job. Of equal offers, the earlier is preferred.
func (p *Problem) Offer(job int32, gain float64) {
	entry := p.find(job)
	if *entry == 0 {
		p.jobs = append(p.jobs, job)
		*entry = int32(len(p.jobs))
	}
	p.offers = append(p.offers, offer{*entry - 1, gain})
	if 2*len(p.jobs) > len(p.index) {
		p.index = make([]int32, 4*len(p.index))
		for place, job := range p.jobs {
			*p.find(job) = int32(place) + 1
		}
	}
}

// find gives a job's entry in the index, or the empty one where it belongs. A map took a tenth of the gateway's time.
func (p *Problem) find(job int32) *int32 {
	for i := uint64(uint32(job)*2654435761) * uint64(len(p.index)) >> 32; ; i++ {
		if entry := &p.index[i&uint64(len(p.index)-1)]; *entry == 0 || p.jobs[*entry-1] == job {
			return entry
		}
	}
}

// slot is a job during the solution.
type slot struct {
	holder int32   // the worker that has it, or None
	price  float64 // what a worker must gain over its other offers to take it
	cost   float64 // in this search: the least loss at which it is reached
	via    int32   // in this search: the worker that would move to it
	search int32   // 1 + the last search to reach it
	closed bool
}

// Solve gives each worker's job. If every worker can have a job, all do and the total is the greatest.
// It is the Hungarian method: each new worker takes the chain of displacements that loses least.
func (p *Problem) Solve() []int32 {
	workers := int32(len(p.starts))
	starts := append(p.starts[:workers], int32(len(p.offers)))
	slots := make([]slot, len(p.jobs))
	for j := range slots {
		slots[j].holder = None
	}
	held := make([]int32, workers)
	var open, closed []int32
	for newcomer := range workers {
		held[newcomer] = None
		open, closed = open[:0], closed[:0]
		for worker, loss := newcomer, 0.0; ; {
			offers := p.offers[starts[worker]:starts[worker+1]]
			open = reach(slots, open, offers, worker, held[worker], loss, newcomer+1)
			if len(open) == 0 {
				break
			}
			var job int32
			job, open = takeCheapest(slots, open)
			slots[job].closed, loss = true, slots[job].cost
			if worker = slots[job].holder; worker != None {
				closed = append(closed, job)
				continue
			}
			for _, j := range closed {
				slots[j].price += loss - slots[j].cost
			}
			for job != None {
				mover := slots[job].via
				slots[job].holder, held[mover], job = mover, job, held[mover]
			}
			break
		}
	}
	for worker, job := range held {
		if job != None {
			held[worker] = p.jobs[job]
		}
	}
	return held
}

// reach opens the jobs that a worker could move to, given the loss so far.
func reach(slots []slot, open []int32, offers []offer, worker, held int32, loss float64, search int32) []int32 {
	profit := math.Inf(-1)
	for _, o := range offers {
		if held == None || o.job == held {
			profit = max(profit, o.gain-slots[o.job].price)
		}
	}
	for _, o := range offers {
		s := &slots[o.job]
		cost := loss + (profit - (o.gain - s.price))
		if s.search != search {
			s.search, s.closed, s.cost, s.via = search, false, cost, worker
			open = append(open, o.job)
		} else if !s.closed && cost < s.cost {
			s.cost, s.via = cost, worker
		}
	}
	return open
}

func takeCheapest(slots []slot, open []int32) (job int32, rest []int32) {
	best := 0
	for i, j := range open {
		s, b := &slots[j], &slots[open[best]]
		if s.cost < b.cost || s.cost == b.cost && s.holder == None && b.holder != None {
			best = i
		}
	}
	job = open[best]
	return job, append(open[:best], open[best+1:]...)
}

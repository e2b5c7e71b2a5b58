package bench

import (
	"os"
	"runtime"
	"time"

	"github.com/turnmesh/turnmesh/pkg/load"
)

// stopwatch gathers one row's measurements.
type stopwatch struct {
	times               []time.Duration
	cpu                 time.Duration
	allocated, resident uint64
	cells               int
	units               float64
	iterations          int64
	yield               func(struct{}) bool // nil unless the pass is in a heat
}

// giveWay lets the other rows of a heat catch up, in a pass that is too long for them to wait for.
func (w *stopwatch) giveWay() {
	if w.yield != nil {
		w.yield(struct{}{})
	}
}

// payers says whose CPU and memory a row counts.
type payers struct {
	self     bool  // this process's CPU
	heap     bool  // and its allocations, where all the work is done here
	children []int // by process id
}

// here pays for work that is all done in this process.
var here = payers{self: true, heap: true}

func (p payers) spent() (cpu time.Duration, allocated uint64) {
	if p.heap {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		allocated = stats.TotalAlloc
	}
	if p.self {
		cpu = cpuTime(os.Getpid())
	}
	for _, pid := range p.children {
		cpu += cpuTime(pid)
	}
	return cpu, allocated
}

// time runs an operation n times.
func (w *stopwatch) time(p payers, n int, operation func(i int) error) error {
	return w.charge(p, func() error {
		for i := range n {
			if err := w.lap(func() error { return operation(i) }); err != nil {
				return err
			}
		}
		return nil
	})
}

// charge counts the CPU and memory of some laps, and of whatever lies between them.
func (w *stopwatch) charge(p payers, laps func() error) error {
	cpuBefore, allocatedBefore := p.spent()
	err := laps()
	cpu, allocated := p.spent()
	w.cpu, w.allocated = w.cpu+cpu-cpuBefore, w.allocated+allocated-allocatedBefore
	var resident uint64
	for _, pid := range p.children {
		resident += residentMemory(pid)
	}
	w.resident = max(w.resident, resident)
	return err
}

func (w *stopwatch) lap(operation func() error) error {
	start := time.Now()
	err := operation()
	w.times = append(w.times, time.Since(start))
	return err
}

// add counts another's laps, which were all in this process.
func (w *stopwatch) add(other *stopwatch) {
	w.times, w.cpu, w.allocated = append(w.times, other.times...), w.cpu+other.cpu, w.allocated+other.allocated
}

func (w *stopwatch) row(name Name) Row {
	runs, latency := float64(max(len(w.times), 1)), load.Summarize(w.times)
	return Row{
		Name: name, Cells: w.cells, Units: w.units, Runs: len(w.times), Median: latency.Median, P99: latency.P99,
		CPU: 1e3 * w.cpu.Seconds() / runs, Allocated: float64(w.allocated) / 1e3 / runs, Resident: float64(w.resident) / 1e6,
		Iterations: float64(w.iterations) / runs,
	}
}

package bench

import (
	"runtime"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
)

// untilTheDeadline has more thinking time than any number of cores can spend.
var untilTheDeadline = &api.Budget{Deadline: durationpb.New(60 * time.Millisecond), Think: durationpb.New(time.Minute)}

// The interfaces of the rows that count iterations.
const oneCore, twoCores = "one-core", "two-cores"

// coreTasks count each engine's iterations in whole turns, on a server with one core and on one with two.
func (g *game) coreTasks(l *lab) (tasks []task) {
	if runtime.NumCPU() < 2 {
		return nil
	}
	in := input{l, g, usual}
	for _, name := range g.searchers {
		tasks = append(tasks,
			in.task("search-"+name, oneCore, in.on(onThreads(1), in.search(name))),
			in.task("search-"+name, twoCores, in.on(onThreads(2), in.search(name))),
		)
	}
	return tasks
}

func (in input) search(engine string) func(*stopwatch, *scene, *venue) error {
	return func(w *stopwatch, s *scene, v *venue) error {
		return in.stream(s, v, &api.Turn{Budget: untilTheDeadline}, func(ask asker) error {
			_, _, err := ask(0)
			for i := 1; i < len(s.seen) && err == nil; i++ {
				w.giveWay()
				err = w.time(v.payers, 1, func(int) error {
					_, answer, err := ask(i)
					w.iterations += iterationsOf(engine, answer)
					return err
				})
			}
			return err
		})
	}
}

func iterationsOf(engine string, answer *api.Answer) (total int64) {
	for _, c := range answer.GetCalls() {
		if c.GetEngine() == engine {
			for _, lane := range c.GetIterations() {
				total += lane
			}
		}
	}
	return total
}

var (
	battleAlone = []string{doctrine.Battle}
	bothSearch  = []string{doctrine.Battle, doctrine.Planner}
)

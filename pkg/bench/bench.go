// Package bench times every feature through every interface, on inputs that it generates.
package bench

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// Options choose what is timed, and for how long.
type Options struct {
	// Program is the turnmesh binary, from which servers, bots and commands are started.
	Program string
	// Filter keeps the rows whose names match. Nil keeps all.
	Filter *regexp.Regexp
	// Time is how long each row is repeated for. Each is run at least once, and some for up to five times as long.
	Time time.Duration
	Seed uint64
	// Progress is told of each group of rows as it begins. It may be nil.
	Progress func(group string, rows int)
}

// task is one row to be timed. A pass sets up whatever it needs, and then runs the stopwatch.
type task struct {
	name Name
	pass func(w *stopwatch) error
}

// group is rows that share inputs and servers.
type group struct {
	name  string
	tasks func(l *lab) []task
}

func groups() (all []group) {
	for _, g := range allGames {
		all = append(all, group{g.name, g.turnTasks}, group{g.name + " on two cores", g.coreTasks})
		if g.tiles {
			all = append(all, group{g.name + " a hundred times over", g.hugeTasks})
		}
	}
	return append(all, group{"paths", pathTasks}, group{"odds", oddsTasks}, group{"files", fileTasks}, group{"start-up", startTasks})
}

func (o *Options) chosen(tasks []task) []task {
	return slices.DeleteFunc(tasks, func(t task) bool { return o.Filter != nil && !o.Filter.MatchString(t.name.String()) })
}

// Names lists the rows that Run would time.
func Names(o Options) (names []Name) {
	for _, g := range groups() {
		for _, t := range o.chosen(g.tasks(new(lab))) {
			names = append(names, t.name)
		}
	}
	return names
}

// Run times the rows. If the context ends first, it gives those that were finished with the error.
// It takes over the process's tracing, and clears the OTEL_* variables.
func Run(ctx context.Context, o Options) (*Report, error) {
	if len(Names(o)) == 0 {
		return nil, errors.New("no row has such a name")
	}
	folder, err := os.MkdirTemp("", "turnmesh-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	forgetTraceSettings()
	stopTracing, err := mesh.StartTracing(ctx, "turnmesh", hclog.Default()) // as any command does: turns get ids, and nothing is sent
	if err != nil {
		return nil, err
	}
	defer stopTracing()
	var rows []Row
	for _, g := range groups() {
		timed, err := o.runGroup(ctx, g, folder)
		if rows = append(rows, timed...); err != nil {
			return newReport(o.Seed, rows), cmp.Or(context.Cause(ctx), err)
		}
	}
	return newReport(o.Seed, rows), nil
}

func (o *Options) runGroup(ctx context.Context, g group, folder string) ([]Row, error) {
	l := &lab{ctx: ctx, program: o.Program, seed: o.Seed, folder: folder}
	defer l.close()
	tasks := o.chosen(g.tasks(l))
	if len(tasks) == 0 {
		return nil, nil
	}
	if o.Progress != nil {
		o.Progress(g.name, len(tasks))
	}
	return timeTasks(ctx, tasks, o.Time)
}

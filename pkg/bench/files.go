package bench

import (
	"io"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/view"
)

// fileTasks time what reads whole files: game files, recorded transitions and replays.
func fileTasks(l *lab) (tasks []task) {
	for _, size := range sizes {
		fogged, open := input{l, gameNamed("ants"), size}, input{l, gameNamed("frontier"), size}
		tasks = append(tasks,
			fogged.task("check", library, fogged.on(inside, fogged.checkFile)),
			open.task("transitions", library, open.on(inside, open.checkTransitions)),
			fogged.task("view", library, fogged.on(inside, fogged.view(false))),
			fogged.task("export", library, fogged.on(inside, fogged.view(true))),
		)
	}
	return tasks
}

// checkFile reads a position as a game file, and starts a match from it.
func (in input) checkFile(w *stopwatch, _ *scene, _ *venue) error {
	position, err := in.game.position(in.lab, in.size)
	if err != nil {
		return err
	}
	text := protojson.Format(position)
	return w.time(here, 1, func(int) error {
		file, err := games.Parse(in.game.name, text)
		if err == nil {
			_, err = file.NewReferee(games.Setup{})
		}
		return err
	})
}

// checkTransitions plays a scene's turns by the rules. The game must have no fog, so that what was seen is the truth.
func (in input) checkTransitions(w *stopwatch, s *scene, _ *venue) error {
	var text []byte
	for i, after := range s.seen[1:] {
		t := &api.Transition{Before: s.seen[i], After: after}
		for side, orders := range s.orders[i] {
			t.Played = append(t.Played, &api.SideOrders{Side: int32(side), Orders: orders})
		}
		line, err := protojson.Marshal(t)
		if err != nil {
			return err
		}
		text = append(append(text, line...), '\n')
	}
	referee := games.RefereeOf(s.rules, s.truth[0].Clone(), in.seed)
	return w.time(here, 1, func(int) error {
		_, err := games.CheckTransitions(referee, in.game.name, string(text))
		return err
	})
}

// replay gives the path of a replay of the scene.
func (in input) replay() (string, error) {
	return shared(in.lab, in.game.name+" replay "+in.size, func() (string, error) {
		path := filepath.Join(in.folder, in.game.name+"-"+in.size+".replay")
		return path, in.on(inside, func(w *stopwatch, s *scene, v *venue) error {
			file, err := os.Create(path)
			if err != nil {
				return err
			}
			return in.recordTo(file, w, s, v)
		})(new(stopwatch))
	})
}

// view opens a replay to be watched, and may go on to write it as one page.
func (in input) view(export bool) func(*stopwatch, *scene, *venue) error {
	return func(w *stopwatch, _ *scene, v *venue) error {
		path, err := in.replay()
		if err != nil {
			return err
		}
		return w.time(here, 1, func(int) error {
			recorded, err := view.Load(path)
			if err != nil {
				return err
			}
			viewer, err := view.New(in.ctx, recorded, v.Client, "http://localhost:16686") // only for links
			if err == nil && export {
				_, _, err = viewer.Export(in.ctx, io.Discard, nil)
			}
			return err
		})
	}
}

package bench

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/examples/tactics"
	"github.com/turnmesh/turnmesh/pkg/api"
)

// starts gives each command the least that it can do. A word that begins with @ is a file in the run's folder.
var starts = []struct{ name, line, input, ready string }{
	{name: "help", line: "--help", ready: "Usage"},
	{name: "play", line: "play --turns 1 --iterations 0 --replay @played.replay --json", ready: `"turns"`},
	{name: "arena", line: "arena heroes auto auto --games 1 --turns 1 --iterations 0 --json", ready: `"wins"`},
	{name: "tune", line: "tune conquest --out @tuned.yaml --games 1 --verify 0 --turns 1 --iterations 0 --json", ready: `"games"`},
	{name: "bot-ants", line: "bot ants", input: "turn 0\nrows 100\ncols 100\nready\n", ready: "go"},
	{name: "bot-conquest", line: "bot conquest --listen 127.0.0.1:0", ready: "listening"},
	{name: "bot-heroes", line: "bot heroes --iterations 0", input: heroesOpening, ready: `"act"`},
	{name: "decide", line: "decide @request.json --json", ready: `"answer"`},
	{name: "check", line: "check @tactics.yaml", ready: "battle:"},
	{name: "request", line: "request @tactics.yaml", ready: `"match"`},
	{name: "challenge", line: "challenge @tactics.yaml", ready: "Play at"},
	{name: "path", line: "path @tiny.map @tiny.scen --json", ready: `"lengths"`},
	{name: "view", line: "view @ants-small.replay", ready: "Watch at"},
	{name: "extract", line: "extract @ants-small.replay 2", ready: `"match"`},
	{name: "serve", line: "serve --sidecar", ready: "listening"},
	{name: "credentials", line: "credentials @credentials", ready: "Wrote"},
	{name: "load", line: "load --matches 2 --turns 1 --rate 0 --iterations 0 --json", ready: `"opened"`},
	{name: "bench", line: "bench --list", ready: "turn/"},
}

const heroesOpening = `{"obstacles":[],"stacks":[{"id":1,"side":0,"creature":"peasant","count":9,"head":0},` +
	`{"id":2,"side":1,"creature":"peasant","count":9,"head":10}]}
{"ask":1,"round":1,"state":[[1,9,9,0,0,0,0],[2,9,9,10,0,0,0]]}
`

// startTasks time each command from its launch until it prints its result, or says that it is ready.
func startTasks(l *lab) (tasks []task) {
	for _, s := range starts {
		how := launch{args: strings.Fields(s.line), input: s.input, ready: s.ready}
		for i, word := range how.args {
			if name, isFile := strings.CutPrefix(word, "@"); isFile {
				how.args[i] = filepath.Join(l.folder, name)
			}
		}
		tasks = append(tasks, task{Name{"start", s.name, small, "command"}, func(w *stopwatch) error {
			if _, err := shared(l, "files", func() (bool, error) { return true, l.writeStartFiles() }); err != nil {
				return err
			}
			var c *child
			if err := w.lap(func() (err error) { c, err = l.start(how); return err }); err != nil {
				return err
			}
			w.resident = max(w.resident, residentMemory(c.Process.Pid))
			c.stop()
			w.cpu += c.ProcessState.UserTime() + c.ProcessState.SystemTime()
			return os.RemoveAll(filepath.Join(l.folder, "credentials")) // or the next start would keep its authority
		}})
	}
	return tasks
}

func (l *lab) writeStartFiles() error {
	in := input{l, gameNamed("ants"), small}
	s, sceneErr := in.game.scene(l, small)
	if _, err := in.replay(); cmp.Or(sceneErr, err) != nil {
		return cmp.Or(sceneErr, err)
	}
	for name, text := range map[string]string{
		"request.json": protojson.Format(&api.DecideRequest{Match: s.match, Turn: l.turn(0, s.seen[0], noSearch)}),
		"tactics.yaml": tactics.Text,
		"tiny.map":     "type octile\nheight 2\nwidth 2\nmap\n..\n..\n",
		"tiny.scen":    "version 1\n0\ttiny.map\t2\t2\t0\t0\t1\t1\t1.41\n",
	} {
		if _, err := l.write(name, []byte(text)); err != nil {
			return err
		}
	}
	return nil
}

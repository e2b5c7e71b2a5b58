package bench

import (
	"cmp"
	"io"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/tape"
)

// The interfaces, as rows name them.
const (
	library      = "library"
	playInside   = "play-inside"
	playServer   = "play-server"
	playFour     = "play-four"
	decideInside = "decide-inside"
	decideFour   = "decide-four"
	inJSON       = "json"
)

// input is one game at one size.
type input struct {
	*lab
	game *game
	size string
}

func (in input) task(feature, through string, pass func(*stopwatch) error) task {
	return task{Name{feature, in.game.name, in.size, through}, pass}
}

// on makes a pass out of one that needs the input's scene and a mesh.
func (in input) on(where arrangement, pass func(w *stopwatch, s *scene, v *venue) error) func(*stopwatch) error {
	return func(w *stopwatch) error {
		s, err := in.game.scene(in.lab, in.size)
		if err != nil {
			return err
		}
		v, err := where(in.lab)
		if err != nil {
			return err
		}
		s.describe(w)
		return pass(w, s, v)
	}
}

func (g *game) turnTasks(l *lab) (tasks []task) {
	for _, size := range sizes {
		in := input{l, g, size}
		quick := in.play(&api.Turn{Budget: noSearch})
		tasks = append(tasks,
			in.task("turn", playInside, in.on(inside, quick)),
			in.task("turn", decideInside, in.on(inside, in.decide)),
			in.task("turn", playServer, in.on(server, quick)),
			in.task("turn", inJSON, in.on(server, in.decideOverHTTP(asJSON))),
			in.task("turn", "grpc-web", in.on(server, in.decideOverHTTP(asGRPCWeb))),
			in.task("turn", playFour, in.on(four, quick)),
			in.task("turn", decideFour, in.on(four, in.decide)),
		)
		if g.host != nil && (g.tiles || size == usual) {
			tasks = append(tasks, in.task("turn", "bot", in.bot))
		}
		tasks = append(tasks,
			in.task("think", playInside, in.on(inside, in.think)),
			in.task("explain", playInside, in.on(inside, in.play(&api.Turn{Budget: noSearch, Explain: &api.Question{Picture: true}}))),
			in.task("direct", playInside, in.on(inside, in.direct)),
			in.task("record", playInside, in.on(inside, in.record)),
			in.task("trace", playInside, l.traced(in.on(inside, quick))),
			in.task("trace", playFour, in.on(tracedFour, quick)),
			in.task("mesh", playInside, in.on(in.idleInside, quick)),
			in.task("mesh", playFour, in.on(in.idleFour, quick)),
			in.task("empty", playInside, in.on(emptyInside, in.playEmpty)),
			in.task("empty", playFour, in.on(emptyFour, in.playEmpty)),
			in.task("messages", library, in.on(inside, in.messages)),
			in.task("step", library, in.on(inside, in.step)),
		)
	}
	return tasks
}

func (g *game) hugeTasks(l *lab) []task {
	in := input{l, g, huge}
	return []task{
		in.task("turn", playInside, in.on(inside, in.play(&api.Turn{Budget: noSearch}))),
		in.task("turn", decideInside, in.on(inside, in.decide)),
		in.task("think", playInside, in.on(inside, in.think)),
	}
}

// timeTurns asks all of a scene's turns, and times all but the first.
func timeTurns(w *stopwatch, s *scene, p payers, ask func(i int) error) error {
	if err := ask(0); err != nil {
		return err
	}
	return w.time(p, len(s.seen)-1, func(i int) error { return ask(i + 1) })
}

// stream opens a scene's match, and gives a way to ask its turns with a budget and a question.
func (in input) stream(s *scene, v *venue, like *api.Turn, use func(asker) error) error {
	player, err := v.Open(in.ctx, s.match, client.Options{})
	if err != nil {
		return err
	}
	defer player.Close()
	return use(func(i int) (*api.Turn, *api.Answer, error) {
		turn := in.turn(i, s.seen[i], like.GetBudget())
		turn.Explain, turn.Record = like.GetExplain(), like.GetRecord()
		answer, err := player.Play(in.ctx, turn)
		return turn, answer, err
	})
}

func (in input) play(like *api.Turn) func(*stopwatch, *scene, *venue) error {
	return func(w *stopwatch, s *scene, v *venue) error {
		return in.stream(s, v, like, func(ask asker) error {
			return timeTurns(w, s, v.payers, func(i int) error {
				_, answer, err := ask(i)
				_, err = sound(answer, err)
				return err
			})
		})
	}
}

// think counts only the turns that search, unless none does. A larger match more often has a fight
// somewhere, and would otherwise seem to cost the whole thinking time more.
func (in input) think(w *stopwatch, s *scene, v *venue) error {
	var searching, quiet stopwatch
	err := in.stream(s, v, &api.Turn{Budget: usualThought}, func(ask asker) error {
		for i := range s.seen {
			var turn stopwatch
			var answer *api.Answer
			err := turn.time(v.payers, 1, func(int) (err error) {
				_, answer, err = ask(i)
				return err
			})
			if searched := slices.ContainsFunc(answer.GetCalls(), func(c *api.Call) bool { return len(c.GetIterations()) > 0 }); i > 0 && searched {
				searching.add(&turn)
			} else if i > 0 {
				quiet.add(&turn)
			}
			if _, err := sound(answer, err); err != nil {
				return err
			}
		}
		return nil
	})
	if w.add(&searching); len(searching.times) == 0 {
		w.add(&quiet)
	}
	return err
}

// direct sends each of the side's units to where some other unit began.
func (in input) direct(w *stopwatch, s *scene, v *venue) error {
	directed, _ := shared(in.lab, "directed "+in.size, func() (*scene, error) {
		out, start := &scene{match: s.match}, s.truth[0]
		places := rand.New(rand.NewPCG(in.seed, 0)).Perm(len(start.Units))
		for _, seen := range s.seen {
			seen = proto.CloneOf(seen)
			for i, u := range seen.GetUnits() {
				mark := new(api.Mark)
				mark.X, mark.Y, mark.Node = start.Board.Place(start.Units[places[i%len(places)]].Cell)
				u.Directive = &api.Directive{Post: &api.Directive_GoTo{GoTo: mark}}
			}
			out.seen = append(out.seen, seen)
		}
		return out, nil
	})
	return in.play(&api.Turn{Budget: noSearch})(w, directed, v)
}

// asker sends a scene's ith turn.
type asker = func(i int) (*api.Turn, *api.Answer, error)

func (in input) decide(w *stopwatch, s *scene, v *venue) error {
	var memory []byte
	return timeTurns(w, s, v.payers, func(i int) error {
		out, err := v.Decide(in.ctx, &api.DecideRequest{Match: s.match, Turn: in.turn(i, s.seen[i], noSearch), Memory: memory})
		memory = out.GetMemory()
		_, err = sound(out.GetAnswer(), err)
		return err
	})
}

// decideOverHTTP sends requests that are ready made, since the caller's own library is no cost of ours.
func (in input) decideOverHTTP(form webForm) func(*stopwatch, *scene, *venue) error {
	return func(w *stopwatch, s *scene, v *venue) error {
		bodies, err := shared(in.lab, form.contentType+" "+in.size, func() (bodies [][]byte, err error) {
			var memory []byte
			for i, seen := range s.seen {
				request := &api.DecideRequest{Match: s.match, Turn: in.turn(i, seen, noSearch), Memory: memory}
				body, encodeErr := form.encode(request)
				out, err := v.Decide(in.ctx, request)
				if err := cmp.Or(encodeErr, err); err != nil {
					return nil, err
				}
				bodies, memory = append(bodies, body), out.GetMemory()
			}
			return bodies, nil
		})
		if err != nil {
			return err
		}
		return timeTurns(w, s, v.payers, func(i int) error { return in.post(v, form, api.GatewayService_Decide_FullMethodName, bodies[i]) })
	}
}

// record writes a replay as the turns are answered. Compression is in the background, so only the CPU shows it all.
func (in input) record(w *stopwatch, s *scene, v *venue) error {
	return in.recordTo(discard{io.Discard}, w, s, v)
}

type discard struct{ io.Writer }

func (discard) Close() error { return nil }

func (in input) recordTo(file io.WriteCloser, w *stopwatch, s *scene, v *venue) error {
	writer := tape.NewWriter(file)
	writer.Lineup(s.match.GetRules(), s.truth[0], []string{"auto", "auto"})
	track := writer.Seat(0, s.match, nil)
	err := in.stream(s, v, &api.Turn{Budget: noSearch, Record: true}, func(ask asker) error {
		return timeTurns(w, s, v.payers, func(i int) error {
			writer.Scene(s.truth[i])
			turn, answer, err := ask(i)
			if _, err = sound(answer, err); err == nil {
				track.Add(turn, answer)
			}
			return err
		})
	})
	return cmp.Or(err, w.charge(v.payers, writer.Close))
}

// step is the referee's work: it screens each side's orders, and plays them by the rules.
func (in input) step(w *stopwatch, s *scene, _ *venue) error {
	referee := games.RefereeOf(s.rules, s.truth[0].Clone(), in.seed)
	return timeTurns(w, s, here, func(i int) error {
		referee.World().CopyFrom(s.truth[i])
		referee.Step(s.orders[i])
		return nil
	})
}

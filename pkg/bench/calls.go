package bench

import (
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// messages gives a call's request, and an empty response.
type messages func(w *stopwatch, v *venue) (in, out proto.Message, err error)

// callTasks time one of the engines' stand-alone calls through each interface.
func (l *lab) callTasks(name Name, method string, build messages) (tasks []task) {
	for _, door := range []struct {
		through string
		where   arrangement
	}{{"grpc-inside", inside}, {"grpc-server", server}, {"grpc-four", four}, {inJSON, server}} {
		name.Through = door.through
		tasks = append(tasks, task{name, func(w *stopwatch) error {
			v, err := door.where(l)
			if err != nil {
				return err
			}
			in, out, err := build(w, v)
			if err != nil {
				return err
			}
			if door.through != inJSON {
				return w.time(v.payers, 1, func(int) error { return v.Conn().Invoke(l.ctx, method, in, out) })
			}
			body, err := asJSON.encode(in)
			if err != nil {
				return err
			}
			return w.time(v.payers, 1, func(int) error { return l.post(v, asJSON, method, body) })
		}})
	}
	return tasks
}

// oddsTrials is fixed, since the default is as many as fit a time.
const oddsTrials = 20

// oddsTasks ask who would win if all of a position's units fought it out. Larger ones are past the call's limit.
func oddsTasks(l *lab) (tasks []task) {
	for _, g := range allGames {
		for _, size := range sizes {
			if g.tiles && size != usual {
				continue
			}
			tasks = append(tasks, l.callTasks(Name{"odds", g.name, size, ""}, api.BattleService_Odds_FullMethodName, input{l, g, size}.odds)...)
		}
	}
	return tasks
}

func (in input) odds(w *stopwatch, _ *venue) (_, _ proto.Message, err error) {
	p, err := in.game.position(in.lab, in.size)
	w.cells, w.units = int(p.GetBoard().GetWidth()*p.GetBoard().GetHeight())+len(p.GetBoard().GetNodes()), float64(len(p.GetStart().GetUnits()))
	return &api.OddsRequest{Rules: p.GetRules(), Board: p.GetBoard(), Observation: p.GetStart(), Trials: oddsTrials, Seed: in.seed}, new(api.OddsResponse), err
}

package view

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/gateway"
)

const (
	// chunkFrames is how many frames the page loads at a time.
	chunkFrames = 20
	// maxChunkOrders is twice what the largest worlds can be given.
	maxChunkOrders = 2 * chunkFrames * world.MaxUnits
)

type chunk struct {
	Frames  []frame  `json:"frames"`
	Phrases []string `json:"phrases"`
}

type frame struct {
	Units   table    `json:"units"`
	Sites   table    `json:"sites"`
	Fallen  table    `json:"fallen"`
	Sides   table    `json:"sides"`
	Seen    [][]byte `json:"seen,omitempty"`
	Answers []answer `json:"answers,omitempty"`
}

type answer struct {
	Side    int    `json:"side"`
	Orders  table  `json:"orders"`
	Actions table  `json:"actions"`
	Calls   []call `json:"calls,omitempty"`
	Trace   string `json:"trace"`
	Traced  bool   `json:"traced"`
}

type call struct {
	Engine     string  `json:"engine"`
	Wave       string  `json:"wave"`
	Outcome    string  `json:"outcome"`
	Elapsed    float64 `json:"elapsed"`
	Iterations int64   `json:"iterations,omitempty"`
	Error      string  `json:"error,omitempty"`
}

func (v *Viewer) chunk(index int) (*chunk, error) {
	out, words, orders := new(chunk), new(phrases), 0
	for i := index * chunkFrames; i < min((index+1)*chunkFrames, len(v.match.Turns)); i++ {
		moment := &v.replay.Moments[i]
		w, _, err := v.replay.Position(moment)
		if err != nil {
			return nil, err
		}
		c := v.replay.Rules.Catalog
		f := frame{Units: unitTable(c, w, w.Units), Fallen: unitTable(c, w, w.Fallen), Sites: siteTable(w.Sites), Seen: v.match.seen(c, w, i)}
		for _, s := range w.Sides {
			f.Sides.add(s.Money, s.Score, s.Kills)
		}
		for _, t := range moment.Turns {
			played, err := t.Open()
			if err != nil {
				continue // the position shows all the same, and its detail gives the error
			}
			if orders += len(played.Choices); orders <= maxChunkOrders {
				f.Answers = append(f.Answers, describeAnswer(played, t.Seat, w, words))
			}
		}
		out.Frames = append(out.Frames, f)
	}
	out.Phrases = words.list
	return out, nil
}

func unitTable(c *world.Catalog, w *world.World, units []world.Unit) (t table) {
	for i := range units {
		u := &units[i]
		t.add(u.ID, u.Side, u.Type, int32(u.Cell), u.Count, u.Health, int32(u.Toward), u.LandsIn, u.Active, c.FullHealth(w, u)-c.Units[u.Type].Health)
	}
	return t
}

func siteTable(sites []world.Site) (t table) {
	for _, s := range sites {
		t.add(s.Type, s.Side, int32(s.Cell), s.Size)
	}
	return t
}

func describeAnswer(p *replay.Played, seat int, w *world.World, words *phrases) answer {
	out := answer{Side: seat, Trace: p.Answer.GetTraceId(), Traced: p.Traced}
	for _, c := range p.Answer.GetCalls() {
		out.Calls = append(out.Calls, describeCall(c))
	}
	places := pair(p.Shown.Units, p.Side, w.Units, int32(seat))
	for _, c := range p.Choices {
		if c.Unit == world.Nobody {
			continue // a site's build shows as the new unit
		}
		unit, post := places[c.Unit], p.Shown.Units[c.Unit].Post()
		if unit == world.Nobody {
			continue
		}
		actions := slices.DeleteFunc(c.Actions[:], func(a world.Action) bool { return a.Kind == world.Hold })
		text := gateway.Describe(p.Rules.Catalog, p.Shown, c.Unit, actions)
		out.Orders.add(unit, words.place(text), words.place(c.Engine), words.place(c.Reason), thousandths(c.Gain))
		for _, a := range actions {
			switch {
			case a.Kind == world.Strike && a.Cell == board.Nowhere:
				a.Cell = p.Shown.Units[a.Target].Cell
			case a.Kind == world.Wait || a.Kind == world.Capture || a.Cell == board.Nowhere:
				a.Cell = post
			}
			out.Actions.add(unit, int32(a.Kind), int32(a.Cell-post), a.Count)
		}
	}
	return out
}

func describeCall(c *api.Call) call {
	out := call{
		Engine: c.GetEngine(), Wave: enumWord(c.GetWave(), "WAVE_"), Outcome: enumWord(c.GetOutcome(), "OUTCOME_"),
		Elapsed: milliseconds(c.GetElapsed().AsDuration()), Error: c.GetError(),
	}
	for _, n := range c.GetIterations() {
		out.Iterations += n
	}
	return out
}

// pair finds each unit that a side was shown among those of the referee, or gives world.Nobody.
// A game need not show its players the true ids or sides, so units are known by where they are.
func pair(shown []world.Unit, shownSide int32, truth []world.Unit, trueSide int32) []int32 {
	type mark struct {
		cell, post     board.Cell
		landsIn, count int32
		own            bool
	}
	markOf := func(u *world.Unit, side int32) mark {
		return mark{u.Cell, u.Post(), u.LandsIn, u.Count, u.Side == side}
	}
	first, next := make(map[mark]int32, len(truth)), make([]int32, len(truth)) // lists of 1 + an index
	for i := len(truth) - 1; i >= 0; i-- {
		m := markOf(&truth[i], trueSide)
		next[i], first[m] = first[m], int32(i+1)
	}
	places := make([]int32, len(shown))
	for i := range shown {
		m := markOf(&shown[i], shownSide)
		if places[i] = first[m] - 1; places[i] != world.Nobody {
			first[m] = next[places[i]]
		}
	}
	return places
}

// thousandths keeps a gain as a whole number, within what differences in a table can hold.
func thousandths(gain float32) int32 {
	return int32(max(-1e9, min(1e9, math.Round(float64(gain)*1000))))
}

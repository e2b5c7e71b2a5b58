package umpire

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// state is a match as the person sees it.
type state struct {
	Name    string   `json:"name"`
	Seat    int      `json:"seat"`
	Allies  []int32  `json:"allies,omitempty"`
	Width   int32    `json:"width"`
	Stagger string   `json:"stagger,omitempty"` // on hexes
	Terrain []string `json:"terrain"`           // by cell; the person knows the map even under fog
	Fogged  []bool   `json:"fogged"`
	// Health is that of an unhurt unit, by type.
	Health  map[string]int32 `json:"health"`
	Seen    message          `json:"seen"`
	Choices []choice         `json:"choices"`
	// Doctrine names the umpire's own, which plays until one of Levels is chosen.
	Doctrine string   `json:"doctrine"`
	Levels   []string `json:"levels"`

	// At most one of these two is set. With neither, it is the person's turn.
	Ask    *question `json:"ask,omitempty"`
	Result *result   `json:"result,omitempty"`
}

// question is the call that gives the next move.
type question struct {
	URL     string  `json:"url"`
	Side    int     `json:"side"`
	Request message `json:"request"` // a DecideRequest, less its memory
}

type result struct {
	Outcome string `json:"outcome"` // won, drew or lost
	Ending  string `json:"ending"`
}

func (u *Umpire) describe(f *games.FileReferee, in *request, decideURL string) *state {
	w, r := f.World(), f.Rules
	s := &state{Name: r.Spec.GetName(), Seat: u.Seat, Width: w.Board.Width, Health: map[string]int32{}, Choices: []choice{}}
	s.Doctrine, s.Levels = u.DoctrineName, doctrine.Levels
	if w.Board.Shape == api.Shape_SHAPE_HEXES {
		s.Stagger = cmp.Or(w.Board.Stagger, api.Stagger_STAGGER_ODD_ROWS_RIGHT).String()
	}
	for side := range int32(len(w.Sides)) {
		if r.Allies(int32(u.Seat), side) {
			s.Allies = append(s.Allies, side)
		}
	}
	for _, kind := range r.Units {
		s.Health[kind.Name] = kind.Health
	}
	age := make([]uint8, w.Board.Size)
	if r.Fog {
		age = slices.Repeat([]uint8{world.NeverSeen}, w.Board.Size)
		r.Look(w, int32(u.Seat), age)
	}
	for c, terrain := range w.Terrain {
		s.Terrain, s.Fogged = append(s.Terrain, r.TerrainNames[terrain]), append(s.Fogged, age[c] != 0)
	}
	s.Seen = message{f.Observe(u.Seat)}

	switch seats := f.ToAct(); {
	case len(seats) == 0:
		s.Result = resultOf(f.Result(), &r.Teams, u.Seat)
	case seats[0] != u.Seat:
		match := f.Match(seats[0])
		if match.Doctrine = u.Doctrine.Spec; in.Level != "" {
			match.Doctrine = &api.Doctrine{Base: in.Level}
		}
		turn := &api.Turn{Observation: f.Observe(seats[0]), Budget: u.Budget, Seed: u.Seed + in.Game}
		s.Ask = &question{decideURL, seats[0], message{&api.DecideRequest{Match: match, Turn: turn}}}
	case in.Select != nil:
		if cell, err := w.Board.Locate(in.Select.X, in.Select.Y, ""); err == nil {
			s.Choices = choicesAt(r, w, int32(u.Seat), cell)
		}
	}
	return s
}

func resultOf(of games.Result, teams *world.Teams, seat int) *result {
	if of.Ranks[seat] > 0 {
		return &result{"lost", of.Ending}
	}
	if of.Winner(teams) == world.Nobody {
		return &result{"drew", of.Ending}
	}
	return &result{"won", of.Ending}
}

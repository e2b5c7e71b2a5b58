// Package umpire referees a person's match for a page, so that the page needs to know no rule.
// It keeps nothing: each request carries the moves so far, which are played again from the seed.
package umpire

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

const (
	maxCells   = 10_000
	maxRequest = 4 << 20
)

// Umpire is one game, and the opponent that its page is to call.
type Umpire struct {
	Game         games.Game
	Map          string
	Seat         int // the person's
	Doctrine     *games.Doctrine
	DoctrineName string // for the page's menu
	Budget       *api.Budget
	Seed         uint64 // of the first game
}

// request is a match so far.
type request struct {
	Game   uint64 `json:"game"` // counts rematches, each of which has dice of its own
	Moves  []move `json:"moves"`
	Select *place `json:"select"` // the cell whose choices to list
	Level  string `json:"level"`  // the difficulty chosen on the page; empty for the umpire's own doctrine
}

// move is some orders of the side to act.
type move struct {
	Orders []json.RawMessage `json:"orders"`
	End    bool              `json:"end"` // then end its turn, unless dice or a sighting stop them short
}

type place struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
}

// Check refuses a game that a person cannot play on a page, or the doctrine at all.
func (u *Umpire) Check() error {
	f, err := u.start(0)
	if err == nil {
		_, err = u.Doctrine.Resolve(f.Rules.Spec)
	}
	return err
}

func (u *Umpire) start(game uint64) (*games.FileReferee, error) {
	referee, err := u.Game.NewReferee(games.Setup{Map: u.Map, Seed: u.Seed + game})
	if err != nil {
		return nil, err
	}
	switch f, ok := referee.(*games.FileReferee); {
	case !ok || f.Rules.SideTurn == nil:
		return nil, errors.New("a person can play only a game file with a side_turn phase, such as examples/tactics/game.yaml")
	case f.World().Board.Size > maxCells:
		return nil, fmt.Errorf("the page draws at most %d cells", maxCells)
	default:
		return f, fault.Range("seat", u.Seat, 0, len(f.World().Sides)-1)
	}
}

func (u *Umpire) replay(in *request) (*games.FileReferee, error) {
	if in.Level != "" && !doctrine.IsLevel(in.Level) {
		return nil, fault.At("level", "%.60q is not a level; use one of %q", in.Level, doctrine.Levels)
	}
	f, err := u.start(in.Game)
	for i := 0; err == nil && i < len(in.Moves); i++ {
		err = fault.InItem("moves", i, play(f, in.Moves[i]))
	}
	return f, err
}

func play(f *games.FileReferee, m move) error {
	seats := f.ToAct()
	if len(seats) == 0 {
		return errors.New("the match is over")
	}
	orders := make([][]*api.Order, len(f.World().Sides))
	for i, text := range m.Orders {
		order := new(api.Order)
		if err := mesh.DecodeJSON(text, order); err != nil {
			return fault.InItem("orders", i, err)
		}
		orders[seats[0]] = append(orders[seats[0]], order)
	}
	var illegal int
	if m.End {
		illegal = f.Step(orders)[seats[0]]
	} else {
		illegal = f.Act(seats[0], orders[seats[0]])
	}
	if illegal > 0 {
		return fault.At("orders", "%d of them are illegal", illegal)
	}
	return nil
}

// Handler serves a page's files, and the state of its match at POST /state. The page calls Decide at the URL given.
func (u *Umpire) Handler(page fs.FS, decideURL string) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.HandleFunc("POST /state", func(w http.ResponseWriter, r *http.Request) {
		var in request
		var f *games.FileReferee
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&in)
		if err == nil {
			f, err = u.replay(&in)
		}
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			_ = json.NewEncoder(w).Encode(map[string]string{"message": err.Error()}) // fails only if the browser has gone
			return
		}
		_ = json.NewEncoder(w).Encode(u.describe(f, &in, decideURL))
	})
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if mesh.NamesHost(r) {
			http.Error(w, "open this page by the address that turnmesh challenge printed", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'; connect-src 'self' "+decideURL)
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	}))
}

// message is written in the JSON form of the API.
type message struct{ proto.Message }

func (m message) MarshalJSON() ([]byte, error) { return mesh.EncodeJSON(m.Message) }

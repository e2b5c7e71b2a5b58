package conquest

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/textfile"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	jsonType = "application/json; charset=UTF-8"
	// maxSeats bounds the matches kept open, since the hub never says that one has ended.
	// One that is dropped and then goes on loses only the planner's notes.
	maxSeats = 64
	// maxRequests bounds the requests read at once, and so the memory that they take. Others wait.
	maxRequests = 16
)

// bot answers the hub, for any number of games at once.
type bot struct {
	open  func(match *api.Match) (games.Player, error)
	seats *lru.Cache[[sha256.Size]byte, *seat]
	busy  chan struct{}
}

// seat is one player's match on the mesh.
type seat struct {
	sync.Mutex
	player  games.Player // nil until it is opened
	turn    int32
	dropped bool
}

// Handler answers the hub's requests, at any path.
func (Game) Handler(ctx context.Context, open games.Opener) http.Handler {
	b := &bot{busy: make(chan struct{}, maxRequests), open: func(match *api.Match) (games.Player, error) { return open(ctx, match, 0) }}
	b.seats, _ = lru.NewWithEvict(maxSeats, func(_ [sha256.Size]byte, s *seat) { // fails only for a size below 1
		s.Lock()
		defer s.Unlock()
		s.dropped = true
		s.close()
	})
	context.AfterFunc(ctx, b.seats.Purge)
	return b
}

func (b *bot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "this is a conquest bot; POST the game's state as JSON", http.StatusMethodNotAllowed)
		return
	}
	select {
	case b.busy <- struct{}{}:
		defer func() { <-b.busy }()
	case <-r.Context().Done():
		return
	}
	body, err := textfile.Decode(http.MaxBytesReader(w, r.Body, maxBody))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		http.Error(w, fmt.Sprintf("the request is over the limit of %d MiB", maxBody>>20), http.StatusRequestEntityTooLarge)
		return
	}
	var ask request
	if err == nil {
		err = json.Unmarshal([]byte(body), &ask)
	}
	if err != nil {
		http.Error(w, fmt.Sprintf("the request is not the hub's JSON: %.200s", err), http.StatusBadRequest)
		return
	}
	orders, err := b.answer(r.Context(), &ask)
	switch {
	case status.Code(err) == codes.InvalidArgument:
		http.Error(w, status.Convert(err).Message(), http.StatusBadRequest)
	case err != nil:
		http.Error(w, "the mesh did not answer: "+status.Convert(err).Message(), http.StatusServiceUnavailable)
	default:
		w.Header().Set("Content-Type", jsonType)
		_ = json.NewEncoder(w).Encode(hubOrders(orders)) // a hub that has gone needs no reply
	}
}

func (b *bot) answer(ctx context.Context, ask *request) ([]*api.Order, error) {
	if ask.Me == "" {
		return nil, fault.At("Me", "give the id of the player who is to move")
	}
	if err := fault.Range("TurnOrdinal", ask.TurnOrdinal, 0, world.MaxAmount-1); err != nil {
		return nil, err
	}
	layout, err := ask.State.layout()
	if err != nil {
		return nil, err
	}
	seen, err := ask.State.observe([]string{ask.Me})
	if err != nil {
		return nil, err
	}
	seen.Turn = ask.TurnOrdinal + 1
	if !slices.ContainsFunc(seen.GetUnits(), func(u *api.Unit) bool { return u.GetSide() == 0 }) {
		return nil, nil // the hub goes on asking players who are out
	}
	encoded, err := layout.MarshalVT()
	if err != nil {
		return nil, err
	}
	key, s := sha256.Sum256(fmt.Appendf(encoded, "%q%q", ask.GameID, ask.Me)), new(seat)
	if known, found, _ := b.seats.PeekOrAdd(key, s); found {
		s = known
		b.seats.Get(key) // marks it as recent
	}
	answer, err := s.play(ctx, seen, func() (games.Player, error) {
		return b.open(&api.Match{Rules: File().Rules.Spec, Board: layout})
	})
	return answer.GetOrders(), err
}

// play answers a turn. A turn that does not follow the last one begins the match again.
func (s *seat) play(ctx context.Context, seen *api.Observation, open func() (games.Player, error)) (*api.Answer, error) {
	s.Lock()
	defer s.Unlock()
	if seen.GetTurn() <= s.turn {
		s.close()
	}
	if s.player == nil {
		player, err := open()
		if err != nil {
			return nil, err
		}
		s.player = player
	}
	s.turn = seen.GetTurn()
	answer, err := s.player.Turn(ctx, seen)
	if err != nil || s.dropped {
		s.close()
	}
	return answer, err
}

func (s *seat) close() {
	if s.player != nil {
		_ = s.player.Close() // its match is given up either way
		s.player = nil
	}
}

package view

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/replay"
)

var errNotFound = errors.New("the replay has no such turn")

// Viewer shows one replay. What it shows as having happened is what was recorded. What only explains,
// such as influence and routes, it gets by playing a turn again.
type Viewer struct {
	replay *replay.Replay
	mesh   *client.Client
	match  *match
}

// New prepares a replay. Turns link to their traces at the address of Jaeger's page.
func New(ctx context.Context, r *replay.Replay, mesh *client.Client, jaeger string) (*Viewer, error) {
	if at, err := url.Parse(jaeger); err != nil || at.Scheme != "http" && at.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an address for Jaeger; give one such as http://localhost:16686", jaeger)
	}
	m, err := summarise(ctx, r)
	if err != nil {
		return nil, err
	}
	m.Jaeger = strings.TrimSuffix(jaeger, "/")
	return &Viewer{r, mesh, m}, nil
}

// Damage says why the replay ends before its file does. It is empty if it does not.
func (v *Viewer) Damage() string { return v.match.Damage }

// Handler serves the page and its data. Unless it is public, it answers only requests that name the host by
// an IP address or as localhost, so that no web site can read a replay by pointing its own name here.
func (v *Viewer) Handler(public bool) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = writePage(w, v.match.Game, nil) // fails only if the browser has gone
	})
	mux.Handle("GET /match", serveJSON(func(*http.Request) (any, error) { return v.match, nil }))
	mux.Handle("GET /frames/{chunk}", serveJSON(func(r *http.Request) (any, error) {
		index, err := strconv.Atoi(r.PathValue("chunk"))
		if err != nil || index < 0 || index > (len(v.match.Turns)-1)/chunkFrames {
			return nil, errNotFound
		}
		return v.chunk(index)
	}))
	mux.Handle("GET /detail/{frame}/{seat}", v.serveTurn(func(ctx context.Context, frame int, turn *replay.Turn) (any, error) {
		return v.detail(ctx, frame, turn.Seat)
	}))
	mux.Handle("GET /request/{frame}/{seat}", v.serveTurn(func(_ context.Context, _ int, turn *replay.Turn) (any, error) {
		request, err := turn.Request()
		if err != nil {
			return nil, err
		}
		text, err := protojson.Marshal(request)
		return json.RawMessage(text), err
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store") // another replay may be served on this port next
		if !public && mesh.NamesHost(r) {
			http.Error(w, "open this page by the address that turnmesh view printed", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (v *Viewer) serveTurn(load func(ctx context.Context, frame int, turn *replay.Turn) (any, error)) http.Handler {
	return serveJSON(func(r *http.Request) (any, error) {
		frame, frameErr := strconv.Atoi(r.PathValue("frame"))
		seat, seatErr := strconv.Atoi(r.PathValue("seat"))
		if frameErr != nil || seatErr != nil || frame < 0 || frame >= len(v.match.Turns) || v.replay.Moments[frame].Of(seat) == nil {
			return nil, errNotFound
		}
		return load(r.Context(), frame, v.replay.Moments[frame].Of(seat))
	})
}

func serveJSON(load func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch value, err := load(r); {
		case errors.Is(err, errNotFound):
			http.Error(w, err.Error(), http.StatusNotFound)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(value) // fails only if the browser has gone
		}
	})
}

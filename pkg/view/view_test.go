package view_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/internal/taped"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/view"
)

const header = "turnmesh replay\n\x01"

func open(t testing.TB, mesh *client.Client, path string) *view.Viewer {
	t.Helper()
	r, err := view.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	v, err := view.New(t.Context(), r, mesh, "http://localhost:16686")
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func fetch(v *view.Viewer, host, path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	v.Handler(false).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://"+host+path, nil))
	return response
}

func get[T any](t testing.TB, v *view.Viewer, path string) (value T) {
	t.Helper()
	response := fetch(v, "localhost", path)
	if err := json.Unmarshal(response.Body.Bytes(), &value); err != nil {
		t.Fatalf("%s: %.200s (%v)", path, response.Body, err)
	}
	return value
}

// table is one of the page's tables, of which tests need only the count of rows.
type table []any

func (t table) rows() int { return int(t[0].(float64)) }

type detail struct {
	Repeated        bool
	Options, Shares table
	Heat            []any
}

type chunk struct {
	Frames []struct {
		Units   table
		Seen    [][]byte
		Answers []struct {
			Side   int
			Orders table
		}
	}
}

// entries gives a replay's entries, uncompressed.
func entries(t testing.TB, path string) (all [][]byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	for data = bytes.TrimPrefix(data, []byte(header)); len(data) > 0 && err == nil; {
		length, n := binary.Uvarint(data)
		var entry []byte
		entry, err = zstd.DecodeTo(nil, data[n:][:length])
		all, data = append(all, entry), data[n:][length:]
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func pack(entries ...[]byte) []byte {
	data := []byte(header)
	for _, entry := range entries {
		frame := zstd.EncodeTo(nil, entry)
		data = append(binary.AppendUvarint(data, uint64(len(frame))), frame...)
	}
	return data
}

// altered writes a copy of a replay with its entries changed.
func altered(t *testing.T, path string, change func(*api.ReplayEntry)) string {
	t.Helper()
	all := entries(t, path)
	for i, data := range all {
		entry := new(api.ReplayEntry)
		if err := entry.UnmarshalVT(data); err != nil {
			t.Fatal(err)
		}
		change(entry)
		all[i], _ = entry.MarshalVT()
	}
	return fixture.Temp(t, "file", pack(all...))
}

func TestEveryGamesOrdersFindTheirUnitsAndRepeat(t *testing.T) {
	mesh := taped.Mesh(t)
	for _, game := range builtin.Names() {
		path := taped.Play(t, mesh, game, nil, 12)
		r, _ := view.Load(path)
		v := open(t, mesh, path)
		for i, frame := range get[chunk](t, v, "/frames/0").Frames {
			if len(frame.Answers) != len(r.Moments[i].Turns) {
				t.Errorf("%s, frame %d: %d of %d answers are shown", game, i, len(frame.Answers), len(r.Moments[i].Turns))
			}
			for _, answer := range frame.Answers {
				played, _ := r.Moments[i].Of(answer.Side).Open()
				d := get[detail](t, v, fmt.Sprintf("/detail/%d/%d", i, answer.Side))
				if answer.Orders.rows() != len(played.Choices) || !d.Repeated || d.Options.rows() == 0 {
					t.Errorf("%s, frame %d: %d of %d orders are shown; the detail is %v", game, i, answer.Orders.rows(), len(played.Choices), d)
				}
			}
		}
	}
}

func TestAReleaseThatDecidesDifferentlyShowsWhatWasRecorded(t *testing.T) {
	mesh := taped.Mesh(t)
	path := taped.Play(t, mesh, "ants", nil, 10)
	original := open(t, mesh, path)
	for name, doctrine := range map[string]*api.Doctrine{
		"other orders":       {Pathing: &api.Policy{Off: true}},
		"a retired doctrine": {Base: "retired"},
	} {
		v := open(t, mesh, altered(t, path, func(entry *api.ReplayEntry) {
			if seating := entry.GetSeating(); seating != nil {
				seating.Match.Doctrine = doctrine
			}
		}))
		if fetch(v, "localhost", "/frames/0").Body.String() != fetch(original, "localhost", "/frames/0").Body.String() {
			t.Errorf("%s: the positions or orders changed", name)
		}
		d, full := get[detail](t, v, "/detail/8/0"), get[detail](t, original, "/detail/8/0")
		if d.Repeated || len(d.Heat) > 0 || d.Shares.rows() == 0 || d.Options.rows() != full.Options.rows() {
			t.Errorf("%s: got %v, in place of %v", name, d, full)
		}
	}
}

// The file was written by the first release of format 1. It must never be written again.
func TestAStoredReplayOpens(t *testing.T) {
	v := open(t, taped.Mesh(t), "testdata/format1.replay")
	frames := get[chunk](t, v, "/frames/0").Frames
	if v.Damage() != "" || len(frames) != 13 || frames[0].Units.rows() != 2 || len(frames[11].Answers) != 2 || frames[11].Answers[0].Orders.rows() == 0 {
		t.Errorf("got %v (%s)", frames, v.Damage())
	}
	if d := get[detail](t, v, "/detail/11/0"); d.Shares.rows() == 0 {
		t.Errorf("got %v", d)
	}
}

func TestSmallFilesThatClaimVastContentsAreStopped(t *testing.T) {
	const stored = "testdata/format1.replay"
	vast := &api.Columns{Rows: 1 << 30}
	v := open(t, taped.Mesh(t), altered(t, stored, func(entry *api.ReplayEntry) {
		if scene := entry.GetScene(); scene.GetTurn() == 5 {
			scene.Units = vast
		} else if turn := entry.GetTurn(); turn != nil {
			turn.Record.Account, _ = (&api.Account{Orders: vast, Credits: vast}).MarshalVT()
		}
	}))
	if frames := get[chunk](t, v, "/frames/0").Frames; len(frames) != 4 || v.Damage() == "" {
		t.Errorf("%d frames, damage %q", len(frames), v.Damage())
	}
	if response := fetch(v, "localhost", "/detail/0/0"); !strings.Contains(response.Body.String(), "out of range") {
		t.Errorf("got %s", response.Body)
	}
	// A Zstandard frame whose header promises 1 TiB.
	frame := binary.LittleEndian.AppendUint64([]byte{0x28, 0xb5, 0x2f, 0xfd, 0xe0}, 1<<40)
	bomb := slices.Concat(pack(entries(t, stored)[:4]...), []byte{byte(len(frame) + 3)}, frame, []byte{1, 0, 0})
	if r, err := replay.Read(bomb); err != nil || !strings.Contains(r.Damage, "damaged") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestTheServerAnswersOnlyItsOwnNamesAndTurns(t *testing.T) {
	v := open(t, taped.Mesh(t), "testdata/format1.replay")
	for address, want := range map[[2]string]int{
		{"127.0.0.1:8000", "/"}: 200, {"[::1]:8000", "/match"}: 200, {"localhost:1", "/request/3/1"}: 200, {"example.com", "/match"}: 403,
		{"localhost", "/frames/1"}: 404, {"localhost", "/frames/-1"}: 404, {"localhost", "/detail/12/0"}: 404, {"localhost", "/detail/0/99"}: 404,
	} {
		if got := fetch(v, address[0], address[1]).Code; got != want {
			t.Errorf("%v: got %d, want %d", address, got, want)
		}
	}
}

func TestAPageHoldsTheDetailOfItsSpan(t *testing.T) {
	v := open(t, taped.Mesh(t), "testdata/format1.replay")
	for span, want := range map[*view.Span]int{nil: 12, {First: 3, Last: 5}: 3} {
		var page strings.Builder
		detailed, answered, err := v.Export(t.Context(), &page, span)
		if parts := strings.Count(page.String(), `data-part="detail/`); err != nil || detailed != want || answered != 12 || parts != 2*want {
			t.Errorf("%v: %d of %d turns in %d parts (%v)", span, detailed, answered, parts, err)
		}
	}
}

// FuzzReplay changes entries beneath their compression, where checksums would hide the change.
func FuzzReplay(f *testing.F) {
	all, mesh := entries(f, "testdata/format1.replay")[:9], taped.Mesh(f)
	f.Add(all[0], all[1], all[3], all[4])
	f.Add([]byte{}, all[2], all[5], all[7])
	f.Fuzz(func(t *testing.T, lineup, seating, scene, turn []byte) {
		r, err := replay.Read(pack(lineup, seating, scene, turn, all[6], all[7], all[8]))
		if err != nil {
			return
		}
		v, err := view.New(t.Context(), r, mesh, "http://localhost")
		if err != nil {
			return
		}
		if detailed, answered, err := v.Export(t.Context(), io.Discard, nil); err == nil && detailed != answered {
			t.Errorf("so small a page has the detail of only %d turns of %d", detailed, answered)
		}
	})
}

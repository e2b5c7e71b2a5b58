package replay_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/taped"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/tape"
)

func read(t testing.TB, path string) (*replay.Replay, []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r, err := replay.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return r, data
}

// recordedOrders gives a turn's orders as its answer had them, less the ids and the gains, which are rounded.
func recordedOrders(t testing.TB, turn *replay.Turn) (orders []*api.Order) {
	t.Helper()
	p, err := turn.Open()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range p.Choices {
		if !c.Holds() {
			order := p.Rules.EncodeOrder(p.Shown, &c.Order)
			order.Unit, order.Engine, order.Reason, order.AskAgain = nil, c.Engine, c.Reason, p.Rules.Uncertain(&c.Order)
			orders = append(orders, order)
		}
	}
	return orders
}

func sameOrders(answered, recorded []*api.Order) bool {
	return slices.EqualFunc(answered, recorded, func(a, b *api.Order) bool {
		a = proto.CloneOf(a)
		a.Unit, a.Gain = nil, 0
		return proto.Equal(a, b)
	})
}

// checkRepeats extracts turns as JSON, last first, and has them answered with and without an explanation.
func checkRepeats(t *testing.T, r *replay.Replay, mesh *client.Client, stride int) {
	t.Helper()
	orders := 0
	for i := len(r.Moments) - 1; i >= 0; i -= stride {
		for _, turn := range r.Moments[i].Turns {
			extracted, err := turn.Request()
			if err != nil {
				t.Fatal(err)
			}
			request, want := new(api.DecideRequest), recordedOrders(t, turn)
			if err := protojson.Unmarshal([]byte(protojson.Format(extracted)), request); err != nil {
				t.Fatal(err)
			}
			for _, request.Turn.Explain = range []*api.Question{nil, {Picture: true}} {
				response, err := mesh.Decide(t.Context(), request)
				if got := response.GetAnswer().GetOrders(); err != nil || !sameOrders(got, want) {
					t.Fatalf("turn %d, seat %d, question %v: got %v (%v), recorded %v", r.Moments[i].Turn, turn.Seat, request.GetTurn().GetExplain(), got, err, want)
				}
			}
			orders += len(want)
		}
	}
	if orders == 0 {
		t.Error("no order was compared")
	}
}

var againstTheClock = &api.Budget{Think: durationpb.New(500_000), Deadline: durationpb.New(60e9)}

func TestTurnsPlayedAgainstTheClockRepeatInEveryGame(t *testing.T) {
	for _, game := range builtin.Names() {
		t.Run(game, func(t *testing.T) {
			mesh := taped.Mesh(t)
			r, _ := read(t, taped.Play(t, mesh, game, againstTheClock, 25))
			if r.Damage != "" || r.Ending == nil || !r.Refereed() {
				t.Errorf("damage %q, ending %v", r.Damage, r.Ending)
			}
			checkRepeats(t, r, mesh, 4)
		})
	}
}

func TestAFileCutAnywhereOpensUpToItsLastWholeTurn(t *testing.T) {
	whole, data := read(t, taped.Play(t, taped.Mesh(t), "ants", nil, 4))
	most := 0
	for size := 0; size < len(data); size += 23 {
		r, err := replay.Read(data[:size])
		if err != nil {
			if most > 0 {
				t.Fatalf("%d bytes do not open, though fewer did: %v", size, err)
			}
			continue
		}
		if len(r.Moments) < most || r.Ending != nil {
			t.Fatalf("%d bytes give %d moments, after %d", size, len(r.Moments), most)
		}
		most = len(r.Moments)
		for _, turn := range r.Moments[most-1].Turns {
			if !sameOrders(recordedOrders(t, turn), recordedOrders(t, whole.Moments[most-1].Of(turn.Seat))) {
				t.Fatalf("%d bytes give other orders", size)
			}
		}
	}
	if most != len(whole.Moments) {
		t.Errorf("at most %d of %d moments opened", most, len(whole.Moments))
	}
}

func TestDamageEndsAReplayAndIsNamed(t *testing.T) {
	whole, data := read(t, taped.Play(t, taped.Mesh(t), "ants", nil, 10))
	data = slices.Clone(data)
	data[len(data)*3/4] ^= 0x55
	r, err := replay.Read(data)
	if err != nil || r.Damage == "" || len(r.Moments) >= len(whole.Moments) {
		t.Errorf("got %+v, %v", r, err)
	}
	data[len("turnmesh replay\n")]++
	if _, err := replay.Read(data); err == nil || !strings.Contains(err.Error(), "later release") {
		t.Errorf("a later format gave %v", err)
	}
}

func TestOnlyANamedFileIsReplaced(t *testing.T) {
	folder := t.TempDir()
	named, beside := filepath.Join(folder, "a.replay"), filepath.Join(folder, "a-2.replay")
	for _, path := range []string{named, beside} {
		if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	create := func(files *tape.Files, label string) string {
		w, path, err := files.Create(label)
		if err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		return path
	}
	files, _ := tape.At(named)
	if first, second := create(files, ""), create(files, ""); first != named || second != filepath.Join(folder, "a-3.replay") {
		t.Errorf("wrote %s and %s", first, second)
	}
	if kept, _ := os.ReadFile(beside); string(kept) != "mine" {
		t.Error("a file that was not named was replaced")
	}
	files, _ = tape.At(folder)
	first, second := create(files, "../../x"), create(files, "../../x")
	if first == second || filepath.Dir(first) != folder || !tape.IsTimedName(filepath.Base(second)) || tape.IsTimedName("a.replay") {
		t.Errorf("wrote %s and %s", first, second)
	}
}

// fullDisk takes some bytes, and no more.
type fullDisk struct {
	room int
}

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func (*fullDisk) Close() error { return nil }

func TestAFailedWriteIsReported(t *testing.T) {
	w := tape.NewWriter(&fullDisk{room: 20})
	w.End([]int{0, 1}, "over")
	if err := w.Close(); err == nil || !strings.Contains(err.Error(), "incomplete") {
		t.Errorf("got %v", err)
	}
}

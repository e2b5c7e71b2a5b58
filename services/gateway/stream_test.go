package gateway

import (
	"context"
	"encoding/binary"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

func (r *rig) wantMatches(t *testing.T, want int) {
	t.Helper()
	synctest.Wait()
	if got, _ := r.admission.counts(); got != want {
		t.Errorf("the gateway holds %d matches, want %d", got, want)
	}
}

// wantHandOver requires the stream to end with a memory that has the given turn behind it.
func (r *rig) wantHandOver(t *testing.T, stream api.GatewayService_PlayClient, turn int32) {
	t.Helper()
	last, err := stream.Recv()
	if err != nil || !last.GetClosing() || last.GetAnswer() != nil {
		t.Fatalf("got %v, %v", last, err)
	}
	if _, err := stream.Recv(); status.Code(err) != codes.Unavailable {
		t.Errorf("the stream ended with %v", err)
	}
	r.wantMatches(t, 0)
	if got := newRig(t).decide(t, r.turn(0), last.GetMemory()).GetAnswer().GetTurn(); got != turn+1 {
		t.Errorf("the match resumed at turn %d, want %d", got, turn+1)
	}
}

func TestDrainingFinishesTheTurnInHand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.behave(takes(100 * time.Millisecond))
		stream := r.opened(t)
		time.AfterFunc(50*time.Millisecond, r.Drain)
		if answer := exchange(t, stream, &api.PlayRequest{Turn: r.turn(7)}).GetAnswer(); answer.GetTurn() != 7 || answer.GetDegraded() {
			t.Errorf("got %v", answer)
		}
		r.wantHandOver(t, stream, 7)
		if _, err := r.stream(t).Recv(); status.Code(err) != codes.Unavailable {
			t.Errorf("a new stream got %v", err)
		}
	})
}

func TestAnAbandonedStreamIsHandedItsMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		stream := r.opened(t)
		for range 3 {
			time.Sleep(DefaultIdleTime - time.Second)
			exchange(t, stream, &api.PlayRequest{Turn: r.turn(0)})
		}
		time.Sleep(DefaultIdleTime + time.Second)
		r.wantHandOver(t, stream, 3)
	})
}

func TestAClientThatStallsIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		if _, err := r.stream(t).Recv(); status.Code(err) != codes.DeadlineExceeded {
			t.Errorf("a stream that never gave its match ended with %v", err)
		}
	})

	// Over a real connection, flow control stops a client that sends and never reads.
	r := newRig(t)
	r.stallTime = 200 * time.Millisecond
	server, err := mesh.Listen("127.0.0.1:0", mesh.Access{}, r.log)
	if err != nil {
		t.Fatal(err)
	}
	r.Offer(server)
	go func() { _ = server.Serve() }()
	defer server.Stop(0)
	conn, err := mesh.Dial(server.Address())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	r.client = api.NewGatewayServiceClient(conn)
	r.position.Match.Board = &api.Board{Width: 256, Height: 256} // so that checkpoints soon fill the window
	stream := r.opened(t)
	for range 20 * checkpointTurns {
		_ = stream.Send(&api.PlayRequest{Turn: r.turn(0)})
	}
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if matches, _ := r.admission.counts(); matches == 0 {
			break
		} else if time.Since(start) > time.Minute {
			t.Fatal("the match is still held")
		}
	}
	if asked := r.asked.Load(); asked >= 20*checkpointTurns {
		t.Errorf("all %d turns were answered, though none was read", asked)
	}
}

func TestARepeatedTurnGetsTheSameAnswerAndCountsOnce(t *testing.T) {
	r := newRig(t)
	stream, retry := r.opened(t), r.turn(4)
	retry.Budget = &api.Budget{Deadline: durationpb.New(time.Minute)}
	first := exchange(t, stream, &api.PlayRequest{Turn: r.turn(4)})
	played := []*api.PlayedTurn{{Turn: r.turn(4), Answer: first.GetAnswer()}}
	for how, again := range map[string]*api.Answer{
		"on the stream":       exchange(t, stream, &api.PlayRequest{Turn: retry}).GetAnswer(),
		"from the memory":     r.decide(t, retry, first.GetMemory()).GetAnswer(),
		"after a catching up": exchange(t, r.stream(t), &api.PlayRequest{Match: r.position.Match, Played: played, Turn: retry}).GetAnswer(),
	} {
		if !proto.Equal(again, first.GetAnswer()) {
			t.Errorf("%s: got %v, want %v", how, again, first.GetAnswer())
		}
	}
	if asked := r.asked.Load(); asked != 1 {
		t.Errorf("the engine was asked %d times", asked)
	}
	for want := int32(5); want <= 6; want++ {
		if got := exchange(t, stream, &api.PlayRequest{Turn: r.turn(0)}).GetAnswer().GetTurn(); got != want {
			t.Errorf("a turn without a number became turn %d, want %d", got, want)
		}
	}
}

func TestATurnBetweenCheckpointsIsRememberedWhileOtherStreamsPlay(t *testing.T) {
	for _, ground := range []int{0, largestUnsealed / 2} {
		r := newRig(t)
		r.position = sketch.Draw(t, "A"+strings.Repeat(".", 199)+strings.Repeat(" "+strings.Repeat(".", 200), 199))
		r.position.Observation.Ground = slices.Repeat([]*api.Ground{{Terrain: "wall", X: 9}}, ground)
		stream, other := r.opened(t), r.opened(t)
		var last *api.Answer
		for turn := int32(1); turn <= 3; turn++ {
			last = exchange(t, stream, &api.PlayRequest{Turn: r.turn(turn)}).GetAnswer()
			exchange(t, other, &api.PlayRequest{Turn: r.turn(10 * turn)})
		}
		again := exchange(t, stream, &api.PlayRequest{Turn: r.turn(3)}).GetAnswer()
		r.Drain()
		closing, _ := stream.Recv()
		elsewhere := newRig(t)
		elsewhere.position = r.position
		if resumed := elsewhere.decide(t, r.turn(3), closing.GetMemory()).GetAnswer(); !proto.Equal(again, last) || !proto.Equal(resumed, last) {
			t.Errorf("with %d cells of ground: got %v and %v, want %v", ground, again, resumed, last)
		}
	}
}

func TestAStreamKeepsNothingOfALargeTurnThatIsPast(t *testing.T) {
	const side, streams = 200, 8
	r := newRig(t)
	r.position = sketch.Draw(t, "A"+strings.Repeat(".", side-1)+strings.Repeat(" "+strings.Repeat(".", side), side-1))
	large := r.turn(1)
	large.Observation.Ground = slices.Repeat([]*api.Ground{{Terrain: "wall", X: 9}}, side*side)
	held := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := held()
	for range streams {
		stream := r.opened(t)
		for _, turn := range []*api.Turn{large, r.turn(2)} {
			exchange(t, stream, &api.PlayRequest{Turn: turn})
		}
	}
	if each := (held() - before) / streams; each > 1<<20 {
		t.Errorf("each stream holds %d KiB", each>>10)
	}
}

func TestCatchingUpFollowsUnitsByTheirOrders(t *testing.T) {
	r := newRig(t)
	column := func(turn, x int32) *api.Turn {
		return &api.Turn{Observation: &api.Observation{Turn: turn, Units: []*api.Unit{{X: x}, {X: x + 1}}}}
	}
	east := func(x int32) *api.Order {
		return &api.Order{X: x, Actions: []*api.Action{{Kind: &api.Action_Move{Move: &api.Position{X: x + 1}}}}}
	}
	played := &api.PlayedTurn{Turn: column(1, 0), Answer: &api.Answer{Orders: []*api.Order{east(0), east(1)}}}
	out := exchange(t, r.stream(t), &api.PlayRequest{Match: r.position.Match, Played: []*api.PlayedTurn{played}, Turn: column(2, 1)})
	m, err := r.open(r.position.Match, out.GetMemory())
	if err != nil {
		t.Fatal(err)
	}
	// Without the orders, the second unit would seem to have stood still.
	if units := m.memory.World.Units; units[0].ID >= units[1].ID {
		t.Errorf("the two units swapped ids: %+v", units)
	}
}

func TestPastTheLimitOnlyNewMatchesAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, WithMaxMatches(2))
		running, leaving := r.opened(t), r.opened(t)
		memory := exchange(t, running, &api.PlayRequest{Turn: r.turn(1)}).GetMemory()
		_, playErr := try(r.stream(t), &api.PlayRequest{Match: r.position.Match})
		_, decideErr := r.client.Decide(t.Context(), r.position.Request(0))
		if status.Code(playErr) != codes.ResourceExhausted || status.Code(decideErr) != codes.ResourceExhausted {
			t.Errorf("Play: %v; Decide: %v", playErr, decideErr)
		}
		exchange(t, running, &api.PlayRequest{Turn: r.turn(2)})
		r.decide(t, r.turn(2), memory)
		_ = leaving.CloseSend()
		r.wantMatches(t, 1)
		r.opened(t)
		for i, want := range []codes.Code{codes.OK, codes.OK, codes.ResourceExhausted} {
			if _, err := try(r.stream(t), &api.PlayRequest{Match: r.position.Match, Memory: memory}); status.Code(err) != want {
				t.Errorf("resumed match %d: %v", i, err)
			}
		}
	})
}

func TestCongestionRefusesNewMatchesUntilItClears(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.behave(takes(lease / 2))
		ctx, stop := context.WithCancel(t.Context())
		for i := range 3 * cap(r.admission.queue.places) {
			stream := r.opened(t)
			go func() {
				for time.Sleep(time.Duration(i) * time.Microsecond); ctx.Err() == nil; {
					_, _ = try(stream, &api.PlayRequest{Turn: r.turn(0)})
				}
			}()
		}
		open := func(after time.Duration) codes.Code {
			time.Sleep(after)
			_, err := try(r.stream(t), &api.PlayRequest{Match: r.position.Match})
			return status.Code(err)
		}
		burst, queue := open(congestionTime/2), open(congestionTime)
		if share := r.admission.queue.thinkShare(); share > 0.5 {
			t.Errorf("with twice as many waiting as placed, turns get %v of their thinking time", share)
		}
		stop()
		if cleared := open(time.Second); burst != codes.OK || queue != codes.ResourceExhausted || cleared != codes.OK {
			t.Errorf("in a burst: %v; in a standing queue: %v; afterwards: %v", burst, queue, cleared)
		}
	})
}

// FuzzMemory seals its input with a good checksum, so that it reaches the checks behind it.
func FuzzMemory(f *testing.F) {
	r := newRig(f)
	good := r.decide(f, r.turn(1), nil).GetMemory()
	f.Add(good[memoryHeader:])
	f.Add(good[memoryHeader : len(good)/2])
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, body []byte) {
		memory := slices.Concat(good[:memoryHeader], body)
		binary.LittleEndian.PutUint64(memory[memoryHeader-8:], xxhash.Sum64(body))
		for _, turn := range []int32{1, 0, 0} {
			out, err := r.Decide(t.Context(), &api.DecideRequest{Match: r.position.Match, Turn: r.turn(turn), Memory: memory})
			if err != nil {
				if status.Code(err) != codes.InvalidArgument {
					t.Fatal(err)
				}
				return
			}
			memory = out.GetMemory()
		}
	})
}

func FuzzPlayedTurn(f *testing.F) {
	r := newRig(f)
	move := &api.Action{Kind: &api.Action_Move{Move: &api.Position{X: 1}}}
	seed, _ := (&api.PlayedTurn{Turn: r.turn(1), Answer: &api.Answer{Orders: []*api.Order{{Actions: []*api.Action{move}}}}}).MarshalVT()
	f.Add(seed)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		played := new(api.PlayedTurn)
		if mesh.Decode(encoded, played) != nil {
			return
		}
		_, err := try(r.stream(t), &api.PlayRequest{Match: r.position.Match, Played: []*api.PlayedTurn{played}, Turn: r.turn(0)})
		if err != nil && status.Code(err) != codes.InvalidArgument {
			t.Fatal(err)
		}
	})
}

func TestAMatchIsCompiledOnceHoweverItIsEncoded(t *testing.T) {
	r := newRig(t)
	match := r.position.Match
	match.Doctrine = &api.Doctrine{Battle: &api.Policy{Params: map[string]float64{"kill": 1, "loss": 1, "heat": 0.1, "wary": 2}}}
	first, err := r.setting(match)
	if err != nil {
		t.Fatal(err)
	}
	var memory []byte
	for turn := range int32(20) {
		memory = r.decide(t, r.turn(turn+1), memory).GetMemory()
		if again, _ := r.setting(match); again != first {
			t.Fatal("the match was compiled again")
		}
	}

	// A field that comes twice is merged, so the bytes before it do not stand for the whole match.
	match.Doctrine = nil
	r.decide(t, r.turn(1), nil)
	known, _ := (&api.DecideRequest{Match: match}).MarshalVT()
	amendment, _ := (&api.DecideRequest{Match: &api.Match{Side: 1}}).MarshalVT()
	in := &decideRequest{DecideRequest: new(api.DecideRequest), gateway: r.Service}
	if err := in.UnmarshalVT(known); err != nil || in.known == nil {
		t.Errorf("the match was not known: %v", err)
	}
	in = &decideRequest{DecideRequest: new(api.DecideRequest), gateway: r.Service}
	if err := in.UnmarshalVT(append(known, amendment...)); err != nil || in.known != nil || in.GetMatch().GetSide() != 1 || in.GetMatch().GetRules() == nil {
		t.Errorf("got %v, %v", in.GetMatch(), err)
	}
}

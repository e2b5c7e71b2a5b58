package client_test

import (
	"context"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// unreliable is a connection whose next responses are lost, after the gateway has acted on their requests.
type unreliable struct {
	grpc.ClientConnInterface
	losses atomic.Int32
	silent bool // a loss is silence, not an error
}

func (u *unreliable) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := u.ClientConnInterface.NewStream(ctx, desc, method, options...)
	return &lossyStream{stream, u}, err
}

type lossyStream struct {
	grpc.ClientStream
	conn *unreliable
}

func (s *lossyStream) RecvMsg(into any) error {
	if err := s.ClientStream.RecvMsg(into); err != nil || s.conn.losses.Load() == 0 {
		return err
	}
	if s.conn.losses.Add(-1); s.conn.silent {
		<-s.Context().Done()
	}
	return status.Error(codes.Unavailable, "the connection broke")
}

func openUnreliable(t *testing.T, silent bool) (*client.Match, *unreliable, *api.Observation) {
	services := testmesh.Start(t)
	conn := &unreliable{ClientConnInterface: services.Conn(), silent: silent}
	p := sketch.Draw(t, "a....*...... .a.......... ............", sketch.Fog(2))
	match, err := client.New(conn).Open(t.Context(), p.Match, client.Options{Budget: &api.Budget{Iterations: new(int64(0))}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = match.Close() })
	p.Observation.Turn = 0 // so that a turn that is counted twice shows in the next one's number
	return match, conn, p.Observation
}

// walk plays turns as the units march east, and gives the world as the last checkpoint has it.
func walk(t *testing.T, match *client.Match, seen *api.Observation, before func(turn int32)) *api.PackedWorld {
	for turn := int32(1); ; turn++ {
		before(turn)
		answer, err := match.Turn(t.Context(), seen)
		if err != nil || answer.GetTurn() != turn {
			t.Fatalf("turn %d: got %v, %v", turn, answer, err)
		}
		for _, unit := range seen.GetUnits() {
			unit.X = (unit.GetX() + 1) % 12
		}
		seen.Ground = []*api.Ground{{Terrain: "wall", X: turn % 12, Y: 2}}
		if saved := new(api.Memory); turn == 12 {
			if err := saved.UnmarshalVT(match.Checkpoint()[12:]); err != nil {
				t.Fatal(err)
			}
			return saved.GetWorld()
		}
	}
}

func TestLostResponsesLoseNothing(t *testing.T) {
	for _, silent := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var worlds [2]*api.PackedWorld
			// A resumed stream sends its memory at once, so both runs end with a checkpoint of turn 12.
			for i, losses := range []map[int32]int32{{12: 1}, {1: 1, 5: 3, 9: 1, 12: 1}} {
				match, conn, seen := openUnreliable(t, silent)
				worlds[i] = walk(t, match, seen, func(turn int32) { conn.losses.Store(losses[turn]) })
				if match.Resumes() != len(losses) {
					t.Errorf("it resumed %d times, want %d", match.Resumes(), len(losses))
				}
				worlds[i].Units = nil // their ids follow the orders, which this walk ignores
			}
			if worlds[0].GetTurn() != 12 || !proto.Equal(worlds[0], worlds[1]) || worlds[1].GetTerrain()[2*12+7] == 0 {
				t.Errorf("the worlds differ, or lack a wall that was seen:\n%v\n%v", worlds[0], worlds[1])
			}
		})
	}
}

func TestAMatchOutlivesItsErrors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		match, conn, seen := openUnreliable(t, true)
		turn := int32(0)
		goesOnAfter := func(ctx context.Context, bad *api.Observation, losses int32, want codes.Code) {
			t.Helper()
			conn.losses.Store(losses)
			if _, err := match.Turn(ctx, bad); status.Code(err) != want {
				t.Errorf("got %v, want %v", err, want)
			}
			conn.losses.Store(0)
			turn++
			if answer, err := match.Turn(t.Context(), seen); err != nil || answer.GetTurn() != turn {
				t.Errorf("after %v: got %v, %v", want, answer, err)
			}
		}
		brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		goesOnAfter(brief, seen, 1, codes.DeadlineExceeded)
		goesOnAfter(t.Context(), &api.Observation{Units: []*api.Unit{{X: 99}}}, 0, codes.InvalidArgument)
		goesOnAfter(t.Context(), seen, 1000, codes.Unavailable)
		_ = match.Close()
		if _, err := match.Turn(t.Context(), seen); status.Code(err) != codes.Canceled {
			t.Errorf("after Close: %v", err)
		}
	})
}

func TestTheDoctrineCanChangeEveryTurn(t *testing.T) {
	match, _, seen := openUnreliable(t, false)
	for turn := int32(1); turn <= 120; turn++ { // more than a gateway will catch up on
		if err := match.SetDoctrine(t.Context(), &api.Doctrine{Base: "hardest"}); status.Code(err) != codes.InvalidArgument {
			t.Fatalf("an unknown doctrine gave %v", err)
		}
		off := turn%2 == 0
		if err := match.SetDoctrine(t.Context(), &api.Doctrine{Base: "easy", Pathing: &api.Policy{Off: off}}); err != nil {
			t.Fatal(err)
		}
		answer, err := match.Turn(t.Context(), seen)
		asked := slices.ContainsFunc(answer.GetCalls(), func(c *api.Call) bool { return c.GetEngine() == "pathing" })
		if err != nil || answer.GetTurn() != turn || asked == off || match.Resumes() != 0 {
			t.Fatalf("turn %d: got %v, %v, after %d resumes", turn, answer, err, match.Resumes())
		}
	}
}

func TestAMatchResumesWithGRPCsOwnCodecAtBothEnds(t *testing.T) {
	listener, server := bufconn.Listen(1<<20), grpc.NewServer()
	testmesh.Start(t).Offer(server)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	plain, err := grpc.NewClient("passthrough:///gateway", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
	if err != nil {
		t.Fatal(err)
	}
	defer plain.Close()
	conn, p := &unreliable{ClientConnInterface: plain}, sketch.Draw(t, "a..*. ..... .....")
	match, err := client.New(conn).Open(t.Context(), p.Match, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer match.Close()
	p.Observation.Turn = 0
	for turn := int32(1); turn <= 5; turn++ {
		conn.losses.Store(world.Flag(turn == 4))
		if answer, err := match.Turn(t.Context(), p.Observation); err != nil || answer.GetTurn() != turn || len(answer.GetOrders()) != 1 {
			t.Fatalf("turn %d: got %v, %v", turn, answer, err)
		}
	}
	if match.Resumes() != 1 {
		t.Errorf("it resumed %d times", match.Resumes())
	}
}

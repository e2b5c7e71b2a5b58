package mesh

import (
	"context"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// echo is a gateway that sends back the memory it is given.
type echo struct {
	api.UnimplementedGatewayServiceServer
	calls atomic.Int32
}

func (e *echo) Decide(_ context.Context, in *api.DecideRequest) (*api.DecideResponse, error) {
	if e.calls.Add(1); string(in.GetMemory()) == "panic" {
		panic("a detail for the log alone")
	}
	return &api.DecideResponse{Memory: in.GetMemory()}, nil
}

func (e *echo) Play(stream api.GatewayService_PlayServer) error {
	_, err := stream.Recv()
	return err
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func serveEcho(t testing.TB, address string, access Access) (*Server, *echo) {
	server, service := must(Listen(address, access, hclog.NewNullLogger()))(t), new(echo)
	api.RegisterGatewayServiceServer(server, service)
	go func() { _ = server.Serve() }()
	t.Cleanup(func() { server.Stop(0) })
	return server, service
}

func dial(t testing.TB, addresses string, options ...DialOption) *Conn {
	conn := must(Dial(addresses, options...))(t)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func call(ctx context.Context, conn grpc.ClientConnInterface) error {
	_, err := api.NewGatewayServiceClient(conn).Decide(ctx, &api.DecideRequest{})
	return err
}

func channels(t testing.TB) map[string]grpc.ClientConnInterface {
	server, _ := serveEcho(t, "127.0.0.1:0", Access{})
	inside, front := NewChannel(hclog.NewNullLogger()), NewChannel(hclog.NewNullLogger())
	api.RegisterGatewayServiceServer(inside, new(echo))
	Forward(front, &api.GatewayService_ServiceDesc, dial(t, server.Address()))
	return map[string]grpc.ClientConnInterface{"network": dial(t, server.Address()), "in process": inside, "forwarded": front}
}

// nested wraps bytes in one field after another, innermost first.
func nested(data []byte, numbers ...protowire.Number) []byte {
	for _, number := range numbers {
		data = protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), data)
	}
	return data
}

// emptyUnits is a request, for Decide or Play, whose observation has that many units.
func emptyUnits(n int) []byte {
	return nested([]byte(strings.Repeat(string(nested(nil, 2)), n)), 1, 2)
}

func TestEveryChannelHasTheSameLimitsAndErrors(t *testing.T) {
	for name, conn := range channels(t) {
		for _, c := range []struct {
			request any
			code    codes.Code
			says    string
		}{
			{&api.DecideRequest{Memory: make([]byte, 5<<20)}, codes.OK, ""},
			{&api.DecideRequest{Memory: make([]byte, MaxMessage)}, codes.ResourceExhausted, ""},
			{&api.DecideRequest{Memory: []byte("panic")}, codes.Internal, "its log has the details"},
			{&frame{emptyUnits(world.MaxUnits + 20_000)}, codes.InvalidArgument, "turn.observation.units: there are too many"},
			{&frame{[]byte("not protobuf")}, codes.InvalidArgument, "not such a message"},
		} {
			err := conn.Invoke(t.Context(), api.GatewayService_Decide_FullMethodName, c.request, new(api.DecideResponse))
			if status.Code(err) != c.code || !strings.Contains(status.Convert(err).Message(), c.says) {
				t.Errorf("%s: got %v, want %v %q", name, err, c.code, c.says)
			}
		}
		if name == "forwarded" {
			continue
		}
		stream := must(api.NewGatewayServiceClient(conn).Play(t.Context()))(t)
		_ = stream.SendMsg(&frame{emptyUnits(100_000)})
		if _, err := stream.Recv(); status.Code(err) != codes.InvalidArgument {
			t.Errorf("%s: a stream got %v", name, err)
		}
	}
}

func TestTooMuchIsRefusedBeforeItIsAllocated(t *testing.T) {
	for name, flood := range map[string][]byte{
		"one long list":    emptyUnits(4_000_000),
		"many short lists": []byte(strings.Repeat(string(emptyUnits(10_000)), 400)), // protobuf joins them
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := Decode(flood, new(api.DecideRequest))
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; status.Code(err) != codes.InvalidArgument || spent > 1<<20 {
			t.Errorf("%s: got %v after allocating %d bytes", name, err, spent)
		}
	}
}

// FuzzCount requires that counting never refuses a small message that protobuf itself accepts.
func FuzzCount(f *testing.F) {
	f.Add(emptyUnits(3))
	f.Add([]byte("\x12\x05\x0a"))
	f.Add([]byte("\xa3\x06\xa4\x06")) // a group, of an unknown field
	f.Fuzz(func(t *testing.T, data []byte) {
		message, items := new(api.PlayRequest), 0
		err := count(data, message.ProtoReflect().Descriptor(), &items, 0)
		if err != nil && len(data) < 2*world.MaxSides && proto.Unmarshal(data, message) == nil {
			t.Error(err)
		}
		_ = Decode(data, message)
	})
}

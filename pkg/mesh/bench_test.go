package mesh

import (
	"fmt"
	"net"
	"net/http"
	"testing"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// BenchmarkProtocols times a call that does nothing, client included. "unshared" is gRPC on a listener of its own.
func BenchmarkProtocols(b *testing.B) {
	server, _ := serveEcho(b, "127.0.0.1:0", Access{})
	own := must(net.Listen("tcp", "127.0.0.1:0"))(b)
	go func() { _ = server.grpc.Serve(own) }()
	url := "http://" + server.Address() + decidePath
	for _, units := range []int32{30, 10_000} {
		request := &api.DecideRequest{Turn: &api.Turn{Observation: new(api.Observation)}}
		for id := range units {
			request.Turn.Observation.Units = append(request.Turn.Observation.Units, &api.Unit{Id: &id, Type: "tank", X: id % 100, Y: id / 100, Health: 70})
		}
		run := func(name string, call func(b *testing.B)) {
			b.Run(fmt.Sprintf("%s/%d", name, units), func(b *testing.B) {
				for b.Loop() {
					call(b)
				}
			})
		}
		for _, door := range [][2]string{{"unshared", own.Addr().String()}, {"grpc", server.Address()}} {
			native := api.NewGatewayServiceClient(dial(b, door[1]))
			run(door[0], func(b *testing.B) { must(native.Decide(b.Context(), request))(b) })
		}
		web := connect.NewClient[api.DecideRequest, api.DecideResponse](http.DefaultClient, url, connect.WithGRPCWeb())
		run("grpc-web", func(b *testing.B) { must(web.CallUnary(b.Context(), connect.NewRequest(request)))(b) })
		text := string(must(protojson.Marshal(request))(b))
		run("json", func(b *testing.B) {
			send(b, http.DefaultClient, http.MethodPost, url, text).expect(b, "json", 200, "memory")
		})
	}
}

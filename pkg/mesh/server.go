package mesh

import (
	"context"
	"net"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
)

const (
	maxHeaders    = 16 << 10
	maxStreams    = 1 << 14 // on one connection
	handshakeWait = 10 * time.Second
	// A connection with no call on it is closed after this long; its client reconnects when it has one.
	maxIdle = 30 * time.Minute
)

// Server offers services on one port, with health checks and reflection.
type Server struct {
	grpc     *grpc.Server
	health   *health.Server
	listener net.Listener
	stopping sync.Once
}

// Listen binds an address, if the access allows it. Register the services, then call Serve.
func Listen(address string, access Access, log hclog.Logger) (*Server, error) {
	resolved, err := access.Resolve(address)
	if err != nil {
		return nil, err
	}
	handling := handling{log}
	options := []grpc.ServerOption{
		grpc.ForceServerCodecV2(codec{}), grpc.MaxRecvMsgSize(MaxMessage), grpc.MaxSendMsgSize(MaxMessage),
		grpc.MaxHeaderListSize(maxHeaders), grpc.MaxConcurrentStreams(maxStreams), grpc.ConnectionTimeout(handshakeWait),
		grpc.InTapHandle(access.guard()), grpc.UnaryInterceptor(handling.unary), grpc.StreamInterceptor(handling.stream),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 3 * pingEvery, Timeout: 3 * pingEvery, MaxConnectionIdle: maxIdle}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingEvery / 2, PermitWithoutStream: true}),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(16 * window),
		grpc.ReadBufferSize(bufferSize / 2), grpc.WriteBufferSize(bufferSize / 2),
		grpc.NumStreamWorkers(uint32(2 * runtime.GOMAXPROCS(0))), // their stacks are grown once, not in every call
	}
	if access.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(access.TLS)))
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, err
	}
	s := &Server{grpc: grpc.NewServer(options...), health: health.NewServer(), listener: listener}
	grpc_health_v1.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)
	return s, nil
}

// RegisterService adds a service.
func (s *Server) RegisterService(service *grpc.ServiceDesc, implementation any) {
	careful := *service
	careful.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		careful.Methods[i].Handler = func(server any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
			return method.Handler(server, ctx, func(into any) error { return tryDecoding(decode, into) }, intercept)
		}
	}
	s.grpc.RegisterService(&careful, implementation)
	s.health.SetServingStatus(service.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
}

// Address is where the server listens, with the port that was picked if none was given.
func (s *Server) Address() string { return s.listener.Addr().String() }

// Serve takes calls until Stop.
func (s *Server) Serve() error { return s.grpc.Serve(s.listener) }

// Ready reports whether the server wants new calls.
func (s *Server) Ready() bool {
	result, _ := s.health.Check(context.Background(), &grpc_health_v1.HealthCheckRequest{})
	return result.GetStatus() == grpc_health_v1.HealthCheckResponse_SERVING
}

// Leave fails health checks from now on, so that callers move elsewhere. Calls are still answered.
func (s *Server) Leave() { s.health.Shutdown() }

// Stop refuses new calls, and gives those in hand a time to finish.
func (s *Server) Stop(grace time.Duration) { s.stopping.Do(func() { s.stop(grace) }) }

func (s *Server) stop(grace time.Duration) {
	s.Leave()
	stopped := make(chan struct{})
	go func() {
		s.grpc.GracefulStop()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(grace):
		go s.grpc.Stop() // it would wait for a handler that is stuck
	}
	_ = s.listener.Close() // in case it never served
}

package mesh

import (
	"context"
	"errors"
	"net"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"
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

// Server offers services on one port: over gRPC, with health checks and reflection, and over HTTP/1.
type Server struct {
	grpc     *grpc.Server
	health   *health.Server
	web      *web
	port     *port
	stopping sync.Once
}

// Listen binds an address, if the access allows it. Register the services, then call Serve.
func Listen(address string, access Access, log hclog.Logger) (*Server, error) {
	resolved, err := access.Resolve(address)
	if err != nil {
		return nil, err
	}
	handling, guard := handling{log}, access.guard()
	options := []grpc.ServerOption{
		grpc.ForceServerCodecV2(codec{}), grpc.MaxRecvMsgSize(MaxMessage), grpc.MaxSendMsgSize(MaxMessage),
		grpc.MaxHeaderListSize(maxHeaders), grpc.MaxConcurrentStreams(maxStreams), grpc.ConnectionTimeout(handshakeWait),
		grpc.InTapHandle(guard), grpc.UnaryInterceptor(handling.unary), grpc.StreamInterceptor(handling.stream),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 3 * pingEvery, Timeout: 3 * pingEvery, MaxConnectionIdle: maxIdle}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingEvery / 2, PermitWithoutStream: true}),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(16 * window),
		grpc.ReadBufferSize(bufferSize / 2), grpc.WriteBufferSize(bufferSize / 2),
		grpc.NumStreamWorkers(uint32(2 * runtime.GOMAXPROCS(0))), // their stacks are grown once, not in every call
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, err
	}
	s := &Server{
		grpc: grpc.NewServer(options...), health: health.NewServer(),
		web: newWeb(access, resolved.IP.IsLoopback(), guard, handling), port: newPort(listener, access.TLS),
	}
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
	s.web.offer(service, implementation)
	s.health.SetServingStatus(service.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
}

// Address is where the server listens, with the port that was picked if none was given.
func (s *Server) Address() string { return s.port.listener.Addr().String() }

// Serve takes calls until Stop.
func (s *Server) Serve() error {
	go func() { _ = s.web.Serve(s.port.web) }() // it ends with the port
	if err := s.grpc.Serve(s.port.native); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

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
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if s.web.Shutdown(ctx) != nil {
		_ = s.web.Close()
	}
	select {
	case <-stopped:
	case <-ctx.Done():
		go s.grpc.Stop() // it would wait for a handler that is stuck
	}
	_ = s.port.listener.Close() // in case it never served
}

package mesh

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
)

const (
	// window is a stream's flow-control window. A fixed one bounds what a peer can queue, and spares
	// calls the pings that would size it.
	window     = 1 << 20
	bufferSize = 128 << 10
	// pingEvery is the shortest time between pings that gRPC allows a client.
	pingEvery = 10 * time.Second
	pingWait  = 5 * time.Second
	// lookUpEvery is how soon a replica that joins or leaves a name is noticed.
	lookUpEvery = time.Second
	lookUpWait  = 5 * time.Second
)

// DialOption changes how Dial connects.
type DialOption func(*dialer)

// WithTLS encrypts the connection. A nil configuration leaves it plain.
func WithTLS(config *tls.Config) DialOption { return func(d *dialer) { d.tls = config } }

// WithToken sends a bearer token with each call. Beyond loopback it needs TLS.
func WithToken(token string) DialOption { return func(d *dialer) { d.token = token } }

type dialer struct {
	tls    *tls.Config
	token  string
	lookUp func(ctx context.Context, host string) ([]string, error)
}

// Dial connects to every replica of a service: a comma-separated list of host:port, where a name may
// resolve to many addresses. It does not wait for the connections.
func Dial(addresses string, options ...DialOption) (*Conn, error) {
	d := &dialer{lookUp: net.DefaultResolver.LookupHost}
	for _, option := range options {
		option(d)
	}
	targets := map[string]bool{}
	for address := range strings.SplitSeq(addresses, ",") {
		address = strings.TrimSpace(address)
		host, port, err := net.SplitHostPort(address)
		if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
			return nil, fmt.Errorf("%q is not an address; give host:port, such as 127.0.0.1:7400", address)
		}
		if host == "" {
			host = "localhost"
		}
		if d.token != "" && d.tls == nil && !isLoopback(host) {
			return nil, fmt.Errorf("a token is not sent to %s without TLS", address)
		}
		targets[net.JoinHostPort(host, port)] = true
	}
	c := &Conn{looked: make(chan struct{}), unlooked: len(targets), err: errors.New("no address is known")}
	c.life, c.close = context.WithCancel(context.Background())
	for _, target := range slices.Sorted(maps.Keys(targets)) {
		go d.follow(c, target)
	}
	return c, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// follow keeps a target's replicas up to date. gRPC's own resolver looks a name up again only when
// a connection fails, and then at most twice a minute, which would leave new replicas idle.
func (d *dialer) follow(c *Conn, target string) {
	host, port, _ := net.SplitHostPort(target)
	for first := true; ; first = false {
		ctx, cancel := context.WithTimeout(c.life, lookUpWait)
		ips, err := d.lookUp(ctx, host)
		cancel()
		c.update(target, ips, err, first, func(ip string) (*grpc.ClientConn, error) { return d.connect(net.JoinHostPort(ip, port), target) })
		if _, notIP := netip.ParseAddr(host); notIP == nil || !Sleep(c.life, lookUpEvery) {
			return
		}
	}
}

func (d *dialer) connect(address, authority string) (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if d.tls != nil {
		transport = credentials.NewTLS(d.tls)
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport), grpc.WithAuthority(authority), grpc.WithNoProxy(), grpc.WithIdleTimeout(0),
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(codec{}), grpc.MaxCallRecvMsgSize(MaxMessage), grpc.MaxCallSendMsgSize(MaxMessage)),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 400 * time.Millisecond},
			MinConnectTimeout: pingWait,
		}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingEvery, Timeout: pingWait, PermitWithoutStream: true}),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(16 * window),
		grpc.WithReadBufferSize(bufferSize), grpc.WithWriteBufferSize(bufferSize),
	}
	if d.token != "" {
		options = append(options, grpc.WithPerRPCCredentials(bearer{"authorization": "Bearer " + d.token}))
	}
	return grpc.NewClient("passthrough:///"+address, options...)
}

type bearer map[string]string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return b, nil
}

// RequireTransportSecurity leaves the matter to Dial, which allows loopback.
func (bearer) RequireTransportSecurity() bool { return false }

// Sleep waits for a time, and reports false if the context ends first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return ctx.Err() == nil
	}
}

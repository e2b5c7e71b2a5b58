package mesh

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

const (
	recheckEvery = 100 * time.Millisecond
	recheckWait  = time.Second
)

var errClosed = status.Error(codes.Canceled, "the connection has been closed")

// Conn spreads calls over the replicas of a service. Each goes to the least busy one that is sound.
// A replica that lets a call time out is avoided until it passes a health check; gRPC's balancers
// would go on using a frozen one until its pings failed, some fifteen seconds later.
type Conn struct {
	life   context.Context
	close  context.CancelFunc
	looked chan struct{} // closed once every name has been looked up

	mu       sync.Mutex
	unlooked int
	replicas []*replica
	next     int   // where the search for a replica starts, so that equals take turns
	err      error // why there might be no replica
}

type replica struct {
	target, ip string
	conn       *grpc.ClientConn

	calls   int
	suspect bool
	retired bool // its name no longer resolves to it; it is closed after its last call
}

// Invoke makes a unary call. All of the API's are safe to repeat, so one that finds a replica gone tries the others.
func (c *Conn) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	return c.try(ctx, func(r *replica) error {
		err := r.conn.Invoke(sendTrace(ctx), method, request, response, options...)
		c.finished(ctx, r, err)
		return err
	})
}

// NewStream opens a stream. To say that its replica has stalled, cancel the context with the cause context.DeadlineExceeded.
func (c *Conn) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, options ...grpc.CallOption) (stream grpc.ClientStream, err error) {
	err = c.try(ctx, func(r *replica) error {
		var once sync.Once
		finished := func(err error) { once.Do(func() { c.finished(ctx, r, err) }) }
		if stream, err = r.conn.NewStream(sendTrace(ctx), desc, method, append(slices.Clip(options), grpc.OnFinish(finished))...); err != nil {
			finished(err)
		}
		return err
	})
	return stream, err
}

func (c *Conn) try(ctx context.Context, call func(*replica) error) error {
	select {
	case <-c.looked:
	case <-ctx.Done():
		return status.FromContextError(ctx.Err()).Err()
	}
	r, err := c.pick(nil)
	for tried := []*replica{}; r != nil; r, _ = c.pick(tried) {
		if err = call(r); status.Code(err) != codes.Unavailable {
			break
		}
		tried = append(tried, r)
	}
	return err
}

// pick takes the best replica not yet tried, or says why there is none.
func (c *Conn) pick(tried []*replica) (best *replica, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() != nil {
		return nil, errClosed
	}
	c.next++
	var lowest int
	for i := range c.replicas {
		if r := c.replicas[(c.next+i)%len(c.replicas)]; !r.retired && !slices.Contains(tried, r) {
			if cost := r.cost(); best == nil || cost < lowest {
				best, lowest = r, cost
			}
		}
	}
	if best == nil {
		return nil, status.Error(codes.Unavailable, c.err.Error())
	}
	best.calls++
	return best, nil
}

func (r *replica) cost() int {
	const doubt = 1 << 24 // outweighs any number of calls
	cost := r.calls
	if r.suspect {
		cost += doubt
	}
	switch r.conn.GetState() {
	case connectivity.Ready:
		return cost
	case connectivity.Idle:
		r.conn.Connect()
	default:
	}
	return cost + doubt
}

func (c *Conn) finished(ctx context.Context, r *replica, err error) {
	code := status.Code(err)
	failed := code == codes.Unavailable || code == codes.DeadlineExceeded ||
		code == codes.Canceled && errors.Is(context.Cause(ctx), context.DeadlineExceeded)
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.calls--; failed && !r.suspect {
		r.suspect = true
		go c.recheck(r)
	}
	c.sweep()
}

// recheck clears a replica of suspicion once it is well.
func (c *Conn) recheck(r *replica) {
	for r.conn.GetState() != connectivity.Shutdown {
		ctx, cancel := context.WithTimeout(c.life, recheckWait)
		health, err := grpc_health_v1.NewHealthClient(r.conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
		cancel()
		if health.GetStatus() == grpc_health_v1.HealthCheckResponse_SERVING || status.Code(err) == codes.Unimplemented || !Sleep(c.life, recheckEvery) {
			break
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	r.suspect = false
}

// update takes in the result of a look-up. One that failed changes nothing, so that an outage of DNS is not one of the mesh.
func (c *Conn) update(target string, ips []string, err error, first bool, connect func(ip string) (*grpc.ClientConn, error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if first {
		if c.unlooked--; c.unlooked == 0 {
			close(c.looked)
		}
	}
	if err != nil {
		c.err = err
	}
	if err != nil || c.life.Err() != nil {
		return
	}
	known := map[string]bool{}
	for _, r := range c.replicas {
		if r.target == target {
			known[r.ip], r.retired = true, !slices.Contains(ips, r.ip)
		}
	}
	for _, ip := range ips {
		if known[ip] {
			continue
		}
		conn, err := connect(ip)
		if err != nil {
			c.err = err
			continue
		}
		conn.Connect()
		c.replicas = append(c.replicas, &replica{target: target, ip: ip, conn: conn})
	}
	c.sweep()
}

func (c *Conn) sweep() {
	c.replicas = slices.DeleteFunc(c.replicas, func(r *replica) bool {
		unused := r.retired && r.calls == 0
		if unused {
			go r.conn.Close() // not under the lock, which the end of a stream takes
		}
		return unused
	})
}

// Close ends the connections and every call on them.
func (c *Conn) Close() (err error) {
	c.close()
	c.mu.Lock()
	replicas := c.replicas
	c.replicas = nil
	c.mu.Unlock()
	for _, r := range replicas {
		err = errors.Join(err, r.conn.Close())
	}
	return err
}

package mesh

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("it never happened that", what)
		}
	}
}

// share makes ten calls, all of which must succeed, and counts those that one replica took.
func share(t *testing.T, conn *Conn, replica *echo) int32 {
	t.Helper()
	before := replica.calls.Load()
	for range 10 {
		if err := call(t.Context(), conn); err != nil {
			t.Fatal(err)
		}
	}
	return replica.calls.Load() - before
}

func TestCallsFollowAName(t *testing.T) {
	first, old := serveEcho(t, "127.0.0.1:0", Access{})
	_, port, _ := net.SplitHostPort(first.Address())
	if probe, err := net.Listen("tcp", "127.0.0.2:"+port); err != nil || probe.Close() != nil {
		t.Skip("needs a second loopback address:", err)
	}
	_, added := serveEcho(t, "127.0.0.2:"+port, Access{})
	var ips atomic.Pointer[[]string]
	var failures atomic.Int32
	ips.Store(&[]string{"127.0.0.1"})
	conn := dial(t, "replicas:"+port, func(d *dialer) {
		d.lookUp = func(context.Context, string) ([]string, error) {
			if now := ips.Load(); now != nil {
				return *now, nil
			}
			failures.Add(1)
			return nil, errors.New("DNS is down")
		}
	})
	if share(t, conn, old) != 10 {
		t.Error("the only replica did not take every call")
	}
	ips.Store(&[]string{"127.0.0.1", "127.0.0.2"})
	eventually(t, "a new replica took half", func() bool { return share(t, conn, added) == 5 })
	ips.Store(&[]string{"127.0.0.2"})
	eventually(t, "a removed replica took none", func() bool { return share(t, conn, old) == 0 })
	ips.Store(nil)
	eventually(t, "a look-up failed", func() bool { return share(t, conn, added) == 10 && failures.Load() > 0 })
	share(t, conn, added)
}

func TestAReplicaThatDiesCostsNoCallAndIsUsedAgain(t *testing.T) {
	a, _ := serveEcho(t, "127.0.0.1:0", Access{})
	b, survivor := serveEcho(t, "127.0.0.1:0", Access{})
	conn := dial(t, a.Address()+", "+b.Address())
	eventually(t, "calls were spread", func() bool { return share(t, conn, survivor) == 5 })
	a.Stop(time.Minute)
	if got := share(t, conn, survivor); got != 10 {
		t.Errorf("the survivor took %d of 10", got)
	}
	_, revived := serveEcho(t, a.Address(), Access{})
	eventually(t, "it was used again", func() bool { return share(t, conn, revived) == 5 })
	if _ = conn.Close(); status.Code(call(t.Context(), conn)) != codes.Canceled {
		t.Error("a closed connection still calls")
	}
}

func TestBadAddressesAndSettingsAreNamed(t *testing.T) {
	for _, address := range []string{"", "gateway", "http://localhost:7400", "localhost:7400,", "localhost:99999"} {
		if _, err := Dial(address); err == nil || !strings.Contains(err.Error(), "give host:port") {
			t.Errorf("%q: %v", address, err)
		}
	}
	for _, variable := range []string{"OTEL_TRACES_EXPORTER", "OTEL_EXPORTER_OTLP_PROTOCOL"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv("OTEL_TRACES_EXPORTER", "otlp")
			t.Setenv(variable, "pigeon")
			if _, err := StartTracing(t.Context(), "test", hclog.NewNullLogger()); err == nil || !strings.Contains(err.Error(), variable) {
				t.Errorf("got %v", err)
			}
		})
	}
}

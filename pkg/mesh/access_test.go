package mesh

import (
	"bytes"
	"crypto/tls"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

func newCredentials(t *testing.T, dir string) (file func(string) string) {
	loopback := []string{"127.0.0.1"}
	if err := WriteCredentials(dir, Holder{Name: "server", Hosts: loopback}, Holder{Name: "caller", Client: true}); err != nil {
		t.Fatal(err)
	}
	return func(name string) string { return filepath.Join(dir, name) }
}

func TestBeyondLoopbackNeedsEncryptionAndAuthentication(t *testing.T) {
	encrypted, mutual, tokens := new(tls.Config), &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert}, []string{"t"}
	for i, c := range []struct {
		access  Access
		allowed bool
	}{
		{Access{}, false},
		{Access{TLS: encrypted}, false},
		{Access{Tokens: tokens}, false},
		{Access{TLS: encrypted, Tokens: tokens}, true},
		{Access{TLS: mutual}, true},
		{Access{Insecure: true}, true},
	} {
		for _, address := range []string{":7400", "0.0.0.0:7400", "[::]:7400", ""} {
			if _, err := c.access.Resolve(address); c.allowed && err != nil || !c.allowed && !errors.Is(err, ErrExposed) {
				t.Errorf("case %d on %q: %v", i, address, err)
			}
		}
		for _, address := range []string{"127.0.0.1:0", "[::1]:0", "localhost:0"} {
			must(c.access.Resolve(address))(t)
		}
	}
	if _, err := Dial("0.0.0.0:7400", WithToken("secret")); err == nil {
		t.Error("a token would be sent in the clear")
	}
}

func TestWhoIsLetIn(t *testing.T) {
	file, other := newCredentials(t, t.TempDir()), newCredentials(t, t.TempDir())
	tokens := must(ReadTokens(file("token")))(t)
	serve := func(clientCA string, tokens []string) string {
		config := must(ServerTLS(file("server.crt"), file("server.key"), clientCA))(t)
		server, _ := serveEcho(t, "127.0.0.1:0", Access{TLS: config, Tokens: tokens, Origins: []string{"https://game.example"}})
		return server.Address()
	}
	byToken, byCert := serve("", tokens), serve(file("ca.crt"), nil)
	trusting := func(ca, cert, key string) DialOption { return WithTLS(must(ClientTLS(ca, cert, key))(t)) }
	ours, token := trusting(file("ca.crt"), "", ""), WithToken(tokens[0])
	prober := grpc_health_v1.NewHealthClient(dial(t, byToken, ours))
	for range 3 * maxStrangers {
		eventually(t, "a health check passed without a token", func() bool {
			_, err := prober.Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
			return err == nil
		})
	}
	for name, c := range map[string]struct {
		conn   *Conn
		origin string
		want   codes.Code
	}{
		"the token":              {dial(t, byToken, ours, token), "", codes.OK},
		"no token":               {dial(t, byToken, ours), "", codes.Unauthenticated},
		"a wrong token":          {dial(t, byToken, ours, WithToken(tokens[0]+"x")), "", codes.Unauthenticated},
		"no TLS":                 {dial(t, byToken, token), "", codes.Unavailable},
		"an untrusted server":    {dial(t, byToken, trusting(other("ca.crt"), "", ""), token), "", codes.Unavailable},
		"an allowed page":        {dial(t, byToken, ours, token), "https://game.example", codes.OK},
		"another page":           {dial(t, byToken, ours, token), "https://game.example.test", codes.PermissionDenied},
		"a page with no origin":  {dial(t, byToken, ours, token), "null", codes.PermissionDenied},
		"a caller's certificate": {dial(t, byCert, trusting(file("ca.crt"), file("caller.crt"), file("caller.key"))), "", codes.OK},
		"no certificate":         {dial(t, byCert, ours), "", codes.Unavailable},
		"a stranger's":           {dial(t, byCert, trusting(file("ca.crt"), other("caller.crt"), other("caller.key"))), "", codes.Unavailable},
	} {
		ctx := t.Context()
		if c.origin != "" {
			ctx = metadata.AppendToOutgoingContext(ctx, "origin", c.origin)
		}
		if err := call(ctx, c.conn); status.Code(err) != c.want || err != nil && strings.Contains(err.Error(), tokens[0]) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestRenewalKeepsTheAuthorityAndNeedsNoRestart(t *testing.T) {
	dir := t.TempDir()
	file := newCredentials(t, dir)
	read := func() []byte {
		return append(must(os.ReadFile(file("ca.crt")))(t), must(os.ReadFile(file("token")))(t)...)
	}
	config := must(ServerTLS(file("server.crt"), file("server.key"), ""))(t)
	kept, old := read(), must(config.GetCertificate(nil))(t)
	newCredentials(t, dir)
	renewed := must(config.GetCertificate(nil))(t)
	if !bytes.Equal(kept, read()) || renewed.Leaf.Equal(old.Leaf) {
		t.Error("want the same authority and token, and a new certificate")
	}
	if err := os.Truncate(file("server.key"), 10); err != nil || must(config.GetCertificate(nil))(t) != renewed {
		t.Errorf("a half-written key replaced the good one (%v)", err)
	}
}

func TestTokenFilesAsPeopleSaveThem(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "tokens"), []string{"0123456789abcdef", "fedcba9876543210"}
	for text, says := range map[string]string{
		"\ufeff# for the café\r\n0123456789abcdef  \r\n\r\nfedcba9876543210": "",
		"0123456789abcdef\nhunter2\n":                                        "line 2: a token is at least 16",
		"\n# none\n":                                                         "no token",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ReadTokens(path)
		if says == "" && !slices.Equal(got, want) || says != "" && (err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func FuzzParseTokens(f *testing.F) {
	f.Add("# a comment\r\n0123456789abcdef \n")
	f.Add("0123456789\x00abcdef")
	f.Fuzz(func(t *testing.T, text string) {
		tokens, err := parseTokens(text)
		if err == nil && len(tokens) == 0 || slices.ContainsFunc(tokens, func(token string) bool { return len(token) < minToken }) {
			t.Errorf("got %q, which would let anyone in", tokens)
		}
	})
}

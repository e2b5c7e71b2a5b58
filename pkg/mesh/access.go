package mesh

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"github.com/turnmesh/turnmesh/pkg/textfile"
)

const (
	// minToken keeps out tokens short enough to guess.
	minToken = 16
	// Health checks need no token, so only a few at once may go without, and not for long: each can hold a whole message.
	maxStrangers = 8
	strangerWait = 2 * time.Second
)

// ErrExposed is the refusal to listen beyond loopback without protection.
var ErrExposed = errors.New("it can be reached from other machines")

// Access says who may call a server. A caller must pass every check that is set.
type Access struct {
	TLS      *tls.Config // nil for plain text; see ServerTLS
	Tokens   []string    // the bearer tokens accepted
	Origins  []string    // the web origins accepted, such as "https://example.com"
	Insecure bool        // listen beyond loopback even without encryption and authentication
}

// Resolve finds the address to listen on, and refuses one beyond loopback that the access leaves open.
func (a Access) Resolve(address string) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot listen on %q: %w", address, err)
	case a.Insecure || resolved.IP.IsLoopback():
	case a.TLS == nil:
		return nil, fmt.Errorf("will not listen on %q without encryption: %w", address, ErrExposed)
	case len(a.Tokens) == 0 && a.TLS.ClientAuth != tls.RequireAndVerifyClientCert:
		return nil, fmt.Errorf("will not listen on %q without authentication: %w", address, ErrExposed)
	}
	return resolved, nil
}

// guard checks a call's headers, before its request is read.
func (a Access) guard() tap.ServerInHandle {
	// Tokens are compared by their hashes, so that the time taken tells nothing of them.
	tokens := map[[sha256.Size]byte]bool{}
	for _, token := range a.Tokens {
		tokens[sha256.Sum256([]byte(token))] = true
	}
	accepted := func(authorization string) bool {
		scheme, token, _ := strings.Cut(authorization, " ")
		return strings.EqualFold(scheme, "bearer") && tokens[sha256.Sum256([]byte(token))]
	}
	foreign := func(origin string) bool { return !slices.Contains(a.Origins, origin) }
	strangers := make(chan struct{}, maxStrangers)
	return func(ctx context.Context, call *tap.Info) (context.Context, error) {
		switch {
		case slices.ContainsFunc(call.Header["origin"], foreign):
			return ctx, status.Error(codes.PermissionDenied, "pages of this origin may not call this server; see --allow-origin")
		case len(tokens) == 0, slices.ContainsFunc(call.Header["authorization"], accepted):
			return ctx, nil
		case call.FullMethodName == grpc_health_v1.Health_Check_FullMethodName:
			select {
			case strangers <- struct{}{}:
				ctx, cancel := context.WithTimeout(ctx, strangerWait)
				context.AfterFunc(ctx, func() { cancel(); <-strangers })
				return ctx, nil
			default:
			}
		}
		return ctx, status.Error(codes.Unauthenticated, `send a valid token in the header "authorization: Bearer TOKEN"`)
	}
}

// ReadTokens reads a file with a token on each line. Its errors never quote one.
func ReadTokens(path string) ([]string, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	tokens, err := parseTokens(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return tokens, nil
}

func parseTokens(text string) (tokens []string, err error) {
	for i, line := range strings.Split(text, "\n") {
		token := strings.TrimSpace(line)
		if token == "" || token[0] == '#' {
			continue
		}
		if len(token) < minToken || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return nil, fmt.Errorf("line %d: a token is at least %d ASCII characters, without spaces", i+1, minToken)
		}
		tokens = append(tokens, token)
	}
	if len(tokens) == 0 {
		return nil, errors.New("there is no token in it")
	}
	return tokens, nil
}

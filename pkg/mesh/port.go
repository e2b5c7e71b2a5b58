package mesh

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"time"
)

// preface is how every HTTP/2 connection begins, and no HTTP/1 request does.
const preface = "PRI"

// port shares a listener between gRPC and HTTP/1. Each connection is sorted once, by its first bytes, so
// gRPC keeps its own transport: through net/http it would be slower, and could not drain.
type port struct {
	listener    net.Listener
	native, web *lane
	closed      chan struct{}
}

func newPort(listener net.Listener, config *tls.Config) *port {
	if config != nil {
		// Browsers and curl offer both protocols, and get the first. gRPC clients offer only h2.
		config = config.Clone()
		config.NextProtos = []string{"http/1.1", "h2"}
		listener = tls.NewListener(listener, config)
	}
	p := &port{listener: listener, closed: make(chan struct{})}
	p.native, p.web = &lane{p, make(chan net.Conn)}, &lane{p, make(chan net.Conn)}
	go p.accept()
	return p
}

func (p *port) accept() {
	defer close(p.closed)
	for {
		switch conn, err := p.listener.Accept(); {
		case err == nil:
			go p.sort(conn)
		case errors.Is(err, net.ErrClosed):
			return
		default: // out of file descriptors, say
			time.Sleep(recheckEvery)
		}
	}
}

func (p *port) sort(conn net.Conn) {
	first := make([]byte, len(preface))
	_ = conn.SetDeadline(time.Now().Add(handshakeWait)) // if it fails, so does the read
	if _, err := io.ReadFull(conn, first); err != nil {
		_ = conn.Close()
		return
	}
	_ = conn.SetDeadline(time.Time{})
	to := p.web
	if string(first) == preface {
		to = p.native
	}
	select {
	case to.conns <- &peeked{conn, first}:
	case <-p.closed:
		_ = conn.Close()
	}
}

// lane is a listener for one kind of connection. Closing it closes the port.
type lane struct {
	port  *port
	conns chan net.Conn
}

func (l *lane) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.port.closed:
		return nil, net.ErrClosed
	}
}

func (l *lane) Addr() net.Addr { return l.port.listener.Addr() }

func (l *lane) Close() error {
	_ = l.port.listener.Close() // the other lane may have been first
	return nil
}

// peeked is a connection that gives back the bytes already read from it.
type peeked struct {
	net.Conn
	first []byte
}

func (c *peeked) Read(into []byte) (int, error) {
	if len(c.first) == 0 {
		return c.Conn.Read(into)
	}
	n := copy(into, c.first)
	c.first = c.first[n:]
	return n, nil
}

// CloseWrite lets net/http get a refusal through to a caller that is still sending.
func (c *peeked) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return nil
}

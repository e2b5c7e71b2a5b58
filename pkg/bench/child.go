package bench

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// startWait is how long a child may take to say that it is ready.
const startWait = time.Minute

// child is a running copy of the program.
type child struct {
	*exec.Cmd
	ready string // the line with which it said so
}

// launch is how to start one.
type launch struct {
	args, env []string
	input     string
	ready     string // what the line of output that ends the wait contains
}

// start returns once the child is ready. The caller must stop it.
func (l *lab) start(how launch) (*child, error) {
	output, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &child{Cmd: exec.CommandContext(l.ctx, l.program, how.args...)}
	c.Env = append(os.Environ(), how.env...)
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(how.input), writer, writer
	dieWithParent(c.Cmd)
	err = c.Start()
	if _ = writer.Close(); err != nil {
		_ = output.Close()
		return nil, err
	}
	defer time.AfterFunc(startWait, func() { _ = c.Process.Kill() }).Stop()
	var said string
	for lines := bufio.NewReader(output); err == nil; said += c.ready {
		if c.ready, err = lines.ReadString('\n'); strings.Contains(c.ready, how.ready) && !strings.HasPrefix(c.ready, "turnmesh:") {
			go func() {
				_, _ = io.Copy(io.Discard, output) // until the child ends
				_ = output.Close()
			}()
			return c, nil
		}
	}
	_ = output.Close()
	c.stop()
	return nil, fmt.Errorf("turnmesh %s did not start: %.400q", strings.Join(how.args, " "), said)
}

func (c *child) stop() {
	_ = c.Process.Kill() // it may have ended by itself
	_ = c.Wait()
}

// address is the loopback address in the line with which a server said that it was ready.
func (c *child) address() string {
	_, port, _ := strings.Cut(c.ready, loopback)
	return loopback + strings.TrimRight(port, "/\r\n")
}

const loopback = "127.0.0.1:"

// serve starts a server that lasts as long as the lab.
func (l *lab) serve(env []string, args ...string) (*child, error) {
	c, err := l.start(launch{args: args, env: env, ready: loopback})
	if err == nil {
		l.onClose(c.stop)
	}
	return c, err
}

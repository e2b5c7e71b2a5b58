package games

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// ExecPrefix begins the address of a bot that runs as a command.
const ExecPrefix = "exec:"

const (
	maxBotLine = 1 << 20
	exitGrace  = 250 * time.Millisecond
)

// Process is an outside bot that talks in lines on its standard input and output.
type Process struct {
	command *exec.Cmd
	kill    context.CancelCauseFunc
	running context.Context //nolint:containedctx // its cause tells why the process was killed
	input   io.WriteCloser
	output  *bufio.Scanner
	stderr  tail
}

// StartProcess runs "exec:COMMAND". The command is split into words as by a shell, but no shell runs.
func StartProcess(ctx context.Context, address string) (*Process, error) {
	line, isCommand := strings.CutPrefix(address, ExecPrefix)
	words, err := shellquote.Split(line)
	if !isCommand || err != nil || len(words) == 0 {
		return nil, fmt.Errorf("%q: this game's outside bots are given as exec:COMMAND, with any quotes closed", address)
	}
	p := new(Process)
	p.running, p.kill = context.WithCancelCause(ctx)
	p.command = exec.CommandContext(p.running, words[0], words[1:]...) //nolint:gosec // the user's own command
	p.command.Stderr, p.command.WaitDelay = &p.stderr, exitGrace
	killAsGroup(p.command)
	input, inputErr := p.command.StdinPipe()
	output, outputErr := p.command.StdoutPipe()
	if err = cmp.Or(inputErr, outputErr); err == nil {
		err = p.command.Start()
	}
	if err != nil {
		p.kill(err)
		return nil, fmt.Errorf("starting %q: %w", address, err)
	}
	// Closing the pipes ends an exchange even if a stray child of the bot still holds them.
	context.AfterFunc(p.running, func() { _, _ = input.Close(), output.Close() })
	p.input, p.output = input, bufio.NewScanner(output)
	p.output.Buffer(nil, maxBotLine)
	return p, nil
}

// Exchange sends text, then passes on each line of the reply until take says that it was the last.
// A bot that overruns the limit is killed, and the error is ErrTimeout.
func (p *Process) Exchange(request []byte, limit time.Duration, take func(line []byte) (last bool)) error {
	timer := time.AfterFunc(limit, func() { p.kill(ErrTimeout) })
	defer timer.Stop()
	if _, err := p.input.Write(request); err == nil {
		for p.output.Scan() {
			if take(p.output.Bytes()) {
				return nil
			}
		}
	}
	if cause := context.Cause(p.running); cause != nil {
		return cause
	}
	_ = p.Close()
	failure := fmt.Errorf("the bot stopped (%v)", cmp.Or[any](p.output.Err(), p.command.ProcessState))
	if said := bytes.TrimSpace(p.stderr); len(said) > 0 {
		failure = fmt.Errorf("%w after saying %q", failure, said)
	}
	return failure
}

// Close ends the bot's input, and kills whatever of it has not exited a moment later.
func (p *Process) Close() error { return p.Dismiss(nil) }

// Dismiss is Close with a last message, which needs no reply.
func (p *Process) Dismiss(farewell []byte) error {
	if p.command.ProcessState != nil {
		return nil
	}
	timer := time.AfterFunc(exitGrace, func() { p.kill(errClosed) })
	defer timer.Stop()
	_, _ = p.input.Write(farewell)
	_ = p.input.Close()
	_ = p.command.Wait() // how a bot exits after its match does not matter
	_ = p.command.Cancel()
	p.kill(errClosed)
	return nil
}

var errClosed = errors.New("the bot has stopped")

// PID is the bot's process id.
func (p *Process) PID() int { return p.command.Process.Pid }

// CPU is the time that a closed bot used, with that of the children it waited for.
func (p *Process) CPU() time.Duration {
	if state := p.command.ProcessState; state != nil {
		return state.UserTime() + state.SystemTime()
	}
	return 0
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	const keep = 400
	*t = append(*t, text...)
	*t = (*t)[max(len(*t)-keep, 0):]
	return len(text), nil
}

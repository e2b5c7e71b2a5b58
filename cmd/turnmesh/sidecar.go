package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/turnmesh/turnmesh/pkg/mesh"
)

const (
	// sidecarThreads leaves the rest of the machine to the game.
	sidecarThreads = 2
	parentCheck    = 100 * time.Millisecond
)

// parent is read at once, since on Unix an orphan is given a new one.
var parent = os.Getppid()

// sidecarFlags fit a server to run beside a game.
type sidecarFlags struct {
	Sidecar bool `group:"Sidecar" help:"Run beside a game: pick a free port, print its address, use at most two cores, and exit when the parent process does."`
	Threads int  `group:"Sidecar" placeholder:"N" help:"Use at most this many cores."`
}

// confine caps the threads, and gives a context that ends with the parent of a sidecar.
func (f *sidecarFlags) confine(ctx context.Context) (context.Context, context.CancelFunc) {
	switch {
	case f.Threads > 0:
		runtime.GOMAXPROCS(min(f.Threads, runtime.NumCPU()))
	case f.Sidecar:
		runtime.GOMAXPROCS(min(sidecarThreads, runtime.GOMAXPROCS(0)))
	}
	ctx, cancel := context.WithCancel(ctx)
	if f.Sidecar {
		signal.Ignore(syscall.SIGPIPE) // logging to a dead parent must not cut the drain short
		go func() {
			awaitParent(ctx)
			cancel()
		}()
	}
	return ctx, cancel
}

// awaitParent returns once the parent process has ended, however it did.
func awaitParent(ctx context.Context) {
	if runtime.GOOS != "windows" {
		for os.Getppid() == parent && ctx.Err() == nil {
			mesh.Sleep(ctx, parentCheck)
		}
		return
	}
	// Windows never changes a process's parent, but lets it wait for any other.
	if process, err := os.FindProcess(parent); err == nil {
		_, _ = process.Wait()
	}
}

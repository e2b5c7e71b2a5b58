package bench

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// lab holds what a group's rows share. Everything in it is made on first use, so a filter leaves the rest unmade.
type lab struct {
	ctx     context.Context //nolint:containedctx // it lasts as long as the lab, and ends its processes
	program string
	seed    uint64
	folder  string

	made    map[string]any
	closers []func()
}

// shared gives what was made under a key, making it if need be.
func shared[T any](l *lab, key string, build func() (T, error)) (value T, err error) {
	if known, made := l.made[key]; made {
		return known.(T), nil
	}
	if value, err = build(); err == nil {
		if l.made == nil {
			l.made = map[string]any{}
		}
		l.made[key] = value
	}
	return value, err
}

func (l *lab) onClose(closer func()) { l.closers = append(l.closers, closer) }

func (l *lab) close() {
	for _, closer := range slices.Backward(l.closers) {
		closer()
	}
}

// write saves a file for the length of the run, and gives its path.
func (l *lab) write(name string, content []byte) (string, error) {
	path := filepath.Join(l.folder, name)
	return path, os.WriteFile(path, content, 0o600)
}

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/turnmesh/turnmesh/pkg/tape"
)

// recentReplays is how many replays are kept of matches that were played without --replay.
const recentReplays = 20

// userCacheDir is replaced in tests.
var userCacheDir = os.UserCacheDir

// replaysAt gives the place that a --replay flag names, or nil if it was left out.
func replaysAt(path string, open func(string) (*tape.Files, error)) (files *tape.Files, err error) {
	if path != "" {
		if files, err = open(path); err != nil {
			return nil, fmt.Errorf("--replay: %w", err)
		}
	}
	return files, nil
}

// replayFlags say where a single match is recorded.
type replayFlags struct {
	Replay   string `xor:"replay" help:"Record the match in this file. Left out, it goes to your cache folder, which keeps the last 20." placeholder:"FILE"`
	NoReplay bool   `xor:"replay" help:"Record nothing."`
}

// replays gives the place. A match is still played if there is no cache folder to record it in.
func (f *replayFlags) replays(log io.Writer) (*tape.Files, error) {
	if f.Replay != "" || f.NoReplay {
		return replaysAt(f.Replay, tape.At)
	}
	files, err := cachedReplays()
	if err != nil {
		fmt.Fprintf(log, "The match is not recorded (%v); give --replay FILE to watch it.\n", err)
	}
	return files, nil
}

// cachedReplays makes room for one more replay in the user's cache folder.
func cachedReplays() (*tape.Files, error) {
	cache, err := userCacheDir()
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(cache, "turnmesh", "recent")
	files, err := tape.InFolder(folder)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder) // by name, which begins with the time
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !tape.IsTimedName(e.Name()) })
	for _, old := range entries[:max(len(entries)-recentReplays+1, 0)] {
		_ = os.Remove(filepath.Join(folder, old.Name())) // another match may have got there first
	}
	return files, err
}

// sayHowToWatch tells of a replay, if there is one.
func sayHowToWatch(out io.Writer, path string) {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if path != "" {
		fmt.Fprintf(out, "\nWatch it: turnmesh view %s\n", shellquote.Join(path))
	}
}

// Package view shows a replay as a web page: served, or written as one file.
package view

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/turnmesh/turnmesh/pkg/games/ants"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/tape"
	"github.com/turnmesh/turnmesh/pkg/textfile"
)

// Load reads a replay file: one of ours, or one of the Ants contest, which may be gzipped.
func Load(path string) (*replay.Replay, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file; name one replay", path)
	case info.Size() > replay.MaxSize:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, replay.MaxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := replay.Read(data)
	if errors.Is(err, replay.ErrNotReplay) {
		r, err = fromContest(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func fromContest(data []byte) (*replay.Replay, error) {
	text, err := textfile.DecodeZipped(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, fmt.Errorf("%w; give a file that --replay wrote, or a replay of the Ants contest", replay.ErrNotReplay)
	}
	match, err := ants.ReadContestReplay(text)
	if err != nil {
		return nil, err
	}
	var file memoryFile
	w := tape.NewWriter(&file)
	w.Lineup(match.Rules.Spec, match.Start, match.Players)
	for position := range match.Positions() {
		w.Scene(position)
	}
	w.End(match.Ranks, match.Ending)
	if err := w.Close(); err != nil {
		return nil, err
	}
	return replay.Read(file.Bytes())
}

type memoryFile struct{ bytes.Buffer }

func (*memoryFile) Close() error { return nil }

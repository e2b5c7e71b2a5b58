package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/view"
)

// No test may touch the real cache folder, whose replays are the user's.
func init() { userCacheDir = func() (string, error) { return "", errors.New("no cache in tests") } }

func TestPlaySaysHowToWatchAndKeepsOnlyRecentReplays(t *testing.T) {
	cache, none := t.TempDir(), userCacheDir
	userCacheDir = func() (string, error) { return cache, nil }
	defer func() { userCacheDir = none }()
	folder := filepath.Join(cache, "turnmesh", "recent")
	output(t, "play --turns 1"+repeatable)
	names := []string{"00-keep.replay"}
	for i := range recentReplays + 3 {
		names = append(names, fmt.Sprintf("20200101-0000%02d-ants.replay", i))
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	found := regexp.MustCompile(`\nWatch it: turnmesh view (\S+)\n$`).FindStringSubmatch(output(t, "play --turns 3"+repeatable))
	if found == nil {
		t.Fatal("play did not end by saying how to watch")
	}
	if r, err := view.Load(found[1]); err != nil || len(r.Moments) != 4 {
		t.Errorf("got %+v, %v", r, err)
	}
	if left, _ := os.ReadDir(folder); len(left) != recentReplays+1 || left[0].Name() != names[0] {
		t.Errorf("the cache holds %v", left)
	}
	if out := output(t, "play --no-replay --turns 1"+repeatable); strings.Contains(out, "Watch") {
		t.Error(out)
	}
}

func TestABotsReplayCanBeExtractedAndShared(t *testing.T) {
	const input = "turn 0\nrows 9\ncols 9\nready\nturn 1\na 4 4 0\nf 4 7\ngo\nturn 2\na 4 5 0\nf 4 7\ngo\nend\n"
	path := filepath.Join(t.TempDir(), "bot.replay")
	if _, err := runLine(t, "bot ants --replay "+path, input); err != nil {
		t.Fatal(err)
	}
	if answer, err := runLine(t, "decide --json -", output(t, "extract "+path+" 2")); err != nil || !strings.Contains(answer, `"move":{"x":6,"y":4}`) {
		t.Errorf("got %s, %v", answer, err)
	}
	if out := output(t, "view "+path+" --out "+path+".html"); !strings.Contains(out, "Wrote") {
		t.Error(out)
	}
	for line, want := range map[string]string{
		"extract @ 3":                "run from 1 to 2",
		"extract @ 1 --side 1":       "only [0]",
		"view @ --out @":             "the replay itself",
		"view @.html":                "not a replay",
		"view @ --turns 1-2":         "goes with --out",
		"view @ --listen 0.0.0.0:0":  "--insecure",
		"view @ --jaeger script:run": "not an address",
		"play --replay @/no/folder":  "--replay",
	} {
		if _, err := runLine(t, strings.ReplaceAll(line, "@", path), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestArenaRecordsEachMatchInAFileOfItsOwn(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	for range 2 {
		output(t, "arena "+antsFile+" auto auto --games 2 --turns 2 --replay "+folder+repeatable)
	}
	if files, _ := os.ReadDir(folder); len(files) != 4 {
		t.Errorf("wrote %v", files)
	}
}

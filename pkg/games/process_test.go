//go:build unix

package games_test

import (
	"errors"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/pkg/games"
)

func exchange(t *testing.T, script string, limit time.Duration) (heard string, err error) {
	t.Helper()
	process := must(games.StartProcess(t.Context(), "exec:sh -c '"+script+"'"))
	defer process.Close()
	err = process.Exchange([]byte("hello\n"), limit, func(line []byte) bool {
		heard += string(line)
		return string(line) == "."
	})
	return heard, err
}

func TestProcessAnswers(t *testing.T) {
	// It ignores the end of its input, so closing has to kill it.
	if heard, err := exchange(t, `read word; printf "$word\r\n.\n"; sleep 600`, time.Minute); heard != "hello." || err != nil {
		t.Errorf("got %q, %v", heard, err)
	}
}

func TestProcessTimesOut(t *testing.T) {
	for _, script := range []string{"sleep 600 & wait", "yes"} {
		if _, err := exchange(t, script, 20*time.Millisecond); !errors.Is(err, games.ErrTimeout) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestProcessCrashSaysWhy(t *testing.T) {
	_, err := exchange(t, "echo out of memory >&2; exit 3", time.Minute)
	wantError(t, err, `exit status 3) after saying "out of memory"`)
	for address, want := range map[string]string{"exec:": "exec:COMMAND", "exec:a 'b": "quotes", "exec:./no-such-bot": "no such file"} {
		_, err = games.StartProcess(t.Context(), address)
		wantError(t, err, want)
	}
}

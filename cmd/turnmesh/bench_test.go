package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/bench"
)

// asCommand makes the test binary act as turnmesh, since bench starts copies of its own executable.
const asCommand = "TURNMESH_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	m.Run()
}

func TestBenchTimesEveryKindOfRow(t *testing.T) {
	t.Setenv(asCommand, "1")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	filter := `/heroes/usual/(play|decide|json|bot|library|grpc)|turn/conquest/(usual|x10)/(play-inside|bot)|nearest/costs/small|start/(decide|serve)`
	var report bench.Report
	if err := json.Unmarshal([]byte(output(t, "bench --time 0 --json --filter "+filter)), &report); err != nil {
		t.Fatal(err)
	}
	names := strings.Fields(output(t, "bench --list --filter "+filter))
	if len(report.Rows) != len(names) || len(report.Targets) < 8 {
		t.Fatalf("there are %d rows of %d, and the targets %+v", len(report.Rows), len(names), report.Targets)
	}
	cells := map[string]int{}
	for i, row := range report.Rows {
		if cells[row.String()] = row.Cells; row.String() != names[i] || row.Runs == 0 || row.P99 < row.Median {
			t.Errorf("%s: got %+v", names[i], row)
		}
	}
	if one, ten := cells["turn/conquest/usual/play-inside"], cells["turn/conquest/x10/play-inside"]; one == 0 || ten != 10*one {
		t.Errorf("the boards have %d and %d cells", one, ten)
	}
}

func TestBenchStartsEveryCommand(t *testing.T) {
	rows := output(t, "bench --list --filter ^start/")
	_, list, _ := strings.Cut(helpText(t), "Commands:")
	for _, name := range regexp.MustCompile(`(?m)^  ([a-z]+) `).FindAllStringSubmatch(list, -1) {
		if !strings.Contains(rows, "start/"+name[1]) {
			t.Errorf("bench does not start %s", name[1])
		}
	}
}

// helpText comes from another process, since the parser exits once it has printed it.
func helpText(t *testing.T) string {
	t.Helper()
	t.Setenv(asCommand, "1")
	text, err := exec.CommandContext(t.Context(), os.Args[0], "--help").Output()
	if err != nil || !strings.Contains(string(text), "\n  bench ") {
		t.Fatalf("got %s, %v", text, err)
	}
	return string(text)
}

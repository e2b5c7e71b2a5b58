package bench

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"strconv"
	"strings"
	"text/tabwriter"
)

// Name says what a row times.
type Name struct {
	Feature string `json:"feature"`
	Input   string `json:"input"` // a game, a kind of board or a command
	Size    string `json:"size"`
	Through string `json:"through"` // the interface
}

// String is what a filter is matched against.
func (n Name) String() string {
	return strings.Join([]string{n.Feature, n.Input, n.Size, n.Through}, "/")
}

// Row is the cost of one operation. A figure that does not apply, or that this system cannot give, is 0.
type Row struct {
	Name
	Cells      int     `json:"cells,omitempty"`
	Units      float64 `json:"units,omitempty"` // the mean
	Runs       int     `json:"runs"`
	Median     float64 `json:"median_ms"`
	P99        float64 `json:"p99_ms"`
	CPU        float64 `json:"cpu_ms,omitempty"`       // the mean, over the caller and every process that serves it
	Allocated  float64 `json:"allocated_kb,omitempty"` // the mean, where all the work is in one process
	Resident   float64 `json:"resident_mb,omitempty"`  // of the other processes together, at its highest
	Iterations float64 `json:"iterations,omitempty"`   // the mean
}

// Report is a whole run.
type Report struct {
	Seed    uint64   `json:"seed"`
	System  string   `json:"system"`
	Cores   int      `json:"cores"`
	Rows    []Row    `json:"rows"`
	Targets []Target `json:"targets"`
}

func newReport(seed uint64, rows []Row) *Report {
	return &Report{seed, runtime.GOOS + "/" + runtime.GOARCH, runtime.GOMAXPROCS(0), append([]Row{}, rows...), judge(rows)}
}

// Print writes the table, and then the targets.
func (r *Report) Print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Row\tcells\tunits\truns\tmedian ms\tp99 ms\tCPU ms\tallocated kB\tresident MB\titerations")
	for _, row := range r.Rows {
		fmt.Fprint(table, row.Name)
		for _, value := range []float64{
			float64(row.Cells), row.Units, float64(row.Runs), row.Median, row.P99, row.CPU, row.Allocated, row.Resident, row.Iterations,
		} {
			fmt.Fprint(table, "\t", figure(value))
		}
		fmt.Fprintln(table)
	}
	if len(r.Targets) > 0 {
		fmt.Fprintln(table, "\nTarget\tlimit\tworst\t\tin")
	}
	for _, t := range r.Targets {
		verdict := map[bool]string{true: "met", false: "MISSED"}[t.Met]
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", t.Name, figure(t.Limit), figure(t.Worst), verdict, t.Row)
	}
	return table.Flush()
}

// figure rounds to three digits, but never a whole number.
func figure(value float64) string {
	switch {
	case value == 0:
		return "-"
	case value >= 100 || value == math.Trunc(value):
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'f', min(2-int(math.Floor(math.Log10(value))), 3), 64)
}

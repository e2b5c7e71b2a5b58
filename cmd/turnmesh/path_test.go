package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestPathReportsLengths(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.map":  "type octile\nheight 2\nwidth 5\nmap\n.S.@.\n...@.\n",
		"a.scen": "version 1\n0 a 5 2 0 0 2 0 0\n0 a 5 2 0 0 4 0 0\n0 a 5 2 0 1 1 0 0\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for flags, want := range map[string][]float64{
		"":                  {2, -1, math.Sqrt2},
		"--prepare":         {2, -1, math.Sqrt2},
		"--astar --every 2": {2, math.Sqrt2},
		"--cost S=3":        {2 * math.Sqrt2, -1, 4},
		"--cost S=300":      nil,
		"--cost x=3":        nil,
		"--every 0":         nil,
	} {
		var out bytes.Buffer
		var got pathResult
		err := run(t.Context(), strings.Fields("path a.map a.scen --json "+flags), &streams{nil, &out, &out})
		if err == nil {
			err = json.Unmarshal(out.Bytes(), &got)
		}
		if (err != nil) != (want == nil) || !slices.Equal(got.Lengths, want) {
			t.Errorf("%q: want %v, got %v (%v)", flags, want, got.Lengths, err)
		}
	}
}

//go:build !linux

package bench

import (
	"os/exec"
	"time"
)

// Only Linux shows the CPU time and memory of a running child, so elsewhere those columns are empty.

func cpuTime(int) time.Duration { return 0 }

func residentMemory(int) uint64 { return 0 }

// dieWithParent does nothing here. Servers are started as sidecars, which watch their parent themselves.
func dieWithParent(*exec.Cmd) {}

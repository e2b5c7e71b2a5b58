package bench

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime reads a running process's CPU clock, which unlike /proc counts in nanoseconds.
func cpuTime(pid int) time.Duration {
	var spent unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|2), &spent) // the clock's id as clock_getcpuclockid makes it
	return time.Duration(spent.Nano())
}

func residentMemory(pid int) (bytes uint64) {
	var size, pages uint64
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(text), &size, &pages) // a process that has ended holds nothing
	return pages * uint64(os.Getpagesize())
}

// dieWithParent stops a child even if this process is killed.
func dieWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

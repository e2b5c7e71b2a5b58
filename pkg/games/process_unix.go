//go:build unix

package games

import (
	"os/exec"
	"syscall"
)

// killAsGroup makes a command's children die with it, since bots are often started by a script.
func killAsGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}

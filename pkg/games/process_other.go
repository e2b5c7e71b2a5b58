//go:build !unix

package games

import "os/exec"

// killAsGroup does nothing where there are no process groups.
func killAsGroup(*exec.Cmd) {}

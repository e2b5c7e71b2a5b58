// Package e2e tests the mesh as separate processes on loopback. Its tests run on Linux.
package e2e

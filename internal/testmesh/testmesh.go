// Package testmesh runs the four services for the length of a test.
package testmesh

import (
	"testing"

	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/local"
)

// Start assembles a mesh in this process, and closes it when the test ends.
func Start(t testing.TB, options ...local.Option) *local.Mesh {
	t.Helper()
	mesh, err := local.Start(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = mesh.Close() })
	return mesh
}

// Client is Start, with a client of the mesh.
func Client(t testing.TB, options ...local.Option) *client.Client {
	t.Helper()
	return client.New(Start(t, options...).Conn())
}

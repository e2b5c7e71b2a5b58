package main

import (
	"context"
	"fmt"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

var _ = command[credentialsCmd]("credentials", "Make or renew the certificates and the token that a deployment needs.")

type credentialsCmd struct {
	Dir       string   `arg:"" help:"The folder to write. Its authority and token are kept if it has them."`
	Host      []string `placeholder:"NAME" help:"A further name or IP address for every certificate."`
	Namespace string   `default:"turnmesh" help:"The Kubernetes namespace of the services."`
}

func (c *credentialsCmd) Run(_ context.Context, std *streams) error {
	var holders []mesh.Holder
	for _, name := range append([]string{"gateway"}, doctrine.Engines[:]...) {
		inCluster := name + "." + c.Namespace
		hosts := []string{name, inCluster, inCluster + ".svc", inCluster + ".svc.cluster.local", "localhost", "127.0.0.1", "::1"}
		// Only the gateway's certificate opens an engine's door.
		holders = append(holders, mesh.Holder{Name: name, Hosts: append(hosts, c.Host...), Client: name == "gateway"})
	}
	if err := mesh.WriteCredentials(c.Dir, holders...); err != nil {
		return err
	}
	_, err := fmt.Fprintf(std.out, "Wrote certificates, good for a year, to %s. Clients need its ca.crt and token.\n", c.Dir)
	return err
}

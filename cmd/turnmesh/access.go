package main

import (
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// accessFlags prove a command to a gateway, and the gateway to it.
type accessFlags struct {
	TLS       bool   `group:"Access to --gateway" help:"Use TLS, trusting the system's authorities."`
	CA        string `group:"Access to --gateway" placeholder:"FILE" help:"Use TLS, trusting this authority."`
	TLSCert   string `group:"Access to --gateway" placeholder:"FILE" help:"Use TLS, presenting this certificate."`
	TLSKey    string `group:"Access to --gateway" placeholder:"FILE" help:"The certificate's key."`
	TokenFile string `group:"Access to --gateway" placeholder:"FILE" help:"Send the first bearer token in this file."`
}

func (f *accessFlags) dial(address string) (*client.Client, error) {
	var options []mesh.DialOption
	if f.TLS || f.CA+f.TLSCert+f.TLSKey != "" {
		config, err := mesh.ClientTLS(f.CA, f.TLSCert, f.TLSKey)
		if err != nil {
			return nil, err
		}
		options = append(options, mesh.WithTLS(config))
	}
	if f.TokenFile != "" {
		tokens, err := mesh.ReadTokens(f.TokenFile)
		if err != nil {
			return nil, err
		}
		options = append(options, mesh.WithToken(tokens[0]))
	}
	return client.Dial(address, options...)
}

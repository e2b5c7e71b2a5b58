// Package tactics is the example game file, for programs that run outside a checkout. turnmesh bench plays it.
package tactics

import _ "embed"

// Text is game.yaml.
//
//go:embed game.yaml
var Text string

package doctrine

import (
	"github.com/turnmesh/turnmesh/pkg/rules"
)

var (
	needSteps     = Need{"a move phase", func(r *rules.Rules) bool { return rules.Find[*rules.Move](r) != nil }}
	needOutnumber = Need{"an outnumber phase", func(r *rules.Rules) bool { return rules.Find[*rules.Outnumber](r) != nil }}
	needGather    = Need{"a gather phase", func(r *rules.Rules) bool { return rules.Find[*rules.Gather](r) != nil }}
)

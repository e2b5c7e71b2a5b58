// Package victim sorts the targets of one attacker into classes, under any kind of combat.
package victim

import "github.com/turnmesh/turnmesh/pkg/api"

// Target is one attack, at average damage.
type Target struct {
	Unit          int32 // an index into the world's units
	Kills, Losses float64
	Score         float64 // the attacker's count afterwards
	Net           float64 // what the attacker makes by it
	Harm          float64 // the health that the target loses
	Threat        float64 // how dangerous the target is, on any scale
	InReach       bool
	Class         api.TargetClass
}

// Classify sets each target's class.
func Classify(targets []Target) {
	var best, harmful *Target
	for i := range targets {
		t := &targets[i]
		if t.Class = api.TargetClass_TARGET_CLASS_NOT_INTERESTING; t.Net < 0 {
			t.Class = api.TargetClass_TARGET_CLASS_DEADLY
		}
		if t.Net > 0 && (best == nil || t.Net > best.Net) {
			best = t
		}
		if t.Harm > 0 && t.Score > 0 && (harmful == nil || t.Threat > harmful.Threat) {
			harmful = t
		}
	}
	if harmful != nil {
		harmful.Class = api.TargetClass_TARGET_CLASS_MOST_HARMFUL
	}
	if best != nil {
		best.Class = api.TargetClass_TARGET_CLASS_BEST_VICTIM
	}
}

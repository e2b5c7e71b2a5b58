package timetable

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/turnmesh/turnmesh/pkg/rules"
)

const (
	// small bounds the counts whose outcomes are looked up.
	small = 32
	// idleWorth is the worth of the growth that a full node forgoes, which its owner gains by sending
	// units out. Without it, any stack that will fill its node in time would look as good as any other.
	idleWorth   = 0.6
	cachedSites = 512
)

// site is a node's rules, with how it yields.
type site struct {
	*rules.Plot
	ripe, peak int32 // the count that grows fastest, and by how much

	// While two counts together are below few, these hold the outcomes of the plot's stages.
	few         int32
	early, late *[small * small]outcome
}

// outcome is what a stage makes of our count and theirs, and what each party gains by it.
type outcome struct {
	Moment
	ourGain, theirGain float32
}

var sites, _ = lru.New[rules.PlotKey, *site](cachedSites) // fails only for a size below 1

func siteOf(plot *rules.Plot) *site {
	key := plot.Key()
	if s, cached := sites.Get(key); cached {
		return s
	}
	s := &site{Plot: plot, ripe: (plot.Size + 1) / 2, few: min(small, plot.Limit+1)}
	grown := [1]int32{s.ripe}
	plot.Early.Apply(grown[:])
	plot.Late.Apply(grown[:])
	s.peak = max(grown[0]-s.ripe, 0)
	s.early, s.late = s.tabulate(plot.Early), s.tabulate(plot.Late)
	sites.Add(key, s)
	return s
}

func (s *site) tabulate(stage *rules.Stage) *[small * small]outcome {
	if stage == nil {
		return nil
	}
	outcomes := new([small * small]outcome)
	for a := range s.few {
		for b := range s.few - a {
			outcomes[a*small+b] = s.settle(stage, a, b, false)
		}
	}
	return outcomes
}

func (s *site) tabled(a, b int32) bool { return uint32(a|b) < small && a+b < s.few }

// settle runs a stage on two counts. An owner who has foreseen an overflow sends it on, and does not starve.
func (s *site) settle(stage *rules.Stage, a, b int32, foreseen bool) outcome {
	if a > 0 && b > 0 {
		counts := [2]int32{a, b}
		stage.Apply(counts[:])
		return outcome{Moment{counts[0], counts[1]}, float32(counts[0] - a), float32(counts[1] - b)}
	}
	before, idle := a+b, int32(0)
	count := [1]int32{before}
	if foreseen && before > s.Limit {
		count[0], idle = s.Limit, before-s.Limit
	}
	stage.Apply(count[:])
	if stage.Grows && before > s.ripe {
		idle += s.peak - max(count[0]-before, 0)
	}
	gain := float32(count[0]-before) + idleWorth*float32(idle)
	if b == 0 {
		return outcome{Moment{Ours: count[0]}, gain, 0}
	}
	return outcome{Moment{Theirs: count[0]}, 0, gain}
}

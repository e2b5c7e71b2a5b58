package pathing

import (
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
)

func TestRoutes(t *testing.T) {
	const picture = `
		.............
		.###########.
		.a...........`
	far, near := &api.Goal{Cell: 38, Gain: 1}, &api.Goal{Cell: 26, Gain: 0.1, Tier: 1}
	for name, c := range map[string]struct {
		survey *api.Report
		want   string
	}{
		"the shortest way":            {&api.Report{Goals: []*api.Goal{far}}, "e"},
		"round a threat":              {&api.Report{Goals: []*api.Goal{far}, Threats: []int32{31}}, "w"},
		"through, if there is no way": {&api.Report{Goals: []*api.Goal{far}, Threats: []int32{31, 5}}, "e"},
		"a higher tier first":         {&api.Report{Goals: []*api.Goal{far, near}}, "w"},
		"up to a goal that is a wall": {&api.Report{Goals: []*api.Goal{{Cell: 20, Gain: 1}}}, "e"},
	} {
		p := sketch.Draw(t, picture, sketch.NoWrap)
		turn := p.Turn(0)
		turn.Survey = []*api.Report{c.survey}
		route(turn, &doctrine.PlainParams{})
		if got := p.Best(turn.Report); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

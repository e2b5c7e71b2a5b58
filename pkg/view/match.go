package view

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxChanges bounds the changes of terrain over a match.
const maxChanges = 4 * board.MaxCells

// The types in this package that have JSON tags are the page's data. page/types.ts describes them.

type match struct {
	Game      string     `json:"game"`
	Board     layout     `json:"board"`
	Fog       bool       `json:"fog"`
	Refereed  bool       `json:"refereed"`
	Grounds   []kind     `json:"grounds"`
	UnitTypes []unitKind `json:"unitTypes"`
	SiteTypes []kind     `json:"siteTypes"`
	Terrain   []byte     `json:"terrain"`
	Changes   []int32    `json:"changes,omitempty"`
	Turns     []int32    `json:"turns"`
	Sides     []*side    `json:"sides"`
	Teams     []int32    `json:"teams,omitempty"` // for each side, the lowest of its team
	Eyes      []int32    `json:"eyes,omitempty"`  // and the lowest that shares its sight
	Engines   []string   `json:"engines"`
	Ending    string     `json:"ending"`
	Ranks     []int32    `json:"ranks,omitempty"`
	Damage    string     `json:"damage"`
	Chunk     int        `json:"chunk"`
	Jaeger    string     `json:"jaeger"`
}

type layout struct {
	Shape     string   `json:"shape"`
	Stagger   string   `json:"stagger"`
	Wraps     bool     `json:"wraps"`
	Diagonals bool     `json:"diagonals"`
	Width     int32    `json:"width"`
	Height    int32    `json:"height"`
	Nodes     []string `json:"nodes,omitempty"`
	Links     [][4]int `json:"links,omitempty"`
}

type kind struct {
	Name   string `json:"name"`
	Blocks bool   `json:"blocks"`
}

type unitKind struct {
	Name         string `json:"name"`
	Health       int32  `json:"health"`
	Immobile     bool   `json:"immobile"`
	Wide         bool   `json:"wide"`
	SightSquared int32  `json:"sightSquared"`
	SightSteps   int32  `json:"sightSteps"`
}

type side struct {
	Name      string    `json:"name"`
	Strength  []float64 `json:"strength"`
	FirstSeen []int32   `json:"firstSeen,omitempty"`
	Timings   []timing  `json:"timings,omitempty"`

	ages []uint8
}

type timing struct {
	Frame    int        `json:"frame"`
	Elapsed  float64    `json:"elapsed"`
	Deadline float64    `json:"deadline"`
	Engines  [3]float64 `json:"engines"`
	Degraded bool       `json:"degraded,omitempty"`
	Strategy string     `json:"strategy,omitempty"`
}

// summarise reads every position once, for what the page needs from the start. It ends the replay
// before the first position that is unsound.
func summarise(ctx context.Context, r *replay.Replay) (*match, error) {
	m := describeGame(r)
	terrain := bytes.Clone(r.Start.Terrain)
	for frame := range r.Moments {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		moment := &r.Moments[frame]
		w, ground, err := r.Position(moment)
		if err == nil && len(m.Changes) > 3*maxChanges {
			err = fmt.Errorf("its terrain changes over %d times", maxChanges)
		}
		if err != nil && frame == 0 {
			return nil, fmt.Errorf("the replay has no whole turn: %w", err)
		} else if err != nil {
			m.Damage, m.Ending, m.Ranks = "the file is damaged: "+err.Error(), "", nil
			break
		}
		for _, g := range ground {
			if frame > 0 && terrain[g.Cell] != g.Terrain {
				m.Changes = append(m.Changes, int32(frame), int32(g.Cell), int32(g.Terrain))
			}
			terrain[g.Cell] = g.Terrain
		}
		if frame == 0 {
			m.Terrain = bytes.Clone(terrain)
		}
		w.Terrain = terrain
		m.add(r, moment, w)
	}
	return m, nil
}

func describeGame(r *replay.Replay) *match {
	m := &match{
		Game: r.Rules.Spec.GetName(), Board: describeBoard(r.Start.Board), Fog: r.Rules.Fog, Refereed: r.Refereed(),
		Engines: doctrine.Engines[:], Ending: r.Ending.GetReason(), Ranks: r.Ending.GetRanks(), Damage: r.Damage,
		Chunk: chunkFrames, SiteTypes: []kind{},
	}
	for _, t := range r.Rules.Legend {
		m.Grounds = append(m.Grounds, kind{t.GetName(), t.GetBlocks()})
	}
	for i, t := range r.Rules.Units {
		m.UnitTypes = append(m.UnitTypes, unitKind{t.Name, t.Health, t.Immobile, r.Rules.Spec.GetUnitTypes()[i].GetWide(), t.Sight.Squared, t.Sight.Steps})
	}
	for _, t := range r.Rules.Sites {
		m.SiteTypes = append(m.SiteTypes, kind{t.Name, t.Blocks})
	}
	for side := int32(0); r.Rules.Allied && side < world.MaxSides; side++ {
		m.Teams, m.Eyes = append(m.Teams, r.Rules.Team(side)), append(m.Eyes, r.Rules.Eyes(side))
	}
	for seat, name := range r.Players {
		m.side(seat).Name = name
	}
	return m
}

func describeBoard(b *board.Board) layout {
	out := layout{
		Shape: enumWord(b.Shape, "SHAPE_"), Stagger: enumWord(cmp.Or(b.Stagger, api.Stagger_STAGGER_ODD_ROWS_RIGHT), "STAGGER_"),
		Wraps: b.Wraps, Diagonals: b.Ways == 8, Width: b.Width, Height: b.Height, Nodes: b.Layout().GetNodes(),
	}
	for _, link := range b.Layout().GetLinks() {
		from, _ := b.Locate(0, 0, link.GetFrom())
		to, _ := b.Locate(0, 0, link.GetTo())
		out.Links = append(out.Links, [4]int{int(from), int(to), int(b.Length(from, to)), int(world.Flag(link.GetOneWay()))})
	}
	return out
}

// enumWord turns OUTCOME_CUT_SHORT into "cut short".
func enumWord(value fmt.Stringer, prefix string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(value.String(), prefix)), "_", " ")
}

// side gives a side's part, adding it and those before it if they are new.
func (m *match) side(index int) *side {
	for len(m.Sides) <= index {
		m.Sides = append(m.Sides, &side{Strength: make([]float64, len(m.Turns))})
	}
	return m.Sides[index]
}

func (m *match) add(r *replay.Replay, moment *replay.Moment, w *world.World) {
	frame := len(m.Turns)
	m.side(max(len(w.Sides)-1, 0))
	for _, t := range moment.Turns {
		s := m.side(t.Seat)
		s.Timings = append(s.Timings, timing{
			frame, milliseconds(t.Elapsed), milliseconds(t.Deadline),
			[3]float64{milliseconds(t.Engines[0]), milliseconds(t.Engines[1]), milliseconds(t.Engines[2])}, t.Degraded, t.Strategy,
		})
	}
	var strength [world.MaxSides]float64
	for i := range w.Units {
		if u := &w.Units[i]; !r.Rules.Units[u.Type].Immobile { // a base would dwarf the armies
			strength[u.Side] += float64(r.Rules.WorthLeft(w, u))
		}
	}
	for i, s := range m.Sides {
		s.Strength = append(s.Strength, math.Round(10*strength[i])/10)
		if m.Fog && (m.Refereed || moment.Of(i) != nil) {
			s.look(r.Rules.Catalog, w, int32(i), int32(frame))
		}
	}
	m.Turns = append(m.Turns, moment.Turn)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

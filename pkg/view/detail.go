package view

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/account"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/gateway"
)

// repeatTime bounds the playing of one turn again. A replay can claim any amount of work.
const repeatTime = 20 * time.Second

// detail is one side's thinking in one frame. Its units are indexes into the frame's.
type detail struct {
	Repeated    bool     `json:"repeated"`
	Phrases     []string `json:"phrases"`
	Options     table    `json:"options"`
	Shares      table    `json:"shares"`
	Heat        []heat   `json:"heat,omitempty"`
	Errands     table    `json:"errands"`
	Routes      table    `json:"routes"`
	Squads      table    `json:"squads"`
	Engagements table    `json:"engagements"`
	Threats     table    `json:"threats"`
	Ghosts      table    `json:"ghosts"`
	GhostSites  table    `json:"ghostSites"`
}

type heat struct {
	Name   string `json:"name"`
	Levels []byte `json:"levels"`
}

// heatSteps keeps as many levels as the eye can tell apart, which compress far better than all 256.
const heatSteps = 0xf0

// detailer turns an explanation into the page's terms.
type detailer struct {
	detail
	words  phrases
	known  *world.World
	places map[int32]int32 // from a unit's id in the mesh to its index in the frame
}

func (v *Viewer) detail(ctx context.Context, frame, seat int) (*detail, error) {
	moment := &v.replay.Moments[frame]
	turn := moment.Of(seat)
	decision, err := turn.Decision()
	if err != nil {
		return nil, fmt.Errorf("turn %d: %w", moment.Turn, err)
	}
	truth, _, err := v.replay.Position(moment)
	if err != nil {
		return nil, err
	}
	question := &api.Question{Picture: true}
	explanation := v.repeat(ctx, turn, decision, question)
	d := detailer{detail: detail{Repeated: explanation != nil}, known: decision.World, places: map[int32]int32{}}
	if explanation == nil {
		explanation = decision.Explain(question, time.Now().Add(repeatTime))
	}
	d.addMemory(decision, truth, int32(seat), len(v.match.Sides))
	for _, u := range explanation.GetUnits() {
		d.addUnit(u)
	}
	d.addPicture(explanation.GetPicture())
	d.Phrases = d.words.list
	return &d.detail, ctx.Err()
}

// repeat plays a turn again, for what only explains and so was not recorded. It gives nil unless the
// orders come out as recorded, which they need not in another release.
func (v *Viewer) repeat(ctx context.Context, turn *replay.Turn, recorded *gateway.Decision, question *api.Question) *api.Explanation {
	request, err := turn.Request()
	if err != nil {
		return nil
	}
	request.Turn.Explain, request.Turn.Record, request.Turn.Budget.Deadline = question, true, durationpb.New(repeatTime)
	response, err := v.mesh.Decide(ctx, request)
	if err != nil {
		return nil
	}
	again, err := account.Decode(response.GetAnswer().GetRecord().GetAccount())
	if err != nil {
		return nil
	}
	choices, err := again.Choices(recorded.Rules.Catalog, recorded.World)
	if err != nil || !slices.EqualFunc(choices, recorded.Choices, func(a, b account.Choice) bool { return a.Order == b.Order && a.Reason == b.Reason }) {
		return nil
	}
	return response.GetAnswer().GetExplanation()
}

// addMemory pairs the units in view with the frame's, and lists what the side only remembers or infers.
func (d *detailer) addMemory(decision *gateway.Decision, truth *world.World, seat int32, sides int) {
	trueSide := map[int32]int32{world.Nobody: world.Nobody, decision.Side: seat}
	for i, place := range pair(d.known.Units, decision.Side, truth.Units, seat) {
		if u := &d.known.Units[i]; u.Age == 0 && place != world.Nobody {
			d.places[u.ID], trueSide[u.Side] = place, truth.Units[place].Side
		}
	}
	sideOf := func(shown int32) int32 {
		if side, known := trueSide[shown]; known {
			return side
		} else if sides == 2 {
			return 1 - seat
		}
		return world.Nobody
	}
	for _, u := range d.known.Units {
		if u.Age > 0 {
			d.Ghosts.add(u.ID, sideOf(u.Side), u.Type, int32(u.Cell), u.Count, u.Health)
		}
	}
	for _, s := range d.known.Sites {
		if s.Age > 0 {
			d.GhostSites.add(s.Type, sideOf(s.Side), int32(s.Cell), s.Size)
		}
	}
}

func (d *detailer) addUnit(u *api.UnitExplanation) {
	unit, found := d.places[u.GetUnit()]
	if !found {
		return
	}
	for _, o := range append([]*api.Option{u.GetChosen()}, u.GetRunnersUp()...) {
		d.Options.add(unit, d.words.place(o.GetText()), d.words.place(o.GetEngine()), d.words.place(o.GetReason()),
			d.words.place(o.GetObstacle()), int32(len(o.GetShares())))
		for _, share := range o.GetShares() {
			d.Shares.add(d.words.place(share.GetEngine()), d.words.place(share.GetReason()), thousandths(share.GetValue()))
		}
	}
}

func (d *detailer) addPicture(p *api.Picture) {
	cell := func(at *api.Position) int32 {
		c, _ := d.known.Board.Find(at)
		return int32(c)
	}
	for _, h := range p.GetHeat() {
		levels := make([]byte, len(h.GetLevels()))
		for c, level := range h.GetLevels() {
			levels[c] = level & heatSteps
		}
		d.Heat = append(d.Heat, heat{h.GetName(), levels})
	}
	for _, e := range p.GetErrands() {
		if unit, found := d.places[e.GetUnit()]; found {
			d.Errands.add(unit, cell(e.GetGoal()), d.words.place(e.GetReason()), int32(len(e.GetRoute())))
			for _, at := range e.GetRoute() {
				d.Routes.add(cell(at))
			}
		}
	}
	d.addGroups(&d.Squads, p.GetSquads())
	d.addGroups(&d.Engagements, p.GetEngagements())
	for _, at := range p.GetThreats() {
		d.Threats.add(cell(at))
	}
}

func (d *detailer) addGroups(to *table, groups []*api.Group) {
	for i, g := range groups {
		for _, id := range g.GetUnits() {
			if unit, found := d.places[id]; found {
				to.add(int32(i), unit, thousandths(g.GetOdds()))
			}
		}
	}
}

package games

import (
	"bytes"
	"encoding/json"
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// reconcile lists how a world differs from a recorded one. Units are alike whatever their ids, since a
// game numbers new ones in its own way; those that agree take the recorded ids.
func (a *audit) reconcile(w *world.World, recorded *world.Sighting, after *api.Observation) (differences []string) {
	unit := func(u *world.Unit) proto.Message {
		encoded := a.rules.EncodeUnit(w.Board, u)
		encoded.Id = nil
		return encoded
	}
	differences = unlike("unit", w.Units, recorded.Units, unit, func(ours, theirs *world.Unit) {
		if recorded.HasIDs {
			ours.ID = theirs.ID
		}
	})
	site := func(s *world.Site) proto.Message { return a.rules.EncodeSite(w.Board, s) }
	differences = append(differences, unlike("site", w.Sites, recorded.Sites, site, func(_, _ *world.Site) {})...)
	for _, side := range after.GetSides() {
		w.Seat(side.GetSide())
		ours, theirs := w.Sides[side.GetSide()], recorded.Sides[side.GetSide()]
		if theirs.Kills == 0 {
			ours.Kills = 0 // few games keep this count
		}
		if after.ActiveSide == nil {
			ours.Active = 0
		}
		if ours != theirs {
			differences = append(differences, fmt.Sprintf("side %d: the rules give %+v, the recording has %+v", side.GetSide(), ours, theirs))
		}
	}
	if active := w.IndexOf(after.GetActive()); after.Active != nil && len(differences) == 0 && w.Units[active].Active == 0 {
		differences = append(differences, fmt.Sprintf("the recording has unit %d act next, but the rules do not", after.GetActive()))
	}
	return differences
}

// unlike pairs off equal items of two lists, and describes the rest.
func unlike[T any](kind string, ours, theirs []T, encode func(*T) proto.Message, paired func(ours, theirs *T)) (differences []string) {
	key := func(item *T) string {
		wire, _ := proto.MarshalOptions{Deterministic: true}.Marshal(encode(item)) // fails only for text that is not UTF-8
		return string(wire)
	}
	show := func(item *T) string {
		var text bytes.Buffer // protojson's own spacing varies on purpose
		_ = json.Compact(&text, []byte(protojson.MarshalOptions{UseProtoNames: true}.Format(encode(item))))
		return text.String()
	}
	waiting := map[string][]int{}
	for i := range theirs {
		k := key(&theirs[i])
		waiting[k] = append(waiting[k], i)
	}
	taken := make([]bool, len(theirs))
	for i := range ours {
		if k := key(&ours[i]); len(waiting[k]) > 0 {
			paired(&ours[i], &theirs[waiting[k][0]])
			taken[waiting[k][0]], waiting[k] = true, waiting[k][1:]
		} else {
			differences = append(differences, fmt.Sprintf("only by the rules:     %s %s", kind, show(&ours[i])))
		}
	}
	for i := range theirs {
		if !taken[i] {
			differences = append(differences, fmt.Sprintf("only in the recording: %s %s", kind, show(&theirs[i])))
		}
	}
	return differences
}

package world_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func TestEachOfAUnitsNumbersIsBoundedByItself(t *testing.T) {
	for field, most := range map[protoreflect.Name]int32{
		"side": world.MaxSides - 1, "count": world.MaxCount, "health": world.MaxAmount, "money": world.MaxAmount,
		"move_wait": world.MaxAmount, "act_wait": world.MaxAmount, "lull": world.MaxAmount, "retaliated": world.MaxRetaliations,
		"shots_used": world.MaxCount, "full_count": world.MaxCount, "morale": world.MaxMorale, "steps_left": world.MaxSteps,
	} {
		for value, fits := range map[int32]bool{most: true, most + 1: false, -world.MaxMorale - 1: false} {
			p := sketch.Draw(t, "a.b", sketch.NoWrap)
			start, _ := p.Rules.NewWorld(p.Match.GetBoard())
			unit := p.Observation.GetUnits()[0].ProtoReflect()
			unit.Set(unit.Descriptor().Fields().ByName(field), protoreflect.ValueOfInt32(value))
			if _, err := p.Rules.Decode(start.Board, p.Observation); fits != (err == nil) || !fits && !strings.Contains(err.Error(), string(field)) {
				t.Errorf("%s of %d gives %v", field, value, err)
			}
		}
	}
}

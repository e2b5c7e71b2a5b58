package heroes

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/textfile"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Slots is the most stacks in an army.
const Slots = 5

// The formations.
const (
	Spread  = "spread"
	Grouped = "grouped"
)

// Obstacles keep out of the columns in which armies start.
const firstObstacleColumn, lastObstacleColumn = 2, 8

// Armies is the set-up of one battle.
type Armies struct {
	Armies     [][]*Troop // by side and slot; nil is an empty slot
	Formations []string   // by side; spread if left out
	Obstacles  []int32
}

// Troop is a stack in an army. A file gives it as [creature, count].
type Troop struct {
	Creature string
	Count    int32
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (t *Troop) UnmarshalYAML(node *yaml.Node) error {
	if pair := node.Content; node.Kind == yaml.SequenceNode && len(pair) == 2 && pair[1].ShortTag() == "!!int" {
		return cmp.Or(pair[0].Decode(&t.Creature), pair[1].Decode(&t.Count))
	}
	return fmt.Errorf("line %d: give a slot as [creature, count], or null if it is empty", node.Line)
}

// ReadArmies reads and checks a YAML or JSON file of armies.
func ReadArmies(path string) (*Armies, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	armies, err := ParseArmies(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return armies, nil
}

// ParseArmies is ReadArmies for text in hand.
func ParseArmies(text string) (*Armies, error) {
	armies, decoder := new(Armies), yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(armies); err != nil && !errors.Is(err, io.EOF) {
		if line, advice := games.FindStray(text); line > 0 {
			err = fmt.Errorf("line %d: %s", line, advice)
		}
		return nil, err
	}
	_, _, err := armies.Deploy()
	return armies, err
}

// Deploy gives the board and the starting position. Stacks are numbered from 1, by side and slot.
func (a *Armies) Deploy() (*api.Board, *api.Observation, error) {
	if len(a.Armies) != 2 {
		return nil, nil, fault.At("armies", "give two armies, the attacker's first; there are %d", len(a.Armies))
	}
	if err := cmp.Or(fault.AtMost("formations", len(a.Formations), 2), checkObstacles(a.Obstacles, firstObstacleColumn, lastObstacleColumn)); err != nil {
		return nil, nil, err
	}
	start := new(api.Observation)
	for side, formation := range slices.Concat(a.Formations, []string{Spread, Spread})[:2] {
		if formation != Spread && formation != Grouped {
			return nil, nil, fault.At("formations", "%.60q is not a formation; use %s or %s", formation, Spread, Grouped)
		}
		if err := deploy(start, a.Armies[side], int32(side), formation); err != nil {
			return nil, nil, err
		}
	}
	return terrainOf(a.Obstacles), start, nil
}

func checkObstacles(obstacles []int32, firstColumn, lastColumn int32) error {
	for _, cell := range obstacles {
		if cell < 0 || cell >= width*height || cell%width < firstColumn || cell%width > lastColumn {
			return fault.At("obstacles", "%d is not a cell in columns %d to %d; a cell is %d*y + x", cell, firstColumn, lastColumn, width)
		}
	}
	return nil
}

func deploy(start *api.Observation, army []*Troop, side int32, formation string) error {
	field := fmt.Sprintf("armies[%d]", side)
	if len(army) > Slots || !slices.ContainsFunc(army, func(t *Troop) bool { return t != nil }) {
		return fault.At(field, "give 1 to %d slots, at least one of them filled", Slots)
	}
	for slot, troop := range army {
		if troop == nil {
			continue
		}
		unitType, err := troop.check()
		if err != nil {
			return fault.InItem(field, slot, err)
		}
		unit := &api.Unit{Id: new(int32(len(start.GetUnits()) + 1)), Side: side, Type: troop.Creature, Count: troop.Count, Y: int32(2 * slot)}
		if formation == Grouped {
			unit.Y = int32(2 + slot)
		}
		unit.X = world.Flag(File().Rules.Traits[unitType].Wide)
		if side == 1 {
			unit.X = width - 1 - unit.GetX()
		}
		start.Units = append(start.Units, unit)
	}
	return nil
}

// check gives the troop's unit type.
func (t *Troop) check() (int, error) {
	names := File().Rules.UnitNames
	unitType := slices.Index(names, t.Creature)
	if unitType < 0 {
		return 0, fault.At("creature", "%.60q is not a creature; %s", t.Creature, games.Advise(t.Creature, names))
	}
	return unitType, fault.Range("count", t.Count, 1, world.MaxCount)
}

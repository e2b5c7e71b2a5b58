// Package heroes is the creature battle of Heroes of Might and Magic II: its game file, armies and bot protocol.
package heroes

import (
	_ "embed"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

//go:embed game.yaml
var text string

// File gives the game file.
var File = games.Embedded("heroes", text)

// The board's size. The protocol numbers a cell width*y + x.
const (
	width  = 11
	height = 9
)

// Game sets up battles between armies from a file, or between two like random ones.
type Game struct{}

// NewReferee implements games.Game.
func (Game) NewReferee(setup games.Setup) (games.Referee, error) {
	if err := setup.Fits("heroes", 2); err != nil {
		return nil, err
	}
	if setup.Map == "" {
		return NewReferee(RandomArmies(setup.Seed), setup.Seed)
	}
	armies, err := ReadArmies(setup.Map)
	if err != nil {
		return nil, err
	}
	return NewReferee(armies, setup.Seed)
}

// Referee runs one battle.
type Referee struct {
	*games.FileReferee

	opening opening
	round   int32
}

// NewReferee draws up two armies for battle.
func NewReferee(armies *Armies, seed uint64) (*Referee, error) {
	layout, start, err := armies.Deploy()
	if err != nil {
		return nil, err
	}
	file, err := games.NewFileReferee(File().Rules, layout, start, seed)
	if err != nil {
		return nil, err
	}
	r := &Referee{FileReferee: file, opening: opening{Obstacles: append([]int32{}, armies.Obstacles...)}, round: 1 + file.Stepper.RoundsBegun()}
	for _, u := range file.World().Units {
		r.opening.Stacks = append(r.opening.Stacks, stack{u.ID, u.Side, file.Rules.UnitNames[u.Type], u.Count, int32(u.Cell), u.Morale})
	}
	return r, nil
}

// Step plays the active stack's turn.
func (r *Referee) Step(orders [][]*api.Order) (illegal []int) {
	illegal = r.FileReferee.Step(orders)
	r.round += r.Stepper.RoundsBegun()
	return illegal
}

// Result tells a battle given up from one fought to the end.
func (r *Referee) Result() games.Result {
	result := r.FileReferee.Result()
	if w := r.World(); !r.Rules.InPlay(w, 0) && len(w.UnitsOf(0)) > 0 {
		result.Ending = "the attacker gave up, after too many rounds without a death"
	}
	return result
}

// terrainOf lays obstacles on the board.
func terrainOf(obstacles []int32) *api.Board {
	layout := &api.Board{Width: width, Height: height, Cells: make([]byte, width*height)}
	for _, cell := range obstacles {
		layout.Cells[cell] = 1
	}
	return layout
}

func traitsOf(u *world.Unit) *rules.Traits { return &File().Rules.Traits[u.Type] }

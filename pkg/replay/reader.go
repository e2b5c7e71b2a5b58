// Package replay reads recorded matches, and has a gateway record its own.
package replay

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/turnmesh/turnmesh/pkg/account"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/tape"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Limits on a replay that is read.
const (
	MaxSize    = 1 << 30
	MaxMoments = 200_000
	// A few bytes can stand for a great many, so all that a file unpacks to is bounded by its size.
	baseWork    = 1 << 30
	workPerByte = 100
	workPerRow  = 16
)

// ErrNotReplay is what Read gives for a file of another kind.
var ErrNotReplay = errors.New("this is not a replay")

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(tape.MaxEntry)) // fails only for a bad option
	return decoder
})

// Replay is a recorded match. It holds only the file and an index, and is safe for many goroutines.
type Replay struct {
	Rules   *rules.Rules
	Start   *world.World // the board, and the terrain given with it
	Players []string     // by seat; empty unless a referee recorded it
	Moments []Moment
	Ending  *api.Ending // nil unless a referee saw the end
	// Damage says why the file was not read to its end. It is empty if it was.
	Damage string

	refereed bool
	seats    [world.MaxSides]*seat
	noFog    []byte // an age of 0 for each cell
	work     int    // left, while reading
}

// Moment is a position, and the turns that the mesh answered in it.
type Moment struct {
	Turn  int32
	Turns []*Turn

	scene []byte // its entry; nil without a referee
}

// Read opens a replay, which it keeps. A file that is cut short or damaged opens up to its last whole turn.
func Read(data []byte) (*Replay, error) {
	rest, found := bytes.CutPrefix(data, []byte(tape.Magic))
	switch {
	case !found || len(rest) == 0:
		return nil, ErrNotReplay
	case rest[0] != tape.Version:
		return nil, fmt.Errorf("the replay has format %d, from a later release; upgrade turnmesh", rest[0])
	}
	r := &Replay{work: baseWork + workPerByte*len(data)}
	for rest = rest[1:]; len(rest) > 0 && r.Damage == ""; {
		length, n := binary.Uvarint(rest)
		if n <= 0 || length > uint64(len(rest)-n) {
			r.Damage = "the file is cut short"
		} else if err := r.index(rest[n:][:length]); err != nil {
			r.Damage = "the file is damaged: " + err.Error()
		} else {
			rest = rest[n:][length:]
		}
	}
	if len(r.Moments) == 0 {
		return nil, fmt.Errorf("the replay has no whole turn: %s", cmp.Or(r.Damage, "none was played"))
	}
	return r, nil
}

func unpack(frame []byte) (entry *api.ReplayEntry, size int, err error) {
	data, err := decompressor().DecodeAll(frame, nil)
	if err != nil {
		return nil, 0, err
	}
	entry = new(api.ReplayEntry)
	return entry, len(data), mesh.Decode(data, entry)
}

func (r *Replay) index(frame []byte) error {
	entry, size, err := unpack(frame)
	if err != nil {
		return err
	}
	if r.work -= size; r.work < 0 {
		return errors.New("it unpacks to far more than a replay of its size can")
	}
	switch kind := entry.GetKind().(type) {
	case *api.ReplayEntry_Lineup:
		return r.indexLineup(kind.Lineup)
	case *api.ReplayEntry_Seating:
		return r.indexSeating(kind.Seating, frame)
	case *api.ReplayEntry_Scene:
		return r.indexScene(kind.Scene, frame)
	case *api.ReplayEntry_Turn:
		return r.indexTurn(kind.Turn, frame)
	case *api.ReplayEntry_Ending:
		r.Ending = kind.Ending
	}
	return nil
}

func (r *Replay) indexLineup(in *api.Lineup) error {
	if r.Rules != nil {
		return errors.New("it holds a second match")
	}
	r.Players, r.refereed = in.GetPlayers(), true
	return cmp.Or(fault.AtMost("players", len(r.Players), world.MaxSides), r.setUp(in.GetMatch()))
}

func (r *Replay) setUp(match *api.Match) (err error) {
	if r.Rules, r.Start, err = build(match); err == nil {
		r.noFog = make([]byte, r.Start.Board.Size)
	}
	return err
}

func build(match *api.Match) (*rules.Rules, *world.World, error) {
	built, err := rules.New(match.GetRules())
	if err != nil {
		return nil, nil, fault.In("rules", err)
	}
	start, err := built.NewWorld(match.GetBoard())
	return built, start, fault.In("board", err)
}

func (r *Replay) indexSeating(in *api.Seating, frame []byte) (err error) {
	if err := fault.Range("seat", in.GetSeat(), 0, world.MaxSides-1); err != nil {
		return err
	}
	if r.seats[in.GetSeat()] != nil || !r.refereed && r.Rules != nil {
		return errors.New("a seat is taken twice")
	}
	if !r.refereed {
		if err := r.setUp(in.GetMatch()); err != nil {
			return err
		}
	}
	s := &seat{seating: frame, side: in.GetMatch().GetSide()}
	if s.rules, s.start, err = build(in.GetMatch()); err != nil {
		return err
	}
	if b := s.start.Board; b.Size != r.Start.Board.Size || b.Width != r.Start.Board.Width {
		return errors.New("a seat's board is not the referee's")
	}
	r.seats[in.GetSeat()] = s
	return nil
}

func (r *Replay) indexScene(in *api.Scene, frame []byte) error {
	if !r.refereed {
		return errors.New("a scene comes before the board")
	}
	for _, table := range []*api.Columns{in.GetUnits(), in.GetSites(), in.GetFallen(), in.GetStats()} {
		r.work -= workPerRow * int(max(table.GetRows(), 0))
	}
	return r.addMoment(Moment{Turn: in.GetTurn(), scene: frame})
}

func (r *Replay) addMoment(m Moment) error {
	if len(r.Moments) == MaxMoments {
		return fmt.Errorf("it has over %d turns", MaxMoments)
	}
	r.work -= r.Start.Board.Size / 8
	r.Moments = append(r.Moments, m)
	return nil
}

func (r *Replay) indexTurn(in *api.RecordedTurn, frame []byte) error {
	if uint(in.GetSeat()) >= world.MaxSides || r.seats[in.GetSeat()] == nil {
		return errors.New("a turn comes before its seat")
	}
	if !r.refereed {
		if err := r.addMoment(Moment{Turn: in.GetAnswer().GetTurn()}); err != nil {
			return err
		}
	}
	if len(r.Moments) == 0 || r.Moments[len(r.Moments)-1].Of(int(in.GetSeat())) != nil {
		return errors.New("a turn has no scene")
	}
	m := &r.Moments[len(r.Moments)-1]
	m.Turns = append(m.Turns, r.seats[in.GetSeat()].add(in, frame))
	return nil
}

// Refereed reports whether the replay holds the whole truth, and not only what one side was shown.
func (r *Replay) Refereed() bool { return r.refereed }

// Of gives a seat's turn, or nil if the mesh answered none for it.
func (m *Moment) Of(seat int) *Turn {
	for _, t := range m.Turns {
		if t.Seat == seat {
			return t
		}
	}
	return nil
}

// Position gives a moment's units, sites and sides: the whole truth or, without a referee, what the
// one side was shown. Apply its ground, moment by moment, to the terrain of Start.
func (r *Replay) Position(m *Moment) (*world.World, []world.Ground, error) {
	if !r.refereed {
		played, err := m.Turns[0].Open()
		if err != nil {
			return nil, nil, err
		}
		return played.Shown, played.ground, nil
	}
	entry, _, err := unpack(m.scene)
	if err != nil {
		return nil, nil, err
	}
	scene := entry.GetScene()
	w := &world.World{Board: r.Start.Board, Turn: scene.GetTurn(), Terrain: r.Start.Terrain, Age: r.noFog}
	var errs [6]error
	w.Units, errs[0] = account.UnfoldRows[world.Unit](scene.GetUnits(), 2*world.MaxUnits)
	w.Fallen, errs[1] = account.UnfoldRows[world.Unit](scene.GetFallen(), world.MaxUnits)
	w.Sites, errs[2] = account.UnfoldRows[world.Site](scene.GetSites(), 2*world.MaxSites)
	w.Sides, errs[3] = account.UnfoldRows[world.Side](scene.GetSides(), world.MaxSides)
	w.Stats, errs[4] = account.UnfoldRows[world.Stats](scene.GetStats(), 2*world.MaxUnits)
	if terrain := scene.GetTerrain(); len(terrain) > 0 {
		errs[5] = fault.In("terrain", r.Rules.Legend.Check(r.Start.Board, terrain))
	}
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, nil, err
	}
	for i, u := range w.Fallen { // the dead have no health, and a dead stack no count, which Unpack would refuse
		w.Fallen[i] = world.Unit{ID: u.ID, Side: u.Side, Type: u.Type, Cell: u.Cell, Count: 1, Health: 1}
	}
	w, err = r.Rules.Unpack(w.Board, w.Pack())
	return w, everyCell(scene.GetTerrain()), err
}

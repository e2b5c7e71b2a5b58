package games

import (
	"sync"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/textfile"
)

// File is a game file with sound rules. It is a Game. Nothing may change it, so goroutines may share one.
type File struct {
	Spec  *api.Game
	Rules *rules.Rules

	source *Source
}

// Load reads a game file, in YAML or JSON.
func Load(path string) (*File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse is Load for text in hand.
func Parse(name, text string) (*File, error) {
	f := &File{Spec: new(api.Game)}
	var err error
	if f.source, err = ParseMessage(name, text, f.Spec); err != nil {
		return nil, err
	}
	if f.Rules, err = rules.New(f.Spec.GetRules()); err != nil {
		return nil, f.source.Blame(fault.In("rules", err))
	}
	return f, nil
}

// Embedded gives a built-in game's file. It is parsed on first use, so that other games start no slower.
func Embedded(name, text string) func() *File {
	return sync.OnceValue(func() *File {
		f, err := Parse(name, text)
		if err != nil {
			panic(err) // the text is part of the program
		}
		return f
	})
}

// NewReferee plays the file's own position, or that of a map: a game file with only a board and a start.
func (f *File) NewReferee(setup Setup) (Referee, error) {
	position, source := f.Spec, f.source
	if setup.Map != "" {
		var err error
		position = new(api.Game)
		if source, err = ReadMessage(setup.Map, position); err != nil {
			return nil, err
		}
		if position.GetRules() != nil {
			return nil, source.Blame(fault.At("rules", "a map has only a board and a start; leave the rules out"))
		}
	}
	if position.GetBoard() == nil {
		return nil, source.Blame(fault.At("board", "a match needs one; add a board and a start, here or in a file for --map"))
	}
	referee, err := NewFileReferee(f.Rules, position.GetBoard(), position.GetStart(), setup.Seed)
	if err != nil {
		return nil, source.Blame(err)
	}
	return referee, setup.Fits(source.name, len(referee.World().Sides))
}

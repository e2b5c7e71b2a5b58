package games

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

// Doctrine is a doctrine as a user chose it.
type Doctrine struct {
	Spec *api.Doctrine

	source *Source // nil unless it came from a file
}

// LoadDoctrine takes a built-in doctrine's name, or the path of a doctrine file in YAML or JSON.
func LoadDoctrine(name string) (*Doctrine, error) {
	if slices.Contains(doctrine.Names(), name) {
		return &Doctrine{Spec: &api.Doctrine{Base: name}}, nil
	}
	spec := new(api.Doctrine)
	source, err := ReadMessage(name, spec)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a file nor a built-in doctrine; %s", name, Advise(name, doctrine.Names()))
	}
	return &Doctrine{spec, source}, err
}

// Resolve checks the doctrine against a game's rules, and spells it out.
func (d *Doctrine) Resolve(spec *api.Rules) (*api.Doctrine, error) {
	r, err := rules.New(spec)
	if err != nil {
		return nil, err
	}
	resolved, err := doctrine.Resolve(d.Spec, r)
	return resolved, d.source.Blame(err)
}

// FormatDoctrine writes a doctrine file.
func FormatDoctrine(d *api.Doctrine) ([]byte, error) {
	asJSON, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(d)
	if err != nil {
		return nil, err
	}
	var fields any
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := yaml.Unmarshal(asJSON, &fields); err != nil {
		return nil, err
	}
	err = cmp.Or(encoder.Encode(fields), encoder.Close())
	return text.Bytes(), err
}

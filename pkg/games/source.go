package games

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/textfile"
)

// syntaxAdvice covers the usual causes, which the YAML library's messages do not name.
const syntaxAdvice = "look there for uneven indentation, an odd space, an unclosed bracket, or a symbol such as % or ` that needs quotes"

// Source is the text that a message came from. It finds the line of a mistake.
type Source struct {
	name string
	root *yaml.Node
}

// ReadMessage fills a message from a YAML or JSON file.
func ReadMessage(path string, into proto.Message) (*Source, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return ParseMessage(path, text, into)
}

// ParseMessage fills a message from YAML or JSON text. Errors begin with the name and a line.
func ParseMessage(name, text string, into proto.Message) (*Source, error) {
	source, err := parseMessage(name, text, into)
	if err != nil {
		if line, advice := FindStray(text); line > 0 {
			return nil, fmt.Errorf("%s:%d: %s", name, line, advice)
		}
	}
	return source, err
}

// FindStray gives the first line of YAML that pasting or an editor has spoilt, or 0. It is for text that failed to load.
func FindStray(text string) (line int, advice string) {
	isJSON := strings.HasPrefix(strings.TrimSpace(text), "{")
	for whole := range strings.Lines(text) {
		line++
		bare := whole[:strings.IndexAny(whole+"#", `#"'`)] // comments and quotes may hold anything
		switch bare = strings.TrimLeft(bare, " "); {
		case strings.HasPrefix(bare, "```"):
			return line, "this is a Markdown fence; keep only what is between the fences"
		case strings.Contains(bare, "\u00a0"):
			return line, "this line has a no-break space; use plain spaces"
		case strings.HasPrefix(bare, "\t") && !isJSON:
			return line, "this line is indented with a tab; use spaces"
		}
	}
	return 0, ""
}

func parseMessage(name, text string, into proto.Message) (*Source, error) {
	var document, extra yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: the file is empty", name)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", name, err, syntaxAdvice)
	}
	if err := decoder.Decode(&extra); err == nil && !isNull(extra.Content[0]) {
		return nil, fmt.Errorf("%s:%d: a second document starts here; keep one to a file", name, extra.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d := decoding{name: name}
	d.message(document.Content[0], into.ProtoReflect(), "")
	return &Source{name, document.Content[0]}, errors.Join(d.mistakes...)
}

// Blame puts the file's name before an error, and the line of the field that it names. It passes nil through.
func (s *Source) Blame(err error) error {
	if err == nil || s == nil {
		return err
	}
	mistake, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	node, line := s.root, s.root.Line
	for step := range strings.FieldsFuncSeq(mistake.Field, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		label, value := child(resolve(node), step)
		if value == nil {
			break // the field was left out, so its parent is the place to add it
		}
		node, line = value, label.Line
	}
	return fmt.Errorf("%s:%d: %w", s.name, line, err)
}

// child finds a field or item, and the node that introduces it.
func child(node *yaml.Node, step string) (label, value *yaml.Node) {
	if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode && uint(i) < uint(len(node.Content)) {
		return node.Content[i], node.Content[i]
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if squash(node.Content[i].Value) == squash(step) {
			return node.Content[i], node.Content[i+1]
		}
	}
	return nil, nil
}

// squash makes unit_types and unitTypes the same.
func squash(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

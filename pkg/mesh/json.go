package mesh

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/textfile"
)

// EncodeJSON writes a message with its zeros, so that a caller with no schema still finds "x" in column 0.
func EncodeJSON(message proto.Message) ([]byte, error) {
	return protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
}

// DecodeJSON is Decode for JSON as people save it. An unknown field is an error.
func DecodeJSON(data []byte, into proto.Message) error {
	schema := into.ProtoReflect().Descriptor()
	data, err := io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	if err == nil && len(data) > smallMessage {
		if err := countJSON(data, schema); err != nil {
			return err
		}
	}
	if err == nil {
		err = protojson.UnmarshalOptions{RecursionLimit: maxDepth}.Unmarshal(data, into)
	}
	if err != nil {
		// The library's prefix ends in one of two kinds of space, and it quotes values of any length.
		problem, advice := strings.TrimSpace(strings.TrimPrefix(err.Error(), "proto:")), ""
		switch {
		case strings.Contains(problem, "google.protobuf.Duration"):
			advice = `; write a time as seconds in quotes, such as "0.01s"`
		case strings.HasSuffix(err.Error(), "value \u00a0"):
			advice = "; this is a no-break space, so use a plain one"
		case strings.HasSuffix(problem, "value `"):
			advice = "; keep only what is between the Markdown fences"
		}
		return fault.At(string(schema.Name()), "%.300s%s", problem, advice)
	}
	return nil
}

// nesting is an open object or list of JSON text.
type nesting struct {
	list    bool
	length  int                            // of a list, in objects and strings
	message protoreflect.MessageDescriptor // of an object; nil if it is not known
	field   protoreflect.FieldDescriptor   // the list's own, or the last that the object has named
}

// countJSON holds text to the limits of count, before any of it is decoded. Its syntax is left to the parser.
func countJSON(data []byte, schema protoreflect.MessageDescriptor) error {
	open, items := make([]nesting, 1, 2*maxDepth), 0
	var text []byte // the last string
	for i := 0; i < len(data) && items <= MaxItems; i++ {
		top, symbol := &open[len(open)-1], data[i]
		if symbol == '{' || symbol == '"' && top.list {
			items++
			if top.length++; top.list && top.field != nil && top.length > listLimit(top.field) {
				return tooLong(top.field)
			}
		}
		switch symbol {
		case '"':
			start := i + 1
			for i = start; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
			text = data[start:min(i, len(data))]
		case ':':
			if top.message != nil {
				fields := top.message.Fields()
				top.field = cmp.Or(fields.ByJSONName(string(text)), fields.ByTextName(string(text)))
			}
			if top.field == nil { // an entry of a map
				items++
			}
		case '{', '[':
			if len(open) == cap(open) {
				return fault.At(string(schema.Name()), "the message nests over %d deep", maxDepth)
			}
			inner := nesting{list: symbol == '['}
			switch {
			case inner.list:
				inner.field = top.field
			case len(open) == 1:
				inner.message = schema
			case top.field != nil:
				inner.message = top.field.Message()
			}
			open = append(open, inner)
		case '}', ']':
			open = open[:max(len(open)-1, 1)]
		}
	}
	if items > MaxItems {
		return tooManyItems(schema)
	}
	return nil
}

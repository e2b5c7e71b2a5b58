package mesh

import (
	"cmp"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// MaxItems is the most nested messages and strings in one message: every cell's ground, and some to spare.
	MaxItems = board.MaxCells + 1<<19
	// smallMessage is a size that cannot decode to more than a few megabytes, and so needs no count.
	smallMessage = 64 << 10
	maxDepth     = 32
)

// listLimits holds the lists that are long in earnest. Each is checked again, exactly, where it is used.
var listLimits = map[protoreflect.FullName]int{
	"turnmesh.v1.Observation.units":  world.MaxUnits,
	"turnmesh.v1.Observation.fallen": world.MaxUnits,
	"turnmesh.v1.Observation.sites":  world.MaxSites,
	"turnmesh.v1.Observation.sides":  world.MaxSides,
	"turnmesh.v1.Observation.ground": board.MaxCells,
	"turnmesh.v1.Board.rows":         board.MaxSide,
	"turnmesh.v1.Board.nodes":        board.MaxNodes,
	"turnmesh.v1.Board.links":        board.MaxLinks,
}

// maxList is the limit of every other list of messages or strings.
const maxList = 200_000

// Decode reads a message. Two bytes on the wire can stand for a hundred in memory, so it first counts
// what a large message holds, and refuses too much before any of it is allocated.
func Decode(data []byte, into proto.Message) (err error) {
	if len(data) > smallMessage {
		items := 0
		if err := count(data, into.ProtoReflect().Descriptor(), &items, 0); err != nil {
			return err
		}
	}
	if m, ok := into.(generated); ok {
		err = m.UnmarshalVT(data)
	} else {
		err = proto.Unmarshal(data, into)
	}
	if err != nil {
		return malformed(into.ProtoReflect().Descriptor(), err)
	}
	return nil
}

func count(data []byte, message protoreflect.MessageDescriptor, items *int, depth int) error {
	var lengths [16]int // by the field's place; a message with more lists than this shares the counters
	var field protoreflect.FieldDescriptor
	for limit := 0; len(data) > 0; {
		number, kind, tag := protowire.ConsumeTag(data)
		if tag < 0 {
			return malformed(message, protowire.ParseError(tag))
		}
		size := protowire.ConsumeFieldValue(number, kind, data[tag:])
		if size < 0 {
			return malformed(message, protowire.ParseError(size))
		}
		value := data[tag:][:size]
		if data = data[tag+size:]; kind != protowire.BytesType {
			continue
		}
		if field == nil || field.Number() != number {
			if field = message.Fields().ByNumber(number); field == nil {
				continue
			}
			if limit = 0; field.Cardinality() == protoreflect.Repeated {
				limit = listLimit(field)
			}
		}
		if length := &lengths[field.Index()%len(lengths)]; limit > 0 {
			if *length++; *length > limit {
				return tooLong(field)
			}
		}
		if limit > 0 || field.Message() != nil {
			if field.Kind() == protoreflect.Int64Kind || field.Kind() == protoreflect.Uint64Kind {
				*items += size / 8 // packed, each byte may become eight
			}
			if *items++; *items > MaxItems || depth > maxDepth {
				return tooManyItems(field)
			}
		}
		if inner := field.Message(); inner != nil {
			value, _ = protowire.ConsumeBytes(value)
			if err := count(value, inner, items, depth+1); err != nil {
				return fault.In(string(field.Name()), err)
			}
		}
	}
	return nil
}

func listLimit(field protoreflect.FieldDescriptor) int {
	return cmp.Or(listLimits[field.FullName()], maxList)
}

func tooLong(field protoreflect.FieldDescriptor) error {
	return fault.At(string(field.Name()), "there are too many; the limit is %d", listLimit(field))
}

func tooManyItems(in protoreflect.Descriptor) error {
	return fault.At(string(in.Name()), "the message holds too many items; the limit is %d", MaxItems)
}

func malformed(message protoreflect.MessageDescriptor, err error) error {
	return fault.At(string(message.Name()), "these bytes are not such a message: %v", err)
}

package games

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	maxMistakes = 10
	maxValues   = 1_000_000 // aliases can make a small file stand for a huge one
	maxDepth    = 64        // or for an endless one
)

// decoding fills a message from YAML nodes. It takes the names and values of protobuf's JSON form.
type decoding struct {
	name          string
	values, depth int
	mistakes      []error
}

func (d *decoding) fail(at *yaml.Node, path, format string, args ...any) {
	if len(d.mistakes) < maxMistakes {
		problem := fmt.Sprintf(format, args...)
		d.mistakes = append(d.mistakes, fmt.Errorf("%s:%d: %s", d.name, at.Line, strings.TrimPrefix(path+": "+problem, ": ")))
	}
}

// spend counts a value, and reports whether decoding may go on.
func (d *decoding) spend(at *yaml.Node) bool {
	if d.values++; d.values <= maxValues && (d.values == maxValues || d.depth > maxDepth) {
		d.fail(at, "", "the file stands for over %d values, or nests over %d deep", maxValues, maxDepth)
		d.values = maxValues
	}
	return d.values < maxValues && len(d.mistakes) < maxMistakes
}

func (d *decoding) message(node *yaml.Node, m protoreflect.Message, path string) {
	d.depth++
	defer func() { d.depth-- }()
	if node = resolve(node); !d.spend(node) || isNull(node) {
		return
	}
	fields := m.Descriptor().Fields()
	if node.Kind != yaml.MappingNode {
		d.fail(node, path, "write fields here, as `name: value`, from %q", namesOf(fields))
		return
	}
	if _, merged := child(node, "<<"); merged != nil && merged.Kind == yaml.SequenceNode {
		for _, item := range slices.Backward(merged.Content) { // the first has the last word
			d.message(item, m, path)
		}
	} else if merged != nil {
		d.message(merged, m, path)
	}
	given := map[protoreflect.Descriptor]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if key.Value == "<<" {
			continue
		}
		field := cmp.Or(fields.ByName(protoreflect.Name(key.Value)), fields.ByJSONName(key.Value))
		if field == nil {
			d.fail(key, path, "there is no field %.60q; %s", key.Value, Advise(key.Value, namesOf(fields)))
			continue
		}
		var slot protoreflect.Descriptor = field
		if oneof := field.ContainingOneof(); oneof != nil {
			slot = oneof
		}
		if first := given[slot]; first != nil {
			d.fail(key, path, "%q cannot go with %q on line %d; keep one, or start a new item with `-`", key.Value, first.Value, first.Line)
			continue
		}
		given[slot] = key
		d.field(resolve(pair[1]), m, field, strings.TrimPrefix(path+"."+string(field.Name()), "."))
	}
}

func (d *decoding) field(node *yaml.Node, m protoreflect.Message, field protoreflect.FieldDescriptor, path string) {
	m.Clear(field)
	switch {
	case isNull(node) && (node.Value == "null" || field.IsList() || field.IsMap()):
	case field.IsMap() && node.Kind != yaml.MappingNode:
		d.fail(node, path, "write entries here, as `name: value`")
	case field.IsMap():
		entries := m.Mutable(field).Map()
		for pair := range slices.Chunk(node.Content, 2) {
			key := d.value(pair[0], field.MapKey(), field.MapKey().Default(), path).MapKey()
			if entries.Has(key) {
				d.fail(pair[0], path, "%.60q is given twice; keep one", pair[0].Value)
			}
			entries.Set(key, d.value(pair[1], field.MapValue(), entries.NewValue(), path+"."+pair[0].Value))
		}
	case field.IsList() && node.Kind != yaml.SequenceNode:
		d.fail(node, path, "write a list here: put `- ` before each item, or [ ] around them all")
	case field.IsList():
		list := m.Mutable(field).List()
		for i := 0; i < len(node.Content) && d.values < maxValues; i++ {
			list.Append(d.value(node.Content[i], field, list.NewElement(), path+"["+strconv.Itoa(i)+"]"))
		}
	default:
		m.Set(field, d.value(node, field, m.NewField(field), path))
	}
}

// value reads one value of a field. After a mistake it gives the blank one.
func (d *decoding) value(node *yaml.Node, field protoreflect.FieldDescriptor, blank protoreflect.Value, path string) protoreflect.Value {
	switch node = resolve(node); {
	case field.Message() != nil:
		d.message(node, blank.Message(), path)
	case !d.spend(node):
	case node.Kind != yaml.ScalarNode:
		d.fail(node, path, "write a single value here; put text in quotes if it has brackets or a colon")
	case isNull(node) && node.Value == "":
		d.fail(node, path, "there is no value; put text in quotes if it begins with #")
	default:
		value, advice := scalar(node.Value, field)
		if advice == "" {
			return value
		}
		d.fail(node, path, "%.60q does not fit; %s", node.Value, advice)
	}
	return blank
}

// scalar converts text to a field's kind, or says what to write.
func scalar(text string, field protoreflect.FieldDescriptor) (value protoreflect.Value, advice string) {
	var err error
	switch field.Kind() {
	case protoreflect.StringKind:
		return protoreflect.ValueOfString(text), ""
	case protoreflect.EnumKind:
		return enum(text, field.Enum().Values())
	case protoreflect.BoolKind:
		value, err = valueOf(strconv.ParseBool(text))
		advice = "write true or false"
	case protoreflect.BytesKind:
		value, err = valueOf(base64.StdEncoding.DecodeString(text))
		advice = "write the bytes in base64"
	case protoreflect.DoubleKind, protoreflect.FloatKind:
		var number float64
		number, err = strconv.ParseFloat(text, 64)
		if value = protoreflect.ValueOf(number); field.Kind() == protoreflect.FloatKind {
			value = protoreflect.ValueOf(float32(number))
		}
		advice = "write a number, such as 0.5"
	case protoreflect.Int32Kind, protoreflect.Sint32Kind:
		var number int64
		number, err = strconv.ParseInt(text, 10, 32)
		value, advice = protoreflect.ValueOf(int32(number)), "write a whole number of up to nine digits"
	case protoreflect.Int64Kind:
		value, err = valueOf(strconv.ParseInt(text, 10, 64))
		advice = "write a whole number"
	default:
		return value, fmt.Sprintf("a file cannot set a field of kind %s", field.Kind())
	}
	if err != nil {
		return value, advice
	}
	return value, ""
}

func valueOf[T any](parsed T, err error) (protoreflect.Value, error) {
	return protoreflect.ValueOf(parsed), err
}

func enum(text string, values protoreflect.EnumValueDescriptors) (protoreflect.Value, string) {
	if known := values.ByName(protoreflect.Name(text)); known != nil {
		return protoreflect.ValueOfEnum(known.Number()), ""
	}
	if number, err := strconv.ParseInt(text, 10, 32); err == nil && values.ByNumber(protoreflect.EnumNumber(number)) != nil {
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(number)), ""
	}
	return protoreflect.Value{}, Advise(text, namesOf(values)[1:])
}

func namesOf[D protoreflect.Descriptor](list interface {
	Len() int
	Get(i int) D
},
) []string {
	names := make([]string, list.Len())
	for i := range names {
		names[i] = string(list.Get(i).Name())
	}
	return names
}

// Advise names the likely fix for a wrong name, or else all the right ones.
func Advise(wrong string, names []string) string {
	wrong = squash(fmt.Sprintf("%.60s", wrong))
	best, least := "", min(len(wrong), len(wrong)/3+2)
	for _, name := range names {
		distance := levenshtein.ComputeDistance(wrong, squash(name))
		if len(wrong) > 2 && strings.Contains(squash(name), wrong) {
			distance = min(distance, 1)
		}
		if distance < least {
			best, least = name, distance
		}
	}
	if best == "" {
		return fmt.Sprintf("use one of %q", names)
	}
	return fmt.Sprintf("did you mean %q?", best)
}

package mesh

import (
	"bytes"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// webRequest stays encoded until a handler says what it wants: a message, or bytes to pass on.
type webRequest struct {
	data []byte
	json bool
}

func (r *webRequest) decode(schema protoreflect.MessageDescriptor, into any) error {
	passed, isFrame := into.(*frame)
	switch {
	case !isFrame && r.json:
		return DecodeJSON(r.data, into.(proto.Message))
	case !isFrame:
		return Decode(r.data, into.(proto.Message))
	case !r.json:
		passed.data = r.data
		return nil
	}
	message, err := newMessage(schema)
	if err == nil {
		err = DecodeJSON(r.data, message)
	}
	if err == nil {
		passed.data, err = encode(message)
	}
	return err
}

type webResponse struct {
	value  any // a message or a frame
	schema protoreflect.MessageDescriptor
}

type webCodec struct{ json bool }

func (c webCodec) Name() string {
	if c.json {
		return "json"
	}
	return "proto"
}

func (c webCodec) Unmarshal(data []byte, into any) error {
	*into.(*webRequest) = webRequest{bytes.Clone(data), c.json}
	return nil
}

func (c webCodec) Marshal(v any) ([]byte, error) {
	response, ok := v.(*webResponse)
	if !ok {
		return encode(v) // the status of a failed gRPC-Web call
	}
	if !c.json {
		return encode(response.value)
	}
	passed, isFrame := response.value.(*frame)
	if !isFrame {
		return EncodeJSON(response.value.(proto.Message))
	}
	message, err := newMessage(response.schema)
	if err == nil {
		err = message.(generated).UnmarshalVT(passed.data)
	}
	if err != nil {
		return nil, err
	}
	return EncodeJSON(message)
}

func encode(message any) ([]byte, error) {
	data, err := codec{}.Marshal(message)
	defer data.Free()
	return data.Materialize(), err
}

func newMessage(schema protoreflect.MessageDescriptor) (proto.Message, error) {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(schema.FullName())
	if err != nil {
		return nil, err
	}
	return kind.New().Interface(), nil
}

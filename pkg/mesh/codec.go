package mesh

import (
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// MaxMessage is the most bytes that one request or response may take, on any kind of channel.
const MaxMessage = 32 << 20

// generated is a message with vtprotobuf's methods, which are several times faster than reflection.
type generated interface {
	SizeVT() int
	MarshalToSizedBufferVT(buffer []byte) (int, error)
	UnmarshalVT(data []byte) error
}

// frame is a message that stays encoded.
type frame struct{ data []byte }

// attempt keeps the error of decoding a request, which gRPC would report as the server's own fault.
type attempt struct {
	into any
	err  error
}

func tryDecoding(decode func(any) error, into any) error {
	a := attempt{into: into}
	if err := decode(&a); err != nil {
		return err
	}
	return a.err
}

// codec is protobuf on the wire.
type codec struct{}

func (codec) Name() string { return "proto" }

func (codec) Marshal(v any) (mem.BufferSlice, error) {
	switch m := v.(type) {
	case *frame:
		return mem.BufferSlice{mem.SliceBuffer(m.data)}, nil
	case generated:
		buffer := newBuffer(m.SizeVT())
		if _, err := m.MarshalToSizedBufferVT(buffer.ReadOnlyData()); err != nil {
			buffer.Free()
			return nil, err
		}
		return mem.BufferSlice{buffer}, nil
	case proto.Message:
		data, err := proto.Marshal(m)
		return mem.BufferSlice{mem.SliceBuffer(data)}, err
	}
	return nil, fmt.Errorf("cannot encode a %T", v)
}

// buffers has a tier for each power of two. A pool clears the whole of a buffer, and gRPC's own goes from 32 KiB straight to 1 MiB.
var buffers, _ = mem.NewBinaryTieredBufferPool(11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21)

func newBuffer(size int) mem.Buffer {
	if mem.IsBelowBufferPoolingThreshold(size) {
		return make(mem.SliceBuffer, size)
	}
	return mem.NewBuffer(buffers.Get(size), buffers)
}

func (codec) Unmarshal(data mem.BufferSlice, v any) error {
	if a, ok := v.(*attempt); ok {
		a.err = codec{}.Unmarshal(data, a.into)
		return nil
	}
	if size := data.Len(); size > MaxMessage {
		return status.Errorf(codes.ResourceExhausted, "a message of %d bytes is too large; the limit is %d", size, MaxMessage)
	}
	if m, ok := v.(*frame); ok {
		m.data = data.Materialize()
		return nil
	}
	buffer := data.MaterializeToBuffer(buffers)
	defer buffer.Free()
	if m, ok := v.(proto.Message); ok {
		return Decode(buffer.ReadOnlyData(), m)
	}
	return fmt.Errorf("cannot decode a %T", v)
}

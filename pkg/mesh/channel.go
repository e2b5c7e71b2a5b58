package mesh

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/fullstorydev/grpchan/inprocgrpc"
	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/mem"
)

// Channel joins clients to services in the same process. Messages are encoded, limited and traced as on a network.
type Channel struct {
	inprocgrpc.Channel
	closed atomic.Bool
}

// NewChannel makes a channel with no services. Register them all before the first call.
func NewChannel(log hclog.Logger) *Channel {
	c := new(Channel)
	handling := handling{log}
	c.WithCloner(encodingCloner{}).WithServerUnaryInterceptor(handling.unary).WithServerStreamInterceptor(handling.stream)
	return c
}

// RegisterService adds a service.
func (c *Channel) RegisterService(service *grpc.ServiceDesc, implementation any) {
	roomy := *service
	roomy.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		roomy.Methods[i].Handler = func(server any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
			growStack(0)
			return method.Handler(server, ctx, decode, intercept)
		}
	}
	c.Channel.RegisterService(&roomy, implementation)
}

// Invoke makes a unary call.
func (c *Channel) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	if c.closed.Load() {
		return errClosed
	}
	// Encode now: the service may only get to the request after its caller has given up and moved on.
	encoded, err := encodingCloner{}.Clone(request)
	if err != nil {
		return err
	}
	return c.Channel.Invoke(sendTrace(ctx), method, encoded, response, options...)
}

// NewStream opens a stream.
func (c *Channel) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	if c.closed.Load() {
		return nil, errClosed
	}
	return c.Channel.NewStream(sendTrace(ctx), desc, method, options...)
}

// Close refuses all further calls.
func (c *Channel) Close() { c.closed.Store(true) }

// encodingCloner encodes a message where it is sent, and decodes it where it is received.
type encodingCloner struct{}

func (encodingCloner) Clone(message any) (any, error) { return codec{}.Marshal(message) }

func (encodingCloner) Copy(to, from any) error {
	data, encoded := from.(mem.BufferSlice)
	if !encoded {
		var err error
		if data, err = (codec{}).Marshal(from); err != nil {
			return err
		}
	}
	defer data.Free()
	return codec{}.Unmarshal(data, to)
}

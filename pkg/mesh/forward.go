package mesh

import (
	"context"
	"slices"

	"google.golang.org/grpc"
)

// Forward offers a service's unary methods, but for the hidden ones, by passing their calls on to conn.
func Forward(to grpc.ServiceRegistrar, service *grpc.ServiceDesc, conn grpc.ClientConnInterface, hidden ...string) {
	offered := &grpc.ServiceDesc{ServiceName: service.ServiceName, HandlerType: (*any)(nil), Metadata: service.Metadata}
	for _, method := range service.Methods {
		if !slices.Contains(hidden, method.MethodName) {
			method.Handler = forwarder("/"+service.ServiceName+"/"+method.MethodName, conn)
			offered.Methods = append(offered.Methods, method)
		}
	}
	to.RegisterService(offered, conn)
}

func forwarder(method string, conn grpc.ClientConnInterface) grpc.MethodHandler {
	info := &grpc.UnaryServerInfo{FullMethod: method}
	pass := func(ctx context.Context, request any) (any, error) {
		response := new(frame)
		return response, conn.Invoke(ctx, method, request, response)
	}
	return func(_ any, ctx context.Context, decode func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
		request := new(frame)
		if err := decode(request); err != nil {
			return nil, err
		}
		return intercept(ctx, request, info, pass)
	}
}

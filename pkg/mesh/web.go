package mesh

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"connectrpc.com/connect"
	"github.com/hashicorp/go-hclog"
	"github.com/rs/cors"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

const (
	requestWait = 30 * time.Second
	// responseWait covers the longest deadline that a budget may give.
	responseWait = 11 * time.Minute
	// frameHeader is what gRPC-Web puts before a message.
	frameHeader = 5
	// Smaller responses take longer to compress than to send.
	compressFrom = 256 << 10
)

// web answers unary calls over HTTP/1.1, as plain JSON, Connect or gRPC-Web. They reach the same handlers
// as gRPC's do, past the same guard.
type web struct {
	*http.Server
	handling handling
	guard    tap.ServerInHandle
	// byAddress is set where being on this machine is a caller's only credential.
	byAddress bool
	methods   map[string]http.Handler
	errors    *connect.ErrorWriter
}

func newWeb(access Access, loopback bool, guard tap.ServerInHandle, handling handling) *web {
	w := &web{
		handling: handling, guard: guard, byAddress: loopback && access.TLS == nil && len(access.Tokens) == 0,
		methods: map[string]http.Handler{}, errors: connect.NewErrorWriter(),
	}
	sharing := cors.New(cors.Options{
		AllowOriginFunc: func(origin string) bool { return slices.Contains(access.Origins, origin) },
		AllowedMethods:  []string{http.MethodPost}, AllowedHeaders: []string{"*"}, AllowPrivateNetwork: true,
		ExposedHeaders: []string{"Grpc-Status", "Grpc-Message", "Grpc-Status-Details-Bin"}, MaxAge: int(time.Hour.Seconds()),
	})
	w.Server = &http.Server{
		Handler:           http.MaxBytesHandler(sharing.Handler(http.HandlerFunc(w.route)), MaxMessage+frameHeader),
		ReadHeaderTimeout: handshakeWait, ReadTimeout: requestWait, WriteTimeout: responseWait, IdleTimeout: maxIdle, MaxHeaderBytes: maxHeaders,
		ErrorLog: handling.log.StandardLogger(&hclog.StandardLoggerOptions{ForceLevel: hclog.Warn}),
	}
	return w
}

// NamesHost reports whether a request calls its server by a name that a web site could point at this
// machine, and so make its own pages count as local.
func NamesHost(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	return !strings.EqualFold(host, "localhost") && net.ParseIP(host) == nil
}

func (w *web) route(out http.ResponseWriter, r *http.Request) {
	// Left to themselves, curl and game engines label a body as a form, as text, or not at all.
	if kind := r.Header.Get("Content-Type"); !strings.HasPrefix(kind, "application/grpc") && !strings.Contains(kind, "proto") {
		r.Header.Set("Content-Type", "application/json")
	}
	out.Header().Set("X-Content-Type-Options", "nosniff")
	headers := metadata.MD{}
	for name, values := range r.Header {
		headers.Append(name, values...)
	}
	ctx, err := w.guard(metadata.NewIncomingContext(r.Context(), headers), &tap.Info{FullMethodName: r.URL.Path, Header: headers})
	switch method := w.methods[r.URL.Path]; {
	case err != nil:
	case w.byAddress && NamesHost(r):
		err = status.Error(codes.PermissionDenied, "call this server as localhost or by its IP address, or give it --token-file")
	case method == nil || r.Method != http.MethodPost:
		err = status.Errorf(codes.Unimplemented, "over HTTP/1, POST to one of %s; streams need gRPC",
			strings.Join(slices.Sorted(maps.Keys(w.methods)), ", "))
	default:
		method.ServeHTTP(out, r.WithContext(ctx))
		return
	}
	_ = w.errors.Write(out, r, webError(err)) // fails only if the caller has gone
}

// offer adds a service's unary methods.
func (w *web) offer(service *grpc.ServiceDesc, implementation any) {
	for _, method := range service.Methods {
		found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service.ServiceName + "." + method.MethodName))
		if err != nil {
			continue // without a schema it has no JSON form
		}
		schema, path := found.(protoreflect.MethodDescriptor), "/"+service.ServiceName+"/"+method.MethodName
		call := func(ctx context.Context, request *webRequest) (*webResponse, error) {
			decode := func(into any) error { return request.decode(schema.Input(), into) }
			response, err := method.Handler(implementation, ctx, decode, w.handling.unary)
			if err != nil {
				return nil, webError(err)
			}
			return &webResponse{response, schema.Output()}, nil
		}
		w.methods[path] = connect.NewUnaryHandlerSimple(path, call,
			connect.WithCodec(webCodec{}), connect.WithCodec(webCodec{json: true}),
			connect.WithReadMaxBytes(MaxMessage), connect.WithSendMaxBytes(MaxMessage), connect.WithCompressMinBytes(compressFrom))
	}
}

func webError(err error) error {
	result := status.Convert(err)
	out := connect.NewError(connect.Code(result.Code()), errors.New(strings.ToValidUTF8(result.Message(), "?")))
	for _, packed := range result.Proto().GetDetails() {
		if detail, err := connect.NewErrorDetail(packed); err == nil {
			out.AddDetail(detail)
		}
	}
	return out
}

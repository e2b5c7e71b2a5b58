package bench

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strconv"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/local"
)

// venue is a mesh that is running.
type venue struct {
	*client.Client
	payers  payers
	address string // empty for one in this process
}

// arrangement is a way to run a mesh.
type arrangement func(l *lab) (*venue, error)

// inside is the mesh in this process.
func inside(l *lab) (*venue, error) {
	return shared(l, "inside", func() (*venue, error) { return l.embed() })
}

func (l *lab) embed(options ...local.Option) (*venue, error) {
	services, err := local.Start(options...)
	if err != nil {
		return nil, err
	}
	l.onClose(func() { _ = services.Close() })
	return within(services.Conn()), nil
}

func within(conn grpc.ClientConnInterface) *venue {
	return &venue{Client: client.New(conn), payers: here}
}

// server is all four services in one other process.
func server(l *lab) (*venue, error) { return onThreads(runtime.GOMAXPROCS(0))(l) }

func onThreads(threads int) arrangement {
	return func(l *lab) (*venue, error) {
		return shared(l, fmt.Sprint("server ", threads), func() (*venue, error) {
			c, err := l.serve(nil, slices.Concat(serveCommand, sidecarOn(threads))...)
			if err != nil {
				return nil, err
			}
			return l.dial(c)
		})
	}
}

// serveCommand starts a real service, when followed by its name.
var serveCommand = []string{"serve", "--log-level=error"}

func sidecarOn(threads int) []string {
	return []string{"--sidecar", "--threads", strconv.Itoa(threads)}
}

// four is each service in a process of its own.
func four(l *lab) (*venue, error) {
	return shared(l, "four", func() (*venue, error) { return l.cluster(nil, serveCommand, serveCommand) })
}

// cluster starts three engines by one command, and their gateway by another.
func (l *lab) cluster(env, gatewayCommand, engineCommand []string) (*venue, error) {
	sidecar := sidecarOn(runtime.GOMAXPROCS(0))
	gatewayArgs := slices.Concat(gatewayCommand, sidecar, []string{"gateway"})
	var engines []*child
	for _, name := range doctrine.Engines {
		c, err := l.serve(env, slices.Concat(engineCommand, sidecar, []string{name})...)
		if err != nil {
			return nil, err
		}
		engines, gatewayArgs = append(engines, c), append(gatewayArgs, "--"+name, c.address())
	}
	gateway, err := l.serve(env, gatewayArgs...)
	if err != nil {
		return nil, err
	}
	return l.dial(gateway, engines...)
}

func (l *lab) dial(gateway *child, others ...*child) (*venue, error) {
	c, err := client.Dial(gateway.address())
	if err != nil {
		return nil, err
	}
	l.onClose(func() { _ = c.Close() })
	v := &venue{c, payers{self: true}, gateway.address()}
	for _, process := range append(others, gateway) {
		v.payers.children = append(v.payers.children, process.Process.Pid)
	}
	return v, nil
}

// web asks for no compression, as curl and most game engines do not.
var web = &http.Client{Transport: &http.Transport{DisableCompression: true}}

// webForm is a way to make a call over HTTP/1.1.
type webForm struct {
	contentType string
	encode      func(proto.Message) ([]byte, error)
}

var (
	asJSON    = webForm{"application/json", protojson.Marshal}
	asGRPCWeb = webForm{"application/grpc-web+proto", func(m proto.Message) ([]byte, error) {
		return proto.MarshalOptions{}.MarshalAppend(binary.BigEndian.AppendUint32([]byte{0}, uint32(proto.Size(m))), m)
	}}
)

// post makes a call, and reads the response without parsing it.
func (l *lab) post(v *venue, form webForm, method string, body []byte) error {
	request, err := http.NewRequestWithContext(l.ctx, http.MethodPost, "http://"+v.address+method, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", form.contentType)
	response, err := web.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if refusal := response.Header.Get("Grpc-Message"); refusal != "" || response.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(io.LimitReader(response.Body, 400))
		return fmt.Errorf("%s: %s%s", response.Status, refusal, text)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

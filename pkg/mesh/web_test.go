package mesh

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/hashicorp/go-hclog"
	"golang.org/x/text/encoding/unicode"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	decidePath = api.GatewayService_Decide_FullMethodName
	greeting   = `{"memory": "aGk="}`
)

type reply struct {
	code   int
	body   string
	header http.Header
}

// send makes a request with no headers but those given, as pairs.
func send(t testing.TB, client *http.Client, method, url, body string, headers ...string) reply {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)))(t)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := client.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	return reply{response.StatusCode, string(must(io.ReadAll(response.Body))(t)), response.Header}
}

func (r reply) expect(t testing.TB, name string, code int, says string) {
	t.Helper()
	if r.code != code || !strings.Contains(r.body, says) {
		t.Errorf("%s: got %d %.300s; want %d and %q", name, r.code, r.body, code, says)
	}
}

// doors gives a server with the service on it, and one that passes its calls on.
func doors(t *testing.T) []string {
	direct, _ := serveEcho(t, "127.0.0.1:0", Access{})
	front := must(Listen("127.0.0.1:0", Access{}, hclog.NewNullLogger()))(t)
	Forward(front, &api.GatewayService_ServiceDesc, dial(t, direct.Address()))
	go func() { _ = front.Serve() }()
	t.Cleanup(func() { front.Stop(0) })
	return []string{"http://" + direct.Address(), "http://" + front.Address()}
}

func TestPlainJSON(t *testing.T) {
	crowd := func(units int) string {
		return `{"turn": {"observation": {"units": [` + strings.Repeat(`{"type": "a\"]"},`, units-1) + `{}]}}}`
	}
	wide := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(greeting))(t)
	for _, door := range doors(t) {
		for _, kind := range []string{"", "application/json; charset=UTF-8", "application/x-www-form-urlencoded", "text/plain", "application/octet-stream"} {
			send(t, http.DefaultClient, http.MethodPost, door+decidePath, greeting, "Content-Type", kind).expect(t, kind, 200, `"aGk="`)
		}
		for name, c := range map[string]struct {
			body string
			code int
			says string
		}{
			"from Notepad":     {"\ufeff\r\n" + greeting + "  \r\n", 200, `"aGk="`},
			"UTF-16":           {wide, 200, `"aGk="`},
			"zeros are sent":   {`{"turn": {"observation": {"turn": 2.0}}}`, 200, `"memory"`},
			"a misspelt field": {`{"memroy": ""}`, 400, `unknown field \"memroy\"`},
			"nothing":          {"", 400, "invalid_argument"},
			"a panic":          {`{"memory": "cGFuaWM="}`, 500, "its log has the details"},
			"the most units":   {crowd(world.MaxUnits), 200, `"memory"`},
			"one more":         {crowd(world.MaxUnits + 1), 400, "units: there are too many"},
			"endless nesting":  {strings.Repeat("[", smallMessage+1), 400, "nests over"},
		} {
			send(t, http.DefaultClient, http.MethodPost, door+decidePath, c.body).expect(t, name, c.code, c.says)
		}
		send(t, http.DefaultClient, http.MethodGet, door, "").expect(t, "a visit", 501, decidePath)
		send(t, http.DefaultClient, http.MethodPost, door+api.GatewayService_Play_FullMethodName, "{}").expect(t, "a stream", 501, "streams need gRPC")
	}
	send(t, http.DefaultClient, http.MethodPost, doors(t)[0]+decidePath, strings.Repeat(" ", MaxMessage+1)).expect(t, "too large", 429, "resource_exhausted")
}

func TestGRPCWebAndConnect(t *testing.T) {
	crowd := &api.DecideRequest{Turn: &api.Turn{Observation: new(api.Observation)}}
	for range world.MaxUnits + 1 {
		crowd.Turn.Observation.Units = append(crowd.Turn.Observation.Units, &api.Unit{X: 1})
	}
	for _, door := range doors(t) {
		for _, options := range [][]connect.ClientOption{{connect.WithGRPCWeb()}, {connect.WithGRPCWeb(), connect.WithProtoJSON()}, {connect.WithSendGzip()}} {
			client := connect.NewClient[api.DecideRequest, api.DecideResponse](http.DefaultClient, door+decidePath, options...)
			response := must(client.CallUnary(t.Context(), connect.NewRequest(&api.DecideRequest{Memory: []byte("hi")})))(t)
			if got := string(response.Msg.GetMemory()); got != "hi" {
				t.Errorf("got %q back", got)
			}
			_, err := client.CallUnary(t.Context(), connect.NewRequest(crowd))
			if refusal, ok := errors.AsType[*connect.Error](err); !ok || refusal.Code() != connect.CodeInvalidArgument || len(refusal.Details()) != 1 {
				t.Errorf("too many units: got %v, want InvalidArgument with its detail", err)
			}
		}
	}
}

func TestOnlyAllowedPagesCall(t *testing.T) {
	const allowed, other = "https://game.example", "https://other.example"
	for _, origins := range [][]string{nil, {allowed}} {
		server, service := serveEcho(t, "127.0.0.1:0", Access{Origins: origins})
		url := "http://" + server.Address() + decidePath
		for name, headers := range map[string][]string{
			"a form on another site":   {"Origin", other, "Content-Type", "text/plain"},
			"a sandboxed page":         {"Origin", "null"},
			"a rebound name":           {"Origin", "http://other.example:7400", "Host", "other.example:7400"},
			"the same, with no origin": {"Host", "other.example:7400"},
		} {
			send(t, http.DefaultClient, http.MethodPost, url, greeting, headers...).expect(t, name, 403, "permission_denied")
		}
		if calls := service.calls.Load(); calls != 0 {
			t.Errorf("%d refused calls were run", calls)
		}
		send(t, http.DefaultClient, http.MethodPost, url, greeting, "Host", "localhost:7400").expect(t, "localhost", 200, `"aGk="`)
		for _, origin := range []string{allowed, other} {
			asked := send(t, http.DefaultClient, http.MethodOptions, url, "", "Origin", origin, "Access-Control-Request-Method", "POST")
			called := send(t, http.DefaultClient, http.MethodPost, url, greeting, "Origin", origin)
			want := origin == allowed && origins != nil
			shares := func(r reply) bool { return r.header.Get("Access-Control-Allow-Origin") != "" }
			if shares(asked) != want || shares(called) != want || (called.code == 200) != want {
				t.Errorf("%s, allowing %v: got %v and %v", origin, origins, asked, called)
			}
		}
	}
}

func TestHTTPNeedsTheSameCredentials(t *testing.T) {
	file := newCredentials(t, t.TempDir())
	tokens := must(ReadTokens(file("token")))(t)
	server, _ := serveEcho(t, "127.0.0.1:0", Access{TLS: must(ServerTLS(file("server.crt"), file("server.key"), file("ca.crt")))(t), Tokens: tokens})
	browser := func(cert, key string) *http.Client { // it offers HTTP/2 as well
		return &http.Client{Transport: &http.Transport{TLSClientConfig: must(ClientTLS(file("ca.crt"), cert, key))(t), ForceAttemptHTTP2: true}}
	}
	known, url, token := browser(file("caller.crt"), file("caller.key")), server.Address()+decidePath, []string{"Authorization", "Bearer " + tokens[0]}
	send(t, known, http.MethodPost, "https://"+url, greeting, token...).expect(t, "both", 200, `"aGk="`)
	send(t, known, http.MethodPost, "https://"+url, greeting).expect(t, "no token", 401, "unauthenticated")
	send(t, browser("", ""), http.MethodPost, "https://"+url, greeting, token...).expect(t, "no certificate", 0, "")
	send(t, known, http.MethodPost, "http://"+url, greeting, token...).expect(t, "no TLS", 0, "")
}

// held answers once it is released.
type held struct {
	api.UnimplementedGatewayServiceServer
	entered, release chan struct{}
}

func (h *held) Decide(context.Context, *api.DecideRequest) (*api.DecideResponse, error) {
	h.entered <- struct{}{}
	<-h.release
	return new(api.DecideResponse), nil
}

func TestStopFinishesCallsOfBothKinds(t *testing.T) {
	server := must(Listen("127.0.0.1:0", Access{}, hclog.NewNullLogger()))(t)
	service := &held{entered: make(chan struct{}), release: make(chan struct{})}
	api.RegisterGatewayServiceServer(server, service)
	served, native, plain, stopped := make(chan error), make(chan error), make(chan reply), make(chan struct{})
	conn, url := dial(t, server.Address()), "http://"+server.Address()
	go func() { served <- server.Serve() }()
	go func() { native <- call(t.Context(), conn) }()
	go func() { plain <- send(t, http.DefaultClient, http.MethodPost, url+decidePath, "{}") }()
	<-service.entered
	<-service.entered
	go func() {
		server.Stop(time.Minute)
		close(stopped)
	}()
	eventually(t, "the port closed", func() bool { return send(t, http.DefaultClient, http.MethodGet, url, "").code == 0 })
	close(service.release)
	(<-plain).expect(t, "the call in hand", 200, "memory")
	if err := errors.Join(<-native, <-served); err != nil {
		t.Error(err)
	}
	<-stopped
}

func FuzzDecodeJSON(f *testing.F) {
	f.Add([]byte(`{"match": {"board": {"rows": ["..", "\"{"]}, "doctrine": {"battle": {"params": {"a": 1}}}}}`))
	f.Add([]byte(`]}:"\`))
	f.Fuzz(func(t *testing.T, data []byte) {
		request := new(api.DecideRequest)
		counted := countJSON(data, request.ProtoReflect().Descriptor())
		if err := DecodeJSON(data, request); err == nil && counted != nil && bytes.Count(data, []byte(",")) < world.MaxSides {
			t.Errorf("a small, sound request was refused: %v", counted)
		}
	})
}

func TestATimeInOtherUnitsIsExplained(t *testing.T) {
	err := DecodeJSON([]byte(`{"think": "10ms"}`), new(api.Budget))
	if err == nil || !strings.Contains(err.Error(), `such as "0.01s"`) {
		t.Errorf("got %v", err)
	}
}

func TestWhatPastingLeavesInJSONIsNamed(t *testing.T) {
	for text, want := range map[string]string{"```json\n{}\n```": "Markdown fence", "{}\n```": "Markdown fence", "{\n\u00a0\"seed\": 1}": "no-break space"} {
		if err := DecodeJSON([]byte(text), new(api.Turn)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

package conquest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// opener plays a doctrine on a mesh of its own.
func opener(t testing.TB, doctrine string, iterations int64) games.Opener {
	t.Helper()
	return stage.Opener(t, testmesh.Client(t), doctrine, iterations, 0)
}

func post(bot http.Handler, body string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	bot.ServeHTTP(reply, httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/any/path", strings.NewReader(body)))
	return reply
}

const twoNodes = `{"Me": "é<x>", "GameId": "g", "TurnOrdinal": 3, "State": {"Nodes": {
	"a": {"Size": 50, "Units": {"é<x>": 2, "other": 0}, "Edges": {"b": {"Units": [{}, null]}}},
	"b": {"Size": 50, "Units": null, "Edges": {"a": {"Units": [{}, {}]}}}}}}`

const claim = `[{"Src":"a","Dst":"b","Units":1}]` + "\n"

func TestBotAnswersTheHubsOwnRequests(t *testing.T) {
	bot := Game{}.Handler(t.Context(), opener(t, "auto", 20))
	for _, name := range []string{"two-players-turn-12", "two-players-turn-0", "three-players-turn-15"} {
		body := fixture.Read(t, "games/conquest/requests/"+name+".json")
		var ask request
		var sent []order
		reply := post(bot, string(body))
		if json.Unmarshal(body, &ask) != nil || json.Unmarshal(reply.Body.Bytes(), &sent) != nil || len(sent) == 0 {
			t.Fatalf("%s: status %d, %s", name, reply.Code, reply.Body)
		}
		r := refereeAt(t, &ask.State)
		if played := hubOrders(r.clamp(slices.Index(r.players, ask.Me), sent)); !slices.Equal(played, sent) {
			t.Errorf("%s: of %v the hub would play %v", name, sent, played)
		}
	}
}

func TestBotServesManyGamesAtOnceAndAnyTurnAgain(t *testing.T) {
	bot := Game{}.Handler(t.Context(), opener(t, "aggressive", 0))
	var group sync.WaitGroup
	for game := range 2 * maxSeats {
		group.Go(func() {
			body := strings.Replace(twoNodes, `"g"`, fmt.Sprintf(`"g%d"`, game), 1)
			for _, body := range []string{body, "\ufeff" + body, strings.Replace(body, `"TurnOrdinal": 3`, `"TurnOrdinal": 0`, 1)} {
				if reply := post(bot, body); reply.Body.String() != claim {
					t.Errorf("status %d, %s", reply.Code, reply.Body)
				}
			}
		})
	}
	group.Wait()
	if reply := post(bot, strings.Replace(twoNodes, `"Me": "é<x>"`, `"Me": "other"`, 1)); reply.Body.String() != "[]\n" {
		t.Errorf("a player who is out got %s", reply.Body)
	}
}

func TestBotNamesWhatIsWrongWithARequest(t *testing.T) {
	bot := Game{}.Handler(t.Context(), opener(t, "auto", 0))
	spoil := func(old, bad string) string { return strings.Replace(twoNodes, old, bad, 1) }
	for want, body := range map[string]string{
		"not the hub's JSON":      twoNodes[:50],
		"Me: give the id":         "{}",
		"State.Nodes: 0":          `{"Me": "p"}`,
		"TurnOrdinal: -1":         spoil(": 3", ": -1"),
		`["a"].Units: -2`:         spoil(": 2,", ": -2,"),
		`["a"].Size: 2000000`:     spoil("50", "2000000"),
		`"c" must lead to a node`: spoil(`{"b"`, `{"c"`),
		"1 to 1000 slots":         spoil("[{}, null]", "[]"),
		"its own node":            spoil(`{"b"`, `{"a"`),
		"over the limit of 8 MiB": twoNodes + strings.Repeat(" ", maxBody),
	} {
		if reply := post(bot, body); reply.Code/100 != 4 || !strings.Contains(reply.Body.String(), want) {
			t.Errorf("got status %d and %q, want %q", reply.Code, reply.Body, want)
		}
	}
}

func FuzzBot(f *testing.F) {
	f.Add(twoNodes)
	f.Add(`{"Me":"p","State":{"Nodes":{"a":{"Size":1,"Units":{"p":1000000,"q":1000000}}}}}`)
	f.Add(`{"Me":"p","State":{"Nodes":{"a":{"Edges":{"b":{"Units":[{"p":9},{"q":3}]}}},"b":{"Size":1000000,"Units":{"r":2}}}}}`)
	bot := Game{}.Handler(f.Context(), opener(f, "auto", 10))
	f.Fuzz(func(t *testing.T, body string) {
		if reply := post(bot, body); reply.Code != http.StatusOK && reply.Code != http.StatusBadRequest {
			t.Errorf("status %d, %s", reply.Code, reply.Body)
		}
	})
}

// invite seats a server in seat 1 of a new match.
func invite(t *testing.T, handler http.Handler) (games.Referee, games.Player) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	r, err := Game{}.NewReferee(games.Setup{Seed: 5})
	if err != nil {
		t.Fatal(err)
	}
	player, err := r.(games.Host).Invite(t.Context(), 1, server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return r, player
}

func TestAGuestPlaysAWholeMatch(t *testing.T) {
	r, player := invite(t, Game{}.Handler(t.Context(), opener(t, "aggressive", 0)))
	for len(r.ToAct()) > 0 {
		answer, err := player.Turn(t.Context(), r.Observe(1))
		if err != nil {
			t.Fatal(err)
		}
		r.Step([][]*api.Order{nil, answer.GetOrders()})
	}
	if result := r.Result(); !slices.Equal(result.Ranks, []int{1, 0}) {
		t.Errorf("against a side that never moves: %+v", result)
	}
}

func TestAGuestIsTreatedAsTheHubWould(t *testing.T) {
	var asked request
	var reply string
	r, player := invite(t, http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		asked = request{}
		if err := json.NewDecoder(in.Body).Decode(&asked); err != nil || reply == "moved" {
			http.Redirect(w, in, "/elsewhere", http.StatusTemporaryRedirect)
			return
		}
		_, _ = io.WriteString(w, reply)
	}))
	w := r.World()
	names := w.Board.Layout().GetNodes()
	from, to := names[w.Units[1].Cell], names[w.Board.Edges(w.Units[1].Cell)[0].To]
	reply = fmt.Sprintf(`[{"Src": "nowhere", "Units": "many"}, {"Src": %q, "Dst": %q, "Units": 99}]`, from, to)
	answer, err := player.Turn(t.Context(), r.Observe(1))
	if got := hubOrders(answer.GetOrders()); err != nil || !slices.Equal(got, []order{{from, to, startingArmy}}) {
		t.Fatalf("got %v, %v", got, err)
	}
	r.Step([][]*api.Order{nil, answer.GetOrders()})
	for _, reply = range []string{"[{", "moved"} {
		if _, err := player.Turn(t.Context(), r.Observe(1)); err == nil {
			t.Errorf("the reply %q was accepted", reply)
		}
	}
	if sent := asked.State.Orders["p1"]; asked.Me != "p1" || asked.TurnOrdinal != 1 || len(sent) != 2 || sent[1].Units != 99 ||
		!slices.Equal(asked.State.Changes[from], []change{{-startingArmy, "p1", "Orders"}}) {
		t.Errorf("the guest was told %+v", asked)
	}
	if _, err := r.(games.Host).Invite(t.Context(), 0, "exec:bot"); err == nil {
		t.Error("a command was seated")
	}
}

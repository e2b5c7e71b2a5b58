package local_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/gateway"
)

// Each folder of testdata/stored holds what users of one release could have kept, for each built-in game:
// a copy of its file, doctrine files, and a match in progress. Once that release is out, it never changes.
var store = flag.String("store", "", "write this release's files to a new folder of testdata/stored")

const storedTurns = 30

// storedMatch is side 0's match after storedTurns.
type storedMatch struct {
	Memory []byte
	Next   json.RawMessage // the next observation
	Knows  string          // what recollect gives
}

// eachStoredGame runs a test on the copy of each game's file in each release's folder.
func eachStoredGame(t *testing.T, test func(t *testing.T, dir string, match *api.Match)) {
	t.Helper()
	paths, err := filepath.Glob("testdata/stored/*/*/game.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no stored games (%v)", err)
	}
	for _, path := range paths {
		t.Run(filepath.Dir(path), func(t *testing.T) { test(t, filepath.Dir(path), storedReferee(t, path).Match(0)) })
	}
}

func storedReferee(t *testing.T, path string) games.Referee {
	t.Helper()
	file, err := games.Load(path)
	stage.Must(t, err)
	referee, err := file.NewReferee(games.Setup{Seed: 1})
	stage.Must(t, err)
	return referee
}

// recollect sums up what a side knows from its memory and one more observation.
func recollect(t *testing.T, match *api.Match, memory []byte, next *api.Observation) string {
	t.Helper()
	retracing, err := gateway.Retrace(match, memory)
	stage.Must(t, err)
	w, err := retracing.Observe(next)
	stage.Must(t, err)
	var units []string
	for _, u := range w.Units {
		units = append(units, fmt.Sprintf("%d:%d/%d/%d", u.ID, u.Came, u.Still, u.Age))
	}
	unseen := strings.Count(string(w.Age), string([]byte{world.NeverSeen}))
	return fmt.Sprintf("%d cells unseen, %d sites, units (id:came/still/age) %s", unseen, len(w.Sites), units)
}

func patientDecide(t *testing.T, mesh api.GatewayServiceClient, match *api.Match, memory []byte, seen *api.Observation) *api.DecideResponse {
	t.Helper()
	response, err := mesh.Decide(t.Context(), &api.DecideRequest{Match: match, Memory: memory, Turn: &api.Turn{Observation: seen, Budget: patience()}})
	stage.Must(t, err)
	if response.GetAnswer().GetDegraded() {
		t.Fatalf("the turn is degraded: %v", response.GetAnswer().GetCalls())
	}
	return response
}

func TestStoredMemoryOpens(t *testing.T) {
	mesh := localGateway(t)
	eachStoredGame(t, func(t *testing.T, dir string, match *api.Match) {
		text, err := os.ReadFile(filepath.Join(dir, "match.json"))
		stage.Must(t, err)
		stored, next := new(storedMatch), new(api.Observation)
		stage.Must(t, json.Unmarshal(text, stored))
		stage.Must(t, protojson.Unmarshal(stored.Next, next))
		if got := recollect(t, match, stored.Memory, next); got != stored.Knows {
			t.Errorf("the side knows\n%s\nbut it knew\n%s", got, stored.Knows)
		}
		patientDecide(t, mesh, match, stored.Memory, next)
	})
}

func TestStoredDoctrinesOpen(t *testing.T) {
	eachStoredGame(t, func(t *testing.T, dir string, match *api.Match) {
		paths, err := filepath.Glob(filepath.Join(dir, "*.doctrine.yaml"))
		if err != nil || len(paths) == 0 {
			t.Fatalf("there are no stored doctrines (%v)", err)
		}
		for _, path := range paths {
			stored, err := games.LoadDoctrine(path)
			stage.Must(t, err)
			_, err = stored.Resolve(match.GetRules())
			stage.Must(t, err)
		}
	})
}

func TestStoreThisRelease(t *testing.T) {
	if *store == "" {
		t.Skip("give -store a name to add this release's files")
	}
	release, mesh := filepath.Join("testdata", "stored", *store), localGateway(t)
	stage.Must(t, os.Mkdir(release, 0o750))
	for _, name := range builtin.Names() {
		stage.Must(t, os.Mkdir(filepath.Join(release, name), 0o750))
		write := func(file string, text []byte, err error) {
			stage.Must(t, err)
			stage.Must(t, os.WriteFile(filepath.Join(release, name, file), text, 0o600))
		}
		text, err := fs.ReadFile(os.DirFS(fixture.Root(t)), "pkg/games/"+name+"/game.yaml")
		write("game.yaml", text, err)
		referee := storedReferee(t, filepath.Join(release, name, "game.yaml"))
		for _, base := range doctrine.Names() {
			if spelt, unfit := (&games.Doctrine{Spec: &api.Doctrine{Base: base}}).Resolve(referee.Match(0).GetRules()); unfit == nil {
				spelt.Base = base
				text, err = games.FormatDoctrine(withEveryParam(t, spelt))
				write(base+".doctrine.yaml", text, err)
			}
		}
		text, err = json.Marshal(playToStore(t, mesh, referee))
		write("match.json", append(text, '\n'), err)
	}
}

func withEveryParam(t *testing.T, d *api.Doctrine) *api.Doctrine {
	t.Helper()
	for _, engine := range doctrine.Engines {
		if chosen := doctrine.Of(d, engine); !chosen.GetOff() {
			policy, err := doctrine.Lookup(engine, chosen.GetName())
			stage.Must(t, err)
			for _, param := range policy.Describe() {
				if _, set := chosen.GetParams()[param.Name]; !set {
					chosen.Params[param.Name] = param.Default
				}
			}
		}
	}
	return d
}

// playToStore plays at most storedTurns, and gives side 0's match as it stood before its last turn.
func playToStore(t *testing.T, mesh api.GatewayServiceClient, referee games.Referee) (stored storedMatch) {
	t.Helper()
	var memories [2][]byte
	for turn := 0; turn < storedTurns && len(referee.ToAct()) > 0; turn++ {
		orders := make([][]*api.Order, len(memories))
		for _, side := range referee.ToAct() {
			match, seen := referee.Match(side), referee.Observe(side)
			if side == 0 {
				next, err := protojson.Marshal(seen)
				stage.Must(t, err)
				stored = storedMatch{memories[0], next, recollect(t, match, memories[0], seen)}
			}
			response := patientDecide(t, mesh, match, memories[side], seen)
			orders[side], memories[side] = response.GetAnswer().GetOrders(), response.GetMemory()
		}
		referee.Step(orders)
	}
	return stored
}

package bench

import (
	"cmp"

	"github.com/kballard/go-shellquote"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/ants"
	"github.com/turnmesh/turnmesh/pkg/games/heroes"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// bot asks "turnmesh bot" a scene's turns by the game's own protocol, as the arena asks an outside bot.
func (in input) bot(w *stopwatch) error {
	s, sceneErr := in.game.scene(in.lab, in.size)
	referee, err := shared(in.lab, in.game.name+" host "+in.size, func() (games.Referee, error) { return in.game.host(in.lab, in.game, in.size) })
	if err := cmp.Or(sceneErr, err); err != nil {
		return err
	}
	s.describe(w)
	command := []string{"bot", in.game.name, "--iterations=0", "--deadline=1m"}
	address, p := games.ExecPrefix+shellquote.Join(append([]string{in.program}, command...)...), payers{self: true}
	if _, overHTTP := in.game.Game.(games.WebBot); overHTTP {
		c, err := in.start(launch{args: append(command, "--listen", loopback+"0"), ready: loopback})
		if err != nil {
			return err
		}
		defer c.stop()
		address, p.children = "http://"+c.address(), []int{c.Process.Pid}
	}
	player, err := referee.(games.Host).Invite(in.ctx, 0, address)
	if err != nil {
		return err
	}
	defer player.Close()
	if process, ok := player.(interface{ PID() int }); ok {
		p.children = []int{process.PID()}
	}
	return timeTurns(w, s, p, func(i int) error {
		referee.World().CopyFrom(s.truth[i])
		_, err := player.Turn(in.ctx, s.seen[i])
		return err
	})
}

// hostAnts needs only a map of the right size, since each turn's position is then put in its place.
func hostAnts(l *lab, g *game, size string) (games.Referee, error) {
	s, err := g.scene(l, size)
	if err != nil {
		return nil, err
	}
	b := s.truth[0].Board
	m := &ants.Map{Board: b, Players: 2, Terrain: make([]uint8, b.Size), Hills: []world.Site{{Side: 0}, {Side: 1, Cell: b.At(b.Width/2, 0)}}}
	return l.refereeOn(g, []byte(m.String()))
}

func hostConquest(l *lab, g *game, size string) (games.Referee, error) {
	position, err := g.position(l, size)
	if err != nil {
		return nil, err
	}
	text, err := protojson.Marshal(&api.Game{Board: position.GetBoard(), Start: position.GetStart()})
	if err != nil {
		return nil, err
	}
	return l.refereeOn(g, text)
}

func (l *lab) refereeOn(g *game, mapText []byte) (games.Referee, error) {
	path, err := l.write(g.name+".map", mapText)
	if err != nil {
		return nil, err
	}
	return g.NewReferee(games.Setup{Map: path, Seed: l.seed})
}

func hostHeroes(l *lab, _ *game, _ string) (games.Referee, error) {
	return heroes.NewReferee(fullArmies(l.seed), l.seed)
}

// Command embedded plays a match of the duel with the mesh inside its own process, and no server: go run . GAME.yaml
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/local"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the game file")
	}
	if err := play(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context, path string) error {
	file, err := games.Load(path)
	if err != nil {
		return err
	}
	mesh, err := local.Start()
	if err != nil {
		return err
	}
	defer mesh.Close()
	gateway := client.New(mesh.Conn()) // or client.Dial("127.0.0.1:7400")

	game := duel{file.Spec.GetRules(), file.Spec.GetStart().GetUnits()}
	options := client.Options{Budget: &api.Budget{Iterations: new(int64(200)), Deadline: durationpb.New(30 * time.Second)}}
	var players [2]*client.Match
	for side := range players {
		if players[side], err = gateway.Open(ctx, &api.Match{Rules: game.rules, Board: file.Spec.GetBoard(), Side: int32(side)}, options); err != nil {
			return err
		}
		defer players[side].Close()
	}
	for turn := int32(1); turn <= game.rules.GetVictory().GetTurnLimit(); turn++ {
		for side, player := range players {
			answer, err := player.Turn(ctx, &api.Observation{Turn: turn, Units: game.units})
			if err != nil {
				return err
			}
			for _, order := range answer.GetOrders() {
				game.carryOut(order)
			}
			if !slices.ContainsFunc(game.units, func(u *api.Unit) bool { return u.GetSide() != int32(side) }) {
				fmt.Printf("side %d wins on turn %d\n", side, turn)
				return nil
			}
		}
	}
	fmt.Println("time is up")
	return nil
}

// duel stands for your game, which holds the units and carries out the orders.
type duel struct {
	rules *api.Rules
	units []*api.Unit
}

func (d *duel) find(id int32) *api.Unit {
	return d.units[slices.IndexFunc(d.units, func(u *api.Unit) bool { return u.GetId() == id })]
}

func (d *duel) carryOut(order *api.Order) {
	unit, kinds := d.find(order.GetUnit()), d.rules.GetUnitTypes()
	for _, action := range order.GetActions() {
		if to := action.GetMove(); to != nil {
			unit.X, unit.Y = to.GetX(), to.GetY()
		} else if strike := action.GetStrike(); strike != nil {
			victim := d.find(strike.GetTarget())
			kind := kinds[slices.IndexFunc(kinds, func(k *api.UnitType) bool { return k.GetName() == unit.GetType() })]
			victim.Health -= kind.GetWeapon().GetDamage()
			fmt.Printf("%s %d strikes %s %d\n", unit.GetType(), unit.GetId(), victim.GetType(), victim.GetId())
			d.units = slices.DeleteFunc(d.units, func(u *api.Unit) bool { return u.GetHealth() <= 0 })
		}
	}
}

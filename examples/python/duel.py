"""Plays a match of the duel, with the mesh on both sides: python duel.py GAME.yaml [ADDRESS]"""

import queue
import sys
from pathlib import Path

import grpc
import yaml
from google.protobuf import json_format

sys.path.insert(0, str(Path(__file__).parent / "gen"))
from turnmesh.v1 import game_pb2, gateway_pb2, gateway_pb2_grpc, world_pb2

game = json_format.ParseDict(yaml.safe_load(Path(sys.argv[1]).read_bytes()), game_pb2.Game())
channel = grpc.insecure_channel(sys.argv[2] if len(sys.argv) > 2 else "127.0.0.1:7400")
gateway = gateway_pb2_grpc.GatewayServiceStub(channel)


def open_side(side):
    """Opens a stream, and gives a function from an observation to its orders."""
    requests = queue.SimpleQueue()
    responses = gateway.Play(iter(requests.get, None))

    def exchange(**request):
        requests.put(gateway_pb2.PlayRequest(**request))
        return next(responses)

    exchange(match=gateway_pb2.Match(rules=game.rules, board=game.board, side=side))
    budget = gateway_pb2.Budget(iterations=200, deadline={"seconds": 30})
    return lambda seen: exchange(turn=gateway_pb2.Turn(observation=seen, budget=budget)).answer.orders


# The rest stands for your game, which holds the units and carries out the orders.
units = {unit.id: unit for unit in game.start.units}
damage = {kind.name: kind.weapon.damage for kind in game.rules.unit_types}


def carry_out(order):
    unit = units[order.unit]
    for action in order.actions:
        if action.HasField("move"):
            unit.x, unit.y = action.move.x, action.move.y
        elif action.HasField("strike"):
            victim = units[action.strike.target]
            victim.health -= damage[unit.type]
            print(f"{unit.type} {unit.id} strikes {victim.type} {victim.id}")
            if victim.health <= 0:
                del units[victim.id]


def play():
    players = [open_side(0), open_side(1)]
    for turn in range(1, game.rules.victory.turn_limit + 1):
        for side, ask in enumerate(players):
            for order in ask(world_pb2.Observation(turn=turn, units=units.values())):
                carry_out(order)
            if all(unit.side == side for unit in units.values()):
                return f"side {side} wins on turn {turn}"
    return "time is up"


with channel:
    print(play())

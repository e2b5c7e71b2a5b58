// Plays a match of the duel, with the mesh on both sides: node build/duel.js GAME.yaml [ADDRESS]

import { readFileSync } from "node:fs";
import { fromJson } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { parse } from "yaml";
import { GameSchema } from "./gen/turnmesh/v1/game_pb.js";
import { GatewayService } from "./gen/turnmesh/v1/gateway_pb.js";
import type { Order } from "./gen/turnmesh/v1/world_pb.js";

const [file, address = "127.0.0.1:7400"] = process.argv.slice(2);
const { rules, board, start } = fromJson(GameSchema, parse(readFileSync(file, "utf8")));
// In a browser, use createGrpcWebTransport from @connectrpc/connect-web.
const gateway = createClient(GatewayService, createGrpcTransport({ baseUrl: `http://${address}` }));
const memories: Uint8Array[] = [];

async function ask(side: number, turn: number): Promise<Order[]> {
  const { answer, memory } = await gateway.decide({
    match: { rules, board, side },
    turn: { observation: { turn, units }, budget: { iterations: 200n, deadline: { seconds: 30n } } },
    memory: memories[side],
  });
  memories[side] = memory;
  return answer?.orders ?? [];
}

// The rest stands for your game, which holds the units and carries out the orders.
let units = start?.units ?? [];

function find(id: number | undefined) {
  const unit = units.find((u) => u.id === id);
  if (!unit) throw new Error(`there is no unit ${id}`);
  return unit;
}

function carryOut(order: Order) {
  const unit = find(order.unit);
  for (const { kind } of order.actions) {
    if (kind.case === "move") {
      [unit.x, unit.y] = [kind.value.x, kind.value.y];
    } else if (kind.case === "strike") {
      const victim = find(kind.value.target);
      victim.health -= rules?.unitTypes.find(({ name }) => name === unit.type)?.weapon?.damage ?? 0;
      console.log(`${unit.type} ${unit.id} strikes ${victim.type} ${victim.id}`);
      units = units.filter(({ health }) => health > 0);
    }
  }
}

async function play(): Promise<string> {
  for (let turn = 1; turn <= (rules?.victory?.turnLimit ?? 0); turn++) {
    for (const side of [0, 1]) {
      (await ask(side, turn)).forEach(carryOut);
      if (units.every((unit) => unit.side === side)) return `side ${side} wins on turn ${turn}`;
    }
  }
  return "time is up";
}

console.log(await play());

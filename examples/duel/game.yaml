# Three against three, until one side is gone. Each turn, every unit of a side may move and then strike.
rules:
  name: duel
  topology: {shape: SHAPE_SQUARES}
  unit_types:
    - {name: knight, cost: 3, health: 12, steps: 3, weapon: {damage: 5}}
    - {name: archer, cost: 2, health: 6, steps: 2, weapon: {damage: 3, range: {steps: 3}}}
  phases:
    - side_turn: {strike: {}}
  victory:
    turn_limit: 40
    defeats: [{no_units: true}]
    ranking: [MEASURE_HEALTH]
board:
  rows:
    - "........."
    - "...#....."
    - "...#.#..."
    - ".....#..."
    - "........."
start:
  units:
    - {id: 1, side: 0, type: knight, health: 12, x: 1, y: 1}
    - {id: 2, side: 0, type: knight, health: 12, x: 1, y: 3}
    - {id: 3, side: 0, type: archer, health: 6, x: 0, y: 2}
    - {id: 4, side: 1, type: knight, health: 12, x: 7, y: 1}
    - {id: 5, side: 1, type: knight, health: 12, x: 7, y: 3}
    - {id: 6, side: 1, type: archer, health: 6, x: 8, y: 2}

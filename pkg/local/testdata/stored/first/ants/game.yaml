# Ants, from the 2011 AI Challenge. Gather food to hatch ants, and raze the other side's hills.
rules:
  name: ants
  topology: {shape: SHAPE_SQUARES, wraps: true, symmetric: true}
  terrain:
    - {name: land, symbol: "."}
    - {name: water, symbol: "%", blocks: true}
  unit_types:
    - {name: ant, cost: 1, sight: {squared: 77}}
  site_types:
    - {name: hill}
    - {name: food, blocks: true}
  fog: true
  phases:
    - move: {collision: COLLISION_KILLS}
    - outnumber: {range: {squared: 5}}
    - raze: {site: hill, gain: 2, loss: 1}
    - spawn: {site: hill, unit: ant}
    - gather: {site: food, range: {squared: 1}}
    - scatter: {site: food, rate: 0.6} # the contest's mean for two players
  victory:
    turn_limit: 1000
    defeats: [{no_units: true}]
    ranking: [MEASURE_SCORE]

board:
  rows:
    - "........................................"
    - "........................................"
    - "....%%%%%%%..........%%%................"
    - "....%................%%%................"
    - "....%..........................%%......."
    - "....%..........................%%......."
    - "..............%%...............%%......."
    - "..............%%........................"
    - "..............%%........................"
    - "......%%%..............................."
    - "...............................%%%......"
    - "........................%%.............."
    - "........................%%.............."
    - ".......%%...............%%.............."
    - ".......%%..........................%...."
    - ".......%%..........................%...."
    - "................%%%................%...."
    - "................%%%..........%%%%%%%...."
    - "........................................"
    - "........................................"

start:
  units:
    - {side: 0, x: 9, y: 5}
    - {side: 1, x: 30, y: 14}
  sites:
    - {type: hill, side: 0, x: 9, y: 5}
    - {type: hill, side: 1, x: 30, y: 14}
    - {type: food, x: 12, y: 4}
    - {type: food, x: 7, y: 7}
    - {type: food, x: 27, y: 15}
    - {type: food, x: 32, y: 12}
  sides:
    - {side: 0, score: 1}
    - {side: 1, score: 1}

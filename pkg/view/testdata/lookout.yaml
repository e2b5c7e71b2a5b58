# Sight that is more than a radius for each type of unit, and units that differ from their type.
rules:
  name: lookout
  topology: {shape: SHAPE_SQUARES}
  fog: true
  terrain:
    - {name: floor, symbol: "."}
    - {name: wall, symbol: "#", blocks: true, opaque: true}
  unit_types: [{name: scout, health: 10, steps: 1, sight: {steps: 3}, weapon: {damage: 1}}]
  site_types: [{name: tower, sight: {steps: 1}}]
  phases: [side_turn: {strike: {}}]
  victory: {turn_limit: 20}
board:
  rows: ["..#.........."]
start:
  units:
    - {side: 0, x: 1, health: 10, stats: {health: 10, worth: 2}}
    - {side: 1, x: 12, stats: {sight: -2}}
  sites: [{side: 0, x: 6}]

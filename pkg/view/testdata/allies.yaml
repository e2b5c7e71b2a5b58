# Two allies and their enemy, each with a unit that covers two cells.
rules:
  name: allies
  topology: {shape: SHAPE_SQUARES}
  unit_types: [{name: horse, wide: true, speed: 1, health: 10, weapon: {damage: 1}}]
  phases: [initiative: {}]
  teams: [sides: [0, 2]]
board: {width: 9, height: 3}
start:
  units: [{side: 0, x: 4, y: 0}, {side: 1, x: 4, y: 1}, {side: 2, x: 4, y: 2}]

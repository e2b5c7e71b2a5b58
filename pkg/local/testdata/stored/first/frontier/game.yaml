# Two bases on an open field, with five points that pay gold. Destroy the other base to win.
# A grid version of Thabb's BlockStrategy: a cell is 2.5 lengths there, and a turn half a second.
rules:
  name: frontier
  topology: {shape: SHAPE_SQUARES, diagonals: true}
  cooldown_rate: 100
  unit_types:
    - name: soldier
      cost: 30
      health: 200
      step_cooldown: 100
      diagonal_cooldown: 141
      weapon: {range: {squared: 2}, cooldown: 200, damage: 40, damage_to: {archer: 80, lancer: 20}}
    - name: archer
      cost: 50
      health: 100
      step_cooldown: 143
      diagonal_cooldown: 202
      weapon: {range: {squared: 67}, cooldown: 400, damage: 30, damage_to: {archer: 60, lancer: 15}}
    - name: lancer
      cost: 60
      health: 300
      step_cooldown: 125
      diagonal_cooldown: 177
      weapon: {range: {squared: 4}, cooldown: 200, damage: 20, damage_to: {archer: 40, lancer: 10}}
    - name: base
      worth: 1000
      health: 10000
      immobile: true
      builder: {types: [soldier, archer, lancer], range: {squared: 5}, fixed_cell: true}
  site_types:
    - name: point
    - name: rich point
  phases:
    - strike: {at_once: true, instead_of_move: true, unprompted: true}
    - move: {collision: COLLISION_BLOCKS, order: PRECEDENCE_ROTATING_SIDES}
    - build: {order: PRECEDENCE_ROTATING_SIDES}
    - capture: {range: {steps: 2}}
    - income: {site: point, amount: 5, every: 2}
    - income: {site: rich point, amount: 10, every: 2}
    - regenerate: {unit: base, amount: 20, every: 2}
  victory:
    turn_limit: 1800
    defeats:
      - no_unit: base
board: {width: 65, height: 37}
start:
  units:
    - {side: 0, type: base, x: 12, y: 18}
    - {side: 1, type: base, x: 52, y: 18}
  sites:
    - {type: point, x: 2, y: 34}
    - {type: point, x: 2, y: 2}
    - {type: point, x: 62, y: 34}
    - {type: point, x: 62, y: 2}
    - {type: rich point, x: 32, y: 18}
  sides:
    - {side: 0, money: 200}
    - {side: 1, money: 200}

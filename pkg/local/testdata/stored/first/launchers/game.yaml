# Launcher combat from Battlecode 2023, at its final balance. More kills win, then more health.
# Mana comes only from the HQs, so they earn more than in the original.
rules:
  name: launchers
  topology: {shape: SHAPE_SQUARES, diagonals: true, symmetric: true}
  fog: true
  cooldown_rate: 10
  unit_types:
    - name: launcher
      cost: 45
      health: 200
      sight: {squared: 20}
      step_cooldown: 20
      weapon: {range: {squared: 16}, cooldown: 10, damage: 20, damage_to: {hq: 0}}
    - name: hq
      worth: 450
      sight: {squared: 34}
      immobile: true
      builder: {types: [launcher], range: {squared: 9}, cooldown: 2, own_money: true}
  phases:
    - one_by_one: {move: true, strike: {}, build: true}
    - aura: {unit: hq, range: {squared: 9}, damage: 4}
    - income: {unit: hq, amount: 15, every: 5}
  victory:
    turn_limit: 500
    ranking: [MEASURE_KILLS, MEASURE_HEALTH]
# The built-in game generates its maps. This one is played when the file is given by its path.
board: {width: 24, height: 24}
start:
  units:
    - {side: 0, type: hq, x: 4, y: 5, money: 200}
    - {side: 1, type: hq, x: 19, y: 18, money: 200}

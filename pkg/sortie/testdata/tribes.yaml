# Eight ways, fog over an unknown map, attack against defence, zones that cost, cities taken by
# starting a turn on them. Hold six cities.
rules:
  name: tribes
  topology: {shape: SHAPE_SQUARES, diagonals: true}
  fog: true
  advantage: {curve: CURVE_COMPOUND, gain: 0.04}
  terrain:
    - {name: field, symbol: "."}
    - {name: jungle, symbol: "j", halts: true, hides: true, cover: {defence: 3}}
    - {name: ridge, symbol: "^", cost: 3, costs: {catapult: 0}, cover: {defence: 3, flat: 2}}
    - {name: lake, symbol: "~", blocks: true}
  unit_types:
    - name: warrior
      cost: 4
      health: 100
      steps: 2
      defence: 20
      sight: {steps: 2}
      weapon: {attack: 20, damage: 24, damage_max: 36, retaliations: -1, advances: true}
    - name: guard
      cost: 6
      health: 100
      steps: 2
      defence: 34
      sight: {steps: 2}
      weapon: {attack: 22, damage: 24, damage_max: 36, retaliations: 2, retaliation_factor: 1.25, advances: true}
    - name: slinger
      cost: 6
      health: 100
      steps: 2
      defence: 12
      sight: {steps: 2}
      weapon: {range: {steps: 2}, attack: 22, damage: 24, damage_max: 36, unanswered: true}
    - name: raider
      cost: 8
      health: 100
      steps: 4
      speed: 5
      defence: 20
      evasion: 0.1
      sight: {steps: 3}
      weapon: {attack: 22, damage: 16, damage_max: 24, critical: {chance: 0.1, factor: 2}, retaliations: 1, advances: true}
    - name: catapult
      cost: 10
      health: 100
      steps: 2
      defence: 8
      sight: {steps: 1}
      weapon: {range: {steps: 3}, min_range: 2, stands: true, attack: 38, damage: 24, damage_max: 36}
  site_types:
    - name: city
      sight: {steps: 2}
      builder: {types: [warrior, guard, slinger, raider, catapult], range: {steps: 1}}
  phases:
    - capture: {by: [warrior, guard, raider]}
    - income: {site: city, amount: 1}
    - income: {side: true, amount: 1}
    - regenerate: {amount: 10, resting: true}
    - side_turn:
        strike: {at_once: true, by_health: 0.4, flanking: 0.08, follow_up: 5}
        build: true
        through_friends: true
        last_step: true
        zones: {cost: 2, only_between: true}
        max_units: 14
  victory:
    turn_limit: 30
    defeats:
      - no_site: city
      - enemy_holds: {count: 6}
    ranking: [MEASURE_SITES, MEASURE_KILLS]
board:
  rows:
    - "...j..^......"
    - "......j...j.."
    - "..^..~~......"
    - ".j....~..^..."
    - "....j......j."
    - "...^.....^..."
    - ".j......j...."
    - "...^..~....j."
    - "......~~..^.."
    - "..j...j......"
    - "......^..j..."
start:
  units:
    - {side: 0, type: warrior, x: 2, y: 1}
    - {side: 1, type: warrior, x: 10, y: 9}
  sites:
    - {side: 0, x: 1, y: 1}
    - {side: 1, x: 11, y: 9}
    - {x: 1, y: 5}
    - {x: 11, y: 5}
    - {x: 8, y: 1}
    - {x: 4, y: 9}
    - {x: 6, y: 5}
  sides:
    - {side: 0, money: 6}
    - {side: 1, money: 8}

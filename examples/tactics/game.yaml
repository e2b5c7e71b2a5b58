# Two armies on either side of a river. Take the enemy's keep, or hold more sites after 30 turns.
rules:
  name: tactics
  topology: {shape: SHAPE_SQUARES}
  # For fog, set both to true.
  fog: false
  known_map: false
  terrain:
    - {name: plain, symbol: ".", costs: {wheels: 2}, cover: {share: 0.1}}
    - {name: road, symbol: "="}
    - {name: wood, symbol: "w", costs: {tracks: 2, wheels: 3}, cover: {share: 0.2}}
    - {name: hill, symbol: "^", cost: 2, costs: {tracks: 0, wheels: 0}, cover: {share: 0.4}}
    - {name: river, symbol: "~", cost: 2, costs: {tracks: 0, wheels: 0}}
    - {name: streets, symbol: "o", cover: {share: 0.3}}
  unit_types:
    - name: rifles
      tags: [foot]
      cost: 10
      health: 100
      steps: 3
      sight: {steps: 2}
      weapon:
        retaliations: -1
        damage: 50
        damage_max: 58
        bonuses:
          - {against: scout, factor: 0.3}
          - {against: mortar, factor: 0.4}
          - {against: armour, factor: 0.12}
        damage_to: {gyro: 8}
    - name: sappers
      tags: [foot]
      cost: 25
      health: 100
      steps: 2
      sight: {steps: 2}
      weapon:
        retaliations: -1
        damage_to: {rifles: 60, sappers: 55, scout: 80, mortar: 70, tank: 55, flak: 60, gyro: 10}
    - name: scout
      tags: [wheels]
      cost: 35
      health: 100
      steps: 8
      sight: {steps: 5}
      weapon:
        retaliations: -1
        damage_to: {rifles: 70, sappers: 65, scout: 35, mortar: 50, tank: 6, flak: 6, gyro: 10}
    - name: mortar
      tags: [tracks]
      cost: 55
      health: 100
      steps: 4
      sight: {steps: 2}
      # It moves or fires, never at a neighbour, and cannot hit what flies.
      weapon: {range: {steps: 3}, min_range: 2, stands: true, damage: 74, damage_max: 82, damage_to: {gyro: 0}}
    - name: tank
      tags: [tracks, armour]
      cost: 70
      health: 100
      steps: 6
      sight: {steps: 3}
      weapon:
        retaliations: -1
        damage: 70
        damage_max: 78
        bonuses: [{against: armour, factor: 0.8}]
        damage_to: {gyro: 10}
    - name: flak
      tags: [tracks, armour]
      cost: 70
      health: 100
      steps: 5
      sight: {steps: 2}
      weapon:
        retaliations: -1
        damage_to: {rifles: 95, sappers: 95, scout: 55, mortar: 50, tank: 22, flak: 45, gyro: 115}
    - name: gyro
      cost: 90
      health: 100
      steps: 6
      flies: true
      sight: {steps: 3}
      weapon:
        retaliations: -1
        damage: 62
        damage_max: 70
        bonuses: [{against: tank, factor: 0.85}, {against: flak, factor: 0.35}]
  site_types:
    - name: town
    - name: works
      builder: {types: [rifles, sappers, scout, mortar, tank, flak]}
    - name: airfield
      builder: {types: [gyro]}
    - name: keep
      builder: {types: [rifles, sappers]}
  phases:
    # As a side's turn begins.
    - income: {site: town, amount: 10}
    - income: {site: works, amount: 10}
    - income: {site: keep, amount: 20}
    - regenerate: {amount: 20, on_sites: [town, works, airfield, keep]}
    - side_turn:
        strike: {by_health: 1}
        build: true
        through_friends: true
        zones: {stop: true, exerted_by: [foot, tracks]}
        health_parts: 10
        max_units: 30
    # An unhurt unit on foot takes a site in two turns.
    - capture: {ordered: true, by: [foot], by_health: true, points: 200}
  victory:
    turn_limit: 30
    defeats:
      - no_site: keep
    ranking: [MEASURE_SITES, MEASURE_HEALTH]
board:
  rows:
    - "^w..o..~..w.o.^"
    - "w.o===.~o....w."
    - ".o..w======.o.."
    - "o=.^...~.w=...w"
    - ".=..o.w...=.^.o"
    - ".====..o..====."
    - "o.^.=...w.o..=."
    - "w...=w.~...^.=o"
    - "..o.======w..o."
    - ".w....o~.===o.w"
    - "^.o.w..~..o..w^"
start:
  units:
    - {side: 0, type: rifles, x: 2, y: 3}
    - {side: 1, type: rifles, x: 12, y: 7}
  sites:
    - {type: keep, side: 0, x: 1, y: 2}
    - {type: works, side: 0, x: 2, y: 1}
    - {type: works, side: 0, x: 0, y: 3}
    - {type: keep, side: 1, x: 13, y: 8}
    - {type: works, side: 1, x: 12, y: 9}
    - {type: works, side: 1, x: 14, y: 7}
    - {type: airfield, x: 0, y: 6}
    - {type: airfield, x: 14, y: 4}
    - {type: town, x: 4, y: 0}
    - {type: town, x: 10, y: 10}
    - {type: town, x: 4, y: 4}
    - {type: town, x: 10, y: 6}
    - {type: town, x: 8, y: 1}
    - {type: town, x: 6, y: 9}
    - {type: town, x: 12, y: 0}
    - {type: town, x: 2, y: 10}
    - {type: town, x: 12, y: 2}
    - {type: town, x: 2, y: 8}
    - {type: town, x: 7, y: 5}
  sides:
    # The second side has more, to make up for moving later.
    - {side: 0, money: 0}
    - {side: 1, money: 15}

# Hexes, hit chances and several blows, melee and missiles, recruiting from a throne, upkeep. Kill the chief.
rules:
  name: warbands
  topology: {shape: SHAPE_HEXES, stagger: STAGGER_ODD_COLUMNS_DOWN}
  terrain:
    - {name: grass, symbol: ".", cover: {evasion: 0.4}}
    - {name: forest, symbol: "f", cost: 2, costs: {horse: 3, bowman: 1}, cover: {evasion: 0.5}, covers: {horse: {evasion: 0.3}, bowman: {evasion: 0.7}}}
    - {name: marsh, symbol: "~", cost: 3, costs: {horse: 0}, cover: {evasion: 0.2}}
    - {name: cottages, symbol: "v", cover: {evasion: 0.6}, covers: {horse: {evasion: 0.4}}}
    - {name: camp, symbol: "c", cover: {evasion: 0.6}}
    - {name: throne, symbol: "T", cover: {evasion: 0.6}}
    - {name: cliff, symbol: "#", blocks: true}
  unit_types:
    - name: chief
      worth: 40
      health: 55
      steps: 5
      weapon: {kind: melee, damage: 8, blows: 4, retaliations: -1}
      builder: {types: [pikeman, bowman, rider, healer], range: {steps: 2}, from: [throne], onto: [camp]}
    - name: pikeman
      cost: 14
      upkeep: 1
      health: 36
      steps: 5
      weapon: {kind: melee, damage: 7, blows: 3, retaliations: -1, first_strike: true, bonuses: [{against: horse, factor: 1.3}]}
    - name: bowman
      cost: 16
      upkeep: 1
      health: 29
      steps: 5
      weapon: {kind: melee, damage: 4, blows: 2, retaliations: -1}
      other_weapons:
        - {kind: missile, damage: 6, blows: 4, retaliations: -1}
    - name: rider
      tags: [horse]
      cost: 19
      upkeep: 1
      health: 38
      steps: 8
      hit_and_run: true
      weapon: {kind: melee, damage: 8, blows: 3, retaliations: -1}
    - name: healer
      cost: 15
      upkeep: 1
      health: 26
      steps: 5
      weapon: {kind: missile, damage: 4, blows: 2, accuracy: 1.2, retaliations: -1}
  site_types:
    - name: village
  phases:
    - income: {side: true, amount: 2}
    - income: {site: village, amount: 2}
    - upkeep: {free_per_site: 1}
    - regenerate: {amount: 8, on_sites: [village]}
    - regenerate: {amount: 4, beside: [healer]}
    - regenerate: {amount: 2, resting: true}
    - side_turn:
        strike: {round_to_nearest: true}
        build: true
        through_friends: true
        zones: {stop: true, ignored_by: [healer]}
    - capture: {}
  victory:
    turn_limit: 20
    defeats:
      - no_unit: chief
    ranking: [MEASURE_SITES, MEASURE_HEALTH]
board:
  rows:
    - "cc..f.v..f.v.."
    - "cTc...f..~...."
    - ".c..v..#..f.v."
    - "..f....~.v...."
    - "....v.~....f.."
    - ".v.f..#..v..c."
    - "....~..f...cTc"
    - "..v.f..v.f..cc"
start:
  units:
    - {side: 0, type: chief, x: 1, y: 1}
    - {side: 1, type: chief, x: 12, y: 6}
  sites:
    - {x: 6, y: 0}
    - {x: 7, y: 7}
    - {x: 11, y: 0}
    - {x: 2, y: 7}
    - {x: 4, y: 2}
    - {x: 9, y: 5}
    - {x: 12, y: 2}
    - {x: 1, y: 5}
    - {x: 9, y: 3}
    - {x: 4, y: 4}
  sides:
    - {side: 0, money: 75}
    - {side: 1, money: 75}

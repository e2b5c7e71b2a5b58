# Squads in the ruins, under fog: lines of sight, shelter that can be flanked, grenades and a medic.
# Each relay scores a point a turn, and 16 points win.
rules:
  name: squads
  topology: {shape: SHAPE_SQUARES, diagonals: true}
  fog: true
  known_map: true
  terrain:
    - {name: floor, symbol: "."}
    - {name: crate, symbol: "o", blocks: true, shelter: {evasion: 0.25}}
    - {name: wall, symbol: "#", blocks: true, opaque: true, shelter: {evasion: 0.45}}
  unit_types:
    - name: trooper
      worth: 10
      health: 10
      steps: 3
      sight: {squared: 50}
      ammo: 1
      weapon: {range: {squared: 40}, damage: 3, damage_max: 5, accuracy: 0.8, critical: {chance: 0.1, factor: 1.5}}
      other_weapons:
        - {range: {squared: 20}, arcs: true, damage: 3, accuracy: 2, spends: 1, blast: {range: {squared: 2}, any_cell: true, friendly_fire: true}}
    - name: breacher
      worth: 10
      health: 12
      steps: 4
      sight: {squared: 50}
      weapon: {range: {squared: 20}, damage: 5, damage_max: 7, accuracy: 0.9, falloff: {beyond: {squared: 5}, factor: 0.6}}
    - name: marksman
      worth: 11
      health: 8
      steps: 3
      sight: {squared: 65}
      weapon: {range: {squared: 130}, stands: true, damage: 5, damage_max: 7, accuracy: 0.9}
      other_weapons: [{range: {squared: 20}, damage: 2, damage_max: 3, accuracy: 0.8}]
    - name: medic
      worth: 10
      health: 9
      steps: 3
      sight: {squared: 50}
      ammo: 2
      weapon: {range: {squared: 40}, damage: 2, damage_max: 4, accuracy: 0.75}
      other_weapons: [{heals: true, damage: 5, spends: 1}]
  site_types: [{name: relay}]
  phases:
    - income: {site: relay, amount: 1, score: true}
    - side_turn: {strike: {}, through_friends: true}
    - capture: {}
  victory:
    turn_limit: 20
    defeats: [no_units: true, enemy_scores: 16]
    ranking: [MEASURE_SCORE, MEASURE_HEALTH]
board:
  rows:
    - "....#.....o....#......"
    - "....#..o.......#..o..."
    - ".......o..##.........."
    - "..o.......#....o..##.."
    - ".....###......o......."
    - "........o...........o."
    - ".o...........o........"
    - ".......o......###....."
    - "..##..o....#.......o.."
    - "..........##..o......."
    - "...o..#.......o..#...."
    - "......#....o.....#...."
start:
  units:
    - {side: 0, type: trooper, x: 1, y: 4}
    - {side: 0, type: trooper, x: 1, y: 7}
    - {side: 0, type: breacher, x: 2, y: 5}
    - {side: 0, type: marksman, x: 0, y: 5}
    - {side: 0, type: medic, x: 0, y: 6}
    - {side: 1, type: trooper, x: 20, y: 7}
    - {side: 1, type: trooper, x: 20, y: 4}
    - {side: 1, type: breacher, x: 19, y: 6}
    - {side: 1, type: marksman, x: 21, y: 6}
    - {side: 1, type: medic, x: 21, y: 5}
  sites: [{x: 9, y: 1}, {x: 12, y: 10}]

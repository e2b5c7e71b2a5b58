# A scenario of heroes: a weapon triangle, follow-ups by speed, criticals, flat defence, healers, and riders that move on.
# Each side's heir alone can seize the other's throne, and each side loses with its heir.
rules:
  name: crowns
  topology: {shape: SHAPE_SQUARES}
  advantage: {curve: CURVE_FLAT}
  terrain:
    - {name: plain, symbol: "."}
    - {name: wood, symbol: "w", cost: 2, costs: {mounted: 3}, cover: {evasion: 0.2, defence: 1}}
    - {name: fort, symbol: "F", cost: 2, cover: {evasion: 0.2, defence: 2}}
    - {name: river, symbol: "~", costs: {foot: 0, mounted: 0}}
    - {name: wall, symbol: "#", blocks: true}
  unit_types:
    - name: heir
      tags: [foot]
      worth: 12
      health: 26
      steps: 5
      speed: 10
      defence: 6
      evasion: 0.2
      resists: &sword {axe: {evasion: 0.15, flat: 1}, lance: {evasion: -0.15, flat: -1}, spell: {defence: -3}}
      boosts: [{range: {steps: 2}, accuracy: 0.1, cover: {evasion: 0.1}}]
      weapon: {damage_type: sword, damage: 7, attack: 7, accuracy: 1.1, critical: {chance: 0.1, factor: 3}, retaliations: -1}
    - name: duellist
      tags: [foot]
      worth: 10
      health: 22
      steps: 5
      speed: 12
      defence: 4
      evasion: 0.25
      resists: *sword
      weapon: {damage_type: sword, damage: 6, attack: 6, accuracy: 1.15, critical: {chance: 0.15, factor: 3}, retaliations: -1}
    - name: reaver
      tags: [foot]
      worth: 10
      health: 31
      steps: 5
      speed: 6
      defence: 4
      evasion: 0.1
      resists: {lance: {evasion: 0.15, flat: 1}, sword: {evasion: -0.15, flat: -1}, spell: {defence: -3}}
      weapon: {damage_type: axe, damage: 9, attack: 8, accuracy: 0.9, retaliations: -1}
    - name: lancer
      tags: [mounted]
      worth: 13
      health: 25
      steps: 7
      moves_on: true
      speed: 8
      defence: 7
      evasion: 0.15
      resists: {sword: {evasion: 0.15, flat: 1}, axe: {evasion: -0.15, flat: -1}, spell: {defence: -6}}
      weapon: {damage_type: lance, damage: 8, attack: 7, accuracy: 1, retaliations: -1}
    - name: archer
      tags: [foot]
      worth: 9
      health: 20
      steps: 5
      speed: 7
      defence: 4
      evasion: 0.12
      weapon: {range: {steps: 2}, min_range: 2, damage: 7, attack: 7, accuracy: 1.05, retaliations: -1}
    - name: adept
      tags: [foot]
      worth: 11
      health: 18
      steps: 5
      speed: 7
      defence: 2
      evasion: 0.12
      resists: {spell: {defence: 4}}
      weapon: {damage_type: spell, range: {steps: 2}, damage: 6, attack: 6, accuracy: 1.05, retaliations: -1}
    - name: cleric
      tags: [foot]
      worth: 9
      health: 17
      steps: 5
      speed: 7
      evasion: 0.15
      ammo: 8
      weapon: {heals: true, damage: 12, spends: 1}
  site_types: [{name: throne}]
  phases:
    - regenerate: {amount: 3, on_sites: [throne]}
    - side_turn: {strike: {follow_up: 4, harmless_hits: true}, through_friends: true}
    - capture: {by: [heir], ordered: true}
  victory:
    turn_limit: 25
    defeats: [no_unit: heir, no_site: throne]
    ranking: [MEASURE_KILLS, MEASURE_HEALTH]
board:
  rows:
    - "..#....w.~~..w......"
    - "..#..w....~.....w..."
    - ".F.....w.....F......"
    - "....w.....w......#.."
    - "..#......w.....w...."
    - "......F.....w.....F."
    - "...w.....~....w..#.."
    - "......w..~~.w....#.."
start:
  units:
    - {side: 0, type: heir, x: 1, y: 3}
    - {side: 0, type: duellist, x: 3, y: 2}
    - {side: 0, type: reaver, x: 3, y: 3}
    - {side: 0, type: lancer, x: 3, y: 4}
    - {side: 0, type: lancer, x: 3, y: 1}
    - {side: 0, type: archer, x: 2, y: 2}
    - {side: 0, type: adept, x: 2, y: 3}
    - {side: 0, type: cleric, x: 0, y: 3}
    - {side: 1, type: heir, x: 18, y: 4}
    - {side: 1, type: duellist, x: 16, y: 5}
    - {side: 1, type: reaver, x: 16, y: 4}
    - {side: 1, type: lancer, x: 16, y: 3}
    - {side: 1, type: lancer, x: 16, y: 6}
    - {side: 1, type: archer, x: 17, y: 5}
    - {side: 1, type: adept, x: 17, y: 4}
    - {side: 1, type: cleric, x: 19, y: 4}
  sites: [{side: 0, x: 1, y: 2}, {side: 1, x: 18, y: 5}]

# Creature battles in the manner of Heroes of Might and Magic II, as the fheroes2 engine plays them:
# two armies on open ground, with no heroes, spells or castles.
rules:
  name: heroes
  topology: {shape: SHAPE_HEXES, stagger: STAGGER_ODD_ROWS_LEFT}
  advantage: {gain: 0.1, gain_points: 20, loss: 0.05, loss_points: 16}
  phases:
    # The original has no waiting and no range penalty. To have them, add `waiting: true` here, and
    # `falloff: {beyond: {steps: 5}, factor: 0.5}` to each shooter's weapon.
    - initiative:
        morale: {extra_turn_in: 24, lost_turn_in: 16, unity: 1, discord: 1, dread_limit: 3}
        stall_rounds: 50
  victory:
    defeats: [{no_units: true}]
  unit_types:
    - {name: peasant, faction: knight, cost: 20, health: 1, defence: 1, speed: 2,
       weapon: {attack: 1, damage: 1, retaliations: 1}}
    - {name: archer, faction: knight, cost: 150, health: 10, defence: 3, speed: 2,
       weapon: {attack: 5, damage: 2, damage_max: 3, retaliations: 1,
                range: &anywhere {steps: 30}, missile: {shots: 12, close_factor: 0.5}}}
    - {name: ranger, faction: knight, cost: 200, health: 10, defence: 3, speed: 4,
       weapon: {attack: 5, damage: 2, damage_max: 3, retaliations: 1,
                range: *anywhere, missile: {shots: 24, volley: 2, close_factor: 0.5}}}
    - {name: pikeman, faction: knight, cost: 200, health: 15, defence: 9, speed: 4,
       weapon: {attack: 5, damage: 3, damage_max: 4, retaliations: 1}}
    - {name: veteran_pikeman, faction: knight, cost: 250, health: 20, defence: 9, speed: 5,
       weapon: {attack: 5, damage: 3, damage_max: 4, retaliations: 1}}
    - {name: swordsman, faction: knight, cost: 250, health: 25, defence: 9, speed: 4,
       weapon: {attack: 7, damage: 4, damage_max: 6, retaliations: 1}}
    - {name: master_swordsman, faction: knight, cost: 300, health: 30, defence: 9, speed: 5,
       weapon: {attack: 7, damage: 4, damage_max: 6, retaliations: 1}}
    - {name: cavalry, faction: knight, cost: 300, health: 30, defence: 9, speed: 6,
       wide: true,
       weapon: {attack: 10, damage: 5, damage_max: 10, retaliations: 1}}
    - {name: champion, faction: knight, cost: 375, health: 40, defence: 9, speed: 7,
       wide: true,
       weapon: {attack: 10, damage: 5, damage_max: 10, retaliations: 1}}
    - {name: paladin, faction: knight, cost: 600, health: 50, defence: 12, speed: 5,
       weapon: {attack: 11, damage: 10, damage_max: 20, retaliations: 1,
                blows: 2}}
    - {name: crusader, faction: knight, cost: 1000, health: 65, defence: 12, speed: 6,
       weapon: {attack: 11, damage: 10, damage_max: 20, retaliations: 1,
                blows: 2, bonuses: [{against: undead, factor: 2}]}}
    - {name: goblin, faction: barbarian, cost: 40, health: 3, defence: 1, speed: 4,
       weapon: {attack: 3, damage: 1, damage_max: 2, retaliations: 1}}
    - {name: orc, faction: barbarian, cost: 140, health: 10, defence: 4, speed: 2,
       weapon: {attack: 3, damage: 2, damage_max: 3, retaliations: 1,
                range: *anywhere, missile: {shots: 8, close_factor: 0.5}}}
    - {name: orc_chief, faction: barbarian, cost: 175, health: 15, defence: 4, speed: 3,
       weapon: {attack: 3, damage: 3, damage_max: 4, retaliations: 1,
                range: *anywhere, missile: {shots: 16, close_factor: 0.5}}}
    - {name: wolf, faction: barbarian, cost: 200, health: 20, defence: 2, speed: 6,
       wide: true,
       weapon: {attack: 6, damage: 3, damage_max: 5, retaliations: 1,
                blows: 2}}
    - {name: ogre, faction: barbarian, cost: 300, health: 40, defence: 5, speed: 2,
       weapon: {attack: 9, damage: 4, damage_max: 6, retaliations: 1}}
    - {name: ogre_lord, faction: barbarian, cost: 500, health: 60, defence: 5, speed: 4,
       weapon: {attack: 9, damage: 5, damage_max: 7, retaliations: 1}}
    - {name: troll, faction: barbarian, cost: 600, health: 40, defence: 5, speed: 4,
       regenerates: true,
       weapon: {attack: 10, damage: 5, damage_max: 7, retaliations: 1,
                range: *anywhere, missile: {shots: 8, close_factor: 0.5}}}
    - {name: war_troll, faction: barbarian, cost: 700, health: 40, defence: 5, speed: 5,
       regenerates: true,
       weapon: {attack: 10, damage: 7, damage_max: 9, retaliations: 1,
                range: *anywhere, missile: {shots: 16, close_factor: 0.5}}}
    - {name: sprite, faction: sorceress, cost: 50, health: 2, defence: 2, speed: 4,
       flies: true,
       weapon: {attack: 4, damage: 1, damage_max: 2, retaliations: 1,
                unanswered: true}}
    - {name: dwarf, faction: sorceress, cost: 200, health: 20, defence: 5, speed: 2,
       weapon: {attack: 6, damage: 2, damage_max: 4, retaliations: 1}}
    - {name: battle_dwarf, faction: sorceress, cost: 250, health: 20, defence: 6, speed: 4,
       weapon: {attack: 6, damage: 2, damage_max: 4, retaliations: 1}}
    - {name: elf, faction: sorceress, cost: 250, health: 15, defence: 3, speed: 4,
       weapon: {attack: 4, damage: 2, damage_max: 3, retaliations: 1,
                range: *anywhere, missile: {shots: 24, volley: 2, close_factor: 0.5}}}
    - {name: grand_elf, faction: sorceress, cost: 300, health: 15, defence: 5, speed: 6,
       weapon: {attack: 5, damage: 2, damage_max: 3, retaliations: 1,
                range: *anywhere, missile: {shots: 24, volley: 2, close_factor: 0.5}}}
    - {name: druid, faction: sorceress, cost: 350, health: 25, defence: 5, speed: 5,
       weapon: {attack: 7, damage: 5, damage_max: 8, retaliations: 1,
                range: *anywhere, missile: {shots: 8, close_factor: 0.5}}}
    - {name: greater_druid, faction: sorceress, cost: 400, health: 25, defence: 7, speed: 6,
       weapon: {attack: 7, damage: 5, damage_max: 8, retaliations: 1,
                range: *anywhere, missile: {shots: 16, close_factor: 0.5}}}
    - {name: phoenix, faction: sorceress, cost: 1500, health: 100, defence: 10, speed: 7,
       wide: true, flies: true,
       weapon: {attack: 12, damage: 20, damage_max: 40, retaliations: 1,
                pierces: true}}
    - {name: centaur, faction: warlock, cost: 60, health: 5, defence: 1, speed: 4,
       wide: true,
       weapon: {attack: 3, damage: 1, damage_max: 2, retaliations: 1,
                range: *anywhere, missile: {shots: 8, close_factor: 0.5}}}
    - {name: gargoyle, faction: warlock, cost: 200, health: 15, defence: 7, speed: 6,
       flies: true,
       weapon: {attack: 4, damage: 2, damage_max: 3, retaliations: 1}}
    - {name: griffin, faction: warlock, cost: 300, health: 25, defence: 6, speed: 4,
       wide: true, flies: true,
       weapon: {attack: 6, damage: 3, damage_max: 5, retaliations: -1}}
    - {name: minotaur, faction: warlock, cost: 400, health: 35, defence: 8, speed: 4,
       weapon: {attack: 9, damage: 5, damage_max: 10, retaliations: 1}}
    - {name: minotaur_king, faction: warlock, cost: 500, health: 45, defence: 8, speed: 6,
       weapon: {attack: 9, damage: 5, damage_max: 10, retaliations: 1}}
    - {name: hydra, faction: warlock, cost: 800, health: 75, defence: 9, speed: 2,
       wide: true,
       weapon: {attack: 8, damage: 6, damage_max: 12, retaliations: 1,
                unanswered: true, sweeps: true}}
    - {name: green_dragon, faction: warlock, cost: 3000, health: 200, defence: 12, speed: 4,
       wide: true, flies: true,
       weapon: {attack: 12, damage: 25, damage_max: 50, retaliations: 1,
                pierces: true}}
    - {name: red_dragon, faction: warlock, cost: 3500, health: 250, defence: 13, speed: 5,
       wide: true, flies: true,
       weapon: {attack: 13, damage: 25, damage_max: 50, retaliations: 1,
                pierces: true}}
    - {name: black_dragon, faction: warlock, cost: 4000, health: 300, defence: 14, speed: 6,
       wide: true, flies: true,
       weapon: {attack: 14, damage: 25, damage_max: 50, retaliations: 1,
                pierces: true}}
    - {name: halfling, faction: wizard, cost: 50, health: 3, defence: 1, speed: 3,
       weapon: {attack: 2, damage: 1, damage_max: 3, retaliations: 1,
                range: *anywhere, missile: {shots: 12, close_factor: 0.5}}}
    - {name: boar, faction: wizard, cost: 150, health: 15, defence: 4, speed: 6,
       wide: true,
       weapon: {attack: 5, damage: 2, damage_max: 3, retaliations: 1}}
    - {name: iron_golem, faction: wizard, cost: 300, health: 30, defence: 10, speed: 2,
       weapon: {attack: 5, damage: 4, damage_max: 5, retaliations: 1}}
    - {name: steel_golem, faction: wizard, cost: 350, health: 35, defence: 10, speed: 3,
       weapon: {attack: 7, damage: 4, damage_max: 5, retaliations: 1}}
    - {name: roc, faction: wizard, cost: 400, health: 40, defence: 7, speed: 4,
       wide: true, flies: true,
       weapon: {attack: 7, damage: 4, damage_max: 8, retaliations: 1}}
    - {name: mage, faction: wizard, cost: 600, health: 30, defence: 7, speed: 5,
       weapon: {attack: 11, damage: 7, damage_max: 9, retaliations: 1,
                range: *anywhere, missile: {shots: 12}}}
    - {name: giant, faction: wizard, cost: 2000, health: 150, defence: 10, speed: 4,
       weapon: {attack: 13, damage: 20, damage_max: 30, retaliations: 1}}
    - {name: titan, faction: wizard, cost: 5000, health: 300, defence: 15, speed: 6,
       weapon: {attack: 15, damage: 20, damage_max: 30, retaliations: 1,
                range: *anywhere, missile: {shots: 24}}}
    - {name: skeleton, faction: necromancer, cost: 75, health: 4, defence: 3, speed: 4,
       tags: [undead], steady: true, unease: 1,
       weapon: {attack: 4, damage: 2, damage_max: 3, retaliations: 1}}
    - {name: zombie, faction: necromancer, cost: 150, health: 15, defence: 2, speed: 2,
       tags: [undead], steady: true, unease: 1,
       weapon: {attack: 5, damage: 2, damage_max: 3, retaliations: 1}}
    - {name: mutant_zombie, faction: necromancer, cost: 200, health: 20, defence: 2, speed: 4,
       tags: [undead], steady: true, unease: 1,
       weapon: {attack: 5, damage: 2, damage_max: 3, retaliations: 1}}
    - {name: vampire, faction: necromancer, cost: 500, health: 30, defence: 6, speed: 4,
       flies: true, tags: [undead], steady: true, unease: 1,
       weapon: {attack: 8, damage: 5, damage_max: 7, retaliations: 1,
                unanswered: true}}
    - {name: vampire_lord, faction: necromancer, cost: 650, health: 40, defence: 6, speed: 5,
       flies: true, tags: [undead], steady: true, unease: 1,
       weapon: {attack: 8, damage: 5, damage_max: 7, retaliations: 1,
                unanswered: true, drain: {victim: 1}}}
    - {name: lich, faction: necromancer, cost: 750, health: 25, defence: 12, speed: 5,
       tags: [undead], steady: true, unease: 1,
       weapon: {attack: 7, damage: 8, damage_max: 10, retaliations: 1,
                range: *anywhere, missile: {shots: 12, splashes: true, close_factor: 0.5}}}
    - {name: power_lich, faction: necromancer, cost: 900, health: 35, defence: 13, speed: 6,
       tags: [undead], steady: true, unease: 1,
       weapon: {attack: 7, damage: 8, damage_max: 10, retaliations: 1,
                range: *anywhere, missile: {shots: 24, splashes: true, close_factor: 0.5}}}
    - {name: bone_dragon, faction: necromancer, cost: 1500, health: 150, defence: 9, speed: 4,
       wide: true, flies: true, tags: [undead], steady: true, unease: 1, dread: 1,
       weapon: {attack: 11, damage: 25, damage_max: 45, retaliations: 1}}
    - {name: rogue, faction: neutral, cost: 50, health: 4, defence: 1, speed: 5,
       weapon: {attack: 6, damage: 1, damage_max: 2, retaliations: 1,
                unanswered: true}}
    - {name: nomad, faction: neutral, cost: 200, health: 20, defence: 6, speed: 6,
       wide: true,
       weapon: {attack: 7, damage: 2, damage_max: 5, retaliations: 1}}
    - {name: ghost, faction: neutral, cost: 1000, health: 20, defence: 7, speed: 5,
       flies: true, tags: [undead], steady: true, unease: 1,
       weapon: {attack: 8, damage: 4, damage_max: 6, retaliations: 1,
                drain: {own: 1, grows: true}}}
    - {name: genie, faction: neutral, cost: 650, health: 50, defence: 9, speed: 6,
       flies: true,
       weapon: {attack: 10, damage: 20, damage_max: 30, retaliations: 1,
                cull: {chance: 0.1, share: 0.5}}}
    - {name: earth_element, faction: neutral, cost: 500, health: 50, defence: 8, speed: 3,
       steady: true,
       weapon: {attack: 8, damage: 4, damage_max: 5, retaliations: 1,
                bonuses: [{against: air_element, factor: 2}]}}
    - {name: air_element, faction: neutral, cost: 500, health: 35, defence: 7, speed: 6,
       steady: true,
       weapon: {attack: 7, damage: 2, damage_max: 8, retaliations: 1,
                bonuses: [{against: earth_element, factor: 2}]}}
    - {name: fire_element, faction: neutral, cost: 500, health: 40, defence: 6, speed: 5,
       steady: true,
       weapon: {attack: 8, damage: 4, damage_max: 6, retaliations: 1,
                bonuses: [{against: water_element, factor: 2}]}}
    - {name: water_element, faction: neutral, cost: 500, health: 45, defence: 8, speed: 4,
       steady: true,
       weapon: {attack: 6, damage: 3, damage_max: 7, retaliations: 1,
                bonuses: [{against: fire_element, factor: 2}]}}

board: {width: 11, height: 9}

# Ten ghosts can win here, if they feed before they fight.
start:
  units:
    - {id: 1, side: 0, type: ghost, count: 10, x: 0, y: 4}
    - {id: 2, side: 1, type: peasant, count: 20, x: 10, y: 0}
    - {id: 3, side: 1, type: mage, count: 12, x: 10, y: 4}
    - {id: 4, side: 1, type: green_dragon, count: 1, x: 9, y: 8}

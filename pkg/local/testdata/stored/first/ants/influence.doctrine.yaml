base: influence
battle:
  name: sample
  params:
    approach: 0.01
    bystander: 0
    cornered: 0
    crowd: 0
    guard: 0
    heat: 0.01
    kill: 1
    learning: 0
    loss: 0.8
    position: 0
    press: 0
    raze: 0
    think: 4
    think_each: 0.08
    wary: 64
pathing:
  name: influence
  params:
    base: 20
    dead_end: 0
    decay: 0.85
    enemy: 0.1
    food: 1
    heat: 0
    horizon: 0.15
planner:
  "off": true

base: auto
battle:
  name: sample
  params:
    approach: 0.003
    bystander: 0.5
    cornered: 0.2
    crowd: 0.4
    guard: 2
    heat: 0.01
    kill: 0.8
    learning: 0.3
    loss: 1
    position: 0.2
    press: 0.005
    raze: 20
    think: 4
    think_each: 0.08
    wary: 12
pathing:
  name: forage
  params:
    beaten: 0.3
    dead_end: 0.005
    foresight: 0.95
    gather: 0.33
    patience: 0.93
    race: 2
    reach: 24
    rivalry: 4
    scout: 0.14
    scout_half: 0.25
    toil: 0.01
    unseen: 200
    watch: 2
planner:
  name: fronts
  params:
    alarm: 11
    besiege: 0.15
    commit: 0.6
    defend: 0.4
    depth: 0.8
    explorers: 2
    frontier: 0.6
    guards: 1
    haste: 0.97
    homeland: 2.5
    march: 0.02
    match: 1.3
    recall: 15
    siege: 1
    storm: 0.4

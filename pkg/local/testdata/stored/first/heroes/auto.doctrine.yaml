base: auto
battle:
  name: tree
  params:
    expand: 8
    explore: 1.5
    haste: 0.002
    margin: 0.6
    patience: 8
    think: 10
pathing:
  "off": true
planner:
  "off": true

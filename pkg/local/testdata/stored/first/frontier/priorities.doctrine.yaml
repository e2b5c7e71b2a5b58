base: priorities
battle:
  name: reflex
pathing:
  name: routes
planner:
  name: priorities
  params:
    build_radius: 8
    defence_radius: 12
    openers: 3
    opening: 60
    point_radius: 6
    whim: 0.3333333333333333

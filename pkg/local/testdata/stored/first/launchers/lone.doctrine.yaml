base: lone
battle:
  name: reflex
pathing:
  name: routes
planner:
  name: buddies
  params:
    call: 10
    pairing: 0
    siege: 8

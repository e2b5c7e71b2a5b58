base: buddy
battle:
  name: reflex
pathing:
  name: routes
planner:
  name: buddies
  params:
    call: 10
    pairing: 1
    siege: 8

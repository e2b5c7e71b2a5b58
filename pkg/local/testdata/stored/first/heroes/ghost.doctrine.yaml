base: ghost
battle:
  name: feeding
  params:
    horizon: 20
pathing:
  "off": true
planner:
  "off": true

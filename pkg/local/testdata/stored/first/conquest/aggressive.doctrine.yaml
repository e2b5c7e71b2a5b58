base: aggressive
battle:
  "off": true
pathing:
  "off": true
planner:
  name: rush

base: balanced
battle:
  "off": true
pathing:
  "off": true
planner:
  name: attraction

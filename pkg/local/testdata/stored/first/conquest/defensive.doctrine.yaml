base: defensive
battle:
  "off": true
pathing:
  "off": true
planner:
  name: garrison
  params:
    keep: 0.5

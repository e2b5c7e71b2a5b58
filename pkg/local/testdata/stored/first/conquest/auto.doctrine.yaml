base: auto
battle:
  name: attrition
  params:
    calm: 1.5
    futures: 8
    horizon: 1.15
    malice: 1.35
    urge: 0.25
pathing:
  "off": true
planner:
  name: timetable
  params:
    horizon: 1.15
    loyalty: 4
    malice: 1.35
    urge: 0.25

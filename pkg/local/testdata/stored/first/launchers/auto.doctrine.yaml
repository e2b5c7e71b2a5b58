base: auto
battle:
  name: volleys
  params:
    attack: 1.1
    horizon: 8
    stand: 0.8
pathing:
  name: routes
planner:
  name: campaign
  params:
    loyalty: 0.15
    margin: 1.5
    nerve: 1.3
    review: 10

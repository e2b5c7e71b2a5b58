# The ghosts win if they eat the peasants before they turn on the titans.
armies:
  - [null, [titan, 10], null, [peasant, 1000]]
  - [null, null, [ghost, 50]]
formations: [spread, spread]
obstacles: [26, 27, 71]

# Conquest: armies spread over a graph, grow on the nodes that they hold alone, and fight where they meet.
rules:
  name: conquest
  topology: {shape: SHAPE_GRAPH}
  unit_types:
    - name: soldier
  site_types:
    - name: land
  phases:
    - transit: {}
    - send: {}  # after transit, so that soldiers who land can go straight on
    - grow: {site: land, rate: 0.2, base: 1}
    - starve: {site: land, rate: 0.2, base: 1}
    - attrit: {kills: 1, per: 5}
  victory:
    turn_limit: 100
    defeats:
      - no_units: true

# The built-in game generates its maps. This one is played when the file itself is given as the game.
board:
  nodes: [west, east, hub, north, south, fen, crag]
  links:
    - {from: west, to: hub, length: 3}
    - {from: east, to: hub, length: 3}
    - {from: west, to: north, length: 2}
    - {from: east, to: south, length: 2}
    - {from: west, to: fen, length: 1}
    - {from: east, to: crag, length: 1}
    - {from: north, to: crag, length: 4}
    - {from: south, to: fen, length: 4}
    - {from: north, to: hub, length: 2}
    - {from: south, to: hub, length: 2}
start:
  units:
    - {side: 0, node: west, count: 10}
    - {side: 1, node: east, count: 10}
  sites:
    - {node: west, size: 40}
    - {node: east, size: 40}
    - {node: hub, size: 90}
    - {node: north, size: 60}
    - {node: south, size: 60}
    - {node: fen, size: 20}
    - {node: crag, size: 20}

// Lays out a graph, which comes with no coordinates, so that distances on the page follow the turns of travel.

import { traceCircle } from "#palette";

/** @import { Geometry, Layout, Point } from "./types.js" */

export const nodeRadius = 0.8;
const spacing = 3.4;
const aspect = 1.7;
/** Larger graphs measure distances from only some of their nodes. */
const mostPairs = 40_000;

/**
 * @param {Layout} board
 * @returns {Geometry}
 */
export function graph({ nodes = [], links = [] }) {
  const points = spread(levelled(settle(nodes.length, distances(nodes.length, links))), links);
  const margin = 1.8;
  const [left, top] = [0, 1].map((axis) => Math.min(...points.map((p) => p[axis])) - margin);
  const [width, height] = [left, top].map((least, axis) => Math.max(...points.map((p) => p[axis])) + margin - least);
  /** @type {Point[]} */
  const centres = points.map(([x, y]) => [x - left, y - top]);
  return {
    width,
    height,
    centre: (cell) => centres[cell],
    near: (_, to) => to,
    cellAt: ([x, y]) => centres.findIndex((c) => Math.hypot(c[0] - x, c[1] - y) <= nodeRadius),
    outline: (pen, cell) => traceCircle(pen, ...centres[cell], nodeRadius),
    look() {},
    name: (cell) => nodes[cell],
  };
}

/**
 * Lists pairs of nodes, with how far apart they should be.
 * @param {number} count
 * @param {number[][]} links
 */
function distances(count, links) {
  /** @type {number[][][]} */
  const edges = Array.from({ length: count }, () => []);
  for (const [from, to, length] of links) {
    edges[from].push([to, length]);
    edges[to].push([from, length]);
  }
  const stride = Math.ceil(count / Math.max(8, mostPairs / count));
  const pairs = stride > 1 ? [...links] : [];
  for (let source = 0; source < count; source += stride) {
    const far = new Array(count).fill(Infinity);
    far[source] = 0;
    const queue = new Set([source]);
    for (const node of queue) {
      queue.delete(node);
      for (const [to, length] of edges[node]) {
        if (far[node] + length >= far[to]) continue;
        far[to] = far[node] + length;
        queue.add(to);
      }
    }
    const apart = Math.max(...far.filter(Number.isFinite)) + 2;
    for (let node = 0; node < count; node++) {
      if (node !== source) pairs.push([source, node, Math.min(far[node], apart)]);
    }
  }
  return pairs;
}

/**
 * Moves each pair towards its distance, by less each round. The same graph always settles the same way.
 * @param {number} count
 * @param {number[][]} pairs
 */
function settle(count, pairs) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  /** @type {Point[]} */
  const points = Array.from({ length: count }, () => [random(), random()]);
  const longest = pairs.reduce((most, pair) => Math.max(most, pair[2]), 1);
  const rounds = 40;
  for (let round = 0; round < rounds; round++) {
    const rate = longest ** 2 * (0.02 / longest ** 2) ** (round / (rounds - 1));
    for (let n = 0; n < pairs.length; n++) {
      const [a, b, distance] = pairs[Math.floor(random() * pairs.length)];
      pull(points[a], points[b], distance, Math.min(1, rate / distance ** 2));
    }
  }
  return points;
}

/** @type {(a: Point, b: Point, distance: number, share: number) => void} */
function pull(a, b, distance, share) {
  const [dx, dy] = [a[0] - b[0] || 1e-6, a[1] - b[1]];
  const by = (share * (1 - distance / Math.hypot(dx, dy))) / 2;
  a[0] -= by * dx;
  a[1] -= by * dy;
  b[0] += by * dx;
  b[1] += by * dy;
}

/**
 * Turns the long axis level, and gives the whole a screen's shape and room for every node.
 * @param {Point[]} points
 * @returns {Point[]}
 */
function levelled(points) {
  /** @type {(of: (p: Point) => number, list?: Point[]) => number} */
  const mean = (of, list = points) => list.reduce((sum, p) => sum + of(p), 0) / list.length;
  const [mx, my] = [mean((p) => p[0]), mean((p) => p[1])];
  const angle =
    Math.atan2(
      mean(([x, y]) => 2 * (x - mx) * (y - my)),
      mean(([x, y]) => (x - mx) ** 2 - (y - my) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  /** @type {Point[]} */
  const level = points.map(([x, y]) => [(x - mx) * cos + (y - my) * sin, (y - my) * cos - (x - mx) * sin]);
  const [wide, tall] = [0, 1].map((axis) => Math.sqrt(mean((p) => p[axis] ** 2, level)) || 1);
  const size = 0.4 * spacing * Math.sqrt(points.length / aspect);
  return level.map(([x, y]) => [(x / wide) * size * aspect, (y / Math.max(tall, wide / 4)) * size]);
}

/**
 * Pushes apart the nodes that would crowd each other, and moves them off the links of others.
 * @param {Point[]} points
 * @param {number[][]} links
 */
function spread(points, links) {
  const rounds = Math.min(60, 4e6 / (points.length * (points.length + links.length)) - 1);
  for (let round = 0; round < rounds; round++) {
    if (round < rounds - 5) {
      for (const [from, to] of links) for (const point of points) clear(point, points[from], points[to]);
    }
    points.forEach((a, i) => {
      for (const b of points.slice(0, i)) if (Math.hypot(a[0] - b[0], a[1] - b[1]) < spacing) pull(a, b, spacing, 0.5);
    });
  }
  return points;
}

/** @type {(point: Point, from: Point, to: Point) => void} */
function clear(point, from, to) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const along = ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy);
  /** @type {Point} */
  const nearest = [from[0] + along * dx, from[1] + along * dy];
  const room = 1.7 * nodeRadius;
  if (along > 0.02 && along < 0.98 && Math.hypot(point[0] - nearest[0], point[1] - nearest[1]) < room)
    pull(point, nearest, room, 0.7);
}

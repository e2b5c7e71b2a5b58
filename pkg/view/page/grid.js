// The geometry of squares and hexes.

import { tracePolygon } from "#palette";

/** @import { Geometry, Layout, Point, UnitKind } from "./types.js" */

/** @type {(value: number, size: number) => number} */
const wrap = (value, size) => ((value % size) + size) % size;

/**
 * @param {Layout} board
 * @param {(x: number, y: number, dx: number, dy: number) => number} steps
 * @returns {Pick<Geometry, "look" | "name">}
 */
function onAnyGrid({ width, height, wraps, shape }, steps) {
  /** @type {Map<string, number[]>} */
  const stencils = new Map();

  /** @type {(x: number, y: number, kind: UnitKind) => number[]} */
  const stencil = (x, y, { sightSquared, sightSteps }) => {
    const offsets = [];
    const extent = sightSteps || Math.floor(Math.sqrt(sightSquared));
    for (let dy = -extent; dy <= extent; dy++) {
      for (let dx = -extent; dx <= extent; dx++) {
        const byCircle = !sightSteps && shape === "squares";
        if (byCircle ? dx * dx + dy * dy <= sightSquared : steps(x, y, dx, dy) <= extent) offsets.push(dx, dy);
      }
    }
    return offsets;
  };

  return {
    name: (cell) => `(${cell % width}, ${Math.floor(cell / width)})`,
    look(seen, cell, kind) {
      const [x, y] = [cell % width, Math.floor(cell / width)];
      const key = `${x & 1} ${y & 1} ${kind.name}`; // hexes' neighbours depend on parity
      const offsets = stencils.get(key) ?? stencil(x, y, kind);
      stencils.set(key, offsets);
      for (let i = 0; i < offsets.length; i += 2) {
        const column = x + offsets[i];
        const row = y + offsets[i + 1];
        if (column >= 0 && column < width && row >= 0 && row < height) seen[row * width + column] = 1;
        else if (wraps) seen[wrap(row, height) * width + wrap(column, width)] = 1;
      }
    },
  };
}

/**
 * @param {Layout} board
 * @returns {Geometry}
 */
export function squares(board) {
  const { width, height, wraps, diagonals } = board;
  /** @type {(from: number, to: number, size: number) => number} */
  const shortWay = (from, to, size) => (wraps ? to - size * Math.round((to - from) / size) : to);
  return {
    ...onAnyGrid(board, (_x, _y, dx, dy) => (diagonals ? Math.max(Math.abs(dx), Math.abs(dy)) : Math.abs(dx) + Math.abs(dy))),
    width,
    height,
    centre: (cell) => [(cell % width) + 0.5, Math.floor(cell / width) + 0.5],
    near: (from, to) => [shortWay(from[0], to[0], width), shortWay(from[1], to[1], height)],
    cellAt: ([x, y]) => (x >= 0 && x < width && y >= 0 && y < height ? Math.floor(y) * width + Math.floor(x) : -1),
    outline: (pen, cell) => pen.rect(cell % width, Math.floor(cell / width), 1, 1),
  };
}

/**
 * @param {Layout} board
 * @returns {Geometry}
 */
export function hexes(board) {
  const { width, height, stagger } = board;
  const radius = 1 / Math.sqrt(3);
  const byRows = stagger.includes("rows");
  const shifted = stagger.endsWith("right") || stagger.endsWith("down") ? 1 : 0; // the parity of the lines that sit further on
  /** Swaps the axes for flat tops, so that the rest can speak of rows alone. @type {(x: number, y: number) => Point} */
  const turned = (x, y) => (byRows ? [x, y] : [y, x]);
  /** @type {(along: number, line: number) => number} */
  const offset = (along, line) => along + ((line & 1) === shifted ? 0.5 : 0);

  /** @param {number} cell */
  const centre = (cell) => {
    const [along, line] = turned(cell % width, Math.floor(cell / width));
    return turned(offset(along, line) + 0.5, radius * (1 + 1.5 * line));
  };
  const [length, lines] = turned(width, height);
  const [across, down] = turned(length + 0.5, radius * (0.5 + 1.5 * lines));
  return {
    ...onAnyGrid(board, (x, y, dx, dy) => {
      const [from, to] = [turned(x, y), turned(x + dx, y + dy)];
      const crossed = Math.abs(to[1] - from[1]);
      return crossed + Math.max(0, Math.abs(offset(...to) - offset(...from)) - crossed / 2);
    }),
    width: across,
    height: down,
    centre,
    near: (_, to) => to,
    cellAt(point) {
      const [u, v] = turned(...point);
      const line = Math.round((v / radius - 1) / 1.5);
      const [x, y] = turned(Math.floor(u - offset(0, line)), line);
      return x >= 0 && x < width && y >= 0 && y < height ? y * width + x : -1;
    },
    outline: (pen, cell) => tracePolygon(pen, ...centre(cell), radius * 0.965, 6, byRows ? 0.5 : 0),
  };
}

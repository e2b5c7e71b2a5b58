// The sides take Okabe and Ito's colours, which people with any common colour blindness can tell apart.
// Each also has a shape of its own, so colour is never the only cue.

/** @import { Colour, Kind } from "./types.js" */

const sides = ["#56b4e9", "#e69f00", "#cc79a7", "#1fbf92", "#f0e442", "#e8682a", "#f2f2f2", "#6f7fff"];

export const ink = "#e8edf4";
export const faint = "#8d99ab";
export const dark = "#0d1117";
export const rule = "#2a3342";
export const alarm = "#ff6b6b";
export const font = 'system-ui, "Segoe UI", Roboto, "DejaVu Sans", sans-serif';

/** @type {Colour} */
export const heatTint = [150, 120, 255];
/** @type {Colour} */
export const threatTint = [225, 70, 60];

/** @param {number} side */
export const sideColour = (side) => (side < 0 ? "#b9c2b0" : sides[side % sides.length]);

/** @type {Record<string, string>} */
const engines = { planner: "#f0e442", pathing: "#1fbf92", battle: "#cc79a7" };

/** @param {string} engine */
export const engineColour = (engine) => (Object.hasOwn(engines, engine) ? engines[engine] : faint);

/** @param {number} index */
export const strategyColour = (index) => ["#35548a", "#8a6a24", "#1d6f5c", "#7d4466", "#55606f", "#8a4526"][index % 6];

/** @type {Colour[]} */
const openGrounds = [
  [30, 37, 48],
  [36, 56, 46],
  [60, 54, 40],
  [52, 42, 60],
  [34, 54, 64],
  [64, 44, 42],
];
/** @type {Colour[]} */
const blockedGrounds = [
  [70, 82, 102],
  [94, 84, 72],
  [68, 92, 84],
  [92, 74, 94],
];

/**
 * Open ground is dark, and what blocks is lighter.
 * @param {Kind[]} grounds
 */
export function groundColours(grounds) {
  return grounds.map(({ blocks }, i) => {
    const shades = blocks ? blockedGrounds : openGrounds;
    return shades[grounds.slice(0, i).filter((earlier) => earlier.blocks === blocks).length % shades.length];
  });
}

/** The corners, first angle and size of each shape after the circle. */
const polygons = [
  [4, 0.25, 1.24],
  [4, 0, 1.25],
  [6, 0, 1.08],
  [3, -0.5, 1.35],
  [5, -0.5, 1.12],
  [3, 0.5, 1.35],
];

/**
 * Adds a side's shape to the current path.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} side
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function traceShape(pen, side, x, y, radius) {
  const polygon = polygons[(side % (polygons.length + 1)) - 1];
  if (polygon) {
    tracePolygon(pen, x, y, radius * polygon[2], polygon[0], polygon[1]);
  } else {
    traceCircle(pen, x, y, radius);
  }
}

/** @type {(pen: CanvasRenderingContext2D, x: number, y: number, radius: number) => void} */
export const traceCircle = (pen, x, y, radius) => {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
};

/** @type {(pen: CanvasRenderingContext2D, x: number, y: number, radius: number, corners: number, halfTurns: number) => void} */
export const tracePolygon = (pen, x, y, radius, corners, halfTurns) => {
  for (let i = 0; i <= corners; i++) {
    const angle = Math.PI * (halfTurns + (2 * i) / corners);
    pen[i === 0 ? "moveTo" : "lineTo"](x + radius * Math.cos(angle), y + radius * Math.sin(angle));
  }
};

// Draws a side's orders and thinking over the board.

import { byId, clamp } from "#dom";
import { nodeRadius } from "#graph";
import { alarm, ink, sideColour, traceCircle, tracePolygon } from "#palette";
import { paint, stroke, traceArrow, traceLine, write } from "#pen";
import { inView, radiusOf, traceBody } from "#pieces";

/** @import { Detail, Drawing, Group, Point } from "./types.js" */

/** @type {{ name: string, label: string, colour: string, of?(detail: Detail): unknown[] }[]} */
export const layers = [
  { name: "orders", label: "Orders", colour: ink },
  { name: "influence", label: "Influence", colour: "#9678ff", of: (detail) => detail.heat },
  { name: "goals", label: "Goals, routes", colour: "#a9e8d4", of: (detail) => detail.errands },
  { name: "squads", label: "Squads, leaders", colour: "#ffc2e2", of: (detail) => detail.squads },
  { name: "engagements", label: "Engagements", colour: "#f0e442", of: (detail) => detail.engagements },
  { name: "threats", label: "Threats", colour: "#e1463c", of: (detail) => detail.threats },
];

const colours = Object.fromEntries(layers.map(({ name, colour }) => [name, colour]));

/** The kinds of action, as pkg/world numbers them. */
const [move, strike, send, build] = [1, 2, 3, 4];

/** @param {Drawing} d */
export function drawUnderUnits(d) {
  const { detail } = d;
  if (detail) {
    if (d.layers.has("engagements")) drawEngagements(d, detail);
    if (d.layers.has("goals")) drawErrands(d, detail.errands, 1, "a0");
    drawErrands(
      d,
      detail.errands.filter(({ unit }) => unit === d.selected),
      2.5,
      "ff",
    );
    if (d.layers.has("squads")) drawSquads(d, detail);
  }
  if (d.layers.has("orders") && d.progress === 0) drawOrders(d);
}

/**
 * Where one engagement is the whole game, marking its units would say nothing.
 * @type {(d: Drawing, group: Group) => boolean}
 */
const wholeGame = ({ frame }, { units }) => units.length === frame.units.length;

/** @param {Drawing} d */
export function drawOverUnits(d) {
  const engagements = (d.layers.has("engagements") && d.detail?.engagements) || [];
  const whole = engagements.find((group) => wholeGame(d, group));
  byId("odds").textContent = whole ? `Odds for side ${d.focus}: ${percent(whole.odds)}` : "";
  for (const { units, odds } of whole ? [] : engagements) {
    const top = units.reduce((highest, unit) => (d.places[unit][1] < d.places[highest][1] ? unit : highest));
    const above = Math.max(d.places[top][1] - halo(d, top) - 9 / d.scale, 9 / d.scale);
    write(
      d,
      percent(odds),
      [clamp(d.places[top][0], 22 / d.scale, d.geometry.width - 22 / d.scale), above],
      11,
      colours.engagements,
      colours.engagements,
    );
  }
}

/** @param {number} odds */
const percent = (odds) => `${Math.round(100 * odds)}%`;

/** @type {(d: Drawing, unit: number) => number} */
const halo = (d, unit) => radiusOf(d, d.frame.units[unit]) + 6 / d.scale;

/** @type {(d: Drawing, detail: Detail) => void} */
function drawEngagements(d, { engagements }) {
  d.pen.beginPath();
  for (const unit of engagements.flatMap((group) => (wholeGame(d, group) ? [] : group.units))) {
    traceBody(d, d.frame.units[unit], d.places[unit], halo(d, unit), -1);
  }
  paint(d, `${colours.engagements}38`);
}

/** @type {(d: Drawing, errands: Detail["errands"], pixels: number, opacity: string) => void} */
function drawErrands(d, errands, pixels, opacity) {
  const { pen, geometry, places } = d;
  const colour = colours.goals + opacity;
  pen.beginPath();
  for (const { unit, route } of errands) {
    route.reduce((from, cell) => {
      traceLine(d, from, geometry.centre(cell));
      return geometry.centre(cell);
    }, places[unit]);
  }
  const size = d.match.board.shape === "graph" ? nodeRadius + 0.12 : Math.max(0.46, 4 / d.scale);
  for (const goal of new Set(errands.map((errand) => errand.goal))) traceCircle(pen, ...geometry.centre(goal), size);
  stroke(d, colour, pixels);
  pen.beginPath();
  for (const { unit, goal, route } of errands) if (route.length === 0) traceLine(d, places[unit], geometry.centre(goal));
  pen.globalAlpha = pixels > 1 ? 1 : 0.5;
  stroke(d, colour, pixels, [3, 4]);
  pen.globalAlpha = 1;
}

/** @type {(d: Drawing, detail: Detail) => void} */
function drawSquads(d, { squads }) {
  d.pen.beginPath();
  for (const { units } of squads) {
    for (const follower of units.slice(1)) traceLine(d, d.places[units[0]], d.places[follower]);
  }
  stroke(d, `${colours.squads}99`, 1);
  d.pen.beginPath();
  for (const { units } of squads) {
    tracePolygon(d.pen, ...d.places[units[0]], radiusOf(d, d.frame.units[units[0]]) * 1.4 + 4 / d.scale, 4, 0);
  }
  stroke(d, colours.squads, 1.5);
}

/**
 * Moves a line a little to its right, so that sends each way along a link both show.
 * @type {(from: Point, to: Point) => Point[]}
 */
function keepRight(from, to) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  return [from, to].map(([x, y]) => [x - 0.2 * Math.sin(angle), y + 0.2 * Math.cos(angle)]);
}

/** @param {Drawing} d */
function drawOrders(d) {
  const { pen, geometry, frame, scale } = d;
  for (const { side, actions } of frame.answers.filter((answer) => !d.seen || answer.side === d.focus)) {
    /** @type {Map<number, Point>} */
    const moved = new Map();
    for (const { unit, kind, offset, count } of actions) {
      const { cell, toward, landsIn } = frame.units[unit];
      if (!inView(d, cell) || (kind === move && scale < 9 && unit !== d.selected)) continue;
      let from = moved.get(unit) ?? (landsIn > 0 ? geometry.centre(toward) : d.places[unit]);
      let to = geometry.centre((landsIn > 0 ? toward : cell) + offset);
      if (kind === send) [from, to] = keepRight(from, to);
      pen.beginPath();
      if (kind === build) traceCircle(pen, ...to, 0.34);
      else if (offset !== 0) traceArrow(d, from, to, kind === send ? nodeRadius + 0.08 : kind === strike ? 0.42 : 0.14);
      const dashes = kind === strike || kind === build ? [4, 3] : [];
      stroke(d, kind === strike ? alarm : `${sideColour(side)}c0`, clamp(scale / 16, 1, 2.5), dashes);
      if (kind === move) moved.set(unit, to);
      if (kind === send && scale >= 14) {
        const along = Math.min(0.5, (nodeRadius + 0.5) / Math.hypot(to[0] - from[0], to[1] - from[1]));
        write(
          d,
          `+${count}`,
          [from[0] + along * (to[0] - from[0]), from[1] + along * (to[1] - from[1])],
          10,
          sideColour(side),
          "#0000",
        );
      }
    }
  }
}

// Draws units and sites.

import { clamp, figure } from "#dom";
import { nodeRadius } from "#graph";
import { dark, faint, ink, sideColour, traceCircle, tracePolygon, traceShape } from "#palette";
import { paint, stroke, write } from "#pen";

/** @import { Drawing, Frame, Match, Piece, Point, Scene, Site, Unit } from "./types.js" */

/** The pixels to a cell from which letters and numbers can be read. */
const legible = 15;

/** @type {(scene: Scene, cell: number) => boolean} */
export const inView = ({ seen }, cell) => !seen || seen[cell] === 1;

/** @type {(match: Match, unit: Unit) => number} */
export const fullHealth = ({ unitTypes }, { type, count, extraHealth }) => count * (unitTypes[type].health + extraHealth);

/** @type {(match: Match, type: number) => string} */
export function initials({ unitTypes }, type) {
  const letters = unitTypes.map(({ name }) => [...name.toUpperCase()]);
  const [first, ...rest] = letters[type];
  if (letters.filter((other) => other[0] === first).length === 1) return first;
  const secondWord = rest.findIndex((letter) => " _-".includes(letter)) + 1;
  return first + (rest[secondWord] ?? "").toLowerCase();
}

/**
 * Where each unit of a frame stands: on its cell, beside others on a node, or along its link.
 * @type {(scene: Scene, frame: Frame) => Point[]}
 */
function standings({ match, geometry }, { units }) {
  if (match.board.shape !== "graph") {
    return units.map((unit) => {
      const [x, y] = geometry.centre(unit.cell);
      const facesRight = (match.teams?.[unit.side] ?? unit.side) === 0;
      return [match.unitTypes[unit.type].wide ? x + (facesRight ? -0.5 : 0.5) : x, y];
    });
  }
  const lengths = new Map(
    match.board.links?.flatMap(([a, b, length, oneWay]) => [
      [`${a} ${b}`, length],
      [oneWay ? "" : `${b} ${a}`, length],
    ]),
  );
  return units.map((unit) => {
    const [x, y] = geometry.centre(unit.cell);
    if (unit.landsIn === 0) {
      const here = units.filter((other) => other.cell === unit.cell && other.landsIn === 0);
      const [angle, out] = [Math.PI * (1 + (2 * here.indexOf(unit)) / here.length), here.length > 1 ? 0.5 : 0];
      return [x + out * Math.cos(angle), y + out * Math.sin(angle)];
    }
    const [toX, toY] = geometry.centre(unit.toward);
    const span = Math.hypot(toX - x, toY - y);
    const gone = 1 - (unit.landsIn - 0.5) / (lengths.get(`${unit.cell} ${unit.toward}`) ?? 1);
    const [along, aside] = [(nodeRadius + gone * (span - 2 * nodeRadius)) / span, 0.22 / span]; // each keeps to its right
    return [x + along * (toX - x) - aside * (toY - y), y + along * (toY - y) + aside * (toX - x)];
  });
}

/** @param {Scene} scene */
export function placesOf(scene) {
  const { frame, next, progress, geometry } = scene;
  const places = standings(scene, frame);
  if (!next || progress === 0) return places;
  const ahead = new Map(standings(scene, next).map((place, i) => [next.units[i].id, place]));
  return places.map((from, i) => {
    const to = geometry.near(from, ahead.get(frame.units[i].id) ?? from);
    return /** @type {Point} */ (from.map((value, axis) => value + (to[axis] - value) * progress));
  });
}

/** @type {(d: Pick<Drawing, "match" | "scale">, unit: Piece | Unit) => number} */
export function radiusOf({ match, scale }, unit) {
  if (match.board.shape === "graph") return "landsIn" in unit && unit.landsIn > 0 ? 0.3 : 0.5;
  return Math.max(
    match.unitTypes[unit.type].immobile ? 0.56 : scale > 40 ? 0.35 : 0.4,
    (match.unitTypes[unit.type].immobile ? 7 : 2.2) / scale,
  );
}

/** @param {Drawing} d */
export function drawSites(d) {
  for (const site of d.frame.sites) if (inView(d, site.cell)) drawSite(d, site);
  if (d.seen) {
    d.pen.globalAlpha = 0.5;
    for (const site of d.detail?.ghostSites ?? []) drawSite(d, site);
    d.pen.globalAlpha = 1;
  }
  if (d.match.board.shape !== "graph" || d.scale < 10) return;
  const sizes = new Map(d.frame.sites.map((site) => [site.cell, site.size]));
  d.match.board.nodes?.forEach((name, cell) => {
    const [x, y] = d.geometry.centre(cell);
    const label = `${name.length > 16 ? `${name.slice(0, 15)}…` : name}${sizes.get(cell) ? ` · ${sizes.get(cell)}` : ""}`;
    write(d, label, [x, y + nodeRadius + 10 / d.scale], clamp(d.scale / 3, 9, 13), faint, "#0000");
  });
}

/**
 * What can be picked up is a small diamond, and what can be held is a ring.
 * @type {(d: Drawing, site: Site, at?: Point) => void}
 */
export function drawSite(d, site, [x, y] = d.geometry.centre(site.cell)) {
  const { pen, scale, match } = d;
  const colour = sideColour(site.side);
  pen.beginPath();
  if (match.board.shape === "graph") {
    traceCircle(pen, x, y, nodeRadius);
    stroke(d, site.side < 0 ? "#66748c" : colour, 1.5);
  } else if (match.siteTypes[site.type].blocks && site.side < 0) {
    tracePolygon(pen, x, y, Math.max(0.28, 2 / scale), 4, 0);
    paint(d, "#dfe6d0");
  } else {
    const radius = Math.max(0.56, 7 / scale);
    if (site.type % 2 === 0) traceCircle(pen, x, y, radius);
    else pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 3);
    paint(d, `${colour}38`);
    stroke(d, colour, 2);
  }
}

/** @param {Drawing} d */
export function drawUnits(d) {
  const { pen, frame, places, scale } = d;
  if (d.seen) {
    for (const ghost of d.detail?.ghosts ?? []) {
      pen.beginPath();
      traceShape(pen, ghost.side, ...d.geometry.centre(ghost.cell), radiusOf(d, ghost) * 0.85);
      stroke(d, `${sideColour(ghost.side)}99`, 1);
    }
  }
  for (const unit of frame.fallen.filter((dead) => inView(d, dead.cell))) {
    const [[x, y], arm] = [d.geometry.centre(unit.cell), Math.max(0.26, 3 / scale)];
    pen.beginPath();
    for (const slope of [-arm, arm]) {
      pen.moveTo(x - arm, y - slope);
      pen.lineTo(x + arm, y + slope);
    }
    stroke(d, `${sideColour(unit.side)}cc`, clamp(scale / 12, 1.2, 3));
  }
  const shown = frame.units.flatMap((unit, i) => (inView(d, unit.cell) ? [i] : []));
  for (const i of shown.filter((i) => frame.units[i].landsIn > 0)) drawHeading(d, frame.units[i], places[i]);
  for (const i of shown) drawBody(d, frame.units[i], places[i]);
  for (const i of shown.filter((i) => i === d.selected || frame.units[i].active)) {
    pen.beginPath();
    traceBody(d, frame.units[i], places[i], radiusOf(d, frame.units[i]) + (i === d.selected ? 5 : 2.5) / scale);
    stroke(d, ink, 2, i === d.selected ? [] : [4, 4]);
  }
  for (const i of shown) {
    if (scale >= legible || d.match.unitTypes[frame.units[i].type].immobile) drawLabels(d, frame.units[i], places[i]);
  }
}

/** @type {(d: Drawing, unit: Piece, at: Point, radius: number, shape?: number) => void} */
export function traceBody({ pen, match }, unit, [x, y], radius, shape = unit.side) {
  if (match.unitTypes[unit.type].wide) {
    pen.roundRect(x - 0.5 - radius, y - 0.9 * radius, 1 + 2 * radius, 1.8 * radius, shape <= 0 ? radius : radius / 8);
  } else {
    traceShape(pen, shape, x, y, radius);
  }
}

/**
 * Points a stack on a link towards the node ahead.
 * @type {(d: Drawing, unit: Unit, at: Point) => void}
 */
function drawHeading(d, { cell, toward, side }, [x, y]) {
  const [from, to] = [d.geometry.centre(cell), d.geometry.centre(toward)];
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  d.pen.beginPath();
  tracePolygon(d.pen, x + 0.38 * Math.cos(angle), y + 0.38 * Math.sin(angle), 0.2, 3, angle / Math.PI);
  paint(d, sideColour(side));
}

/** @type {(d: Drawing, unit: Piece, at: Point) => void} */
function drawBody(d, unit, at) {
  d.pen.beginPath();
  traceBody(d, unit, at, radiusOf(d, unit));
  paint(d, sideColour(unit.side));
  if (d.match.unitTypes[unit.type].immobile) stroke(d, ink, 2);
  else if (d.scale >= legible) stroke(d, dark, 1);
}

/** @type {(d: Drawing, unit: Unit, at: Point) => void} */
function drawLabels(d, unit, [x, y]) {
  const { match, pen, scale } = d;
  const radius = radiusOf(d, unit);
  const typed = match.unitTypes.length > 1;
  const inside = typed ? initials(match, unit.type) : unit.count > 1 || match.board.shape === "graph" ? figure(unit.count) : "";
  if (inside)
    write(d, inside, [x, y], Math.min(22, radius * scale * (inside.length > 2 ? 0.85 : inside.length > 1 ? 1 : 1.3)), dark);
  if (typed && unit.count > 1)
    write(d, figure(unit.count), [x + radius * 0.75, y + radius * 0.85], clamp(scale / 4.5, 8, 13), ink, sideColour(unit.side));
  const left = unit.health / fullHealth(match, unit);
  if (left >= 1 || unit.count > 1) return;
  const thickness = clamp(0.1, 2.5 / scale, 5 / scale);
  for (const [colour, share] of /** @type {const} */ ([
    ["#000", 1],
    [ink, left],
  ])) {
    pen.fillStyle = colour;
    pen.fillRect(x - radius, y - radius - thickness, 2 * radius * share, thickness);
  }
}

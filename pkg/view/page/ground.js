// Draws the cells: terrain, influence, threats and fog.

import { bytesOf } from "#data";
import { clamp, make, penOf } from "#dom";
import { nodeRadius } from "#graph";
import { faint, groundColours, heatTint, threatTint } from "#palette";
import { paint, stroke, traceArrow, traceLine, write } from "#pen";

/** @import { Colour, Drawing, Match, Scene } from "./types.js" */

/** Hexes too small to see as such are drawn as pixels. */
const leastHex = 7;

export class Ground {
  #applied = 0;

  /** @param {Match} match */
  constructor(match) {
    this.first = bytesOf(match.terrain);
    this.terrain = this.first.slice();
    this.changes = match.changes ?? [];
    this.shades = groundColours(match.grounds);
    this.image = new ImageData(match.board.width, match.board.height);
    this.canvas = make("canvas", { width: match.board.width, height: match.board.height });
  }

  /**
   * Gives each cell's ground in a frame.
   * @param {number} index
   */
  terrainAt(index) {
    if (this.changes[this.#applied - 3] > index) {
      this.terrain.set(this.first);
      this.#applied = 0;
    }
    for (; this.changes[this.#applied] <= index; this.#applied += 3) {
      this.terrain[this.changes[this.#applied + 1]] = this.changes[this.#applied + 2];
    }
    return this.terrain;
  }

  /** @param {Scene} scene */
  #colour({ match, index, focus, seen, detail, layers, heat }) {
    const [terrain, pixels] = [this.terrainAt(index), this.image.data];
    const firstSeen = match.sides[focus].firstSeen ?? [];
    const levels = layers.has("influence") ? (detail?.heat.find((h) => h.name === heat) ?? detail?.heat[0])?.levels : undefined;
    /** @type {(cell: number, tint: Colour, share: number) => void} */
    const blend = (cell, tint, share) => {
      for (let c = 0; c < 3; c++) pixels[4 * cell + c] += (tint[c] - pixels[4 * cell + c]) * share;
    };
    for (let cell = 0; cell < terrain.length; cell++) {
      const unknown = seen && (firstSeen[cell] < 0 || firstSeen[cell] > index);
      const shade = this.shades[unknown ? 0 : terrain[cell]];
      const light = unknown ? 0.22 : !seen ? 1 : seen[cell] ? 1.22 : 0.62;
      for (let c = 0; c < 3; c++) pixels[4 * cell + c] = shade[c] * light;
      pixels[4 * cell + 3] = 255;
      if (levels?.[cell] && (unknown || !match.grounds[terrain[cell]].blocks)) blend(cell, heatTint, levels[cell] / 640);
    }
    if (layers.has("threats")) for (const cell of detail?.threats ?? []) blend(cell, threatTint, 0.3);
  }

  /** @param {Drawing} d */
  draw(d) {
    const { pen, geometry, scale } = d;
    const { shape } = d.match.board;
    this.#colour(d);
    if (shape === "graph") drawLinks(d);
    if (shape === "graph" || (shape === "hexes" && scale >= leastHex)) {
      this.#drawCells(d);
      return;
    }
    penOf(this.canvas).putImageData(this.image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.canvas, 0, 0, geometry.width, geometry.height);
    pen.beginPath();
    pen.rect(0, 0, geometry.width, geometry.height);
    stroke(d, "#465266", 1);
    if (shape === "squares" && scale >= 12) {
      pen.beginPath();
      for (let x = 1; x < geometry.width; x += 2) pen.rect(x, 0, 1, geometry.height);
      for (let y = 1; y < geometry.height; y += 2) pen.rect(0, y, geometry.width, 1);
      stroke(d, "#0d111766", 1);
    }
  }

  /** @param {Drawing} d */
  #drawCells(d) {
    const { pen, geometry } = d;
    const screen = pen.getTransform();
    for (let cell = 0; cell < this.terrain.length; cell++) {
      const [x, y] = geometry.centre(cell);
      const [across, down] = [x * screen.a + screen.e, y * screen.d + screen.f];
      if (Math.min(across, down, pen.canvas.width - across, pen.canvas.height - down) < -screen.a) continue;
      pen.beginPath();
      geometry.outline(pen, cell);
      paint(d, `rgb(${this.image.data.subarray(4 * cell, 4 * cell + 3).join()})`);
      if (d.match.board.shape === "graph") stroke(d, "#465266", 1.5);
    }
  }
}

/** @param {Drawing} d */
function drawLinks(d) {
  const { pen, geometry, scale } = d;
  const links = d.match.board.links ?? [];
  pen.beginPath();
  for (const [from, to, , oneWay] of links) {
    if (oneWay) traceArrow(d, geometry.centre(from), geometry.centre(to), nodeRadius);
    else traceLine(d, geometry.centre(from), geometry.centre(to));
  }
  stroke(d, "#3c485c", links.length > 150 ? 0.75 : 1.5);
  if (scale < 14 || links.length > 4 * scale) return;
  for (const [from, to, length] of links) {
    const [a, b] = [geometry.centre(from), geometry.centre(to)];
    if (length > 1) write(d, String(length), [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], clamp(scale / 3.5, 9, 12), faint, "#0000");
  }
}

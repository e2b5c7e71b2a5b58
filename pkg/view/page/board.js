// The board's canvas: its camera, the pointer, and the order in which things are drawn.

import { byId, clamp, freshPen } from "#dom";
import { Ground } from "#ground";
import { drawOverUnits, drawUnderUnits } from "#overlays";
import { drawSites, drawUnits, inView, placesOf, radiusOf } from "#pieces";

/** @import { Drawing, Geometry, Match, Point, Scene } from "./types.js" */

const margin = 14;
const largestCell = 140;

export class Board {
  canvas = byId("board", HTMLCanvasElement);
  zoom = 1;
  /** @type {Drawing | undefined} */
  #drawn;

  /**
   * @param {Match} match
   * @param {Geometry} geometry
   * @param {{ moved(): void, picked(unit: number): void }} listener
   */
  constructor(match, geometry, listener) {
    this.geometry = geometry;
    this.listener = listener;
    this.ground = new Ground(match);
    /** The point of the board at the canvas's centre. @type {Point} */
    this.centre = [geometry.width / 2, geometry.height / 2];
    this.#listen();
  }

  /** The pixels to a cell. */
  get scale() {
    const { clientWidth, clientHeight } = this.canvas;
    const fit = Math.min((clientWidth - 2 * margin) / this.geometry.width, (clientHeight - 2 * margin) / this.geometry.height);
    return clamp(fit, 0.05, largestCell) * this.zoom;
  }

  /** @type {(x: number, y: number) => Point} */
  #pointAt(x, y) {
    const { clientWidth, clientHeight } = this.canvas;
    return [this.centre[0] + (x - clientWidth / 2) / this.scale, this.centre[1] + (y - clientHeight / 2) / this.scale];
  }

  /**
   * Zooms, keeping one pixel where it is.
   * @param {number} factor
   */
  zoomBy(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const before = this.#pointAt(x, y);
    this.zoom = Math.max(1, this.zoom * Math.min(factor, largestCell / this.scale));
    const after = this.#pointAt(x, y);
    this.panBy((before[0] - after[0]) * this.scale, (before[1] - after[1]) * this.scale);
  }

  /** @type {(dx: number, dy: number) => void} */
  panBy(dx, dy) {
    /** @type {(at: number, size: number, pixels: number) => number} */
    const within = (at, size, pixels) => {
      const half = Math.min((pixels / 2 - margin) / this.scale, size / 2);
      return clamp(at, half, size - half);
    };
    this.centre = [
      within(this.centre[0] + dx / this.scale, this.geometry.width, this.canvas.clientWidth),
      within(this.centre[1] + dy / this.scale, this.geometry.height, this.canvas.clientHeight),
    ];
    this.listener.moved();
  }

  /**
   * Brings a cell into the middle, as far as the board's edges allow.
   * @param {number} cell
   */
  reveal(cell) {
    this.centre = [...this.geometry.centre(cell)];
    this.panBy(0, 0);
  }

  /** @param {Scene} scene */
  draw(scene) {
    const [pen, scale] = [freshPen(this.canvas), this.scale];
    const [left, top] = this.#pointAt(0, 0);
    pen.transform(scale, 0, 0, scale, -left * scale, -top * scale);
    Object.assign(pen, { lineCap: "round", lineJoin: "round" });
    if (scene.match.board.wraps) {
      pen.rect(0, 0, this.geometry.width, this.geometry.height);
      pen.clip();
    }
    const d = { ...scene, pen, scale, places: placesOf(scene) };
    this.ground.draw(d);
    drawSites(d);
    drawUnderUnits(d);
    drawUnits(d);
    drawOverUnits(d);
    this.#drawn = d;
  }

  /**
   * Gives the unit nearest the pointer, or -1 if none is near.
   * @param {MouseEvent} event
   */
  #unitAt({ offsetX, offsetY }) {
    const [d, [x, y]] = [this.#drawn, this.#pointAt(offsetX, offsetY)];
    let [nearest, least] = [-1, 8 / this.scale];
    d?.frame.units.forEach((unit, i) => {
      const length = d.match.unitTypes[unit.type].wide ? 0.5 : 0;
      const gap = Math.hypot(Math.max(Math.abs(d.places[i][0] - x) - length, 0), d.places[i][1] - y) - radiusOf(d, unit);
      if (gap < least && inView(d, unit.cell)) [nearest, least] = [i, gap];
    });
    return nearest;
  }

  /** @param {MouseEvent} event */
  #hover(event) {
    const [d, cell] = [this.#drawn, this.geometry.cellAt(this.#pointAt(event.offsetX, event.offsetY))];
    this.canvas.style.cursor = this.#unitAt(event) >= 0 ? "pointer" : this.zoom > 1 ? "grab" : "default";
    const words = cell >= 0 ? [this.geometry.name(cell)] : [];
    if (d && cell >= 0 && inView(d, cell)) {
      if (d.match.board.shape !== "graph") words.push(d.match.grounds[this.ground.terrain[cell]].name);
      for (const site of d.frame.sites) if (site.cell === cell) words.push(d.match.siteTypes[site.type].name);
      for (const unit of d.frame.units) if (unit.cell === cell && !unit.landsIn) words.push(d.match.unitTypes[unit.type].name);
    }
    byId("pointer").textContent = words.join(" · ");
  }

  #listen() {
    const { canvas } = this;
    /** @type {Map<number, Point>} */
    const touching = new Map();
    let dragged = 0;
    const gap = () => [...touching.values()].map((p, _, [first]) => Math.hypot(p[0] - first[0], p[1] - first[1]))[1];
    canvas.onpointerdown = (event) => {
      if (touching.size === 0) dragged = 0;
      touching.set(event.pointerId, [event.offsetX, event.offsetY]);
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      const [last, before] = [touching.get(event.pointerId), gap()];
      if (!last) return this.#hover(event);
      touching.set(event.pointerId, [event.offsetX, event.offsetY]);
      dragged += Math.hypot(event.offsetX - last[0], event.offsetY - last[1]);
      if (before) return this.zoomBy(gap() / before);
      this.panBy(last[0] - event.offsetX, last[1] - event.offsetY);
    };
    canvas.onlostpointercapture = (event) => touching.delete(event.pointerId);
    canvas.onpointerleave = () => byId("pointer").replaceChildren();
    canvas.onclick = (event) => dragged < 5 && this.listener.picked(this.#unitAt(event));
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 400), event.offsetX, event.offsetY);
    };
    new ResizeObserver(() => this.panBy(0, 0)).observe(canvas);
  }
}

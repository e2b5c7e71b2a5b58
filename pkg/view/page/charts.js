// The charts over the match. They are drawn once for each side and size; only the cursor moves.

import { byId, clamp, figure, fill, freshPen, make } from "#dom";
import { alarm, dark, engineColour, faint, font, ink, rule, sideColour, strategyColour } from "#palette";
import { dot, sideMark } from "#panel";

/** @import { Match, Timing } from "./types.js" */

/** @typedef {{ pen: CanvasRenderingContext2D, width: number, height: number, x(frame: number): number }} Plot */

export class Charts {
  #drawnFor = "";

  /**
   * @param {Match} match
   * @param {(frame: number) => void} seek
   */
  constructor(match, seek) {
    this.match = match;
    this.last = Math.max(match.turns.length - 1, 1);
    const plots = byId("plots");
    /** @param {PointerEvent} event */
    const scrub = ({ clientX }) => {
      const { left, width } = plots.getBoundingClientRect();
      seek(Math.round(((clientX - left) / width) * this.last));
    };
    plots.onpointerdown = (event) => {
      plots.setPointerCapture(event.pointerId);
      scrub(event);
    };
    plots.onpointermove = (event) => plots.hasPointerCapture(event.pointerId) && scrub(event);
  }

  /**
   * @param {number} index
   * @param {number} focus
   */
  show(index, focus) {
    const { match } = this;
    const timings = match.sides[focus].timings ?? [];
    const key = `${focus} ${innerWidth} ${innerHeight} ${devicePixelRatio}`;
    if (key !== this.#drawnFor) {
      this.#drawnFor = key;
      byId("timeline").classList.toggle("untimed", timings.length === 0);
      byId("timeline").classList.toggle("aimless", !timings.some((t) => t.strategy));
      drawStrength(this.#plot("strength"), match);
      drawStrategy(this.#plot("strategy"), timings);
      drawLatency(this.#plot("latency"), timings, match.engines);
    }
    byId("cursor").style.left = `${(100 * index) / this.last}%`;
    const now = timings.findLast((t) => t.frame <= index);
    const strengths = match.sides.map((side, i) => make("span", {}, sideMark(i), figure(side.strength[index])));
    fill(byId("strength-now"), ...strengths);
    fill(byId("strategy-now"), now?.strategy);
    fill(
      byId("latency-now"),
      ...["turn", ...match.engines].map((name, i) => make("span", {}, dot(i ? engineColour(name) : ink), name)),
    );
  }

  /**
   * @param {string} id
   * @returns {Plot}
   */
  #plot(id) {
    const canvas = byId(id, HTMLCanvasElement);
    const [pen, width] = [freshPen(canvas), canvas.clientWidth];
    Object.assign(pen, { font: `10px ${font}`, textBaseline: "top", lineJoin: "round" });
    return { pen, width, height: canvas.clientHeight, x: (frame) => (frame / this.last) * width };
  }
}

/** @type {(plot: Plot, points: number[][], colour: string, width: number, dashes?: number[]) => void} */
function drawLine({ pen }, points, colour, lineWidth, dashes = []) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: colour, lineWidth }).setLineDash(dashes);
  pen.stroke();
}

/** @type {(plot: Plot, y: number, label: string) => void} */
function drawRule(plot, y, label) {
  drawLine(
    plot,
    [
      [0, y],
      [plot.width, y],
    ],
    rule,
    1,
  );
  plot.pen.fillStyle = dark;
  plot.pen.fillRect(0, y + 1, plot.pen.measureText(label).width + 8, 12);
  plot.pen.fillStyle = faint;
  plot.pen.fillText(label, 4, y + 2);
}

/** @type {(plot: Plot, match: Match) => void} */
function drawStrength(plot, { sides }) {
  const top = sides.reduce((most, side) => side.strength.reduce((a, b) => Math.max(a, b), most), 1);
  /** @param {number} value */
  const y = (value) => 3 + (plot.height - 6) * (1 - value / top);
  drawRule(plot, y(top), figure(top));
  sides.forEach(({ strength }, side) => {
    const points = strength.map((value, frame) => [plot.x(frame), y(value)]);
    drawLine(plot, points, sideColour(side), 1.75, [[], [], [6, 3], [2, 3]][side % 4]);
  });
}

/** @type {(plot: Plot, timings: Timing[]) => void} */
function drawStrategy({ pen, width, height, x }, timings) {
  const names = [...new Set(timings.map((t) => t.strategy))];
  const changes = timings.filter((t, i) => t.strategy !== timings[i - 1]?.strategy);
  changes.forEach(({ strategy, frame }, i) => {
    if (!strategy) return;
    const length = (changes[i + 1] ? x(changes[i + 1].frame) : width) - x(frame);
    pen.fillStyle = strategyColour(names.indexOf(strategy));
    pen.fillRect(x(frame), 0, length + 0.5, height);
    pen.fillStyle = ink;
    if (pen.measureText(strategy).width + 8 < length) pen.fillText(strategy, x(frame) + 4, height / 2 - 5);
  });
}

/**
 * Keeps the highest point of every few pixels: where turns crowd together, the slowest is what matters.
 * @param {number[][]} points
 */
function peaks(points) {
  /** @type {Map<number, number[]>} */
  const highest = new Map();
  for (const point of points) {
    const stretch = Math.floor(point[0] / 8);
    if (point[1] < (highest.get(stretch)?.[1] ?? Infinity)) highest.set(stretch, point);
  }
  return [...highest.values()];
}

/**
 * The scale is logarithmic, since a deadline may be a thousand times a survey's time.
 * @type {(plot: Plot, timings: Timing[], engines: string[]) => void}
 */
function drawLatency(plot, timings, engines) {
  const least = 0.05;
  const top = 1.3 * timings.reduce((most, t) => Math.max(most, t.deadline, t.elapsed), 1);
  /** @param {number} time */
  const y = (time) => (plot.height - 1) * clamp(1 - Math.log(Math.max(time, least) / least) / Math.log(top / least), 0, 1);
  /** @param {(t: Timing) => number} time */
  const points = (time) => peaks(timings.map((t) => [plot.x(t.frame), y(time(t))]));
  plot.pen.fillStyle = `${alarm}55`;
  for (const t of timings) if (t.degraded) plot.pen.fillRect(plot.x(t.frame) - 1, 0, 2, plot.height);
  drawLine(
    plot,
    points((t) => t.elapsed),
    `${ink}99`,
    1,
  );
  engines.forEach((name, i) => {
    if (timings.some((t) => t.engines[i] > 0))
      drawLine(
        plot,
        points((t) => t.engines[i]),
        engineColour(name),
        1.25,
      );
  });
  if (top > 10) drawRule(plot, y(1), "1 ms");
  drawLine(
    plot,
    points((t) => t.deadline),
    alarm,
    1,
    [5, 4],
  );
  const deadline = timings.at(-1)?.deadline ?? 0;
  Object.assign(plot.pen, { fillStyle: alarm, textAlign: "right" }).fillText(
    `deadline ${deadline} ms`,
    plot.width - 4,
    y(deadline) + 3,
  );
}

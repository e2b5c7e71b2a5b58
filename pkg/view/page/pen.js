// Marks that keep their size in pixels, however far the board is zoomed.

import { dark, font, ink } from "#palette";

/** @import { Drawing, Point } from "./types.js" */

/** @type {(d: Drawing, colour: string, pixels: number, dashes?: number[]) => void} */
export function stroke({ pen, scale }, colour, pixels, dashes = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = pixels / scale;
  pen.setLineDash(dashes.map((length) => length / scale));
  pen.stroke();
  pen.setLineDash([]);
}

/** @type {(d: Drawing, colour: string) => void} */
export function paint({ pen }, colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/** @type {(d: Drawing, from: Point, to: Point) => void} */
export function traceLine({ pen, geometry }, from, to) {
  const end = geometry.near(from, to);
  pen.moveTo(...from);
  pen.lineTo(...end);
  if (end[0] !== to[0] || end[1] !== to[1]) {
    pen.moveTo(...geometry.near(to, from));
    pen.lineTo(...to);
  }
}

/**
 * Adds an arrow that stops short of its target.
 * @type {(d: Drawing, from: Point, to: Point, short: number) => void}
 */
export function traceArrow({ pen, geometry, scale }, [x, y], to, short) {
  const [toX, toY] = geometry.near([x, y], to);
  const angle = Math.atan2(toY - y, toX - x);
  const [tipX, tipY] = [toX - short * Math.cos(angle), toY - short * Math.sin(angle)];
  const barb = Math.min(0.24, 9 / scale);
  pen.moveTo(x, y);
  pen.lineTo(tipX, tipY);
  for (const side of [-0.55, 0.55]) {
    pen.moveTo(tipX - barb * Math.cos(angle + side), tipY - barb * Math.sin(angle + side));
    pen.lineTo(tipX, tipY);
  }
}

/**
 * Writes text, centred, on a plate if one is given.
 * @type {(d: Drawing, text: string, at: Point, pixels: number, colour?: string, plate?: string) => void}
 */
export function write({ pen, scale }, text, at, pixels, colour = ink, plate = "") {
  pen.save();
  pen.translate(...at);
  pen.scale(1 / scale, 1 / scale);
  Object.assign(pen, { font: `600 ${Math.round(pixels)}px ${font}`, textAlign: "center", textBaseline: "middle" });
  if (plate) {
    const width = pen.measureText(text).width + 0.6 * pixels;
    pen.beginPath();
    pen.roundRect(-width / 2, -0.68 * pixels, width, 1.3 * pixels, 0.35 * pixels);
    pen.fillStyle = dark;
    pen.fill();
    Object.assign(pen, { strokeStyle: plate, lineWidth: 1 });
    pen.stroke();
  }
  pen.fillStyle = colour;
  pen.fillText(text, 0, 0.04 * pixels);
  pen.restore();
}

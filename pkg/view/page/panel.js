// The words beside the board: the sides, the legend, the selected unit's explanation and the turn's calls.

import { standalone } from "#data";
import { byId, figure, fill, freshPen, make } from "#dom";
import { engineColour, groundColours, sideColour, traceShape } from "#palette";
import { drawSite, fullHealth, initials } from "#pieces";

/** @import { Answer, Match, Option, Scene } from "./types.js" */

/** @param {string} colour */
export function dot(colour) {
  const mark = make("i", { className: "dot" });
  mark.style.background = colour;
  return mark;
}

/** @param {(pen: CanvasRenderingContext2D) => void} draw */
function icon(draw, size = 12) {
  const canvas = make("canvas", { className: "mark" });
  canvas.style.width = `${size}px`;
  draw(freshPen(canvas, size, size));
  return canvas;
}

/** @type {string[]} */
const markImages = [];

/** @param {number} side */
export function sideMark(side) {
  markImages[side] ??= icon((pen) => {
    traceShape(pen, side, 6, 6, 4.6);
    pen.fillStyle = sideColour(side);
    pen.fill();
  }).toDataURL();
  const mark = make("i", { className: "mark" });
  mark.style.backgroundImage = `url(${markImages[side]})`;
  return mark;
}

/** @type {(match: Match, side: number) => string} */
export function sideName({ sides, refereed }, side) {
  return sides[side].name || (refereed ? `Side ${side}` : sides[side].timings ? "turnmesh" : `Opponent ${side}`);
}

/** @type {(match: Match, choose: (side: number) => void) => void} */
export function buildSides(match, choose) {
  const buttons = match.sides.map(({ timings }, side) => {
    const team = match.teams?.[side];
    const name = sideName(match, side) + (team === undefined ? "" : ` (team ${team})`);
    const properties = { className: "side", title: `Side ${side}: ${name}`, disabled: !match.refereed && !timings };
    return make("button", { ...properties, onclick: () => choose(side) }, sideMark(side), make("b", {}, name), make("span"));
  });
  fill(byId("sides"), ...buttons);
}

/** @param {Scene} scene */
export function buildLegend(scene) {
  const { match, frame } = scene;
  const shades = groundColours(match.grounds);
  const onGraph = match.board.shape === "graph";
  const grounds = onGraph ? [] : match.grounds.map(({ name }, i) => make("span", {}, dot(`rgb(${shades[i].join()})`), name));
  const sites = match.siteTypes.map(({ name }, type) => {
    const mark = icon((pen) => {
      const scale = onGraph ? 8 : 12;
      pen.scale(scale, scale);
      drawSite({ ...scene, pen, scale, places: [] }, { type, side: -1, cell: 0, size: 0 }, [8 / scale, 8 / scale]);
    }, 16);
    return make("span", {}, mark, onGraph ? `${name} (name · size)` : name);
  });
  // A game may list far more types than one match uses.
  const used = (/** @type {number} */ type) => match.unitTypes.length <= 10 || frame.units.some((unit) => unit.type === type);
  const units = match.unitTypes.map(
    ({ name }, type) => used(type) && make("span", {}, make("b", {}, initials(match, type)), name),
  );
  fill(
    byId("legend"),
    ...grounds,
    ...sites,
    ...(units.length > 1 ? units : []),
    make("span", {}, make("b", {}, "×"), "just died"),
  );
}

/** @param {Scene} scene */
export function showPanel(scene) {
  const { match, frame, focus } = scene;
  [...byId("sides").children].forEach((button, side) => {
    const count = frame.units.reduce((sum, unit) => sum + (unit.side === side ? unit.count : 0), 0);
    const { score = 0, money = 0 } = frame.sides[side] ?? {};
    const facts = [`${count} unit${count === 1 ? "" : "s"}`, score && `score ${score}`, money && `${figure(money)} to spend`];
    button.ariaPressed = String(side === focus);
    fill(button.children[2], facts.filter(Boolean).join(" · "));
  });
  const answer = frame.answers.find(({ side }) => side === focus);
  fill(byId("focus"), sideMark(focus), sideName(match, focus));
  fill(byId("unit"), ...describeUnit(scene));
  fill(byId("calls"), ...(answer ? describeTurn(scene, answer) : []));
}

/** @param {string} text */
const hint = (text) => make("p", { className: "hint" }, text);

/** @param {number} value */
const signed = (value) =>
  (value < 0 ? "−" : "+") + Math.abs(value).toFixed(Math.abs(value) < 1 ? 3 : Math.abs(value) < 100 ? 2 : 0);

/** @param {Scene} scene */
function describeUnit({ match, geometry, frame, detail, selected, lack }) {
  const unit = frame.units[selected];
  if (!unit && !match.sides.some((side) => side.timings))
    return [hint("The mesh played no side here, so there are no reasons to show.")];
  if (!unit)
    return [make("h2", {}, "Why?"), hint("Click a unit to see its order, the reason for it, and what else was weighed.")];
  const kind = match.unitTypes[unit.type];
  const where = unit.landsIn ? `lands at ${geometry.name(unit.toward)} in ${unit.landsIn}` : `at ${geometry.name(unit.cell)}`;
  const title = make(
    "h3",
    {},
    sideMark(unit.side),
    `${unit.count > 1 ? `${unit.count} × ` : ""}${kind.name} `,
    make("small", {}, where),
  );
  const full = fullHealth(match, unit);
  const head = [make("h2", {}, "Why?"), title, full > unit.count && hint(`Health ${unit.health} of ${full}`)];
  const answer = frame.answers.find(({ side }) => side === unit.side);
  if (!answer) {
    return [
      ...head,
      hint(match.sides[unit.side].timings ? "Its side gave no orders here." : "Its player's reasons were not recorded."),
    ];
  }
  const [chosen, ...others] = detail?.options.get(selected) ?? recordedOption(answer, selected);
  const most = Math.max(
    ...[chosen, ...others].map((option) => option.shares.reduce((sum, s) => sum + Math.abs(s.value), 0)),
    1e-9,
  );
  const errand = detail?.errands.find((e) => e.unit === selected);
  return [
    ...head,
    describeOption(chosen, most, true),
    errand && hint(`Goal: ${geometry.name(errand.goal)}${errand.reason && `, ${errand.reason}`}`),
    others.length > 0 && make("h2", {}, "Runners-up"),
    ...others.map((option, i) =>
      describeOption(option.obstacle === others[i - 1]?.obstacle ? { ...option, obstacle: "" } : option, most, false),
    ),
    !detail && !lack && hint("Working out the runners-up…"),
  ];
}

/** @type {(answer: Answer, unit: number) => Option[]} */
function recordedOption(answer, unit) {
  const orders = answer.orders.filter((order) => order.unit === unit);
  const shares = orders.map(({ engine, reason, gain }) => ({ engine, reason, value: gain }));
  const { engine = "", reason = "it was given no order" } = orders[0] ?? {};
  const value = shares.reduce((sum, share) => sum + share.value, 0);
  return [{ text: orders.map((order) => order.text).join(", ") || "hold", engine, reason, obstacle: "", value, shares }];
}

/** @type {(option: Option, most: number, chosen: boolean) => HTMLElement} */
function describeOption({ text, engine, reason, obstacle, value, shares }, most, chosen) {
  const bars = shares.map((share) => {
    const bar = make("i", { className: share.value < 0 ? "loss" : "" });
    Object.assign(bar.style, { width: `${(100 * Math.abs(share.value)) / most}%`, color: engineColour(share.engine) });
    return bar;
  });
  const lines = shares.map((share) =>
    make(
      "li",
      {},
      make("span", {}, dot(engineColour(share.engine)), `${share.engine}: ${share.reason}`),
      make("data", {}, signed(share.value)),
    ),
  );
  const echo = chosen && shares.length === 1 && shares[0].reason === reason;
  return make(
    "div",
    { className: chosen ? "option chosen" : "option" },
    make("header", {}, make("b", {}, text), make("data", {}, signed(value))),
    chosen &&
      make(
        "p",
        { className: "reason" },
        make("span", {}, reason),
        engine && make("small", {}, dot(engineColour(engine)), engine),
      ),
    shares.some((share) => share.value !== 0) && make("div", { className: "bars" }, ...bars),
    !echo && make("ul", {}, ...lines),
    obstacle && hint(`Not taken: ${obstacle}.`),
  );
}

/** @type {(scene: Scene, answer: Answer) => (HTMLElement | false)[]} */
function describeTurn({ match, index }, { side, calls = [], trace, traced }) {
  const timing = match.sides[side].timings?.find((t) => t.frame === index);
  const rows = calls.map(({ engine, wave, outcome, elapsed, iterations, error }) => {
    const work = outcome !== "ok" ? outcome : iterations ? `${figure(iterations)} iterations` : "";
    const cells = [
      make("td", {}, dot(engineColour(engine)), `${engine} ${wave}`),
      make("td", {}, work),
      make("td", {}, `${elapsed.toFixed(2)} ms`),
    ];
    return make("tr", { className: outcome === "ok" ? "" : "alarm", title: error ?? "" }, ...cells);
  });
  const jaeger = { href: `${match.jaeger}/trace/${encodeURIComponent(trace)}`, target: "_blank", rel: "noreferrer" };
  const request = { href: `request/${index}/${side}`, download: `turn-${match.turns[index]}.json`, title: "For turnmesh decide" };
  return [
    make(
      "h2",
      {},
      "This turn",
      make("small", {}, `${timing?.elapsed.toFixed(2)} of ${timing?.deadline} ms${timing?.degraded ? ", degraded" : ""}`),
    ),
    make("table", {}, ...rows),
    make(
      "p",
      { className: "links" },
      traced
        ? make("a", jaeger, "Trace in Jaeger")
        : make("span", { title: "Set OTEL_EXPORTER_OTLP_ENDPOINT while playing" }, "Not traced"),
      !standalone && make("a", request, "Save the request"),
    ),
  ];
}

// What is being watched, and the loop that loads and draws it.

import { Board } from "#board";
import { Charts } from "#charts";
import { fetchDetail, fetchFrame, hasDetail, peekDetail, peekFrame } from "#data";
import { byId, clamp, fill, make } from "#dom";
import { graph } from "#graph";
import { hexes, squares } from "#grid";
import { layers } from "#overlays";
import { buildLegend, showPanel, sideName } from "#panel";

/** @import { Frame, Match, Scene } from "./types.js" */

/** How long play waits for a turn's overlays before it goes on without them, in milliseconds. */
const patience = 250;
/** While turns are sought faster than this, in milliseconds, none's overlays are loaded. */
const scrubbing = 90;

export class Player {
  index = 0;
  /** How far play has gone towards the next frame, from 0 to 1. */
  progress = 0;
  playing = false;
  /** In frames a second. */
  speed = 1;
  layers = new Set(["orders", "engagements"]);
  heat = "";
  /** The selected unit's id. @type {number | undefined} */
  unit;

  /** @type {Scene | undefined} */
  #shown;
  /** Where units act one at a time, the one to act is explained until the watcher chooses a side or a unit. */
  #following = true;
  #scheduled = false;
  #loadingDetail = false;
  #tickedAt = 0;
  #soughtAt = -Infinity;
  #restTimer = 0;
  #addressTimer = 0;
  /** @type {Map<string, string>} */
  #failures = new Map();

  /** @param {Match} match */
  constructor(match) {
    this.match = match;
    this.geometry = { squares, hexes, graph }[match.board.shape](match.board);
    this.focus = Math.max(
      0,
      match.sides.findIndex((side) => side.timings),
    );
    this.fogged = match.fog && !match.refereed;
    this.board = new Board(match, this.geometry, { moved: () => this.refresh(), picked: (unit) => this.select(unit) });
    this.charts = new Charts(match, (index) => this.pauseAt(index));
  }

  /** @param {number} index */
  pauseAt(index) {
    clearTimeout(this.#restTimer);
    const rest = () => {
      this.#restTimer = 0;
      this.refresh();
    };
    this.#restTimer = performance.now() - this.#soughtAt < scrubbing ? window.setTimeout(rest, scrubbing) : 0;
    this.#soughtAt = performance.now();
    Object.assign(this, { index: clamp(index, 0, this.match.turns.length - 1), progress: 0, playing: false });
    this.refresh();
  }

  togglePlay() {
    const playing = !this.playing;
    this.pauseAt(playing && this.index === this.match.turns.length - 1 ? 0 : this.index);
    this.playing = playing;
    this.#tickedAt = performance.now();
  }

  /** @param {boolean} fogged */
  setFog(fogged) {
    if (this.match.fog && this.match.refereed) this.fogged = fogged;
    this.refresh();
  }

  /** @param {number} side */
  setFocus(side) {
    this.#following = false;
    if (side !== this.focus && this.match.refereed && this.match.sides[side])
      Object.assign(this, { focus: side, unit: undefined });
    this.refresh();
  }

  /** @param {string} name */
  toggleLayer(name) {
    if (!this.layers.delete(name)) this.layers.add(name);
    this.refresh();
  }

  /** @param {string} name */
  showHeat(name) {
    this.heat = name;
    this.layers.add("influence");
    this.refresh();
  }

  /**
   * Selects a unit of the frame on show, or none, and turns to its side's thinking.
   * @param {number} index
   */
  select(index) {
    const unit = this.#shown?.frame.units[index];
    if (unit && !this.fogged && this.match.sides[unit.side].timings) this.setFocus(unit.side);
    this.unit = unit?.id;
    this.#following = !unit;
    this.refresh();
  }

  /** @param {number} by */
  selectNext(by) {
    const units = this.#shown?.frame.units ?? [];
    const own = units.filter(({ side }) => side === this.focus);
    const at = own.findIndex(({ id }) => id === this.unit);
    const next = at < 0 ? (own.find(({ active }) => active) ?? own[0]) : own.at((at + by) % own.length);
    if (!next) return;
    this.select(units.indexOf(next));
    this.board.reveal(next.cell);
  }

  /** Draws again, once, before the screen's next frame. */
  refresh() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      if (this.playing) this.#advance();
      const frame = peekFrame(this.match, this.index);
      if (frame) this.#show(frame);
      else fetchFrame(this.match, this.index).then(() => this.refresh(), showFailure);
      if (this.playing) this.refresh();
    });
  }

  #advance() {
    const [now, last] = [performance.now(), this.match.turns.length - 1];
    const ahead = Math.min(this.progress + (Math.min(now - this.#tickedAt, 100) * this.speed) / 1000, last - this.index);
    const to = this.index + Math.floor(ahead);
    const next = Math.min(Math.max(to, this.index + 1), last);
    fetchFrame(this.match, Math.min(next + this.match.chunk / 2, last)).catch(showFailure);
    const waiting = this.speed <= 30 && !this.#loadDetail(next) && to > this.index && now - this.#tickedAt < patience;
    if (waiting) return;
    Object.assign(this, { index: to, progress: ahead % 1, playing: to < last });
    this.#tickedAt = now;
  }

  /**
   * Reports whether a frame's detail is here or not needed, and if not starts to load it. Only one loads
   * at a time, so that scrubbing leaves no queue of turns that nobody is looking at.
   * @param {number} index
   */
  #loadDetail(index) {
    const { focus } = this;
    const wanted = this.fogged || this.unit !== undefined || this.layers.size > (this.layers.has("orders") ? 1 : 0);
    if (!wanted || this.#lack(index) || peekDetail(index, focus)) return true;
    if (!this.#loadingDetail && !this.#restTimer) {
      this.#loadingDetail = true;
      fetchDetail(index, focus)
        .catch((error) => this.#failures.set(`${index} ${focus}`, error.message))
        .then(() => {
          this.#loadingDetail = false;
          this.refresh();
        });
    }
    return false;
  }

  /**
   * Says why a frame has no detail, if it has none.
   * @param {number} index
   */
  #lack(index) {
    const { timings } = this.match.sides[this.focus];
    if (!timings) return "This player's thinking was not recorded.";
    if (!timings.some((t) => t.frame === index)) return "This side gave no orders here.";
    if (!hasDetail(index, this.focus)) return "This file leaves out this turn's overlays and runners-up.";
    return this.#failures.get(`${index} ${this.focus}`) ?? "";
  }

  /** @param {Frame} frame */
  #show(frame) {
    const active = frame.units.find((unit) => unit.active && this.match.sides[unit.side].timings);
    if (this.#following && !this.fogged) Object.assign(this, { focus: active?.side ?? this.focus, unit: active?.id });
    const { match, geometry, index, focus, heat } = this;
    const settled = this.playing || this.#loadDetail(index);
    const smooth = this.playing && this.speed <= 12;
    /** @type {Scene} */
    const scene = {
      ...{ match, geometry, index, frame, focus, heat, layers: this.layers },
      next: smooth ? peekFrame(match, index + 1) : undefined,
      progress: smooth ? clamp(2 * this.progress - 1, 0, 1) : 0, // first the orders, then the moves
      seen: this.fogged ? this.#look(frame) : undefined,
      detail: peekDetail(index, focus),
      lack: this.#lack(index),
      selected: frame.units.findIndex(({ id }) => id === this.unit),
    };
    if (scene.seen && !scene.seen[frame.units[scene.selected]?.cell]) scene.selected = -1;
    const before = this.#shown;
    this.#shown = scene;
    this.charts.show(index, focus);
    this.#showControls(scene);
    if (!before) buildLegend(scene);
    if (
      !before ||
      /** @type {const} */ (["index", "focus", "selected", "detail", "lack"]).some((key) => before[key] !== scene[key])
    ) {
      showPanel(scene);
      this.#showNote(scene);
    }
    this.board.draw(scene);
    document.body.ariaBusy = String(!settled);
  }

  /** @param {Frame} frame */
  #look({ units, seen: bySide }) {
    const seen = new Uint8Array(this.match.board.width * this.match.board.height);
    const eyes = (/** @type {number} */ side) => this.match.eyes?.[side] ?? side;
    if (bySide) {
      for (let cell = 0; cell < seen.length; cell++) seen[cell] = (bySide[this.focus][cell >> 3] >> (cell & 7)) & 1;
    } else {
      for (const unit of units) {
        if (eyes(unit.side) === eyes(this.focus)) this.geometry.look(seen, unit.cell, this.match.unitTypes[unit.type]);
      }
    }
    if (!this.match.refereed) for (const unit of units) seen[unit.cell] = 1; // whatever the game showed
    return seen;
  }

  /** @param {Scene} scene */
  #showControls({ match, index, detail }) {
    const last = match.turns.length - 1;
    byId("scrub", HTMLInputElement).valueAsNumber = index;
    const ended = match.ending !== "" && last > 0; // then the last frame is no turn, only what the last one left
    const count = match.turns[ended ? last - 1 : last];
    const now =
      ended && index === last
        ? ["After ", make("b", {}, String(count))]
        : [make("b", {}, String(match.turns[index])), ` of ${count}`];
    fill(byId("turn"), ...now);
    Object.assign(byId("play"), { ariaLabel: this.playing ? "Pause" : "Play", className: this.playing ? "playing" : "" });
    byId("whole").ariaPressed = String(!this.fogged);
    byId("fogged").ariaPressed = String(this.fogged);
    for (const box of byId("layers").querySelectorAll("input")) {
      box.checked = this.layers.has(box.name);
      const empty = detail
        ? layers.find(({ name }) => name === box.name)?.of?.(detail).length === 0
        : !match.sides[this.focus].timings;
      box.parentElement?.classList.toggle("empty", empty);
    }
    fill(byId("result"), index === last && result(match));
    const heat = byId("heat", HTMLSelectElement);
    for (const { name } of detail?.heat ?? []) {
      if (![...heat.options].some((option) => option.value === name)) heat.add(new Option(name, name, false, name === this.heat));
    }
    heat.hidden = heat.length === 0 || !this.layers.has("influence");
    clearTimeout(this.#addressTimer);
    this.#addressTimer = window.setTimeout(() => history.replaceState(null, "", `#${this.#address()}`), 300);
  }

  /** @param {Scene} scene */
  #showNote({ match, index, focus, detail, lack }) {
    const kept = hasDetail(index, focus) ? [] : (match.sides[focus].timings ?? []).filter((t) => hasDetail(t.frame, focus));
    const nearest = kept.map((t) => t.frame).sort((a, b) => Math.abs(a - index) - Math.abs(b - index))[0];
    const jump =
      nearest !== undefined && make("button", { onclick: () => this.pauseAt(nearest) }, `Turn ${match.turns[nearest]} has them`);
    const unrepeated =
      "The turn did not play the same way again, as can happen in another release. This is what was recorded: no influence or routes.";
    fill(byId("note"), lack, jump, detail && !detail.repeated && unrepeated);
  }

  /** What is on show, as the part of the page's address after the #. */
  #address() {
    const address = new URLSearchParams({ turn: String(this.match.turns[this.index]), side: String(this.focus) });
    if (this.fogged) address.set("fog", "1");
    if (this.unit !== undefined && !this.#following) address.set("unit", String(this.unit));
    return `${address}&show=${[...this.layers].join()}`;
  }

  /** Goes to what the page's address names. */
  followAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    this.setFocus(Number(address.get("side") ?? this.focus));
    this.setFog(address.has("fog"));
    this.unit = address.has("unit") ? Number(address.get("unit")) : undefined;
    this.#following = this.unit === undefined;
    if (address.has("show")) this.layers = new Set(address.get("show")?.split(",").filter(Boolean));
    const index = this.match.turns.findIndex((turn) => turn >= Number(address.get("turn")));
    this.pauseAt(index < 0 ? Infinity : index);
  }
}

/** @param {Match} match */
function result(match) {
  const { ranks = [], teams, ending, damage } = match;
  if (damage) return `The replay ends here: ${damage}.`;
  const winners = match.sides.flatMap((_, side) => (ranks[side] === 0 ? [side] : []));
  if (winners.length === 0) return "The recording ends here.";
  const drawn = new Set(winners.map((side) => teams?.[side] ?? side)).size > 1;
  const names = winners.map((side) => `${sideName(match, side)} (side ${side})`).join(" and ");
  return `${drawn ? "A draw" : `${names} won`}${ending && `: ${ending}`}.`;
}

/** @param {Error} error */
export function showFailure(error) {
  fill(byId("result"), `The replay cannot be loaded: ${error.message}`);
}

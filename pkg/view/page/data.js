// Loads the replay's parts: from the page itself if it was written as one file, or else from its server.

/** @import { Detail, Frame, Group, Match, Option, Table } from "./types.js" */

/** @type {Map<string, Element>} */
const embedded = new Map([...document.querySelectorAll("[data-part]")].map((e) => [e.getAttribute("data-part") ?? "", e]));

export const standalone = embedded.size > 0;

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

/** @param {string} path */
async function load(path) {
  if (standalone) {
    const zipped = new Blob([bytesOf(embedded.get(path)?.textContent ?? "")]);
    return new Response(zipped.stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }
  const response = await fetch(path).catch(() => Promise.reject(new Error("turnmesh view is no longer running")));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @returns {Promise<Match>} */
export const loadMatch = () => load("match");

/**
 * @template {string} Name
 * @param {Table} table
 * @param {Name[]} names
 */
function unfold([count, ...columns], ...names) {
  const rows = Array.from({ length: count }, () => /** @type {Record<Name, number>} */ ({}));
  names.forEach((name, c) => {
    const steps = columns[c] ?? [];
    for (let row = 0, value = 0; row < count; row++) {
      value = (value + (steps[row] ?? 0)) | 0;
      rows[row][name] = value;
    }
  });
  return rows;
}

const pieceColumns = /** @type {const} */ (["id", "side", "type", "cell", "count", "health"]);

/** @param {Table} table */
const unitsOf = (table) => unfold(table, ...pieceColumns, "toward", "landsIn", "active", "extraHealth");

/** @param {Table} table */
const sitesOf = (table) => unfold(table, "type", "side", "cell", "size");

/** Keeps what was loaded most recently. @template T */
class Cache {
  /** @type {Map<string, { coming: Promise<void>, value?: T }>} */
  #entries = new Map();

  /**
   * @param {number} size
   * @param {(raw: unknown) => T} read
   */
  constructor(size, read) {
    this.size = size;
    this.read = read;
  }

  /** @param {string} path */
  peek(path) {
    return this.#entries.get(path)?.value;
  }

  /** @param {string} path */
  fetch(path) {
    const known = this.#entries.get(path);
    if (known) return known.coming;
    /** @type {{ coming: Promise<void>, value?: T }} */
    const entry = {
      coming: load(path).then((raw) => {
        entry.value = this.read(raw);
      }),
    };
    this.#entries.set(path, entry);
    if (this.#entries.size > this.size) this.#entries.delete([...this.#entries.keys()][0]);
    return entry.coming;
  }
}

/**
 * @typedef {Record<"units" | "fallen" | "sites" | "sides", Table> & { seen?: string[], answers?: FoldedAnswer[] }} FoldedFrame
 * @typedef {Omit<Frame["answers"][0], "orders" | "actions"> & Record<"orders" | "actions", Table>} FoldedAnswer
 * @typedef {{ frames: FoldedFrame[], phrases: string[] }} Chunk
 * @typedef {"options" | "shares" | "errands" | "routes" | "squads" | "engagements" | "threats" | "ghosts" | "ghostSites"} DetailTable
 * @typedef {Record<DetailTable, Table> & { repeated: boolean, phrases: string[], heat?: { name: string, levels: string }[] }} FoldedDetail
 */

const keptChunks = 256;
const chunks = new Cache(keptChunks, (raw) => /** @type {Chunk} */ (raw));
const details = new Cache(64, (raw) => unfoldDetail(/** @type {FoldedDetail} */ (raw)));

/** @type {Map<number, Frame>} */
const unfolded = new Map();

/** @type {(match: Match, index: number) => string} */
const chunkPath = (match, index) => `frames/${Math.floor(index / match.chunk)}`;

/** @type {(match: Match, index: number) => Promise<void>} */
export const fetchFrame = (match, index) => chunks.fetch(chunkPath(match, index));

/**
 * Loads frames ahead of need, so that scrubbing never waits.
 * @param {Match} match
 */
export async function prefetch(match) {
  for (let index = 0; index < Math.min(match.turns.length, (keptChunks / 2) * match.chunk); index += match.chunk) {
    await fetchFrame(match, index);
  }
}

/**
 * Gives a frame if it has been loaded.
 * @param {Match} match
 * @param {number} index
 */
export function peekFrame(match, index) {
  const chunk = chunks.peek(chunkPath(match, index));
  const folded = chunk?.frames[index % match.chunk];
  if (folded && !unfolded.has(index)) {
    if (unfolded.size > 8) unfolded.clear();
    unfolded.set(index, unfoldFrame(folded, chunk.phrases));
  }
  return unfolded.get(index);
}

/** @type {(frame: FoldedFrame, phrases: string[]) => Frame} */
const unfoldFrame = (frame, phrases) => ({
  units: unitsOf(frame.units),
  fallen: unitsOf(frame.fallen),
  sites: sitesOf(frame.sites),
  sides: unfold(frame.sides, "money", "score", "kills"),
  seen: frame.seen?.map(bytesOf),
  answers: (frame.answers ?? []).map((answer) => ({
    ...answer,
    actions: unfold(answer.actions, "unit", "kind", "offset", "count"),
    orders: unfold(answer.orders, "unit", "text", "engine", "reason", "gain").map((o) => ({
      unit: o.unit,
      text: phrases[o.text],
      engine: phrases[o.engine],
      reason: phrases[o.reason],
      gain: o.gain / 1000,
    })),
  })),
});

/** @type {(index: number, side: number) => boolean} */
export const hasDetail = (index, side) => !standalone || embedded.has(`detail/${index}/${side}`);

/** @type {(index: number, side: number) => Promise<void>} */
export const fetchDetail = (index, side) => details.fetch(`detail/${index}/${side}`);

/** @type {(index: number, side: number) => Detail | undefined} */
export const peekDetail = (index, side) => details.peek(`detail/${index}/${side}`);

/**
 * @param {FoldedDetail} detail
 * @returns {Detail}
 */
function unfoldDetail(detail) {
  const { phrases } = detail;
  const cells = unfold(detail.routes, "cell").map((row) => row.cell);
  let used = 0;
  return {
    repeated: detail.repeated,
    options: unfoldOptions(detail),
    heat: (detail.heat ?? []).map(({ name, levels }) => ({ name, levels: bytesOf(levels) })),
    errands: unfold(detail.errands, "unit", "goal", "reason", "steps").map(({ unit, goal, reason, steps }) => {
      used += steps;
      return { unit, goal, reason: phrases[reason], route: cells.slice(used - steps, used) };
    }),
    squads: unfoldGroups(detail.squads),
    engagements: unfoldGroups(detail.engagements),
    threats: unfold(detail.threats, "cell").map((row) => row.cell),
    ghosts: unfold(detail.ghosts, ...pieceColumns),
    ghostSites: sitesOf(detail.ghostSites),
  };
}

/** @param {FoldedDetail} detail */
function unfoldOptions({ options, shares, phrases }) {
  const all = unfold(shares, "engine", "reason", "value");
  /** @type {Map<number, Option[]>} */
  const byUnit = new Map();
  let used = 0;
  for (const o of unfold(options, "unit", "text", "engine", "reason", "obstacle", "shares")) {
    const own = all.slice(used, used + o.shares);
    used += o.shares;
    const option = {
      text: phrases[o.text],
      engine: phrases[o.engine],
      reason: phrases[o.reason],
      obstacle: phrases[o.obstacle],
      value: own.reduce((sum, share) => sum + share.value, 0) / 1000,
      shares: own.map((share) => ({ engine: phrases[share.engine], reason: phrases[share.reason], value: share.value / 1000 })),
    };
    byUnit.set(o.unit, [...(byUnit.get(o.unit) ?? []), option]);
  }
  return byUnit;
}

/** @param {Table} table */
function unfoldGroups(table) {
  /** @type {Group[]} */
  const groups = [];
  for (const { group, unit, odds } of unfold(table, "group", "unit", "odds")) {
    groups[group] ??= { units: [], odds: odds / 1000 };
    groups[group].units.push(unit);
  }
  return groups.filter(Boolean);
}

// Draws a match. Names come from the game file, so they only ever become text.

/** @import { Choice, Order, Place, Saved, State, Unit } from "./types.js" */
/** @typedef {{ select(place: Place): void, choose(choice: Choice): void }} Hands */

const sideHues = [215, 5, 130, 285, 40, 180];
/** @type {Map<string, string>} Other terrain gets a colour from its name. */
const grounds = new Map([
  ["plain", "#cfe3ae"],
  ["open", "#e9e6d8"],
  ["road", "#e8dfc6"],
  ["wood", "#8dbb82"],
  ["hill", "#c4a97f"],
  ["river", "#9cc9e8"],
  ["streets", "#d5d5d5"],
  ["wall", "#77736c"],
]);

/** @param {string} id */
export const element = (id) => /** @type {HTMLButtonElement} */ (document.getElementById(id));

/** @type {(tag: string, className: string, textContent?: string) => HTMLElement} */
const make = (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent });

/** @param {Place | undefined} place */
const at = (place) => (/** @type {Place} */ other) => other.x === place?.x && other.y === place?.y;

/** @param {number | undefined} side */
const sideColour = (side) => (side === undefined ? "#555" : `hsl(${sideHues[side % sideHues.length]} 70% 38%)`);

/** @param {string} name */
const groundColour = (name) =>
  grounds.get(name) ?? `hsl(${[...name].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 360, 0)} 35% 78%)`;

/** A game with one unit type leaves it out. @type {(state: State, unit: Unit) => string} */
const typeOf = (state, unit) => unit.type || Object.keys(state.health)[0];

/** @type {(state: State, side: number | undefined) => string} */
function whose(state, side) {
  if (side === undefined) return "neutral";
  if (side === state.seat) return "your";
  return `${state.allies?.includes(side) ? "allied " : ""}side ${side}'s`;
}

/** @type {(state: State, selected: Place | undefined, match: Saved, hands: Hands) => void} */
export function draw(state, selected, match, hands) {
  const { seen, result, ask } = state;
  const cells = state.terrain.map((_, i) => drawCell(state, i, selected, hands));
  const board = element("board");
  const focused = [...board.children].indexOf(/** @type {Element} */ (document.activeElement));
  const half = state.stagger ? 0.5 : 0;
  board.style.setProperty("--columns", String(state.width + half));
  board.style.setProperty("--rows", String(cells.length / state.width + half));
  board.replaceChildren(...cells);
  cells[focused]?.focus();

  element("name").textContent = state.name || "turnmesh";
  element("status").textContent = result
    ? `You ${result.outcome}: ${result.ending}.`
    : `Turn ${seen.turn}: ${ask ? "the mesh is thinking" : "your move"}`;
  element("holdings").textContent = `Money: ${seen.sides.find(({ side }) => side === state.seat)?.money ?? 0}`;
  const own = state.levels.includes(state.doctrine) ? [] : [new Option(state.doctrine, "")];
  element("level").replaceChildren(...own, ...state.levels.map((level) => new Option(level)));
  element("level").value = match.level || (own.length ? "" : state.doctrine);
  element("end").disabled = Boolean(result || ask);
  element("undo").disabled = match.moves.at(-1)?.end ?? true;
  element("selection").textContent =
    (selected && cells[selected.y * state.width + selected.x]?.title) ?? "Pick one of your units, or a site that builds";
  element("choices").replaceChildren(
    ...state.choices
      .filter(({ kind }) => kind !== "move")
      .map((choice) => Object.assign(make("button", choice.kind, choice.text), { onclick: () => hands.choose(choice) })),
  );
  element("log").replaceChildren(...match.log.map((line) => make("li", "", line)));
}

/** @type {(state: State, index: number, selected: Place | undefined, hands: Hands) => HTMLElement} */
function drawCell(state, index, selected, hands) {
  const place = { x: index % state.width, y: Math.floor(index / state.width) };
  const [unit, site] = [state.seen.units.find(at(place)), state.seen.sites.find(at(place))];
  const choice = state.choices.find((c) => (c.kind === "move" || c.kind === "strike") && at(place)(c.at));
  const cell = make("button", "cell");
  const words = [state.terrain[index]];
  if (site) {
    const label = make("span", "site", (site.type || "site") + (site.progress ? ` ${site.progress}` : ""));
    label.style.background = sideColour(site.side);
    cell.append(label);
    words.unshift(`${whose(state, site.side)} ${label.textContent}`);
  }
  if (unit) {
    const type = typeOf(state, unit);
    const health = unit.health || state.health[type];
    const piece = make("span", unit.acted && unit.side === state.seat ? "unit spent" : "unit", `${type}\n${health}`);
    piece.style.background = sideColour(unit.side);
    cell.append(piece);
    words.unshift(`${whose(state, unit.side)} ${type}, health ${health}`);
  }
  cell.title = cell.ariaLabel = `${place.x},${place.y}: ${words.join(" on ")}${choice ? `. ${choice.text}` : ""}`;
  cell.classList.toggle("fogged", state.fogged[index]);
  cell.classList.toggle("selected", at(selected)(place));
  if (choice) cell.classList.add(choice.kind);
  cell.onclick = () => (choice ? hands.choose(choice) : hands.select(place));

  // Hexes are drawn as bricks, which have the same neighbours.
  /** @type {(way: string, odd: number) => number} */
  const shift = (way, odd) => (state.stagger?.endsWith(way) ? (odd % 2) / 2 : 0);
  cell.style.setProperty("--x", String(place.x + shift("RIGHT", place.y) + shift("LEFT", place.y + 1)));
  cell.style.setProperty("--y", String(place.y + shift("DOWN", place.x) + shift("UP", place.x + 1)));
  cell.style.background = groundColour(state.terrain[index]);
  return cell;
}

/** Puts the mesh's orders into words, but for those given out of sight. @type {(state: State, orders: Order[]) => string[]} */
export function narrate(state, orders) {
  /** @param {number | undefined} id */
  const name = (id) => {
    const unit = state.seen.units.find((u) => u.id === id);
    return unit ? typeOf(state, unit) : "site";
  };
  /** @param {Place} place */
  const inView = ({ x, y }) => !state.fogged[y * state.width + x];
  /** @param {number | undefined} id */
  const side = (id) => state.seen.units.find((u) => u.id === id)?.side;
  /** @param {number | undefined} id */
  const ours = (id) => [state.seat, ...(state.allies ?? [])].some((s) => s === side(id));
  return orders.filter(inView).map((order) => {
    /** @param {number} id */
    const isFoe = (id) => side(id) !== side(order.unit) && !(ours(id) && ours(order.unit));
    const deeds = order.actions.map(({ move, strike, build }) => {
      if (move) return inView(move) ? `moves to ${move.x},${move.y}` : "moves away";
      if (strike) return `${isFoe(strike.target) ? "strikes" : "heals"} ${name(strike.target)}`;
      return build ? `builds ${build.type}` : "captures";
    });
    return `${name(order.unit)} at ${order.x},${order.y} ${deeds.join(" and ") || "holds"} (${order.reason})`;
  });
}

// A person's match against the mesh. The page knows no rule: POST /state referees, and lists the legal orders.

import { draw, element, narrate } from "./draw.js";

/** @import { Choice, Place, Saved, State } from "./types.js" */

/** @type {(game: number, level?: string) => Saved} */
const newGame = (game, level) => ({ game, moves: [], memory: {}, log: [], level });

/** @type {Saved} */
let match = JSON.parse(sessionStorage.getItem("match") ?? "null") ?? newGame(0);
/** @type {Place | undefined} */
let selected;

/** @type {(url: string, body: object) => Promise<any>} */
async function post(url, body) {
  const response = await fetch(url, { method: "POST", body: JSON.stringify(body) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.message);
  return reply;
}

/**
 * All that a web game needs of the mesh: one POST a turn, with the memory from the last.
 * @param {NonNullable<State["ask"]>} ask
 */
async function askMesh({ url, side, request }) {
  const { answer, memory } = await post(url, { ...request, memory: match.memory[side] });
  match.memory[side] = memory;
  return answer.orders;
}

/** Shows the match, and lets the mesh play until it is the person's turn. */
async function advance() {
  for (;;) {
    /** @type {State} */
    const state = await post("state", { game: match.game, moves: match.moves, select: selected, level: match.level });
    sessionStorage.setItem("match", JSON.stringify(match));
    draw(state, selected, match, { select: (place) => act(() => (selected = place)), choose });
    if (!state.ask) return;
    const orders = await askMesh(state.ask);
    match.moves.push({ orders, end: true });
    match.log.push(...narrate(state, orders));
  }
}

/** Makes one change, unless another is under way. @param {() => void} change */
async function act(change) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  let problem = "";
  try {
    change();
    await advance();
  } catch (error) {
    problem = `${error}. Is turnmesh challenge still running, with the same game?`;
  }
  element("error").textContent = problem;
  element("retry").hidden = !problem;
  document.body.ariaBusy = "false";
}

/** @param {Choice} choice */
function choose({ kind, at, order }) {
  act(() => {
    match.moves.push({ orders: [order], end: false });
    selected = kind === "move" ? at : undefined;
  });
}

const commands = {
  end() {
    match.moves.push({ orders: [], end: true });
    match.log = [];
  },
  undo: () => match.moves.pop(),
  restart: () => (match = newGame(match.game + 1, match.level)),
  retry() {},
};
for (const [id, command] of Object.entries(commands)) {
  element(id).onclick = () =>
    act(() => {
      selected = undefined;
      command();
    });
}
element("level").onchange = () => act(() => (match.level = element("level").value));
act(() => {});

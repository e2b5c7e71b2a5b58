// Ties buttons and keys to the player.

import { byId, fill, make } from "#dom";
import { layers } from "#overlays";
import { buildSides, dot } from "#panel";

/** @import { Player } from "#player" */

/** @param {Player} player */
export function buildControls(player) {
  const { match, board } = player;
  const [speed, help] = [byId("speed", HTMLSelectElement), byId("help", HTMLDialogElement)];
  /** @param {number} by */
  const step = (by) => player.pauseAt(player.index + by);
  /** @param {number} by */
  const changeSpeed = (by) => {
    if (speed.options[speed.selectedIndex + by]) speed.selectedIndex += by;
    player.speed = Number(speed.value);
  };
  const buttons = {
    play: () => player.togglePlay(),
    first: () => player.pauseAt(0),
    back: () => step(-1),
    forward: () => step(1),
    last: () => player.pauseAt(Infinity),
    "zoom-in": () => board.zoomBy(1.5),
    "zoom-out": () => board.zoomBy(1 / 1.5),
    fit: () => board.zoomBy(1 / board.zoom),
    whole: () => player.setFog(false),
    fogged: () => player.setFog(true),
    keys: () => help.showModal(),
  };
  for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;

  const scrub = Object.assign(byId("scrub", HTMLInputElement), { max: String(match.turns.length - 1) });
  scrub.oninput = () => player.pauseAt(scrub.valueAsNumber);
  speed.value = match.turns.length > 300 ? "12" : "3";
  speed.onchange = () => changeSpeed(0);
  changeSpeed(0);
  const heat = byId("heat", HTMLSelectElement);
  heat.onchange = () => player.showHeat(heat.value);
  byId("views").hidden = !match.fog || !match.refereed;
  buildSides(match, (side) => player.setFocus(side));
  const switches = layers.map(({ name, label, colour }, i) => {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", name });
    box.onchange = () => player.toggleLayer(name);
    return make("label", { title: `Key ${i + 1}` }, box, dot(colour), label);
  });
  fill(byId("layers"), ...switches);

  const pan = 80;
  /** @type {Record<string, (shift: boolean) => void>} */
  const keys = {
    " ": buttons.play,
    arrowleft: (shift) => step(shift ? -10 : -1),
    arrowright: (shift) => step(shift ? 10 : 1),
    home: buttons.first,
    end: buttons.last,
    "[": () => changeSpeed(-1),
    "]": () => changeSpeed(1),
    "+": buttons["zoom-in"],
    "=": buttons["zoom-in"],
    "-": buttons["zoom-out"],
    0: buttons.fit,
    w: () => board.panBy(0, -pan),
    a: () => board.panBy(-pan, 0),
    s: () => board.panBy(0, pan),
    d: () => board.panBy(pan, 0),
    f: () => player.setFog(!player.fogged),
    v: () => player.setFocus((player.focus + 1) % match.sides.length),
    n: (shift) => player.selectNext(shift ? -1 : 1),
    escape: () => player.select(-1),
    "?": buttons.keys,
    ...Object.fromEntries(layers.map(({ name }, i) => [i + 1, () => player.toggleLayer(name)])),
  };
  document.onkeydown = (event) => {
    const action = keys[event.key.toLowerCase()];
    const pressesControl = event.key === " " && document.activeElement?.matches("button, select, [type=checkbox]");
    if (!action || pressesControl || help.open || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event.shiftKey);
  };
  // A control that the mouse used gives the keys back, so that the space bar plays.
  document.onclick = ({ detail }) => {
    const control = document.activeElement;
    if (detail > 0 && (control instanceof HTMLButtonElement || control instanceof HTMLInputElement)) control.blur();
  };
}

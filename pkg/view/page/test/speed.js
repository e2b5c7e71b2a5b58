// Times the page on a replay: node test/speed.js REPLAY.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { binary, launch } from "./tools.js";

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
const start = performance.now();
const server = spawn(binary, ["view", process.argv[2]], { stdio: ["ignore", "pipe", "inherit"] });
try {
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  await page.goto(/http\S+/.exec(String(line))?.[0] ?? "");
  await page.waitForSelector("body[aria-busy=false]");
  console.log(`from the command to the first turn drawn: ${Math.round(performance.now() - start)} ms`);
  await page.waitForLoadState("networkidle");
  for (const view of ["whole board", "side's view"]) {
    const times = await page.evaluate(scrub);
    const at = (/** @type {number} */ share) => times.sort((a, b) => a - b)[Math.floor(share * times.length)].toFixed(1);
    console.log(`scrubbing, ${view}: ${at(0.5)} ms a step at the median, ${at(0.95)} ms at the 95th percentile`);
    await page.keyboard.press("f");
  }
} finally {
  server.kill();
  await browser.close();
}

/** Drags the slider across the match, and gives the time until each of its steps was on the screen. */
async function scrub() {
  const slider = /** @type {HTMLInputElement} */ (document.getElementById("scrub"));
  const times = [];
  for (let step = 1; step <= 200; step++) {
    const [before, shown] = [performance.now(), document.getElementById("turn")?.textContent];
    slider.valueAsNumber = step % 200 === 0 ? 0 : Math.round((step * Number(slider.max)) / 200);
    slider.dispatchEvent(new Event("input"));
    do await new Promise(requestAnimationFrame);
    while (document.getElementById("turn")?.textContent === shown && performance.now() - before < 1000);
    times.push(performance.now() - before);
  }
  return times;
}

// Plays in Chromium. TURNMESH names the binary, and CHROMIUM the browser if it is not on the PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** @import { AddressInfo } from "node:net" */
/** @import { TestContext } from "node:test" */

const binary = resolve(process.env.TURNMESH ?? "../bin/turnmesh");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

/** Runs a server, and gives the address that it prints. @type {(t: TestContext, ...words: string[]) => Promise<string>} */
async function start(t, ...words) {
  const server = spawn(binary, words, { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  return `http://${/127\S+\d/.exec(String(line))?.[0] ?? assert.fail("it gave no address")}`;
}

/** @param {TestContext} t @param {string[]} words */
async function challenge(t, ...words) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  const settle = () => page.locator('body[aria-busy="false"]').waitFor();
  await page.goto(await start(t, "challenge", ...words, "--iterations", "20", "--deadline", "1m"));
  await settle();
  /** @param {string} selector */
  const click = async (selector) => {
    await page.click(selector);
    await settle();
  };
  /** @param {string} id */
  const text = (id) => page.locator(`#${id}`).innerText();
  return { page, click, text, settle };
}

/** @param {string} place */
const cell = (place) => `.cell[title^="${place}:"]`;

test("a person plays tactics to the end", async (t) => {
  const { page, click, text, settle } = await challenge(t, "tactics/game.yaml");
  assert.equal(await text("holdings"), "Money: 40");
  await click(cell("2,1"));
  assert.doesNotMatch(await text("choices"), /tank/);
  await click("text=Build sappers for 25");
  assert.equal(await text("holdings"), "Money: 15");
  await click("#undo");
  assert.equal(await text("holdings"), "Money: 40");

  await click(cell("2,3"));
  await click(`${cell("4,4")}.move`);
  await click("#choices >> text=Capture");
  await click("#end");
  assert.equal(await text("status"), "Turn 2: your move");
  assert.match(await text("log"), /builds/);
  await page.reload();
  await settle();
  await click(cell("4,4"));
  await click("#choices >> text=Capture");
  assert.match((await page.getAttribute(cell("4,4"), "title")) ?? "", /your rifles, health 100 on your town/);

  while ((await text("status")).endsWith("your move")) {
    await click("#end");
    assert.equal(await text("error"), "");
  }
  assert.match(await text("status"), /^You lost/);
  await click("#restart");
  assert.equal(await text("status"), "Turn 1: your move");
});

test("the level can change in mid-match, and lasts through a reload and a new game", async (t) => {
  const { page, click, text, settle } = await challenge(t, "tactics/game.yaml", "--doctrine", "easy");
  const askedOf = async () => {
    const [call] = await Promise.all([page.waitForRequest("**/Decide"), click("#end")]);
    assert.equal(await text("error"), "");
    return call.postDataJSON().match.doctrine.base;
  };
  assert.equal(await page.inputValue("#level"), "easy");
  assert.equal(await askedOf(), "easy");
  await page.selectOption("#level", "hard");
  await settle();
  assert.equal(await askedOf(), "hard");
  await page.reload();
  await settle();
  await click("#restart");
  assert.equal(await page.inputValue("#level"), "hard");
});

test("a strike does what was forecast, and names stay text", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "turnmesh-browser-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const game = readFileSync("duel/game.yaml", "utf8").replaceAll("knight", '"<i>é</i>"').replace("SQUARES", "HEXES");
  const units = '[{side: 0, type: archer, x: 0, y: 0}, {side: 1, type: "<i>é</i>", x: 2, y: 0}]';
  writeFileSync(join(folder, "game.yaml"), game.replace(/^start:.*/ms, `start: {units: ${units}}`));
  const { page, click, text } = await challenge(t, join(folder, "game.yaml"));
  await click(cell("0,0"));
  assert.equal(await text("choices"), "Strike <i>é</i>: deal about 3, take 0");
  await click(`${cell("2,0")}.strike`);
  assert.equal(await page.locator(cell("2,0")).innerText(), "<i>é</i>\n9");
});

test("the mesh moves first under fog, and a failed call can be made again", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "turnmesh-browser-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, "game.yaml"),
    readFileSync("tactics/game.yaml", "utf8").replace(/(fog|known_map): false/g, "$1: true"),
  );
  const { page, click, text } = await challenge(t, join(folder, "game.yaml"), "--seat", "1");
  assert.equal(await text("log"), "");
  assert.equal(await page.locator(".unit").count(), 1);
  await page.route("**/Decide", (route) => route.abort(), { times: 1 });
  await click("#end");
  assert.match(await text("error"), /still running/);
  await click("#retry");
  assert.equal(await text("status"), "Turn 2: your move");
});

test("only a page of an allowed origin can call a server", async (t) => {
  const site = createServer((_, response) => response.end("a site")).listen(0, "127.0.0.1");
  t.after(() => site.close());
  await once(site, "listening");
  const { port } = /** @type {AddressInfo} */ (site.address());
  const server = await start(t, "serve", "--sidecar", "--allow-origin", `http://127.0.0.1:${port}`);
  const call = { url: `${server}/turnmesh.v1.GatewayService/Decide`, body: readFileSync("requests/ants.json", "utf8") };
  const page = await browser.newPage();
  t.after(() => page.close());
  for (const [host, want] of Object.entries({ "127.0.0.1": 200, localhost: 0 })) {
    await page.goto(`http://${host}:${port}`);
    // The first type is sent at once, and the second after a preflight.
    for (const type of ["text/plain", "application/json"]) {
      const status = await page.evaluate(
        async ({ url, body, type }) =>
          (await fetch(url, { method: "POST", body, headers: { "Content-Type": type } }).catch(() => null))?.status ?? 0,
        { ...call, type },
      );
      assert.equal(status, want, `${host}, ${type}`);
    }
  }
});

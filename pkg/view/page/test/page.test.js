// Drives the page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { binary, launch } from "./tools.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const folder = mkdtempSync(join(tmpdir(), "turnmesh-page-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} words */
const turnmesh = (...words) => execFileSync(binary, words, { cwd: folder, encoding: "utf8" });

/** @type {(game: string, turns: number) => string} */
function record(game, turns) {
  turnmesh("play", game, "--turns", String(turns), "--iterations", "8", "--deadline", "1m", "--replay", `${game}.replay`);
  return `${game}.replay`;
}

/** @type {(t: TestContext, replay: string) => Promise<string>} */
async function serve(t, replay) {
  const server = spawn(binary, ["view", replay], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  return /http\S+/.exec(String(line))?.[0] ?? assert.fail("turnmesh view gave no address");
}

/**
 * Opens a page. The test fails if it logs an error or asks any other origin for anything.
 * @type {(t: TestContext, address: string) => Promise<Page>}
 */
async function open(t, address) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (!request.url().startsWith(address.split("#")[0]) && !/^(data|blob):/.test(request.url())) faults.push(request.url());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  await settled(page);
  return page;
}

/** @param {Page} page */
async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForSelector("body[aria-busy=false]");
}

/** @type {(page: Page, selector: string) => Promise<string>} */
const text = (page, selector) => settled(page).then(() => page.locator(selector).innerText());

/** @param {Page} page */
const picture = (page) =>
  settled(page).then(() => page.$eval("canvas#board", (c) => /** @type {HTMLCanvasElement} */ (c).toDataURL()));

/**
 * Clicks where side 0's colour fills the board for several pixels around, which only a unit does.
 * @param {Page} page
 */
async function clickAUnit(page) {
  await settled(page);
  const position = await page.$eval("canvas#board", (element) => {
    const canvas = /** @type {HTMLCanvasElement} */ (element);
    const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? new Uint8ClampedArray();
    const pixels = new Uint32Array(data.buffer);
    const block = [0, 1, 2].flatMap((x) => [0, 1, 2].map((y) => x + y * canvas.width));
    const at = pixels.findIndex((_, i) => block.every((offset) => pixels[i + offset] === 0xffe9b456));
    return { x: (at % canvas.width) + 1, y: Math.floor(at / canvas.width) + 1 };
  });
  await page.click("#board", { position });
}

const ants = record("ants", 60);

test("steps, scrubs and plays, by keyboard and mouse", async (t) => {
  const page = await open(t, await serve(t, ants));
  assert.equal(await text(page, "#turn"), "1 of 60");
  const start = await picture(page);
  await page.keyboard.press("Shift+ArrowRight");
  await page.click("#back");
  assert.equal(await text(page, "#turn"), "10 of 60");
  await page.click("#scrub");
  assert.equal(await text(page, "#turn"), "31 of 60");
  assert.notEqual(await picture(page), start);
  await page.click("#strength", { position: { x: 1, y: 5 } });
  assert.equal(await picture(page), start);
  await page.selectOption("#speed", "100");
  await page.click("#play");
  await page.getByText("After 60").waitFor();
  assert.match(await text(page, "#result"), /stopped at the turn cap/);
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
});

test("overlays, fog and zoom change the board, and change it back", async (t) => {
  const page = await open(t, `${await serve(t, ants)}#turn=30`);
  const plain = await picture(page);
  const changes = [
    [() => page.getByLabel("Influence", { exact: true }).check(), () => page.keyboard.press("2")],
    [() => page.keyboard.press("3"), () => page.getByLabel("Goals").uncheck()],
    [() => page.click("#fogged"), () => page.keyboard.press("f")],
    [() => page.keyboard.press("+"), () => page.click("#fit")],
    [() => page.hover("#board").then(() => page.mouse.wheel(0, -200)), () => page.keyboard.press("0")],
  ];
  for (const [change, undo] of changes) {
    await change();
    assert.notEqual(await picture(page), plain, String(change));
    await undo();
    assert.equal(await picture(page), plain, String(undo));
  }
});

test("a click explains a unit, and the turn's request can be decided again", async (t) => {
  const page = await open(t, `${await serve(t, ants)}#turn=30`);
  await clickAUnit(page);
  const chosen = await text(page, ".option.chosen");
  assert.ok((await page.locator(".option:not(.chosen)").count()) > 0, "there are no runners-up");
  const [x, y] = (await text(page, "#unit h3")).match(/\d+/g)?.map(Number) ?? [];
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the request").click()]);
  /** @type {{ x?: number, y?: number, reason: string }[]} */
  const orders = JSON.parse(turnmesh("decide", await download.path())).answer.orders;
  const order = orders.find((o) => (o.x ?? 0) === x && (o.y ?? 0) === y);
  assert.ok(chosen.toLowerCase().includes(order?.reason.toLowerCase() ?? "hold"), `${chosen} does not explain ${order?.reason}`);
});

for (const game of ["conquest", "heroes", "frontier", "launchers"]) {
  test(`${game} shows and explains`, async (t) => {
    const page = await open(
      t,
      `${await serve(t, record(game, 12))}#turn=8&show=orders,influence,goals,squads,engagements,threats`,
    );
    await clickAUnit(page);
    assert.match(await text(page, "#unit h3"), / at /);
    await page.keyboard.press("Escape");
    await settled(page);
    await page.keyboard.press("n");
    assert.match(await text(page, ".option.chosen .reason"), /\w+/);
    assert.equal(await text(page, "#note"), "");
  });
}

test("a side's view and a unit's health are as the rules have them", async (t) => {
  const game = fileURLToPath(new URL("../../testdata/lookout.yaml", import.meta.url));
  turnmesh("play", game, "--turns", "1", "--iterations", "0", "--replay", "lookout.replay");
  const page = await open(t, `${await serve(t, "lookout.replay")}#side=0&fog=1`);
  await page.keyboard.press("n");
  assert.match(await text(page, "#unit"), /Health 10 of 20/);
  const { width = 0, height = 0 } = (await page.locator("#board").boundingBox()) ?? {};
  for (const [x, words] of ["(3, 0)", "(4, 0)", "(5, 0) · floor", "(6, 0) · floor · tower"].entries()) {
    await page.hover("#board", { position: { x: ((x + 3.5) / 13) * width, y: height / 2 } });
    assert.equal(await text(page, "#pointer"), words);
  }
});

test("a wide unit trails the way that its team does", async (t) => {
  const game = fileURLToPath(new URL("../../testdata/allies.yaml", import.meta.url));
  turnmesh("play", game, "--turns", "1", "--iterations", "0", "--replay", "allies.replay");
  const page = await open(t, await serve(t, "allies.replay"));
  const { width = 0, height = 0 } = (await page.locator("#board").boundingBox()) ?? {};
  const covered = [];
  for (const y of [0, 1, 2]) {
    for (const x of [3, 5]) {
      await page.hover("#board", { position: { x: ((x + 0.5) / 9) * width, y: height / 2 + ((y - 1) / 9) * width } });
      if ((await page.$eval("#board", (board) => board.style.cursor)) === "pointer") covered.push(await text(page, "#pointer"));
    }
  }
  assert.deepEqual(covered, ["(3, 0) · open", "(5, 1) · open", "(3, 2) · open"]);
});

test("one file works with no server, and says which turns it explains in full", async (t) => {
  turnmesh("view", ants, "--out", "ants.html", "--turns", "20-25");
  const page = await open(t, `${pathToFileURL(join(folder, "ants.html"))}#turn=40`);
  await clickAUnit(page);
  assert.match(await text(page, ".option.chosen"), /step|hold/i);
  await page.getByText("Turn 25 has them").click();
  await settled(page);
  await page.keyboard.press("n");
  assert.match(await text(page, "#unit"), /runners-up/i);
});

test("names are text, never markup", async (t) => {
  /** @param {string} kind */
  const name = (kind) => `</title></script><img src=x onerror=alert(1)>${kind}`;
  const [west, east] = [name("west"), name("east")];
  const game = {
    rules: {
      name: name("game"),
      topology: { shape: "SHAPE_GRAPH" },
      unit_types: [{ name: name("unit") }],
      site_types: [{ name: name("site") }],
      phases: [
        { transit: {} },
        { send: {} },
        { grow: { site: name("site"), rate: 0.2, base: 1 } },
        { attrit: { kills: 1, per: 5 } },
      ],
    },
    board: { nodes: [west, east], links: [{ from: west, to: east, length: 2 }] },
    start: {
      units: [west, east].map((node, side) => ({ side, node, count: 10 })),
      sites: [west, east].map((node) => ({ node, size: 40 })),
    },
  };
  writeFileSync(join(folder, "odd.json"), JSON.stringify(game));
  const replay = record("odd.json", 3);
  turnmesh("view", replay, "--out", "odd.html");
  for (const address of [await serve(t, replay), String(pathToFileURL(join(folder, "odd.html")))]) {
    const page = await open(t, address);
    await clickAUnit(page);
    assert.equal(await page.title(), `${name("game")} · turnmesh`);
    assert.equal(await text(page, "#game"), name("game"));
    assert.equal(await text(page, "#unit h3"), `10 × ${name("unit")} at ${west}`);
    assert.ok((await text(page, "#legend")).includes(name("site")));
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("a traced turn links to Jaeger", async (t) => {
  const collector = createServer((_, response) => response.end());
  await once(collector.listen(0, "127.0.0.1"), "listening");
  t.after(() => collector.close());
  const { port } = /** @type {import("node:net").AddressInfo} */ (collector.address());
  const env = {
    ...process.env,
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
  };
  await once(spawn(binary, ["play", "--turns", "2", "--replay", "traced.replay"], { cwd: folder, env, stdio: "ignore" }), "exit");
  const page = await open(t, await serve(t, "traced.replay"));
  assert.match(
    (await page.getByText("Trace in Jaeger").getAttribute("href")) ?? "",
    /^http:\/\/localhost:16686\/trace\/[0-9a-f]{32}$/,
  );
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT, saved, testPage } from "./browser.js";

const FORWARD = ["--var", "input-order", "--propagation", "forward"];

/** @type {(page: import("./browser.js").Page) => Promise<number[]>} Queens, candidates and struck candidates. */
const boardCounts = (page) =>
  Promise.all(
    ["text:has-text('♛')", "[data-cell]:not(.pruned *)", ".pruned"].map((what) =>
      page.locator(`#board ${what}`).count(),
    ),
  );

testPage(
  "stepping shows a decision, its pruning, a failure and a backtrack",
  ["trace", "queens", "6", ...FORWARD],
  async (page) => {
    assert.deepEqual(await boardCounts(page), [0, 36, 0]);
    await page.click("#forward");
    assert.equal(await page.innerText("#message"), "Decide: the queen of row 1 is in column 1.");
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.innerText("#message"), "Prune: 10 candidates go.");
    assert.deepEqual(await boardCounts(page), [1, 20, 15]);
    await page.click("#next-failure");
    assert.match(await page.innerText("#message"), /^Fail: nothing is left for the queen of row \d/);
    await page.click("#forward");
    assert.match(await page.innerText("#message"), /^Backtrack 1 level/);
    await page.click("#back");
    assert.match(await page.innerText("#counts"), /1 failure,/);
    await page.click("#next-solution");
    assert.deepEqual(await boardCounts(page), [6, 0, 0]);
    assert.match(await saved(page, "tree"), /r1≠1/);
    assert.match(await saved(page, "board"), /♛/);
    await page.click("#first");
    assert.deepEqual(await boardCounts(page), [0, 36, 0]);
  },
);

testPage(
  "playing runs to the end, and the slider and the tree move about",
  ["trace", "queens", "4", ...FORWARD],
  async (page) => {
    await page.selectOption("#speed", "flat out");
    await page.click("#play");
    await page.waitForSelector("#message.end");
    assert.equal(await page.innerText("#play"), "Play");
    await page.fill("#position", "1");
    assert.match(await page.innerText("#message"), /^Decide/);

    const height = async () => Number(await page.getAttribute("#tree svg", "height"));
    const unfolded = await height();
    const root = await page.locator("#tree svg").evaluate((tree) => {
      const [, x, y] = /^M(\d+) (\d+)/.exec(tree.querySelector("[fill='#1859c4']")?.getAttribute("d") ?? "") ?? [];
      return { x: Number(x), y: Number(y) };
    });
    await page.dblclick("#tree svg", { position: root });
    assert.match(await page.innerText("#message"), /^Start/);
    assert.ok((await height()) < unfolded);
    await page.click("#forward");
    await page.click("#zoom-in");
    assert.ok((await height()) > unfolded);
  },
);

const SUDOKU = ["trace", "sudoku", join(ROOT, "examples/puzzles/sudoku.txt")];
testPage("a Sudoku shows pencil marks, and lists its variables", [...SUDOKU, ...FORWARD], async (page) => {
  assert.ok((await boardCounts(page))[1] > 50);
  await page.check("#all-cells");
  assert.equal(await page.locator("#domains > *").count(), 2 * 81);
  await page.click("#next-solution");
  assert.equal(await page.locator("#domains .fixed").count(), 81);
});

testPage(
  "a puzzle without a picture has the list alone",
  ["trace", "queens", "101", "--node-limit", "5"],
  async (page) => {
    assert.ok(await page.isHidden("#board"));
    await page.click("#last");
    assert.match(await page.innerText("#message"), /Cut short by the node limit/);
    assert.equal(await page.locator("#domains > *").count(), 2 * 101);
  },
);

const LEARNING = "trace queens 9 --all --propagation learn --restart luby --detail 300".split(" ");
testPage("every step of a search that learns and restarts can be shown", LEARNING, async (page) => {
  const messages = await page.evaluate(() =>
    Array.from({ length: Number(document.querySelector("#position")?.getAttribute("max")) }, () => {
      document.getElementById("forward")?.click();
      return document.getElementById("message")?.textContent;
    }).join("\n"),
  );
  for (const phrase of [/learnt/, /Left out/, /^End/m]) assert.match(messages, phrase);
  assert.doesNotMatch(messages, /undefined|NaN|-\d/);
  assert.match(await page.innerText("#counts"), /352 solutions/);
});

testPage(
  "a million nodes are folded, and all are counted",
  ["trace", "queens", "13", "--all", ...FORWARD],
  async (page) => {
    const [, nodes] = /in ([\d,]{9,}) nodes/.exec(await page.innerText("#summary")) ?? [];
    assert.match(await page.innerText("#omissions"), /^Left out: [\d,]{9,} nodes/);
    await page.click("#next-solution");
    assert.equal((await boardCounts(page))[0], 13);
    await page.click("#last");
    assert.ok((await page.innerText("#counts")).startsWith(`${nodes} nodes`));
    assert.match(await page.innerText("#counts"), /73,712 solutions/);
    assert.ok((await saved(page, "tree")).length < 200_000);
  },
);

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FOLDER, saved, testPage } from "./browser.js";

const GRID = "compare queens 6 8 10 18 --var input-order,first-fail,random --propagation forward --seeds 3".split(" ");
const LIMITED = [...GRID, "--node-limit", "2000", "--rank-by", "nodes"];

/** @type {(page: import("./browser.js").Page, table: string, column: number) => Promise<string[]>} */
const columnOf = (page, table, column) => page.locator(`#${table} td:nth-child(${column})`).allTextContents();

testPage("the tables sort, filter and turn pages", LIMITED, async (page) => {
  assert.equal((await columnOf(page, "ranking", 2))[2], "input-order");
  await page.click("#ranking th:has-text('strategy') button");
  assert.deepEqual(await columnOf(page, "ranking", 2), ["first-fail", "input-order", "random"]);
  await page.dblclick("#runs th:has-text('nodes') button");
  assert.equal((await columnOf(page, "runs", 6))[0], "≥2,000");
  await page.click("#runs button:has-text('Next')");
  assert.equal((await columnOf(page, "runs", 1)).length, 36 - 25);
  await page.fill("#filter", "limit input");
  assert.deepEqual(await columnOf(page, "runs", 1), ["18", "18", "18"]);
  assert.match(await page.innerText("#command"), /^csp compare queens 6 8 10 18 /);
  assert.match(await page.innerText("#machine"), /threads/);
});

testPage("the plots follow the controls, show limits and can be saved", LIMITED, async (page) => {
  assert.match(await saved(page, "cactus"), /input-order \(3 cut\)/);
  assert.match(await saved(page, "growth"), /median nodes.*hit a limit/);
  await page.selectOption("#across", "first-fail");
  await page.selectOption("#up", "input-order");
  assert.match(await saved(page, "scatter"), /nodes, first-fail.*nodes, input-order.*hit a limit/);
  assert.equal(await page.locator("#scatter title").count(), 12);
  await page.selectOption("#metric", "time");
  await page.uncheck("#ranking label:has-text('random') input");
  const cactus = await saved(page, "cactus");
  assert.ok(cactus.includes("CPU time") && !cactus.includes("random"));
});

testPage("plots survive a comparison in which nothing is solved", [...GRID, "--node-limit", "0"], async (page) => {
  for (const plot of ["cactus", "scatter", "growth"]) await saved(page, plot);
  assert.doesNotMatch(await page.innerText("#notes"), /agree/);
});

const MARKUP = "<img src=x onerror=alert(1)>&amp;\u0001.txt";
writeFileSync(join(FOLDER, MARKUP), "5\n");
testPage("a file's name stays text", ["compare", "queens", MARKUP], async (page) => {
  assert.equal((await columnOf(page, "runs", 1))[0], `${MARKUP}:1`);
  assert.equal(await page.locator("img").count(), 0);
  await saved(page, "scatter");
});

testPage(
  "100,000 runs make small plots",
  "compare queens 4 5 --var random,first-fail --seeds 25000".split(" "),
  async (page) => {
    assert.match(await page.innerText("#runs"), /1 to 25 of 100,000/);
    for (const plot of ["cactus", "scatter", "growth"]) assert.ok((await saved(page, plot)).length < 1_000_000);
  },
);

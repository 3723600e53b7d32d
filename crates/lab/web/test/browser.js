// Makes pages with the binary, and opens them in headless Chromium with every error and request noted.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const ROOT = resolve(import.meta.dirname, "../../../..");
export const FOLDER = mkdtempSync(join(tmpdir(), "csp-pages-"));

const CSP = process.env.CSP ?? join(ROOT, "target/debug/csp");
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });

after(async () => {
  await browser.close();
  rmSync(FOLDER, { recursive: true });
});

/**
 * A test of the page that `csp` writes for these arguments. It fails on any console error or request.
 * @param {string} name
 * @param {string[]} args
 * @param {(page: Page) => Promise<void>} check
 */
export function testPage(name, args, check) {
  test(name, async () => {
    const file = join(FOLDER, "page.html");
    const run = spawnSync(CSP, [...args, "--html", file], { cwd: FOLDER, encoding: "utf8" });
    assert.ok(run.status !== null && run.status !== 2, run.error ?? run.stderr);
    const [page, url] = [await browser.newPage({ viewport: { width: 1400, height: 860 } }), pathToFileURL(file).href];
    /** @type {string[]} */
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => request.url() === url || complaints.push(`request for ${request.url()}`));
    try {
      await page.goto(url);
      assert.deepEqual(complaints, []);
      await check(page);
      assert.deepEqual(complaints, []);
    } finally {
      await page.close();
    }
  });
}

/**
 * Clicks the button that saves a picture, and checks that the file is SVG that can stand alone.
 * @param {Page} page
 * @param {string} id
 * @returns {Promise<string>} the file's text
 */
export async function saved(page, id) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(`#save-${id}`)]);
  const text = readFileSync(await download.path(), "utf8");
  const rootName = await page.evaluate((text) => {
    const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
    return parsed.querySelector("parsererror") ? "error" : parsed.documentElement.namespaceURI;
  }, text);
  assert.equal(rootName, "http://www.w3.org/2000/svg");
  assert.doesNotMatch(text, /NaN|undefined|Infinity/);
  return text;
}

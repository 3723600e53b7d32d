// Shows the candidates at a step: on the puzzle's own picture, and as a list.

import { grouped, html, svg } from "./dom.js";
import { domainsAt, pathTo, sizeOf } from "./search.js";

/** @typedef {import("./search.js").Step} Step */

/** Half the side of a square in the picture, and the least size of the text that fills one. */
const HALF_SQUARE = 20;
const VALUE_FONT_SIZE = 15;
/** A list has at most this many rows, and spells out at most this many values in each. */
const MAX_ROWS = 400;
const MAX_LISTED_VALUES = 128;
const RED = "#c62f1e";

/**
 * The node whose domains a step shows, and the one before it if the step is to show what has gone.
 * @param {Step} step
 * @returns {[Step["node"], Step["node"] | null]}
 */
function nodesShown({ phase, node }) {
  if (node.parent && (phase === "decide" || !node.data)) return [node.parent, null];
  return [node, phase === "prune" || phase === "fail" ? node.parent : null];
}

/**
 * @param {Element} text
 * @returns {{ x: number, y: number, size: number }} its centre and size
 */
function centreOf(text) {
  const [x, y, size] = ["x", "y", "font-size"].map((name) => Number(text.getAttribute(name)));
  return { x, y: y - 0.35 * size, size };
}

/**
 * @param {Element} a
 * @param {Element} b
 * @returns {boolean}
 */
function shareSquare(a, b) {
  const [one, other] = [centreOf(a), centreOf(b)];
  return Math.max(Math.abs(one.x - other.x), Math.abs(one.y - other.y)) < HALF_SQUARE;
}

/**
 * @param {Element} text
 * @param {number} scale
 * @param {string} fill
 */
function highlight(text, scale, fill) {
  const { x, y, size } = centreOf(text);
  text.before(svg("circle", { cx: x, cy: y, r: scale * size, fill }));
}

/**
 * The candidates in a picture that the branch to `node` speaks of.
 * @param {Element} board
 * @param {NodeData | null} node
 * @returns {Element[]}
 */
function branchedOn(board, node) {
  const { cell, relation = "=", value = 0 } = node ?? {};
  return [...board.querySelectorAll(`[data-cell="${cell}"]`)].filter((candidate) => {
    const own = Number(candidate.getAttribute("data-value"));
    return { "=": own === value, "≠": own === value, "≤": own <= value, "≥": own >= value }[relation];
  });
}

export class BoardView {
  /** @param {Pictures} pictures */
  constructor(pictures) {
    this.pictures = pictures;
    /** @type {{ index: number, pieces: number[] }[]} The pictures down the path that was last drawn. */
    this.path = [];
  }

  /**
   * @param {Step["node"]} node
   * @returns {Element}
   */
  pictureAt(node) {
    const path = pathTo(node);
    path.forEach(({ index }, depth) => {
      if (this.path[depth]?.index === index) return;
      const above = this.path[depth - 1]?.pieces ?? [];
      const edits = this.pictures.edits[index];
      const pieces = edits.flatMap((edit) =>
        typeof edit === "number" ? edit : above.slice(edit[0], edit[0] + edit[1]),
      );
      this.path[depth] = { index, pieces };
    });
    const text = this.path[path.length - 1].pieces.map((piece) => this.pictures.pieces[piece]).join("");
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  }

  /**
   * @param {Step} step
   * @returns {Element}
   */
  draw(step) {
    const [node, earlier] = nodesShown(step);
    const board = this.pictureAt(node);
    if (step.phase === "decide") {
      for (const candidate of branchedOn(board, step.node.data)) {
        highlight(candidate, 0.75, step.node.data?.relation === "≠" ? "#f6c3bc" : "#ffd166");
      }
    }
    if (earlier) markChanges(board, this.pictureAt(earlier), node.data);
    return board;
  }
}

/**
 * Highlights the values that are new in `board`, and puts back the candidates that it has lost, struck out.
 * @param {Element} board
 * @param {Element} before
 * @param {NodeData | null} node
 */
function markChanges(board, before, node) {
  /** @type {(root: Element, other: Element) => Element[]} */
  const textsOnlyIn = (root, other) => {
    const known = new Set([...other.querySelectorAll("text")].map((text) => text.outerHTML));
    return [...root.querySelectorAll("text")].filter((text) => !known.has(text.outerHTML));
  };
  const chosen = node?.relation === "≠" ? [] : branchedOn(before, node);
  const values = textsOnlyIn(board, before).filter((text) => centreOf(text).size >= VALUE_FONT_SIZE);
  const lost = textsOnlyIn(before, board).filter((text) => text.hasAttribute("data-cell"));
  for (const value of values) {
    highlight(value, 0.72, chosen.some((candidate) => shareSquare(candidate, value)) ? "#ffd166" : "#d5e4fb");
  }
  for (const candidate of lost.filter((text) => !values.some((value) => shareSquare(text, value)))) {
    const { x, y, size } = centreOf(candidate);
    candidate.setAttribute("fill", RED);
    const strike = svg("path", {
      d: `M${x - size / 2} ${y + size / 2}l${size} ${-size}`,
      stroke: RED,
      "stroke-width": size / 12,
    });
    (board.querySelector("g") ?? board).append(svg("g", { class: "pruned" }, candidate, strike));
  }
}

/**
 * @param {TraceData} data
 * @param {number} cell
 * @param {Domain} now
 * @param {Domain} before
 * @returns {HTMLElement[]}
 */
function valueList(data, cell, now, before) {
  const { domain, vocabulary } = data.cells[cell];
  if (sizeOf(before) > MAX_LISTED_VALUES) {
    const ranges = now.map(([low, high]) => html("span", {}, low === high ? `${low}` : `${low}..${high}`));
    return ranges.length > 0 ? ranges : [html("del", {}, "all")];
  }
  const values = before.flatMap(([low, high]) => Array.from({ length: high - low + 1 }, (_, index) => low + index));
  return values.map((value) => {
    const name = data.vocabularies[vocabulary][value - domain[0][0]] ?? String(value);
    const isLeft = now.some(([low, high]) => low <= value && value <= high);
    return isLeft ? html("span", { class: sizeOf(now) === 1 ? "fixed" : "" }, name) : html("del", {}, name);
  });
}

/**
 * The cells that the step is about, or all, each with its candidates.
 * @param {TraceData} data
 * @param {Step} step
 * @param {boolean} listsAll
 * @returns {HTMLElement[]}
 */
export function domainList(data, step, listsAll) {
  const [node, earlier] = nodesShown(step);
  const [now, before] = [domainsAt(data, node), domainsAt(data, earlier ?? node)];
  const chosen = step.phase === "decide" ? step.node.data?.cell : null;
  const all = [...data.cells.keys()];
  const concerned = all.filter((cell) => cell === chosen || now[cell] !== before[cell]);
  concerned.sort((a, b) => Number(now[b].length === 0) - Number(now[a].length === 0));
  const cells = !listsAll ? concerned : all.length <= MAX_ROWS ? all : [...new Set([...concerned, ...all])];
  const rows = cells
    .slice(0, MAX_ROWS)
    .flatMap((cell) => [
      html(cell === chosen ? "strong" : "div", {}, data.cells[cell].name),
      html("div", {}, ...valueList(data, cell, now[cell], before[cell])),
    ]);
  if (cells.length > MAX_ROWS)
    rows.push(html("div", { class: "aside" }, `and ${grouped(cells.length - MAX_ROWS)} more`));
  return rows;
}

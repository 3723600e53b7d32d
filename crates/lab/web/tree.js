// Draws the search tree. Subtrees off the current path are folded, the smallest first, until the rest can be read.

import { grouped, picture, svg } from "./dom.js";
import { pathTo } from "./search.js";

/** @typedef {import("./search.js").TreeNode} TreeNode */
/** @typedef {{ node: TreeNode, parent: Placed | null, depth: number, x: number, y: number, isFolded: boolean }} Placed */

/** About this many nodes are unfolded at first. */
const UNFOLDED = 48;
/** So are the ways to the solutions, if there are at most this many. */
const FEW_SOLUTIONS = 2;
/** The room for a leaf and for a level, in pixels: the least, and the most. */
const LEAF_ROOM = [13, 72];
const LEVEL_ROOM = [24, 64];
/** Labels go on the current path first, and then on at most this many nodes, where they cover no other. */
const MAX_LABELS = 300;
const MARGIN = 64;
/** An edge that falls less than this has its label beside it, since the label would hide it. */
const SHORT_EDGE = 44;

const TRIANGLE = "m0-6l7.5 15h-15z";
const GLYPHS = {
  decision: { shape: "m-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0", fill: "#1859c4", stroke: "none" },
  failure: { shape: "m-5-5h10v10h-10z", fill: "#c62f1e", stroke: "none" },
  solution: { shape: "m0-8l8 8l-8 8l-8-8z", fill: "#008a5e", stroke: "none" },
  folded: { shape: TRIANGLE, fill: "#e58a7f", stroke: "#c62f1e" },
  "folded, with a solution": { shape: TRIANGLE, fill: "#7fd0b3", stroke: "#008a5e" },
  "left out": { shape: TRIANGLE, fill: "white", stroke: "#5f6772" },
};

/** @returns {(SVGElement | string)[]} */
export function treeKey() {
  return Object.entries(GLYPHS)
    .filter(([name]) => !name.includes(","))
    .flatMap(([name, { shape, ...paint }]) => [
      svg("svg", { width: 18, height: 18 }, svg("path", { d: `M9 8${shape}`, ...paint })),
      name,
    ]);
}

/**
 * @param {Placed} placed
 * @returns {keyof typeof GLYPHS}
 */
function glyphOf({ node, isFolded }) {
  if (!node.data || (isFolded && !node.children[0].data)) return "left out";
  if (isFolded) return node.counts[2] > 0 ? "folded, with a solution" : "folded";
  return node.data.ending === "open" ? "decision" : node.data.ending;
}

export class TreeView {
  /**
   * @param {HTMLElement} pane
   * @param {TreeNode} root
   * @param {NodeData[]} recorded
   */
  constructor(pane, root, recorded) {
    const sizes = recorded.map(({ counts }) => counts[0]).sort((a, b) => b - a);
    this.pane = pane;
    this.root = root;
    /** Subtrees up to this size start folded. */
    this.threshold = sizes[UNFOLDED] ?? 0;
    /** @type {Map<TreeNode, boolean>} Whether the reader has folded a node, or unfolded it. */
    this.choices = new Map();
    this.zoom = 1;
    /** @type {Placed[]} */
    this.placed = [];
  }

  /**
   * Places the visible nodes in the order of the search: leaves side by side, and each parent over its children.
   * @param {Set<TreeNode>} opened
   * @returns {{ leaves: number, levels: number }}
   */
  layOut(opened) {
    this.placed = [];
    let [leaves, levels] = [0, 0];
    /** @type {[TreeNode, Placed | null][]} */
    const waiting = [[this.root, null]];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [node, parent] = next;
      const isLandmark = node.counts[2] > 0 && this.root.counts[2] <= FEW_SOLUTIONS;
      const wantsFolding = this.choices.get(node) ?? (node.counts[0] <= this.threshold && !isLandmark);
      const isFolded = node.children.length > 0 && !opened.has(node) && wantsFolding;
      const isLeaf = isFolded || node.children.length === 0;
      const placed = { node, parent, depth: parent ? parent.depth + 1 : 0, x: isLeaf ? leaves++ : NaN, y: 0, isFolded };
      levels = Math.max(levels, placed.depth);
      this.placed.push(placed);
      if (!isLeaf) for (const child of [...node.children].reverse()) waiting.push([child, placed]);
    }
    // Going backwards, a parent meets its last child first, and its first child last.
    for (const { node, parent, x } of [...this.placed].reverse()) {
      if (parent && Number.isNaN(parent.x)) parent.x = x;
      if (parent?.node.children[0] === node) parent.x = (parent.x + x) / 2;
    }
    return { leaves, levels };
  }

  /**
   * @param {import("./search.js").Step} step
   * @param {boolean} showsFuture
   */
  draw({ node: current, reached, phase }, showsFuture) {
    const onPath = new Set(pathTo(current));
    // The way to the last node reached stays open, so that a backtrack is seen to climb it.
    const { leaves, levels } = this.layOut(new Set(pathTo(reached).slice(0, -1)));
    /** @type {(room: number, count: number, range: number[]) => number} */
    const fit = (room, count, [least, most]) =>
      this.zoom * Math.min(most, Math.max(least, (room - 4) / Math.max(1, count)));
    const [across, down] = [
      fit(this.pane.clientWidth - 2 * MARGIN, leaves - 1, LEAF_ROOM),
      fit(this.pane.clientHeight - MARGIN, levels, LEVEL_ROOM),
    ];
    for (const placed of this.placed) {
      [placed.x, placed.y] = [Math.round(MARGIN + placed.x * across), Math.round(MARGIN / 3 + placed.depth * down)];
    }

    /** @type {Map<string, string[]>} One path for each layer keeps a tree of thousands quick to draw. */
    const layers = new Map(
      ["future edge", "future node", "edge", "path", ...Object.keys(GLYPHS)].map((name) => [name, []]),
    );
    for (const placed of this.placed) {
      const { node, parent, x, y } = placed;
      const isFuture = node.order > reached.order;
      if (isFuture && !showsFuture) continue;
      const isUndecided =
        node === current && phase !== "end" && (placed.isFolded || ["decide", "prune"].includes(phase));
      const glyph = isUndecided ? "decision" : glyphOf(placed);
      layers.get(isFuture ? "future node" : glyph)?.push(`M${x} ${y}${GLYPHS[glyph].shape}`);
      if (parent)
        layers
          .get(isFuture ? "future edge" : onPath.has(node) ? "path" : "edge")
          ?.push(`M${parent.x} ${parent.y}L${x} ${y}`);
    }
    const visited = this.placed.filter(({ node }) => node.order <= reached.order).reverse();

    const size = [2 * MARGIN + (leaves - 1) * across, MARGIN + levels * down].map(Math.ceil);
    const tree = picture(size[0], size[1], "The search tree");
    /** @type {(layer: string, paint: import("./dom.js").Attributes) => void} */
    const paint = (layer, attributes) =>
      tree.append(svg("path", { d: layers.get(layer)?.join("") ?? "", ...attributes }));
    paint("future edge", { stroke: "#e3e6ea" });
    paint("future node", { fill: "#e3e6ea" });
    paint("edge", { stroke: "#9aa2ac" });
    paint("path", { stroke: "#e69f00", "stroke-width": 3 });
    const here = this.placed.find(({ node }) => node === current) ?? this.placed[0];
    tree.append(
      svg("circle", { cx: here.x, cy: here.y, r: 12, fill: "#ffe9b3", stroke: "#e69f00", "stroke-width": 2 }),
    );
    for (const [name, { fill, stroke }] of Object.entries(GLYPHS)) paint(name, { fill, stroke });
    tree.append(labelsFor(visited, onPath));
    this.pane.replaceChildren(tree);
    this.reveal(here);
  }

  /** @param {Placed} placed */
  reveal({ x, y }) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.pane;
    if (Math.abs(x - scrollLeft - clientWidth / 2) > clientWidth / 2 - MARGIN)
      this.pane.scrollLeft = x - clientWidth / 2;
    if (Math.abs(y - scrollTop - clientHeight / 2) > clientHeight / 2 - MARGIN)
      this.pane.scrollTop = y - clientHeight / 2;
  }

  /**
   * @param {MouseEvent} event
   * @returns {Placed | undefined} the node under the pointer
   */
  hit({ clientX, clientY }) {
    const { left, top } = this.pane.firstElementChild?.getBoundingClientRect() ?? { left: 0, top: 0 };
    /** @type {(placed: Placed) => number} */
    const distance = ({ x, y }) => Math.hypot(left + x - clientX, top + y - clientY);
    return this.placed.filter((placed) => distance(placed) < 14).sort((a, b) => distance(a) - distance(b))[0];
  }
}

/**
 * @param {string} text
 * @returns {number} about half its width
 */
function reachOf(text) {
  return 3.4 * text.length;
}

/**
 * What each edge decides, and how many nodes each triangle holds.
 * @param {Placed[]} visited the latest first
 * @param {Set<TreeNode>} onPath
 * @returns {SVGGElement}
 */
function labelsFor(visited, onPath) {
  const group = svg("g", { "font-size": 12, "text-anchor": "middle" });
  /** @type {{ x: number, y: number, reach: number }[]} */
  const taken = [];
  // Only a label on the path may cover a node.
  const nodes = visited.slice(0, 2 * MAX_LABELS).map(({ x, y }) => ({ x, y: y + 4, reach: 6 }));
  /** @type {(text: string, x: number, y: number, isStrong: boolean) => boolean} Returns whether there was room. */
  const write = (text, x, y, isStrong) => {
    const reach = reachOf(text);
    const obstacles = isStrong ? taken : [...taken, ...nodes];
    if (obstacles.some((other) => Math.abs(other.y - y) < 12 && Math.abs(other.x - x) < other.reach + reach))
      return false;
    taken.push({ x, y, reach });
    const at = { x: Math.round(x), y: Math.round(y), "font-weight": isStrong ? "bold" : "normal" };
    // A white copy makes a halo, which unlike `paint-order` every SVG viewer can draw.
    group.append(svg("text", { ...at, stroke: "white", "stroke-width": 4, "stroke-linejoin": "round" }, text));
    group.append(svg("text", { ...at, fill: isStrong ? "#1b1f24" : "#5f6772" }, text));
    return true;
  };
  const pathFirst = [true, false].flatMap((is) =>
    visited.filter(({ node }) => onPath.has(node) === is).slice(0, MAX_LABELS),
  );
  for (const { node, parent, x, y, isFolded } of pathFirst) {
    const text = node.data?.arrival === "inference" ? "learnt" : node.data?.label;
    const isStrong = onPath.has(node);
    if (parent && text) {
      const aside = y - parent.y < SHORT_EDGE ? (x < parent.x ? -1 : 1) * (reachOf(text) + 8) : 0;
      write(text, 0.35 * parent.x + 0.65 * x + aside, 0.45 * parent.y + 0.55 * y + (aside ? 0 : 3), isStrong);
    }
    const size = grouped(node.counts[0]);
    const isTriangle = !node.data || (isFolded && !isStrong);
    if (isTriangle && !write(size, x, y + 21, isStrong)) write(size, x - reachOf(size) - 10, y + 8, isStrong);
  }
  return group;
}

// A recorded search as a tree and as steps, and what to say at each step.

import { counted } from "./dom.js";

/**
 * A node without `data` stands for nodes that were left out.
 * @typedef {object} TreeNode
 * @property {number} order its place in the search
 * @property {number} index its place in the page's data
 * @property {NodeData | null} data
 * @property {Counts} counts
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children
 * @property {number} step the step that shows how it ended
 */

/** @typedef {"start" | "decide" | "prune" | "fail" | "solution" | "backtrack" | "skip" | "end"} Phase */
/** @typedef {{ phase: Phase, node: TreeNode, reached: TreeNode, counts: Counts }} Step */

/**
 * @param {NodeData[]} recorded
 * @returns {TreeNode} the root
 */
export function growTree(recorded) {
  /** @type {TreeNode[]} */
  const path = [];
  const nodes = recorded.map((data, index) => {
    const parent = path[data.depth - 1] ?? null;
    /** @type {TreeNode} */
    const node = { order: 0, index, data, counts: data.counts, parent, children: [], step: 0 };
    parent?.children.push(node);
    path[data.depth] = node;
    return node;
  });
  for (const parent of nodes) {
    const own = [1, Number(parent.data?.ending === "failure"), Number(parent.data?.ending === "solution")];
    const [nodeCount, failures, solutions] = own.map((count, kind) =>
      parent.children.reduce((left, child) => left - child.counts[kind], parent.counts[kind] - count),
    );
    /** @type {Counts} */
    const counts = [nodeCount, failures, solutions];
    if (nodeCount > 0) parent.children.push({ order: 0, index: -1, data: null, counts, parent, children: [], step: 0 });
  }
  return nodes[0];
}

/**
 * Also numbers the nodes.
 * @param {TreeNode} root
 * @returns {Step[]}
 */
export function listSteps(root) {
  /** @type {Step[]} */
  const steps = [];
  let [reached, order, nodes, failures, solutions] = [root, 0, 0, 0, 0];
  /** @type {(phase: Phase, node: TreeNode) => void} */
  const add = (phase, node) => void steps.push({ phase, node, reached, counts: [nodes, failures, solutions] });
  for (let waiting = [root], node = waiting.pop(); node; node = waiting.pop()) {
    if (node.parent && node.parent !== reached) add("backtrack", node.parent);
    node.order = order++;
    reached = node;
    if (!node.data) {
      [nodes, failures, solutions] = [nodes + node.counts[0], failures + node.counts[1], solutions + node.counts[2]];
      add("skip", node);
    } else {
      nodes += Number(node !== root);
      if (node.data.sentence) add("decide", node);
      if (node === root || node.data.changes.length > 0 || !node.data.sentence)
        add(node === root ? "start" : "prune", node);
      failures += Number(node.data.ending === "failure");
      solutions += Number(node.data.ending === "solution");
      if (node.data.ending !== "open") add(node.data.ending === "failure" ? "fail" : "solution", node);
    }
    node.step = steps.length - 1;
    for (let child = node.children.length - 1; child >= 0; child--) waiting.push(node.children[child]);
  }
  add("end", reached);
  return steps;
}

/**
 * @param {TreeNode} node
 * @returns {TreeNode[]} from the root down to `node`
 */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/**
 * @param {TraceData} data
 * @param {TreeNode | null} node
 * @returns {Domain[]} for each cell
 */
export function domainsAt(data, node) {
  const domains = data.cells.map(({ domain }) => domain);
  for (const above of node ? pathTo(node) : []) {
    for (const [cell, domain] of above.data?.changes ?? []) domains[cell] = domain;
  }
  return domains;
}

/**
 * @param {Domain} domain
 * @returns {number}
 */
export function sizeOf(domain) {
  return domain.reduce((size, [low, high]) => size + high - low + 1, 0);
}

/**
 * @param {Counts} counts
 * @returns {string}
 */
export function countsText([nodes, failures, solutions]) {
  return `${counted(nodes, "node")}, ${counted(failures, "failure")}, ${counted(solutions, "solution")}`;
}

/**
 * @param {TraceData} data
 * @param {TreeNode} node
 * @returns {string}
 */
function pruningText(data, node) {
  const before = domainsAt(data, node.parent);
  const others = (node.data?.changes ?? []).filter(([cell]) => cell !== node.data?.cell || node.data.relation !== "=");
  const removed = others.reduce((sum, [cell, domain]) => sum + sizeOf(before[cell]) - sizeOf(domain), 0);
  const forced = others.filter(([, domain]) => sizeOf(domain) === 1).length;
  if (removed === 0) return "no other variable loses a candidate.";
  const result = forced > 0 ? `, which leaves ${counted(forced, "variable")} with just one` : "";
  return `${counted(removed, "candidate")} ${removed === 1 ? "goes" : "go"}${result}.`;
}

/**
 * @param {TraceData} data
 * @param {Step} step
 * @returns {string}
 */
export function narrate(data, { phase, node, reached, counts }) {
  const restart = node.data?.restart ? "Restart. " : "";
  switch (phase) {
    case "start":
      return "Start: these are the candidates before any decision.";
    case "decide":
      return `${restart}${node.data?.arrival === "left" ? "Decide" : "Take the other branch"}: ${node.data?.sentence}.`;
    case "prune":
      return `${node.data?.sentence ? "Prune" : `${restart}Apply what was learnt`}: ${pruningText(data, node)}`;
    case "fail":
      return `Fail: ${node.data?.cause}.`;
    case "solution":
      return `Solution ${counts[2]}: every variable has a value.`;
    case "backtrack":
      return `Backtrack ${counted(pathTo(reached).length - pathTo(node).length, "level")}, and put the candidates back.`;
    case "skip":
      return `Left out of this page: ${countsText(node.counts)}.`;
    case "end":
      return `End. ${data.summary}`;
  }
}

// The page of a trace. An address that ends in #12 opens at step 12.

import { BoardView, domainList } from "./board.js";
import { byId, offerSaving, onClick, pageData, show } from "./dom.js";
import { countsText, growTree, listSteps, narrate } from "./search.js";
import { TreeView, treeKey } from "./tree.js";

const ZOOM_FACTOR = 1.4;

const data = /** @type {TraceData} */ (pageData());
const root = growTree(data.nodes);
const steps = listSteps(root);
const tree = new TreeView(byId("tree", HTMLElement), root, data.nodes);
const board = data.pictures && new BoardView(data.pictures);
const [position, future, allCells] = ["position", "future", "all-cells"].map((id) => byId(id, HTMLInputElement));
let current = 0;
/** @type {number | undefined} */
let timer;

/** @param {number} number */
function goTo(number = current) {
  current = Math.max(0, Math.min(steps.length - 1, number));
  const step = steps[current];
  position.value = String(current);
  byId("message", HTMLElement).className = step.phase;
  show("message", narrate(data, step));
  show("counts", countsText(step.counts));
  show("domains", ...domainList(data, step, allCells.checked));
  if (board) show("board", board.draw(step));
  tree.draw(step, future.checked);
}

function pause() {
  clearTimeout(timer);
  timer = undefined;
  show("play", "Play");
}

function play() {
  goTo(current === steps.length - 1 ? 0 : current + 1);
  show("play", "Pause");
  timer = window.setTimeout(play, Number(byId("speed", HTMLSelectElement).value));
  if (current === steps.length - 1) pause();
}

/** @param {number} number */
function jump(number) {
  pause();
  goTo(number);
}

/** @param {import("./search.js").Phase} phase */
function jumpToNext(phase) {
  const next = steps.findIndex((step, number) => number > current && step.phase === phase);
  jump(next < 0 ? steps.length - 1 : next);
}

/** @param {number} factor */
function zoom(factor) {
  tree.zoom = Math.max(0.05, Math.min(8, tree.zoom * factor));
  goTo();
}

/** @type {[button: string, key: string, action: () => void][]} */
const controls = [
  ["first", "Home", () => jump(0)],
  ["back", "ArrowLeft", () => jump(current - 1)],
  ["play", " ", () => (timer === undefined ? play() : pause())],
  ["forward", "ArrowRight", () => jump(current + 1)],
  ["next-failure", "f", () => jumpToNext("fail")],
  ["next-solution", "s", () => jumpToNext("solution")],
  ["last", "End", () => jump(steps.length - 1)],
  ["zoom-out", "-", () => zoom(1 / ZOOM_FACTOR)],
  ["zoom-in", "+", () => zoom(ZOOM_FACTOR)],
];
for (const [button, , action] of controls) onClick(button, action);
document.addEventListener("keydown", (event) => {
  // A presenter's remote sends Page Up and Page Down.
  const key = { PageUp: "ArrowLeft", PageDown: "ArrowRight" }[event.key] ?? event.key;
  const action = controls.find((control) => control[1] === key)?.[2];
  const isTaken =
    event.target instanceof HTMLSelectElement || (key === " " && event.target instanceof HTMLInputElement);
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

// The first click of a double click can move the nodes, so the second acts on what the first one hit.
/** @type {import("./tree.js").Placed | undefined} */
let clicked;
tree.pane.addEventListener("mousedown", (event) => {
  if (event.button !== 0) return;
  if (event.detail < 2) clicked = tree.hit(event);
  else if (clicked) tree.choices.set(clicked.node, !clicked.isFolded);
  if (clicked) jump(clicked.node.step);
});

position.max = String(steps.length - 1);
position.addEventListener("input", () => jump(position.valueAsNumber));
for (const box of [future, allCells]) box.addEventListener("change", () => goTo());
window.addEventListener("resize", () => goTo());
["tree", "board"].forEach(offerSaving);
for (const id of ["board", "save-board"]) byId(id, HTMLElement).hidden = !board;
allCells.checked = !board;
show("name", data.name);
show("summary", `${data.strategy}. ${data.summary}`);
show("omissions", data.omissions.join(" "));
show("command", data.command);
show("key", ...treeKey());
goTo(Number.parseInt(location.hash.slice(1)) || 0);

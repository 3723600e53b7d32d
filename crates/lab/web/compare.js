// The page of a comparison.

import { cactus, costText, growth, scatter } from "./charts.js";
import { byId, html, offerSaving, pageData, show } from "./dom.js";
import { styleOf } from "./plot.js";
import { sortableTable } from "./table.js";

/** @typedef {import("./charts.js").Run & { strategy: string }} NamedRun */

/** More lines than this make a tangle, so the others wait until they are ticked. */
const LINES_AT_FIRST = 8;
const RUNS_ON_A_PAGE = 25;

const data = /** @type {CompareData} */ (pageData());
const [metricChoice, across, up] = ["metric", "across", "up"].map((id) => byId(id, HTMLSelectElement));
const filter = byId("filter", HTMLInputElement);
metricChoice.value = data.metric;

/** @returns {Ranking} */
function ranking() {
  return data.rankings.find(({ metric }) => metric === metricChoice.value) ?? data.rankings[0];
}

const order = ranking().standings.map(({ contender }) => contender);
const plotted = new Set(order.slice(0, LINES_AT_FIRST));
/** @type {import("./charts.js").Series[]} */
const series = data.contenders.map((name, index) => ({
  name,
  style: styleOf(Math.max(0, order.indexOf(index))),
  runs: [],
}));
/** @type {NamedRun[]} */
const runs = data.runs.map(([problem, contender, seed, status, time, nodes, failures]) => {
  const [instance, size, strategy] = [data.problems[problem], data.sizes[problem], data.contenders[contender]];
  const run = { instance, size, strategy, seed, status, isCut: status === "unknown", time, nodes, failures };
  series[contender].runs.push(run);
  return run;
});

function showLines() {
  const chosen = order.filter((contender) => plotted.has(contender)).map((contender) => series[contender]);
  show("cactus", cactus(chosen, ranking().metric));
  show("growth", growth(chosen, ranking().metric));
}

function showScatter() {
  const { root, tally } = scatter(series[across.selectedIndex], series[up.selectedIndex], ranking().metric);
  show("scatter", root);
  show("tally", tally);
}

/**
 * @param {Standing} standing
 * @returns {HTMLElement}
 */
function tickBox({ contender, name }) {
  const box = html("input", { type: "checkbox", style: `accent-color: ${series[contender].style.colour}` });
  box.checked = plotted.has(contender);
  box.addEventListener("change", () => {
    if (!plotted.delete(contender)) plotted.add(contender);
    showLines();
  });
  return html("label", {}, box, name);
}

function showRanking() {
  const { standings, cells, notes } = ranking();
  /** @type {((standing: Standing) => number | string)[]} */
  const keys = [
    (standing) => standings.indexOf(standing),
    ({ name }) => name,
    ({ solved }) => solved,
    ({ cut }) => cut,
    ({ nodes }) => nodes,
    ({ failures }) => failures,
    ({ seconds }) => seconds,
    ({ ratio }) => ratio.mean,
    ({ ratio }) => ratio.interval?.[0] ?? 0,
    ({ ties }) => ties.length,
  ];
  /** @type {import("./table.js").Column<Standing>[]} */
  const columns = data.headings.map((heading, column) => ({
    heading,
    isText: column === 1,
    key: keys[column],
    cell: (standing) => (column === 1 ? tickBox(standing) : cells[standings.indexOf(standing)][column]),
  }));
  show("ranking", sortableTable(columns, standings));
  show("notes", ...notes.map((note) => html("li", {}, note)));
}

function showRuns() {
  const words = filter.value.toLowerCase().split(/\s+/);
  /** @type {(run: NamedRun) => string} */
  const status = (run) => (run.isCut ? "hit a limit" : run.status);
  const matching = runs.filter((run) => {
    const text = `${run.instance} ${run.strategy} ${status(run)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  /** @type {(metric: Metric) => import("./table.js").Column<NamedRun>} */
  const costColumn = (metric) => ({ heading: metric, key: (run) => run[metric], cell: (run) => costText(run, metric) });
  /** @type {import("./table.js").Column<NamedRun>[]} */
  const columns = [
    { heading: "instance", isText: true, key: (run) => run.instance },
    { heading: "strategy", isText: true, key: (run) => run.strategy },
    { heading: "status", isText: true, key: status },
    { heading: "size", key: (run) => run.size },
    { heading: "seed", key: (run) => run.seed },
    costColumn("nodes"),
    costColumn("failures"),
    costColumn("time"),
  ];
  show("runs", sortableTable(columns, matching, RUNS_ON_A_PAGE));
}

function showMetric() {
  showRanking();
  showLines();
  showScatter();
}

for (const [choice, rank] of /** @type {const} */ ([
  [across, 0],
  [up, 1],
])) {
  choice.append(...data.contenders.map((name) => html("option", {}, name)));
  choice.selectedIndex = order[rank] ?? 0;
  choice.addEventListener("change", showScatter);
}
metricChoice.addEventListener("change", showMetric);
filter.addEventListener("input", showRuns);
["cactus", "scatter", "growth"].forEach(offerSaving);
show("summary", data.summary);
show("command", data.command);
show("machine", data.machine);
showMetric();
showRuns();

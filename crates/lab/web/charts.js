// The three plots of a comparison.

import { grouped } from "./dom.js";
import { Plot, extent, linearAxis, logAxis, styleOf } from "./plot.js";

/** @typedef {{ instance: string, size: number, seed: string, status: string, isCut: boolean } & Record<Metric, number>} Run */
/** @typedef {{ name: string, style: import("./plot.js").Style, runs: Run[] }} Series */

const MARKERS_ON_A_LINE = 24;
const GUIDE = { colour: "#5f6772", dash: "none", shape: styleOf(0).shape };
const CUT_KEY = { name: "hit a limit", style: GUIDE, isHollow: true };

/**
 * @param {number} seconds
 * @returns {string}
 */
export function duration(seconds) {
  const [scale, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${grouped(Number((seconds * scale).toPrecision(3)))} ${unit}`;
}

/**
 * A logarithmic axis has no place for 0, so that is drawn at the least that can be measured.
 * @param {Run} run
 * @param {Metric} metric
 * @returns {number}
 */
function cost(run, metric) {
  return Math.max(run[metric], metric === "time" ? 1e-7 : 1);
}

/**
 * @param {Run} run
 * @param {Metric} metric
 * @returns {string}
 */
export function costText(run, metric) {
  return (run.isCut ? "≥" : "") + (metric === "time" ? duration(run.time) : grouped(run[metric]));
}

/**
 * @param {string} label where `#` stands for the metric
 * @param {Metric} metric
 * @param {number[]} values
 * @returns {import("./plot.js").Axis}
 */
function costAxis(label, metric, values) {
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  const [name, text] = metric === "time" ? ["CPU time", duration] : [metric, compact.format];
  return logAxis(label.replace("#", name), values, text);
}

/**
 * Each strategy's finished runs, cheapest first. Further right and lower is better.
 * @param {Series[]} series
 * @param {Metric} metric
 * @returns {SVGSVGElement}
 */
export function cactus(series, metric) {
  const lines = series.map(({ runs }) =>
    runs
      .filter((run) => !run.isCut)
      .sort((a, b) => a[metric] - b[metric])
      .map((run, index) => ({
        x: index + 1,
        y: cost(run, metric),
        tip: () => `${run.instance}: ${costText(run, metric)}`,
      })),
  );
  const most = Math.max(1, ...series.map(({ runs }) => runs.length));
  const legend = series.map(({ name, style, runs }, index) => {
    const cut = runs.length - lines[index].length;
    return { name: cut > 0 ? `${name} (${grouped(cut)} cut)` : name, style };
  });
  const costs = lines.flat().map(({ y }) => y);
  const plot = new Plot(
    linearAxis(`runs solved, of ${grouped(most)}`, [0, most]),
    costAxis("# of a run", metric, costs),
    legend,
  );
  const stride = Math.ceil(most / MARKERS_ON_A_LINE);
  lines.forEach((points, index) => {
    plot.line(points, series[index].style);
    plot.markers(
      points.filter(({ x }) => (points.length - x) % stride === 0),
      series[index].style,
    );
  });
  return plot.root;
}

/**
 * Each instance and seed as a point. Below the diagonal, the strategy on the vertical axis did better.
 * @param {Series} first
 * @param {Series} second
 * @param {Metric} metric
 * @returns {{ root: SVGSVGElement, tally: string }}
 */
export function scatter(first, second, metric) {
  const others = new Map(second.runs.map((run) => [`${run.seed} ${run.instance}`, run]));
  const pairs = first.runs.flatMap((a) => {
    const b = others.get(`${a.seed} ${a.instance}`);
    return b ? [{ a, b }] : [];
  });
  const points = pairs.map(({ a, b }) => ({
    x: cost(a, metric),
    y: cost(b, metric),
    isHollow: a.isCut || b.isCut,
    tip: () => `${a.instance}, seed ${a.seed}: ${costText(a, metric)} against ${costText(b, metric)}`,
  }));
  const costs = points.flatMap(({ x, y }) => [x, y]);
  const [across, up] = [first, second].map(({ name }) => costAxis(`#, ${name}`, metric, costs));
  const style = styleOf(0);
  const plot = new Plot(across, up, points.some(({ isHollow }) => isHollow) ? [{ ...CUT_KEY, style }] : []);
  const { min, max } = across;
  plot.line(
    [
      { x: min, y: min },
      { x: max, y: max },
    ],
    GUIDE,
    1,
  );
  plot.line(
    [
      { x: min * 10, y: min },
      { x: max, y: max / 10 },
    ],
    { ...GUIDE, dash: "2 4" },
    1,
  );
  plot.line(
    [
      { x: min, y: min * 10 },
      { x: max / 10, y: max },
    ],
    { ...GUIDE, dash: "2 4" },
    1,
  );
  plot.markers(points, style, 0.6);

  /** @type {(a: Run, b: Run) => boolean} */
  const beats = (a, b) => !a.isCut && (b.isCut || a[metric] < b[metric]);
  const wins = [pairs.filter(({ a, b }) => beats(a, b)), pairs.filter(({ a, b }) => beats(b, a))].map(
    (won) => won.length,
  );
  const tally = `Of ${grouped(pairs.length)}, ${first.name} wins ${grouped(wins[0])} and ${second.name} ${grouped(wins[1])}.`;
  return { root: plot.root, tally };
}

/**
 * The median cost at each size. Where a run hit a limit, the true median may be higher, and the marker is hollow.
 * @param {Series[]} series
 * @param {Metric} metric
 * @returns {SVGSVGElement}
 */
export function growth(series, metric) {
  const lines = series.map(({ runs }) => {
    /** @type {Map<number, Run[]>} */
    const bySize = new Map(runs.map(({ size }) => [size, []]));
    for (const run of runs) bySize.get(run.size)?.push(run);
    return [...bySize]
      .sort(([a], [b]) => a - b)
      .map(([size, alike]) => {
        const costs = alike.map((run) => cost(run, metric)).sort((a, b) => a - b);
        const y = (costs[(costs.length - 1) >> 1] + costs[costs.length >> 1]) / 2;
        return {
          x: size,
          y,
          isHollow: alike.some((run) => run.isCut),
          tip: () => `size ${size}, runs: ${grouped(alike.length)}`,
        };
      });
  });
  const points = lines.flat();
  const sizes = points.map(({ x }) => x);
  const [smallest, largest] = extent(sizes);
  const isWide = smallest > 0 && largest > 50 * smallest;
  const across = isWide ? logAxis("instance size", sizes, grouped) : linearAxis("instance size", sizes);
  const legend = [...series, ...(points.some(({ isHollow }) => isHollow) ? [CUT_KEY] : [])];
  const plot = new Plot(
    across,
    costAxis(
      "median #",
      metric,
      points.map(({ y }) => y),
    ),
    legend,
  );
  lines.forEach((line, index) => {
    plot.line(line, series[index].style);
    plot.markers(line, series[index].style);
  });
  return plot.root;
}

// Axes, markers and legends.

import { grouped, picture, svg } from "./dom.js";

/** @typedef {{ label: string, min: number, max: number, isLog: boolean, ticks: number[], text: (tick: number) => string }} Axis */
/** @typedef {{ colour: string, dash: string, shape: string }} Style */
/** @typedef {{ x: number, y: number, isHollow?: boolean, tip?: () => string }} Point */

const AREA = { left: 72, top: 16, width: 400, height: 330, bottom: 52 };
const MAX_TIPS = 1500;

// Okabe and Ito's colours suit colour-blind readers. Shapes and dashes keep the series apart in grey print.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1b1f24"];
const DASHES = ["none", "6 3", "2 3", "8 3 2 3"];
const SHAPES = [
  "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  "m-3.2-3.2h6.4v6.4h-6.4z",
  "m0-4.4l4.2 7.4h-8.4z",
  "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
  "m0 4.4l4.2-7.4h-8.4z",
  "m-4.4 0l7.4 4.2v-8.4z",
];

/**
 * @param {number} series
 * @returns {Style}
 */
export function styleOf(series) {
  const dash = DASHES[Math.floor(series / COLOURS.length) % DASHES.length];
  return { colour: COLOURS[series % COLOURS.length], dash, shape: SHAPES[series % SHAPES.length] };
}

/**
 * @param {number[]} values
 * @returns {[number, number]}
 */
export function extent(values) {
  if (values.length === 0) return [1, 1];
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/**
 * @param {string} label
 * @param {number[]} values positive
 * @param {(tick: number) => string} text
 * @returns {Axis}
 */
export function logAxis(label, values, text) {
  const [min, max] = extent(values);
  const low = Math.floor(Math.log10(min));
  const high = Math.max(low + 1, Math.ceil(Math.log10(max)));
  const ticks = Array.from({ length: high - low + 1 }, (_, decade) => Number(`1e${low + decade}`));
  return { label, min: 10 ** low, max: 10 ** high, isLog: true, ticks, text };
}

/**
 * @param {string} label
 * @param {number[]} values whole numbers
 * @returns {Axis}
 */
export function linearAxis(label, values) {
  const [low, high] = extent(values);
  const rough = Math.max(1, (high - low) / 6);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const margin = Math.max(high - low, 1) * 0.04;
  const ticks = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) ticks.push(tick);
  return { label, min: low - margin, max: high + margin, isLog: false, ticks, text: grouped };
}

/**
 * How far along an axis a value lies, from 0 to 1.
 * @param {Axis} axis
 * @param {number} value
 * @returns {number}
 */
function share({ min, max, isLog }, value) {
  return isLog ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
}

export class Plot {
  /**
   * @param {Axis} across
   * @param {Axis} up
   * @param {{ name: string, style: Style, isHollow?: boolean }[]} legend
   */
  constructor(across, up, legend) {
    const { left, top, width, height, bottom } = AREA;
    const legendWidth = legend.reduce((widest, { name }) => Math.max(widest, 56 + 6.6 * name.length), 28);
    const fullHeight = Math.max(top + height + bottom, top + 20 * legend.length + 10);
    this.across = across;
    this.up = up;
    this.root = picture(Math.ceil(left + width + legendWidth), fullHeight, `${up.label} against ${across.label}`);

    const grid = [
      ...across.ticks.map((tick) => `M${this.x(tick)} ${top}v${height}`),
      ...up.ticks.map((tick) => `M${left} ${this.y(tick)}h${width}`),
    ];
    const labelled = across.ticks.filter((_, index) => across.ticks.length <= 8 || index % 2 === 0);
    const centred = { "text-anchor": "middle" };
    this.root.append(
      svg("path", { d: grid.join(""), stroke: "#e3e6ea", fill: "none" }),
      svg("path", { d: `M${left} ${top}v${height}h${width}`, stroke: "#1b1f24", fill: "none" }),
      ...labelled.map((tick) => svg("text", { x: this.x(tick), y: top + height + 19, ...centred }, across.text(tick))),
      ...up.ticks.map((tick) => svg("text", { x: left - 7, y: this.y(tick) + 4, "text-anchor": "end" }, up.text(tick))),
      svg("text", { x: left + width / 2, y: top + height + 42, ...centred }, across.label),
      svg("text", { transform: `translate(16 ${top + height / 2}) rotate(-90)`, ...centred }, up.label),
    );
    legend.forEach(({ name, style, isHollow }, row) => {
      const [x, y] = [left + width + 14, top + 10 + 20 * row];
      if (isHollow === undefined) this.stroke(`M${x} ${y}h26`, style);
      this.stamp(`M${x + 13} ${y}${style.shape}`, style, isHollow ?? false);
      this.root.append(svg("text", { x: x + 32, y: y + 4 }, name));
    });
  }

  /**
   * @param {number} value
   * @returns {number}
   */
  x(value) {
    return Math.round(2 * (AREA.left + AREA.width * share(this.across, value))) / 2;
  }

  /**
   * @param {number} value
   * @returns {number}
   */
  y(value) {
    return Math.round(2 * (AREA.top + AREA.height * (1 - share(this.up, value)))) / 2;
  }

  /**
   * @param {string} d
   * @param {Style} style
   * @param {number} width
   */
  stroke(d, { colour, dash }, width = 1.8) {
    const pen = { stroke: colour, "stroke-width": width, "stroke-dasharray": dash, "stroke-linejoin": "round" };
    this.root.append(svg("path", { d, fill: "none", ...pen }));
  }

  /**
   * @param {string} d
   * @param {Style} style
   * @param {boolean} isHollow
   * @param {number} opacity
   * @returns {SVGPathElement}
   */
  stamp(d, { colour }, isHollow, opacity = 1) {
    /** @type {import("./dom.js").Attributes} */
    const paint = isHollow ? { fill: "white", stroke: colour, "stroke-width": 1.4 } : { fill: colour, opacity };
    return this.root.appendChild(svg("path", { d, ...paint }));
  }

  /**
   * Points that fall on the same spot are drawn once, which keeps a plot of 100,000 runs small.
   * @param {Point[]} points
   * @returns {string[]}
   */
  spots(points) {
    return [...new Set(points.map(({ x, y }) => `${this.x(x)} ${this.y(y)}`))];
  }

  /**
   * @param {Point[]} points
   * @param {Style} style
   * @param {number} [width]
   */
  line(points, style, width) {
    if (points.length > 1) this.stroke(`M${this.spots(points).join("L")}`, style, width);
  }

  /**
   * @param {Point[]} points
   * @param {Style} style
   * @param {number} [opacity]
   */
  markers(points, style, opacity) {
    if (points.length <= MAX_TIPS) {
      for (const { x, y, isHollow = false, tip } of points) {
        const marker = this.stamp(`M${this.x(x)} ${this.y(y)}${style.shape}`, style, isHollow, opacity);
        if (tip) marker.append(svg("title", {}, tip()));
      }
      return;
    }
    for (const isHollow of [false, true]) {
      const spots = this.spots(points.filter((point) => (point.isHollow ?? false) === isHollow));
      const shape = isHollow ? style.shape : "m-1-1h2v2h-2z";
      this.stamp(spots.map((spot) => `M${spot}${shape}`).join(""), style, isHollow, opacity);
    }
  }
}

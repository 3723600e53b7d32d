// What both pages need. All modules of a page end up in one scope, so top-level names must differ between them.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * Strings among the children become text, never markup.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {E}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A picture on white. Pictures are styled by attributes alone, so that a saved one looks the same anywhere.
 * @param {number} width
 * @param {number} height
 * @param {string} description
 * @returns {SVGSVGElement}
 */
export function picture(width, height, description) {
  const font = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 13, fill: "#1b1f24" };
  const frame = { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description };
  return svg("svg", { ...frame, ...font }, svg("rect", { width, height, fill: "white" }));
}

/**
 * @template {HTMLElement} E
 * @param {string} id
 * @param {new () => E} type
 * @returns {E}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return element;
}

/**
 * @param {string} id
 * @param {...(Node | string)} children
 */
export function show(id, ...children) {
  byId(id, HTMLElement).replaceChildren(...children);
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onClick(id, action) {
  byId(id, HTMLButtonElement).addEventListener("click", action);
}

/** @returns {unknown} */
export function pageData() {
  return JSON.parse(byId("data", HTMLScriptElement).text);
}

/**
 * Makes the button `save-ID` download the picture that is in the element `ID`.
 * @param {string} id
 */
export function offerSaving(id) {
  onClick(`save-${id}`, () => {
    const shown = byId(id, HTMLElement).querySelector("svg");
    if (!shown) return;
    // A name may hold control characters, which XML has no way to write.
    const text = new XMLSerializer().serializeToString(shown).replace(/(?![\n\t])\p{Cc}/gu, "?");
    const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    html("a", { href, download: `${id}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

const GROUPING = new Intl.NumberFormat("en");

/**
 * @param {number} number
 * @returns {string}
 */
export function grouped(number) {
  return GROUPING.format(number);
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// A table that sorts by a click on a heading, and shows a long list a page at a time.

import { grouped, html } from "./dom.js";

/**
 * @template Row
 * @typedef {{ heading: string, isText?: boolean, key: (row: Row) => number | string, cell?: (row: Row) => Node | string }} Column
 */

const COLLATOR = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {number} pageLength
 * @returns {HTMLElement}
 */
export function sortableTable(columns, rows, pageLength = Infinity) {
  const [sorted, body, position] = [[...rows], html("tbody"), html("span")];
  const [earlier, later] = [html("button", {}, "Previous"), html("button", {}, "Next")];
  let first = 0;

  /** @param {number} start */
  function turnTo(start) {
    first = start;
    const page = sorted.slice(first, first + pageLength);
    /** @type {(row: Row) => HTMLElement[]} */
    const cells = (row) =>
      columns.map(({ isText, key, cell }) =>
        html("td", { class: isText ? "text" : "" }, cell?.(row) ?? String(key(row))),
      );
    body.replaceChildren(...page.map((row) => html("tr", {}, ...cells(row))));
    position.textContent = `${grouped(first + 1)} to ${grouped(first + page.length)} of ${grouped(rows.length)}`;
    earlier.disabled = first === 0;
    later.disabled = first + page.length === rows.length;
  }

  const headings = columns.map(({ heading, isText, key }) => {
    const button = html("button", {}, heading);
    const header = html("th", { class: isText ? "text" : "" }, button);
    button.addEventListener("click", () => {
      const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      sorted.sort((one, other) => {
        const [a, b] = [key(one), key(other)];
        return sign * (typeof a === "string" ? COLLATOR.compare(a, String(b)) : a - Number(b));
      });
      turnTo(0);
    });
    return header;
  });

  earlier.addEventListener("click", () => turnTo(first - pageLength));
  later.addEventListener("click", () => turnTo(first + pageLength));
  turnTo(0);
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body);
  const pager = rows.length > pageLength ? [html("p", { class: "bar" }, earlier, later, position)] : [];
  return html("div", { class: "scrolls" }, table, ...pager);
}

// @ts-check
// A table for editing a list. To its form it is one field, whose value is the rows as text.

import { button, choice, fill, h, input, t } from "../shared/ui.js";
import { cellsOf, pastedCells, textOf } from "./list-rows.js";

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} label
 * @property {string} [example]
 * @property {Record<string, string>} [choices]
 * @property {boolean} [isNarrow]
 */

/**
 * @param {string} name
 * @param {string} title
 * @param {Column[]} columns Any that has choices comes last.
 */
export function listEditor(name, title, columns) {
  const [stored, body] = [input(name, { type: "hidden" }), h("tbody")];
  const typed = columns.filter(({ choices }) => !choices).length;
  const valuesOf = (row) => [...row.querySelectorAll("input, select")].map(({ value }) => value);
  const isFilled = (cells) => cells.slice(0, typed).some((cell) => cell.trim());
  const written = () => textOf([...body.rows].map(valuesOf).filter(isFilled));

  function changed() {
    stored.value = written();
    for (const [index, row] of [...body.rows].entries()) row.cells[0].textContent = index + 1;
  }

  /** @param {Column} column */
  function control({ label, example = "", choices }, value = "", isPasted = false) {
    if (choices) {
      // A pasted row that does not say which must not be given the first without a word.
      const known = Object.keys(choices).find((key) => [key, choices[key]].includes(value));
      const menu = choice("", choices, known, { ariaLabel: label, required: true });
      if (isPasted && !known) menu.value = "";
      return menu;
    }
    const placeholder = example && t(`例：${example}`, `e.g. ${example}`);
    return input("", { value, ariaLabel: label, placeholder, maxLength: 200 });
  }

  function act(sign, ariaLabel, action) {
    const change = () => {
      action();
      changed();
    };
    return button(sign, change, { ariaLabel });
  }

  function rowFor(cells = [], isPasted = false) {
    const row = h(
      "tr",
      h("td.quiet"),
      columns.map((column, index) => h(column.isNarrow ? "td.narrow" : "td", control(column, cells[index], isPasted))),
      h(
        "td",
        act("↑", t("上移", "Move up"), () => row.previousSibling && row.after(row.previousSibling)),
        act("×", t("刪除此行", "Delete this row"), () => row.remove()),
      ),
    );
    return row;
  }

  function add() {
    body.append(rowFor());
    changed();
    body.lastChild.querySelector("input").focus();
  }

  // Rows from a spreadsheet take the place of an empty row, and go after one that is filled.
  body.onpaste = (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    const row = event.target.closest("tr");
    const rows = pastedCells(text);
    // They start in the column that they were pasted into, unless they would then not fit.
    const widest = Math.max(...rows.map(({ length }) => length));
    const start = Math.max(0, Math.min(event.target.closest("td").cellIndex - 1, columns.length - widest));
    row.after(...rows.map((cells) => rowFor([...Array(start).fill(""), ...cells], true)));
    if (!isFilled(valuesOf(row))) row.remove();
    changed();
  };
  body.oninput = changed;

  // Call it when the form may have changed the field. A row that is being typed in stays as it is.
  function redraw() {
    if (body.rows.length && written() === stored.value) return;
    const rows = cellsOf(stored.value);
    fill(
      body,
      (rows.length ? rows : [[]]).map((cells) => rowFor(cells)),
    );
    changed();
  }

  const headings = ["#", ...columns.map(({ label }) => label), ""].map((each) => h(each ? "th" : "td", each));
  const node = h(
    "div.field.list",
    h("span", { hidden: true }, title),
    stored,
    h("div.rows", h("table", h("thead", h("tr", headings)), body)),
    button(t("加一行", "Add a row"), add),
  );
  return { node, redraw };
}

// @ts-check
// A case's list as rows of text, with a tab between cells, which is how a spreadsheet copies them.

const LAST_DAY = 999;

/** @param {string} text */
export const cellsOf = (text) =>
  text
    .split(/\r?\n/)
    .filter((row) => row.trim())
    .map((row) => row.split("\t").map((cell) => cell.trim()));

/**
 * A spreadsheet puts quotation marks around a cell that has a line break or a tab in it.
 * @param {string} text
 */
export function pastedCells(text) {
  const unquoted = (whole, inner) => (/[\t\n]/.test(inner) ? inner.replaceAll('""', '"').replace(/\s+/g, " ") : whole);
  return cellsOf(text.replace(/(?<=^|[\t\n])"((?:[^"]|"")*)"(?=$|[\t\r\n])/g, unquoted));
}

/** @param {string[][]} rows */
export const textOf = (rows) =>
  rows
    .filter((row) => row.some((cell) => cell.trim()))
    .map((row) => row.map((cell) => cell.trim()).join("\t"))
    .join("\n");

/**
 * The days in words such as "1-3, 5", or null if they are not days.
 * @param {string} text
 */
export function daysIn(text) {
  const plain = text.normalize("NFKC").replace(/\s*[-–—~至]\s*/g, "-");
  const days = new Set();
  for (const part of plain.split(/[\s,、;]+/).filter(Boolean)) {
    const [, first, last = first] = part.match(/^第?(\d+)(?:-(\d+))?天?$/) ?? [];
    if (!(Number(first) >= 1 && Number(first) <= Number(last) && Number(last) <= LAST_DAY)) return null;
    for (let day = Number(first); day <= Number(last); day++) days.add(day);
  }
  return [...days].sort((one, other) => one - other);
}

/** @param {number[]} days */
export function writtenDays(days) {
  const runs = [];
  for (const day of days) {
    if (runs.at(-1)?.last === day - 1) runs.at(-1).last = day;
    else runs.push({ first: day, last: day });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(", ");
}

// @ts-check
// Keeps a reader's notes, and finds the words that each is about. A note holds no testimony, since
// its words may later be sealed: it has only their tokens' ids.

/**
 * @typedef {object} Note
 * @property {number} first
 * @property {number} last
 * @property {number} size How many tokens it was made on.
 * @property {string} text Empty for a plain mark.
 * @property {string} cited Where it was last seen, for when the server cannot be asked.
 */

export const isWritten = ({ text, speaker, kind }) => Boolean(text || speaker || kind);
const isMasked = (token) => token?.kind === "withheld" || Boolean(token?.anonymised);
const isSamePassage = (one, other) => one.first === other.first && one.last === other.last;

export class Notebook {
  #storage;
  #key;

  // Notes are kept by role and not by link, so that they outlast a link that is replaced.
  constructor(storage, hearing, link) {
    this.#storage = storage;
    this.#key = `notes ${hearing} as ${link.role}`;
    const olderKey = `notes ${hearing} ${link.id}`; // Up to version 0.4, a note was a line's id and a text.
    for (const [id, text] of JSON.parse(storage.getItem(olderKey)) ?? []) {
      this.put({ first: id, last: id, size: 1, text, cited: "" });
    }
    storage.removeItem(olderKey);
  }

  // They are read afresh each time, as another tab may have added some.
  /** @returns {Note[]} */
  get all() {
    return JSON.parse(this.#storage.getItem(this.#key)) ?? [];
  }

  on(passage) {
    return this.all.find((note) => isSamePassage(note, passage));
  }

  /** @param {Note} note */
  put(note) {
    this.#store([...this.#without(note), note].sort((a, b) => a.first - b.first || a.last - b.last));
  }

  remove(note) {
    this.#store(this.#without(note));
  }

  #without(passage) {
    return this.all.filter((note) => !isSamePassage(note, passage));
  }

  #store(notes) {
    this.#storage.setItem(this.#key, JSON.stringify(notes));
  }
}

// What stands of a note's words among these lines. Its `fate` is "whole", "partly gone" or "gone".
export function wordsOf({ first, last, size }, lines) {
  const written = lines.flatMap((line) => line.tokens.filter(isWritten));
  const tokens = written.filter(({ id }) => id >= first && id <= last);
  // One token stands for a whole sealed run or a whole name, and it may begin before the note does.
  const before = written.findLast(({ id }) => id <= first);
  if (isMasked(before) && before.id < first) tokens.unshift(before);
  if (!tokens.length) return { tokens, line: undefined, fate: "gone" };
  const line = lines.find((each) => each.tokens.includes(tokens[0]));
  return { tokens, line, fate: tokens.length < size && !tokens.some(isMasked) ? "partly gone" : "whole" };
}

// One row of a file whose columns are split by tabs.
export const tabbedRow = (cells) =>
  cells.map((cell) => cell.replace(/[\t\n\v\f\r\u0085\u2028\u2029]+/g, " ")).join("\t");

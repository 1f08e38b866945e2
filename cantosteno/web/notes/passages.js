// @ts-check
// Finds the words that a passage now has, in this role's view. What it fetches stays in memory, and
// only until the feed says that it may have changed.

import { keyOf } from "./notebook.js";

export const MOST_FETCHED_LINES = 200;

export const isWritten = ({ text, speaker, kind }) => Boolean(text || speaker || kind);
const isMasked = (token) => token?.kind === "withheld" || Boolean(token?.anonymised);

// What stands of a passage among these lines. Its `fate` is "whole", "partly gone" or "gone".
export function wordsOf({ first, last, size }, lines) {
  const written = lines.flatMap((line) => line.tokens.filter(isWritten));
  const tokens = written.filter(({ id }) => id >= first && id <= last);
  // One token stands for a whole sealed run or a whole name, and it may begin before the note does.
  const before = written.findLast(({ id }) => id <= first);
  if (isMasked(before) && before.id < first) tokens.unshift(before);
  if (!tokens.length) return { tokens, lines: [], fate: "gone" };
  const isShort = tokens.length < size && !tokens.some(isMasked);
  const [start, end] = [tokens[0], tokens.at(-1)].map((token) => lines.findIndex((at) => at.tokens.includes(token)));
  return { tokens, lines: lines.slice(start, end + 1), fate: isShort ? "partly gone" : "whole" };
}

export class Passages {
  #client;
  #fetchLines;
  /** @type {Map<string, { start: number, end: number, lines: Promise<any[] | null> }>} */
  #fetched = new Map();

  constructor(client, fetchLines) {
    this.#client = client;
    this.#fetchLines = fetchLines;
    client.addEventListener("refused", () => this.#fetched.clear());
    client.addEventListener("message", ({ message }) => {
      if (message.type === "hello" || message.shifts) this.#fetched.clear();
      else for (const stretch of message.stretches ?? []) this.#forget(stretch);
    });
  }

  // Its `fate` is "unknown" if the words are not loaded and the server does not answer.
  async wordsOf(given) {
    await this.#client.findMoves([given.first, given.last]);
    const { lines: held, end, currentId } = this.#client;
    const passage = { ...given, first: currentId(given.first), last: currentId(given.last) };
    if (held[0]?.id <= passage.first && passage.last < end) {
      const lineAt = (token) => held.findLastIndex(({ id }) => id <= token);
      return wordsOf(passage, held.slice(Math.max(0, lineAt(passage.first) - 1), lineAt(passage.last) + 1));
    }
    const key = keyOf(passage);
    if (!this.#fetched.has(key) && this.#client.isConnected) this.#fetched.set(key, this.#fetch(passage));
    const entry = this.#fetched.get(key);
    const lines = await entry?.lines;
    if (entry !== this.#fetched.get(key)) return this.wordsOf(passage); // It may have been sealed meanwhile.
    if (lines) return wordsOf(passage, lines);
    this.#fetched.delete(key);
    return { tokens: [], lines: [], fate: "unknown" };
  }

  #fetch({ first, last, size }) {
    const entry = { start: first, end: last, lines: null };
    const fetchAll = async () => {
      const after = Math.min(size + 1, MOST_FETCHED_LINES);
      let stretch = await this.#fetchLines({ at: first, before: 1, after });
      const lines = [...stretch.lines];
      while (stretch.end != null && stretch.end <= last) {
        stretch = await this.#fetchLines({ at: stretch.end, before: 0, after: MOST_FETCHED_LINES });
        lines.push(...stretch.lines);
      }
      return lines;
    };
    entry.lines = fetchAll().catch(() => null);
    return entry;
  }

  #forget({ start, end }) {
    for (const [key, entry] of this.#fetched) {
      if (start <= entry.end && entry.start < (end ?? Infinity)) this.#fetched.delete(key);
    }
  }
}

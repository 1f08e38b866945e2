// @ts-check
// Watches for a reader's chosen words. It has no DOM. It looks only at lines that the server has sent
// to this role, so it cannot find what the role may not see, and the words never leave the browser.

import { MOST_FETCHED_LINES } from "./passages.js";

export const LONGEST_WORD = 40;
export const MOST_WORDS = 100;
const CONTEXT_LINES = 2; // They hold the start of the longest word.
const MOST_REMEMBERED = 2000;
const FETCH_PAUSE_MS = 1000;
const ALPHANUMERIC = [/[a-z]/i, /\d/];

const startPause = () => new Promise((resolve) => setTimeout(resolve, FETCH_PAUSE_MS));
const lastSettled = (lines) => lines.flatMap(({ tokens }) => tokens).findLast((token) => !token.provisional)?.id;

// As in a search, a character's forms are alike and spaces do not count. But "car" is not in "card".
export function patternOf(word, variants) {
  const characters = [...word.replace(/\s/g, "")];
  const escaped = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;
  const oneOf = (character) => `[${[character, ...(variants.get(character) ?? "")].map(escaped).join("")}]`;
  const kindOf = (character) => ALPHANUMERIC.find((kind) => kind.test(character.normalize("NFKC")))?.source ?? "[]";
  const [before, after] = [kindOf(characters[0]), kindOf(characters.at(-1))];
  return new RegExp(`(?<!${before})${characters.map(oneOf).join(" *")}(?!${after})`, "giu");
}

// Each place in these lines' settled testimony. None runs across a paragraph, a seal or a gap.
function placesIn(lines, words) {
  const [pieces, owners] = [[], []];
  for (const token of lines.flatMap(({ tokens }) => tokens)) {
    const piece = ("speaker" in token ? "\n" : "") + (token.kind ? "\n" : token.text);
    pieces.push(piece);
    owners.push(...Array(piece.length).fill(token));
  }
  const text = pieces.join("");
  const places = words.flatMap(({ pattern, since }) =>
    [...text.matchAll(pattern)].map(({ index, 0: found }) => {
      const [first, last] = [owners[index], owners[index + found.length - 1]];
      return { first: first.id, last: last.id, isSettled: !last.provisional, isNew: last.id > since };
    }),
  );
  return places.filter(({ isSettled }) => isSettled).sort((a, b) => a.first - b.first);
}

// It fires `alert` when there are new `hits`, and `ready` once it can look.
// A hit has only the ids of its `first` and `last` tokens, and `isUnread`.
export class AlertWatcher extends EventTarget {
  hits;
  #through; // Every word up to this token has been looked at.
  #forgotten; // A place up to this token may have raised an alert that is no longer among the hits.
  #variants = null;
  #patterns = new Map();
  #isBehind = true;
  #isBusy = false;
  #awaitsMoves = false; // Until they come, a hit that has moved would be taken for a new one.
  #restarts = 0;
  #notebook;
  #client;
  #server;
  #pause;

  // `server` has `lines(query)` and `variants()`.
  constructor(notebook, client, server, pause = startPause) {
    super();
    [this.#notebook, this.#client, this.#server, this.#pause] = [notebook, client, server, pause];
    // Each tab carries on from here by itself, so that one in the background takes no alert from another.
    const { hits = [], through = 0, forgotten = 0 } = notebook.read("alerts") ?? {};
    [this.hits, this.#through, this.#forgotten] = [hits, through, forgotten];
    client.addEventListener("message", ({ message }) => this.#take(message));
  }

  /** @returns {{ text: string, since: number }[]} `since` is the last token before the word was chosen. */
  get words() {
    return this.#notebook.read("alert words") ?? [];
  }

  async add(text) {
    await this.#loadVariants();
    const since = lastSettled((await this.#server.lines({ before: CONTEXT_LINES, after: 1 })).lines) ?? 0;
    if (!this.words.some((word) => word.text === text)) this.#setWords([...this.words, { text, since }]);
  }

  remove(text) {
    this.#setWords(this.words.filter((word) => word.text !== text));
  }

  markRead() {
    this.hits = this.hits.map(({ first, last }) => ({ first, last }));
    this.#store();
  }

  placesIn(lines) {
    if (!this.#variants || !this.words.length) return [];
    for (const { text } of this.words) {
      if (!this.#patterns.has(text)) this.#patterns.set(text, patternOf(text, this.#variants));
    }
    const words = this.words.map(({ text, since }) => ({
      pattern: this.#patterns.get(text),
      since: this.#client.currentId(since),
    }));
    return placesIn(lines, words);
  }

  #take({ type, stretches = [] }) {
    if (type === "hello") this.#restarts++;
    if (type === "hello" || type === "moves") this.#followMoves();
    if (type === "hello" || type === "patch") this.#isBehind = true;
    if (!this.words.length || this.#awaitsMoves) return;
    // A correction can put a word into text that was looked at long ago.
    if (["patch", "lines", "moves"].includes(type)) this.#raise(this.#client.lines);
    for (const { lines } of stretches) this.#raise(lines);
    this.#catchUp();
  }

  #followMoves() {
    const { currentId, knowsMoveOf } = this.#client;
    const places = [this.#through, this.#forgotten, ...this.words.map(({ since }) => since)];
    const ids = [...places, ...this.hits.flatMap(({ first, last }) => [first, last])];
    this.#awaitsMoves = !ids.every(knowsMoveOf);
    if (this.#awaitsMoves) this.#client.findMoves(ids);
    this.hits = this.hits.map((hit) => ({ ...hit, first: currentId(hit.first), last: currentId(hit.last) }));
    [this.#through, this.#forgotten] = [this.#through, this.#forgotten].map(currentId);
  }

  async #catchUp() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      await this.#loadVariants();
      while (this.#isBehind && !this.#awaitsMoves && this.#client.phase === "joined" && this.words.length) {
        this.#isBehind = false;
        await this.#lookFurther();
      }
    } catch {
      this.#isBehind = true; // The next message, at least a heartbeat, tries again.
    } finally {
      this.#isBusy = false;
    }
  }

  // The page's own lines will do, unless it is looking back or has been away.
  async #lookFurther() {
    const at = Math.max(this.#through, Math.min(...this.words.map(({ since }) => since)));
    const { lines: held, isAtLiveEnd } = this.#client;
    const index = held.findLastIndex(({ id }) => id <= at);
    if (isAtLiveEnd && index >= CONTEXT_LINES) return this.#advance(held.slice(index - CONTEXT_LINES), null);
    const restarts = this.#restarts;
    const { lines, end } = await this.#server.lines({ at, before: CONTEXT_LINES, after: MOST_FETCHED_LINES });
    if (restarts !== this.#restarts || !this.#client.isConnected) return; // Some may have been sealed since.
    this.#advance(lines, end);
    if (end == null) await this.#pause();
    else this.#isBehind = true;
  }

  #advance(lines, end) {
    this.#raise(lines);
    const through = end ?? lastSettled(lines) ?? this.#through;
    // After a restore from a backup, new text can have lower ids than a word was chosen at.
    if (end == null && lines.length && this.words.some(({ since }) => since > through)) {
      this.#setWords(this.words.map(({ text, since }) => ({ text, since: Math.min(since, through) })));
    }
    const isFar = lines.length > CONTEXT_LINES + 1 || through < this.#through;
    this.#through = through;
    if (isFar) this.#store(); // Once a line is often enough, since looking again repeats nothing.
  }

  #raise(lines) {
    const known = new Set(this.hits.flatMap(({ first, last }) => [first, last]));
    const count = this.hits.length;
    for (const { first, last, isNew } of this.placesIn(lines)) {
      if (!isNew || last <= this.#forgotten || known.has(first) || known.has(last)) continue;
      known.add(first).add(last);
      this.hits = [...this.hits, { first, last, isUnread: true }];
    }
    if (this.hits.length === count) return;
    this.#forgotten = Math.max(this.#forgotten, ...this.hits.slice(0, -MOST_REMEMBERED).map(({ last }) => last));
    this.hits = this.hits.slice(-MOST_REMEMBERED);
    this.dispatchEvent(new Event("alert"));
    this.#store();
  }

  async #loadVariants() {
    if (this.#variants) return;
    const groups = await this.#server.variants();
    this.#variants = new Map(groups.flatMap((group) => [...group].map((character) => [character, group])));
    this.dispatchEvent(new Event("ready"));
  }

  #setWords(words) {
    this.#notebook.write("alert words", words);
  }

  #store() {
    this.#notebook.write("alerts", { hits: this.hits, through: this.#through, forgotten: this.#forgotten });
  }
}

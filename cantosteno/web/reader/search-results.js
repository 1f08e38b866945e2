// @ts-check
// A search's hits, which come from the server a page at a time, and the one that the reader is on.

export const HITS_PER_PAGE = 50;
const NOTHING = { count: 0, skipped: 0, hits: [] };

export class SearchResults {
  page = NOTHING;
  #chosen = null; // its first token's id, which holds while hits come and go around it
  #skip = undefined; // Until it is set, the page is of the latest hits.
  #fetchPage;
  #currentId;

  // `fetchPage(skip)` gives the server's answer, or nothing if that is no longer wanted.
  constructor(fetchPage, currentId = (id) => id) {
    this.#fetchPage = fetchPage;
    this.#currentId = currentId;
  }

  // The chosen hit's number, counting from the latest, or 0.
  get position() {
    const index = this.page.hits.findIndex((hit) => this.isChosen(hit));
    return index < 0 ? 0 : this.page.count - this.page.skipped - index;
  }

  isChosen({ first }) {
    return first === this.#currentId(this.#chosen);
  }

  choose({ first }) {
    this.#chosen = first;
    this.#skip = this.page.skipped;
  }

  reset() {
    this.forget();
    this.#chosen = null;
    this.#skip = undefined;
  }

  // The words go, and the reader's place among them stays.
  forget() {
    this.page = NOTHING;
  }

  // Each of these two gives false if the answer was no longer wanted.
  refresh() {
    return this.turnTo(this.#skip);
  }

  async turnTo(skip) {
    const page = await this.#fetchPage(skip);
    if (!page) return false;
    if (skip && !page.hits.length) return this.turnTo(undefined); // A seal has taken that page away.
    this.page = page;
    this.#skip = skip;
    return true;
  }

  // Chooses and gives the next earlier or later hit. It wraps only at the end of the whole hearing.
  async step(isLater) {
    const nextAfter = (id) =>
      isLater ? this.page.hits.find(({ first }) => first > id) : this.page.hits.findLast(({ first }) => first < id);
    let from = this.#currentId(this.#chosen) ?? (isLater ? 0 : Infinity);
    if (!nextAfter(from)) {
      const { count, skipped, hits } = this.page;
      const wraps = isLater ? skipped + hits.length >= count : skipped === 0;
      if (wraps) from = isLater ? 0 : Infinity;
      const onward = isLater ? skipped + hits.length : Math.max(0, skipped - HITS_PER_PAGE);
      const wrapped = isLater ? 0 : undefined;
      if (!(await this.turnTo(wraps ? wrapped : onward))) return undefined;
    }
    const hit = nextAfter(from);
    if (hit) this.choose(hit);
    return hit;
  }
}

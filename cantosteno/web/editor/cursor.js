// The editor's selection. It is a pair of token ids, so no arriving stroke can move it.

const isVisible = ({ text, speaker }) => text || speaker;

export class Cursor {
  #anchor = null;
  #focus = null;
  #transcript;
  #onMove;

  constructor(transcript, onMove) {
    this.#transcript = transcript;
    this.#onMove = onMove;
  }

  get first() {
    return this.#anchor && Math.min(this.#anchor, this.#focus);
  }

  get last() {
    return this.#anchor && Math.max(this.#anchor, this.#focus);
  }

  // None if they have been undone.
  get tokens() {
    return this.#transcript.tokens.filter(({ id }) => id >= this.first && id <= this.last);
  }

  // The page holds only the lines near those in sight, and the selection may be far from them.
  get isLoaded() {
    return !this.#anchor || Boolean(this.#transcript.lineOf(this.first) && this.#transcript.lineOf(this.last));
  }

  // The token that starts its paragraph, if that is among the lines that are loaded.
  get opener() {
    return this.#transcript.tokens.findLast(({ id, speaker }) => id <= this.first && speaker !== undefined);
  }

  get paragraph() {
    const start = this.opener?.id ?? this.first;
    const onward = this.#transcript.tokens.filter(({ id }) => id >= start);
    const end = onward.findIndex(({ id, speaker }) => id > start && speaker !== undefined);
    return end < 0 ? onward : onward.slice(0, end);
  }

  async bringBack() {
    if (!this.isLoaded) await this.#transcript.reveal(this.#focus);
  }

  async moveTo(id, extend = false) {
    this.#set(extend ? (this.#anchor ?? id) : id, id);
    await this.#transcript.reveal(id);
    this.#onMove();
  }

  select(first, last) {
    this.#set(first, last);
  }

  // It stays on the same words, so what is half typed is still for them as they were seen.
  follow() {
    this.#place(this.#anchor, this.#focus);
  }

  clear() {
    this.#set(null, null);
  }

  step(by, extend) {
    const tokens = this.#transcript.tokens.filter(isVisible);
    const focus = this.#focus ?? Infinity;
    const next = by < 0 ? tokens.findLast(({ id }) => id < focus) : tokens.find(({ id }) => id > focus);
    return next && this.moveTo(next.id, extend);
  }

  stepLines(by, extend) {
    const lines = this.#transcript.lines.filter((line) => line.tokens.some(isVisible));
    const here = lines.findLastIndex(({ id }) => id <= (this.#focus ?? Infinity));
    const line = lines[Math.max(0, Math.min(lines.length - 1, here + (this.#focus ? by : 0)))];
    const leftOf = (id) => this.#transcript.spanOf(id)?.getBoundingClientRect().left ?? 0;
    const distance = ({ id }) => Math.abs(leftOf(id) - leftOf(this.#focus));
    return line && this.moveTo(line.tokens.filter(isVisible).sort((a, b) => distance(a) - distance(b))[0].id, extend);
  }

  #set(anchor, focus) {
    this.#place(anchor, focus);
    this.#onMove();
  }

  #place(anchor, focus) {
    [this.#anchor, this.#focus] = [anchor, focus].map(this.#transcript.currentId);
    this.#transcript.pinned = this.#focus;
    this.#transcript.highlight("cursor", this.first ?? 0, this.last ?? 0);
  }
}

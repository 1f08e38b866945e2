// The lines on screen: a window on the hearing that follows its live end, or stays put to be read.

import { drawLine, numberLine } from "./line.js";
import { h } from "../shared/ui.js";

const LIVE_END = Number.MAX_SAFE_INTEGER;
const MOST_LINES = 400;
const MORE_LINES = 80;
const LEGIBLE_PX = 12;
const NEAR_THE_END_PX = 40;
const NEAR_THE_EDGE_PX = 1200;

// It fires `change` after any change to its lines, and `follow` when it stops or starts following.
export class Transcript extends EventTarget {
  margin = [];
  lines = []; // every one with an id from #start up to #end, in order
  pinned = null; // a token that must not move on screen, such as the editor's cursor
  #start = 0;
  #end = 0;
  #following = true;
  #nodes = new Map();
  #highlights = new Map();
  #requests = new Map();
  #requestCount = 0;
  #savedPlace = null;
  #isLoading = false;
  #lastTop = 0;
  #scroller;
  #root;
  #send;

  constructor(scroller, root, send) {
    super();
    [this.#scroller, this.#root, this.#send] = [scroller, root, send];
    scroller.addEventListener("scroll", () => this.#scrolled());
    const resizes = new ResizeObserver(() => this.#keepUp());
    resizes.observe(scroller);
    resizes.observe(root);
  }

  get following() {
    return this.#following;
  }

  get tokens() {
    return this.lines.flatMap((line) => line.tokens);
  }

  lineOf(id) {
    return id < this.#end ? this.lines.findLast((line) => line.id <= id) : undefined;
  }

  nodeOf(id) {
    return this.#nodes.get(this.lineOf(id)?.id);
  }

  spanOf(id) {
    return this.nodeOf(id)?.querySelector(`span[data-id="${id}"]`);
  }

  // The first line in sight.
  get topLine() {
    const { top } = this.#scroller.getBoundingClientRect();
    return this.lines.find(({ id }) => this.#nodes.get(id).getBoundingClientRect().bottom > top + LEGIBLE_PX);
  }

  // Forget every line at once, since some may have been sealed, and ask for the same place again.
  restart(margin = this.margin) {
    const place = this.#following ? null : (this.#place() ?? this.#savedPlace);
    this.margin = margin;
    this.#clear();
    this.#savedPlace = place;
    for (const resolve of this.#requests.values()) resolve();
    this.#requests.clear();
    if (place) this.#load({ at: place.id });
    this.dispatchEvent(new Event("change"));
  }

  receive(stretch) {
    const resolve = this.#requests.get(stretch.request);
    this.#requests.delete(stretch.request);
    if (!resolve && !this.#following) return; // Only a follower wants the live end unasked.
    this.#steadily(() => {
      const [start, end] = [stretch.start, stretch.end ?? LIVE_END];
      if (start > this.#end || end < this.#start || !this.lines.length) {
        this.#clear();
        [this.#start, this.#end] = [start, end];
      }
      this.#start = Math.min(start, this.#start);
      this.#end = Math.max(end, this.#end);
      this.#replace(stretch);
    });
    this.#savedPlace = null;
    resolve?.(stretch);
  }

  patch({ stretches, shifts = [] }) {
    this.#steadily(() => {
      for (const line of shifts.length ? this.lines : []) this.#shift(line, shifts);
      for (const stretch of stretches) this.#replace(stretch);
    });
  }

  follow() {
    this.pinned = this.#savedPlace = null;
    this.#setFollowing(true);
    if (this.#end < LIVE_END) this.#load({ at: LIVE_END });
    this.#keepUp();
  }

  pause() {
    this.#setFollowing(false);
  }

  // Bring a token into sight, moving nothing if it already is.
  async reveal(id) {
    this.pause();
    if (!this.lineOf(id)) await this.#load({ at: id });
    const node = this.spanOf(id) ?? this.nodeOf(id);
    if (node && !this.#isInSight(node, 40)) node.scrollIntoView({ block: "center" });
  }

  // The answer comes after every patch that the server has sent so far.
  catchUp() {
    return this.#load({ at: this.lines.at(-1)?.id ?? LIVE_END, before: 0, after: 1 });
  }

  async goToPage(page) {
    this.pause();
    const { lines = [] } = (await this.#load({ page })) ?? {};
    this.nodeOf((lines.find((line) => line.page >= page) ?? lines.at(-1))?.id)?.scrollIntoView();
  }

  // Give a class to the tokens from `first` to `last`, now and whenever they are drawn.
  highlight(name, first, last = first) {
    for (const span of this.#root.querySelectorAll(`.${name}`)) span.classList.remove(name);
    this.#highlights.set(name, [first, last]);
    this.#applyHighlights();
  }

  #applyHighlights() {
    for (const [name, [first, last]] of this.#highlights) {
      for (const line of this.lines.filter(({ id, tokens }) => id <= last && tokens.at(-1)?.id >= first)) {
        for (const span of this.#nodes.get(line.id).lastChild.children) {
          if (span.dataset.id >= first && span.dataset.id <= last) span.classList.add(name);
        }
      }
    }
  }

  #clear() {
    this.#root.replaceChildren();
    this.#nodes.clear();
    this.lines = [];
    this.#start = this.#end = 0;
  }

  #load(place) {
    const request = ++this.#requestCount;
    return new Promise((resolve) => {
      if (this.#send({ type: "lines", request, ...place })) this.#requests.set(request, resolve);
      else resolve();
    });
  }

  #replace(stretch) {
    const [start, end] = [stretch.start, stretch.end ?? LIVE_END];
    const fresh = stretch.lines.filter(({ id }) => id >= this.#start && id < this.#end);
    const old = new Map(this.lines.filter(({ id }) => id >= start && id < end).map((line) => [line.id, line]));
    const later = this.lines.filter(({ id }) => id >= end);
    let next = this.#nodes.get(later[0]?.id) ?? null;
    for (const line of fresh.toReversed()) {
      const node = this.#nodes.get(line.id) ?? this.#root.insertBefore(h("div"), next);
      // Drawing it again would end a reader's selection.
      if (JSON.stringify(old.get(line.id)) !== JSON.stringify(line)) drawLine(node, line);
      numberLine(node, line, this.margin);
      this.#nodes.set(line.id, (next = node));
      old.delete(line.id);
    }
    this.#drop([...old.values()]);
    this.lines = [...this.lines.filter(({ id }) => id < start), ...fresh, ...later];
  }

  #shift(line, shifts) {
    const [, by] = shifts.findLast(([from]) => from <= line.id) ?? [];
    if (!by || !line.page) return;
    const size = this.margin.length;
    const place = line.page * size + line.line - 1 + by;
    Object.assign(line, { page: Math.floor(place / size), line: (place % size) + 1 });
    numberLine(this.#nodes.get(line.id), line, this.margin);
  }

  #drop(lines) {
    for (const { id } of lines) {
      this.#nodes.get(id).remove();
      this.#nodes.delete(id);
    }
  }

  // Whatever changes, the line that is being read stays where it is on the screen.
  #steadily(change) {
    const place = this.#following ? null : (this.#place() ?? this.#savedPlace);
    change();
    this.#trim(place?.id ?? LIVE_END);
    this.#applyHighlights();
    const node = place && this.nodeOf(place.id);
    const drift = node ? this.#offsetOf(node) - place.top : 0;
    if (Math.abs(drift) >= 0.5) this.#scroller.scrollTop += drift;
    this.#keepUp();
    this.dispatchEvent(new Event("change"));
  }

  #place() {
    const pinned = this.pinned && this.nodeOf(this.pinned);
    const id = pinned && this.#isInSight(pinned) ? this.pinned : this.topLine?.id;
    return id ? { id, top: this.#offsetOf(this.nodeOf(id)) } : null;
  }

  #offsetOf(node) {
    return node.lastChild.getBoundingClientRect().top - this.#scroller.getBoundingClientRect().top;
  }

  #isInSight(node, spare = 0) {
    const [inner, outer] = [node, this.#scroller].map((each) => each.getBoundingClientRect());
    return inner.top >= outer.top + spare && inner.bottom <= outer.bottom - spare;
  }

  #trim(aroundId) {
    if (this.lines.length <= MOST_LINES) return;
    const here = this.lines.findLastIndex(({ id }) => id <= aroundId);
    const later = this.lines.splice(Math.max(0, here) + MOST_LINES / 2);
    // Cutting within a paragraph would make the rest of it wrap afresh on a narrow screen.
    const limit = Math.max(0, here - MOST_LINES / 3);
    const opening = this.lines.findLastIndex((line, index) => index <= limit && line.tokens[0]?.speaker !== undefined);
    const earlier = this.lines.splice(0, limit - opening < MOST_LINES / 8 ? Math.max(0, opening) : limit);
    this.#drop([...earlier, ...later]);
    if (earlier.length) this.#start = this.lines[0].id;
    if (later.length) this.#end = later[0].id;
  }

  #keepUp() {
    if (this.#following) this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.#lastTop = this.#scroller.scrollTop;
    this.#loadMore();
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX && this.#end === LIVE_END;
    // Growing text also leaves the end behind, so only a move upwards means "let me read".
    if (this.#following && !atEnd && scrollTop < this.#lastTop) this.pause();
    else if (atEnd && !this.pinned && scrollTop > this.#lastTop) this.#setFollowing(true);
    this.#lastTop = scrollTop;
    this.#loadMore();
  }

  async #loadMore() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const wantsOlder = this.#start > 0 && scrollTop < NEAR_THE_EDGE_PX && this.lines.length < MOST_LINES + MORE_LINES;
    const wantsNewer = this.#end < LIVE_END && scrollHeight - scrollTop - clientHeight < NEAR_THE_EDGE_PX;
    if (this.#isLoading || !this.lines.length || !clientHeight || !(wantsOlder || wantsNewer)) return;
    this.#isLoading = true;
    const [before, after] = wantsOlder ? [MORE_LINES, 1] : [0, MORE_LINES];
    await this.#load({ at: wantsOlder ? this.#start : this.#end, before, after });
    this.#isLoading = false;
  }

  #setFollowing(following) {
    if (following === this.#following) return;
    this.#following = following;
    this.dispatchEvent(new Event("follow"));
  }
}

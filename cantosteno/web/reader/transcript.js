// @ts-check
// Draws the lines that a `FeedClient` holds. It keeps the newest in sight while following, and
// otherwise keeps the line that is being read where it is.

import { h } from "../shared/ui.js";
import { drawLine, numberLine } from "./line.js";

const LEGIBLE_PX = 12;
const NEAR_THE_END_PX = 20;
const NEAR_THE_EDGE_PX = 1200;
const CLEAR_OF_THE_EDGE_PX = 40;
const LONGEST_ROLL_EM = 2; // a row of captions, and a little more

const contentOf = ({ page, line, ...content }) => JSON.stringify(content);

// It fires `change` after any change to its lines, `follow` when it stops or starts following, and
// `found` when the reader goes to a search hit, whose `first` and `last` are in the event's `detail`.
// Wherever it takes an id, that may be one that the token has since given up.
export class Transcript extends EventTarget {
  lines = []; // those that are drawn
  pinned = null; // a token that must not move on screen, such as the editor's cursor
  isRolling = false; // Captions roll up by themselves, and cannot be scrolled.
  #drawn = new Map(); // each line and its node, by the line's id
  #highlights = new Map();
  #lastPlace = null; // It outlasts the lines, which all go at a seal or a reconnection.
  #lastScroll = { top: 0, height: 0, room: 0 };
  #scroller;
  #root;
  #feed;

  /** @param {import("./feed-client.js").FeedClient} feed */
  constructor(scroller, root, feed) {
    super();
    this.#scroller = scroller;
    this.#root = root;
    this.#feed = feed;
    feed.readingAt = () => this.#place()?.id;
    feed.addEventListener("lines", () => this.#draw());
    feed.addEventListener("follow", () => this.dispatchEvent(new Event("follow")));
    scroller.addEventListener("scroll", () => this.#scrolled());
    // A wheel starts slowly, and arriving text would otherwise pull the page back each time.
    scroller.addEventListener("wheel", (event) => this.#wheeled(event), { passive: true });
    const resizes = new ResizeObserver(() => this.#keepUp());
    resizes.observe(scroller);
    resizes.observe(root);
  }

  get following() {
    return this.#feed.following;
  }

  get margin() {
    return this.#feed.margin;
  }

  get tokens() {
    return this.lines.flatMap((line) => line.tokens);
  }

  // The first line in sight.
  get topLine() {
    const { top } = this.#scroller.getBoundingClientRect();
    return this.lines.find(({ id }) => this.#drawn.get(id).node.getBoundingClientRect().bottom > top + LEGIBLE_PX);
  }

  currentId = (id) => this.#feed.currentId(id);

  findMoves(ids) {
    return this.#feed.findMoves(ids);
  }

  lineOf(given) {
    const id = this.currentId(given);
    return id < this.#feed.end ? this.lines.findLast((line) => line.id <= id) : undefined;
  }

  nodeOf(id) {
    return this.#drawn.get(this.lineOf(id)?.id)?.node;
  }

  spanOf(id) {
    return this.nodeOf(id)?.querySelector(`span[data-id="${this.currentId(id)}"]`);
  }

  isInSight(node, spare = 0) {
    const [inner, outer] = [node, this.#scroller].map((each) => each.getBoundingClientRect());
    return inner.top >= outer.top + spare && inner.bottom <= outer.bottom - spare;
  }

  follow() {
    this.pinned = this.#lastPlace = null;
    this.#feed.follow();
    this.#keepUp();
  }

  pause() {
    this.#feed.pause();
  }

  catchUp() {
    return this.#feed.catchUp();
  }

  // Brings a token into sight, moving nothing if it already is.
  async reveal(id) {
    if (this.lineOf(id)) this.#feed.stay();
    else if (!(await this.#feed.goTo({ at: id }))) return;
    const node = this.spanOf(id) ?? this.nodeOf(id);
    if (node && !this.isInSight(node, CLEAR_OF_THE_EDGE_PX)) this.#scrollTo(node, "center");
  }

  async goToPage(page) {
    const { lines = [] } = (await this.#feed.goTo({ page })) ?? {};
    const node = this.nodeOf((lines.find((line) => line.page >= page) ?? lines.at(-1))?.id);
    if (node) this.#scrollTo(node, "start");
  }

  // Gives a class to the tokens from `first` to `last`, now and whenever they are drawn.
  highlight(name, first, last = first) {
    for (const span of this.#root.querySelectorAll(`.${name}`)) span.classList.remove(name);
    this.#highlights.set(name, [first, last]);
    this.#applyHighlights();
  }

  spansBetween(from, to) {
    const [first, last] = [from, to].map(this.currentId);
    return this.lines
      .filter(({ id, tokens }) => id <= last && tokens.at(-1)?.id >= first)
      .flatMap(({ id }) => [...this.#drawn.get(id).node.lastChild.children])
      .filter(({ dataset }) => dataset.id >= first && dataset.id <= last);
  }

  #applyHighlights() {
    for (const [name, [first, last]] of this.#highlights) {
      for (const span of this.spansBetween(first, last)) span.classList.add(name);
    }
  }

  #draw() {
    this.#lastPlace = this.following ? null : this.#place();
    this.#drawLines();
    this.#applyHighlights();
    const node = this.#lastPlace && this.nodeOf(this.#lastPlace.id);
    const drift = node ? this.#offsetOf(node) - this.#lastPlace.top : 0;
    if (Math.abs(drift) >= 0.5) this.#scroller.scrollTop += drift;
    this.#keepUp();
    this.dispatchEvent(new Event("change"));
  }

  #drawLines() {
    const old = this.#drawn;
    this.#drawn = new Map();
    this.lines = this.#feed.lines;
    let next = null;
    for (const line of this.lines.toReversed()) {
      const was = old.get(line.id);
      const node = was?.node ?? this.#root.insertBefore(h("div"), next);
      if (was?.line !== line) {
        // Drawing the same words again would end a reader's selection.
        if (!was || contentOf(was.line) !== contentOf(line)) drawLine(node, line);
        numberLine(node, line, this.margin);
      }
      this.#drawn.set(line.id, { line, node });
      old.delete(line.id);
      next = node;
    }
    for (const { node } of old.values()) node.remove();
  }

  // The token that is being read, and how far down the screen its line is.
  #place() {
    const pinned = this.pinned && this.lines.findLast(({ id }) => id <= this.pinned);
    const isPinnedInSight = pinned && this.isInSight(this.#drawn.get(pinned.id).node);
    const line = isPinnedInSight ? pinned : (this.topLine ?? this.lines.at(-1));
    return line ? { id: line.id, top: this.#offsetOf(this.#drawn.get(line.id).node) } : this.#lastPlace;
  }

  #offsetOf(node) {
    return node.lastChild.getBoundingClientRect().top - this.#scroller.getBoundingClientRect().top;
  }

  #scrollTo(node, block) {
    node.scrollIntoView({ block });
    this.#noteScroll();
  }

  #keepUp() {
    const scroller = this.#scroller;
    if (this.following) {
      const top = scroller.scrollHeight - scroller.clientHeight;
      const rolls = this.isRolling && this.#isShortRoll(top - scroller.scrollTop);
      scroller.scrollTo({ top: top + 1, behavior: rolls ? "smooth" : "instant" });
    }
    this.#noteScroll();
  }

  // Anything further is jumped, since the newest text would be out of sight on the way.
  #isShortRoll(distance) {
    const longest = LONGEST_ROLL_EM * Number.parseFloat(getComputedStyle(this.#scroller).fontSize);
    return distance > 0 && distance <= longest && !matchMedia("(prefers-reduced-motion)").matches;
  }

  #wheeled({ deltaY, ctrlKey }) {
    if (deltaY < 0 && !ctrlKey && !this.isRolling && this.#scroller.scrollTop > 0) this.pause();
    else if (deltaY > 0 && this.#isAtTheEnd() && !this.pinned) this.follow();
  }

  // The browser also scrolls by itself when the text or the window changes size. Only a move with
  // neither changed, and since this class last scrolled, is the reader's.
  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const { top, height, room } = this.#lastScroll;
    if (scrollHeight !== height || clientHeight !== room) return this.#keepUp();
    if (!this.isRolling && this.lines.length) {
      if (scrollTop < top && !this.#isAtTheEnd()) this.pause();
      else if (scrollTop > top && this.#isAtTheEnd() && !this.pinned) this.follow();
    }
    this.#noteScroll();
  }

  #isAtTheEnd() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    return this.#feed.isAtLiveEnd && scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
  }

  #noteScroll() {
    const { scrollTop: top, scrollHeight: height, clientHeight: room } = this.#scroller;
    this.#lastScroll = { top, height, room };
    if (!room || this.isRolling) return;
    this.#feed.nearEdges({ older: top < NEAR_THE_EDGE_PX, newer: height - top - room < NEAR_THE_EDGE_PX });
  }
}

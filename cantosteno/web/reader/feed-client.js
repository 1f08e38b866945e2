// @ts-check
// One state machine for joining the feed, following its live end, paging and reconnecting. It has no
// DOM: the page tells it what the reader did, and draws what it holds. docs/feed.md has the messages.
//
//   connecting -> joining   at a `hello`, which also comes again after a seal or an order
//   joining    -> joined    when the live end arrives, or the place that was being read
//   any        -> lost      at a close, a silence or a missed patch; it then connects again
//   any        -> refused   when the link is not valid, for good
//
// Apart from that, it is `following` or it is not. Only the reader changes which, and never a message.

import { KnownMoves } from "./known-moves.js";
import { LIVE_END, LineWindow } from "./line-window.js";

const SILENCE_MS = 5000; // three missed heartbeats
const RETRY_MS = 1000;
const UNAUTHORISED = 4401;
const MORE_LINES = 80;
// Paging stops here while following, well short of where the window would be trimmed and paged again.
const MOST_FOLLOWED_LINES = 200;
const BLANK_HELLO = { type: "hello", title: "", case_number: "", court: "", margin: [] };

const startTimer = (action, delay) => {
  const timer = setTimeout(action, delay);
  return () => clearTimeout(timer);
};

/**
 * @typedef {object} Request
 * @property {"jump" | "page" | "sync" | "moves"} purpose A jump may move the window, and a page may only extend it.
 * @property {object} query
 * @property {(stretch?: object) => void} resolve
 */

// It fires `lines` when they change, `follow` when it stops or starts following, `state` when
// `phase`, `status` or `isAtLiveEnd` may have changed, `message` with each message once applied,
// and `lost` and `refused` on entering those phases.
export class FeedClient extends EventTarget {
  /** @type {"connecting" | "joining" | "joined" | "lost" | "refused"} */
  phase = "connecting";
  following = true;
  status = null;
  margin = [];
  // Whoever draws the lines replaces this, to say which token is being read.
  readingAt = () => /** @type {number | undefined} */ (undefined);
  #window = new LineWindow();
  /** @type {Map<number, Request>} */
  #requests = new Map();
  #requestCount = 0;
  #patches = 0;
  #moves = new KnownMoves();
  /** @type {Promise<object> | null} */
  #movesAsked = null;
  #idsWanted = new Set();
  #socket = null;
  #greeting;
  #cancelTimer = () => {};
  #openSocket;
  #after;

  // `after(action, delay)` starts a timer, and returns how to cancel it.
  constructor(openSocket, after = startTimer) {
    super();
    this.#openSocket = openSocket;
    this.#after = after;
  }

  get lines() {
    return this.#window.lines;
  }

  // No line with this id or a later one is held.
  get end() {
    return this.#window.end;
  }

  get isConnected() {
    return this.phase === "joining" || this.phase === "joined";
  }

  // Whether the last of `lines` is the newest that there is.
  get isAtLiveEnd() {
    const { reachesLiveEnd, lines, start } = this.#window;
    return this.phase === "joined" && reachesLiveEnd && (lines.length > 0 || start === 0);
  }

  // An inserted token's id changes when room is made beside it. No other token ever takes the old one.
  // If the server has yet to tell of this id, it is asked, and a `moves` message follows.
  currentId = (id) => {
    if (!this.knowsMoveOf(id)) this.findMoves([id]);
    return this.#moves.currentId(id);
  };

  knowsMoveOf = (id) => this.#moves.covers(id);

  // Once it resolves, `currentId` is right for these, unless there is no connection.
  findMoves = async (ids) => {
    for (const id of ids.toSorted((a, b) => b - a)) {
      while (this.isConnected && !this.knowsMoveOf(id)) {
        this.#idsWanted.add(id);
        this.#movesAsked ??= this.#askForMoves();
        await this.#movesAsked;
      }
    }
  };

  join(greeting) {
    this.#greeting = greeting;
    const socket = this.#openSocket();
    this.#socket = socket;
    socket.onopen = () => socket.send(JSON.stringify(greeting));
    socket.onclose = ({ code }) => (code === UNAUTHORISED ? this.refuse() : this.#reconnect());
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#expectMore();
  }

  refuse() {
    this.#disconnect("refused");
    this.#window = new LineWindow();
    this.#setFollowing(true);
    this.#announce("lines", "state", "refused");
  }

  // Drops all the text, as when a relay has lost its server, and connects again to ask for it.
  withdraw() {
    if (this.phase === "refused") return;
    if (this.isConnected) this.#reconnect();
    this.#window = new LineWindow();
    this.#announce("lines");
    this.#passOn(BLANK_HELLO);
  }

  // False if there is no connection to send on.
  send(message) {
    if (this.isConnected) this.#socket.send(JSON.stringify(message));
    return this.isConnected;
  }

  follow() {
    this.#cancel("jump");
    this.#setFollowing(true);
    if (!this.#window.reachesLiveEnd) this.#ask("jump", { at: LIVE_END });
  }

  pause() {
    this.#setFollowing(false);
  }

  // Fetches the lines around `{ at }` or `{ page }`. It gives nothing if the reader has since gone
  // elsewhere, or there is no connection.
  goTo(place) {
    this.#cancel("jump");
    this.pause();
    return this.#ask("jump", place);
  }

  // Stays among the lines that are held, whatever was being fetched.
  stay() {
    this.#cancel("jump");
    this.pause();
  }

  // It resolves after every patch that the server has sent so far.
  catchUp() {
    return this.#ask("sync", { at: LIVE_END, before: 0, after: 0 });
  }

  // The reader is close to the first line that is held, to the last, or to both.
  nearEdges({ older, newer }) {
    if (this.phase !== "joined" || this.#isAsking("page") || this.#isAsking("jump")) return;
    const { start, end, lines } = this.#window;
    if (older && start > 0 && !(this.following && lines.length >= MOST_FOLLOWED_LINES)) {
      this.#ask("page", { at: start, before: MORE_LINES, after: 1 });
    } else if (newer && end < LIVE_END) {
      this.#ask("page", { at: end, before: 0, after: MORE_LINES });
    }
  }

  #receive(message) {
    if (message.type === "patch" && message.number !== ++this.#patches) return this.#reconnect();
    this.#expectMore();
    if (message.type === "hello") this.#restart(message);
    else if (message.type === "lines") this.#takeLines(message);
    else if (message.type === "moves") this.#takeMoves(message);
    else if (message.type === "patch") this.#patch(message);
    else if (message.type === "status") this.status = message;
    this.#passOn(message);
  }

  #passOn(message) {
    this.dispatchEvent(Object.assign(new Event("message"), { message }));
    this.#announce("state");
  }

  // Every line goes at once, since some may have been sealed.
  #restart({ margin, patches, moved = [], moved_from: start = 0 }) {
    this.#moves = new KnownMoves();
    this.#moves.add({ start, end: Infinity, moved });
    this.#cancel("moves");
    this.#movesAsked = null;
    this.#idsWanted.clear();
    const at = this.following ? undefined : this.readingAt();
    this.phase = "joining";
    this.findMoves([at]); // The answer comes before the lines there, among which the place is then found.
    this.margin = margin;
    this.#patches = patches;
    this.#window = new LineWindow();
    if (!margin.length) this.status = null; // A relay has lost its server.
    this.#cancel("page");
    if (this.following) this.#cancel("jump");
    else if (at && !this.#isAsking("jump")) this.#ask("jump", { at });
    // Whoever waits to catch up expects lines to be there, so they are answered last.
    for (const request of this.#withdraw("sync")) this.#submit(request);
    this.#announce("lines");
  }

  #takeLines(stretch) {
    const request = this.#requests.get(stretch.request);
    this.#requests.delete(stretch.request);
    const isGreeting = stretch.request == null && this.phase === "joining";
    const isWanted =
      request?.purpose === "jump" ||
      (request?.purpose === "page" && this.#window.touches(stretch)) ||
      (isGreeting && (this.following || !this.#isAsking("jump")));
    if (isWanted) {
      this.phase = "joined";
      // The reader is about to be taken to the lines of a jump, so those are the ones to keep.
      const keep = request?.purpose === "jump" ? stretch.start : undefined;
      this.#window.add(stretch);
      this.#settle(keep);
    }
    request?.resolve(stretch);
  }

  // An answer covers lower ids too, so the highest that any caller waits for is asked first.
  #askForMoves() {
    const unknown = [...this.#idsWanted].filter((id) => !this.knowsMoveOf(id));
    return this.#ask("moves", { type: "moves", end: Math.max(...unknown) + 1 });
  }

  #takeMoves(stretch) {
    const request = this.#requests.get(stretch.request);
    this.#requests.delete(stretch.request);
    if (request) this.#movesAsked = null;
    this.#moves.add(stretch);
    this.#announce("lines");
    request?.resolve();
  }

  #patch({ stretches, shifts = [] }) {
    this.#window.shift(shifts, this.margin.length);
    for (const stretch of stretches) this.#window.replace(stretch);
    this.#settle();
  }

  #settle(keep) {
    this.#window.trim(this.following ? LIVE_END : (keep ?? this.readingAt() ?? LIVE_END));
    // An undo or a hold can take away every line that was held.
    if (!this.lines.length) this.nearEdges({ older: true, newer: true });
    this.#announce("lines");
  }

  #ask(purpose, query) {
    return new Promise((resolve) => this.#submit({ purpose, query, resolve }));
  }

  #submit(request) {
    const number = ++this.#requestCount;
    if (this.send({ type: "lines", request: number, ...request.query })) this.#requests.set(number, request);
    else request.resolve();
  }

  #isAsking(purpose) {
    return [...this.#requests.values()].some((request) => request.purpose === purpose);
  }

  // The answers to these requests will be ignored.
  #withdraw(purpose) {
    const withdrawn = [...this.#requests].filter(([, request]) => request.purpose === purpose);
    for (const [number] of withdrawn) this.#requests.delete(number);
    return withdrawn.map(([, request]) => request);
  }

  #cancel(...purposes) {
    for (const request of purposes.flatMap((purpose) => this.#withdraw(purpose))) request.resolve();
  }

  // A pulled cable or a frozen server closes nothing, so silence has to count as loss.
  #expectMore() {
    this.#cancelTimer();
    this.#cancelTimer = this.#after(() => this.#reconnect(), SILENCE_MS);
  }

  #reconnect() {
    this.#disconnect("lost");
    // The jitter keeps a courtroom of viewers from all returning in the same instant.
    this.#cancelTimer = this.#after(() => this.join(this.#greeting), RETRY_MS * (0.5 + Math.random()));
    this.#announce("state", "lost");
  }

  #disconnect(phase) {
    this.#cancelTimer();
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = this.status = null;
    this.phase = phase;
    this.#cancel("jump", "page", "sync", "moves");
  }

  #setFollowing(following) {
    if (following === this.following) return;
    this.following = following;
    this.#announce("follow", "state");
  }

  #announce(...types) {
    for (const type of types) this.dispatchEvent(new Event(type));
  }
}

// An ordinary keyboard as a steno machine: its keys, and its unsent strokes.

import { button, fill, h, isTyping, t } from "../shared/ui.js";

// By position, so that neither the keyboard's language nor an input method matters.
const ROWS = [
  ["Digit1 #1", "Digit2 #2", "Digit3 #3", "Digit4 #4", "Digit5 #5", "Digit6 #6", "Digit7 #7", "Digit8 #8", "Digit9 #9", "Digit0 #A", "Minus #B"],
  ["KeyQ S1-", "KeyW T-", "KeyE P-", "KeyR H-", "KeyT *1", "KeyY *3", "KeyU -F", "KeyI -P", "KeyO -L", "KeyP -T", "BracketLeft -D"],
  ["KeyA S2-", "KeyS K-", "KeyD W-", "KeyF R-", "KeyG *2", "KeyH *4", "KeyJ -R", "KeyK -B", "KeyL -G", "Semicolon -S", "Quote -Z"],
  ["KeyC A-", "KeyV O-", "KeyN -E", "KeyM -U"],
].map((row) => row.map((pair) => pair.split(" ")));
const KEYS = new Map(ROWS.flat());
const SIGNS = { Minus: "-", BracketLeft: "[", Semicolon: ";", Quote: "'" };
const MOST_IN_A_MESSAGE = 200;
const CLOCK_OFFSET = "clock offset";
const CLOCK_JUMP_MS = 2000;

const capOf = (code) => SIGNS[code] ?? code.at(-1);
const letterOf = (key) => key.replace(/^-|-$/, "");

// The server's time, as well as this page can tell it, through an outage and a reload too.
class ServerClock {
  #offset = JSON.parse(sessionStorage.getItem(CLOCK_OFFSET));
  #origin = Date.now() - performance.now();
  #askedAt = 0;

  asked() {
    this.#askedAt = performance.now();
  }

  // The server read its clock about half-way between the question and the answer.
  answered(time) {
    this.#offset = Math.round(time + (performance.now() - this.#askedAt) / 2 - Date.now());
    this.#origin = Date.now() - performance.now();
    sessionStorage.setItem(CLOCK_OFFSET, this.#offset);
  }

  // Null if the server has never said, or if this computer has since slept or had its clock changed.
  now() {
    if (Math.abs(Date.now() - performance.now() - this.#origin) > CLOCK_JUMP_MS) {
      this.#offset = null;
      sessionStorage.removeItem(CLOCK_OFFSET);
    }
    return this.#offset === null ? null : Date.now() + this.#offset;
  }
}

// Strokes stay here, through a reload too, until the server says that they are on its disk.
class Outbox {
  #name;
  #state;

  constructor(hearing) {
    this.#name = `unsent ${hearing}`;
    this.#state = JSON.parse(sessionStorage.getItem(this.#name)) ?? [];
    // An earlier release stored strokes without their times.
    for (const run of this.#state) run.times ??= run.strokes.map(() => null);
    // A duplicated tab shares what is stored, so each page numbers its own strokes afresh.
    const epoch = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.#state.push({ epoch, first: 1, strokes: [], times: [] });
  }

  add(keys, time) {
    const run = this.#state.at(-1);
    run.strokes.push(keys);
    run.times.push(time);
    this.#store();
  }

  get waiting() {
    return this.#state.flatMap(({ strokes }) => strokes);
  }

  next() {
    const run = this.#state.find(({ strokes }) => strokes.length);
    return run && { type: "strokes", ...run, strokes: run.strokes.slice(0, MOST_IN_A_MESSAGE), times: run.times.slice(0, MOST_IN_A_MESSAGE) };
  }

  saved(epoch, through) {
    const run = this.#state.find((each) => each.epoch === epoch);
    run.times.splice(0, through - run.first + 1);
    run.first += run.strokes.splice(0, through - run.first + 1).length;
    this.#store();
  }

  #store() {
    sessionStorage.setItem(this.#name, JSON.stringify(this.#state.filter(({ strokes }) => strokes.length)));
  }
}

export class Keyboard {
  #send;
  #onWaiting;
  #outbox;
  #clock = new ServerClock();
  #layout;
  #sending = false;
  #buttons = new Map();
  #held = new Set();
  #chord = new Set();
  #practice = h("ul", { id: "practice" });

  // `onWaiting` gets the keys' letters for each stroke that is not yet saved.
  constructor(hearing, send, onWaiting) {
    this.#send = send;
    this.#onWaiting = onWaiting;
    this.#outbox = new Outbox(hearing);
    const advice = t("同時按鍵後放開，或按住空白鍵逐個按。", "Press the keys together, or hold Space and tap them in turn.");
    this.node = h(
      "section",
      { id: "keyboard", hidden: true, ariaLabel: t("速記鍵盤", "Steno keyboard") },
      h("div", { id: "keys" }, ROWS.map((row) => this.#drawRow(row))),
      h("div", { id: "help" }, h("p.quiet", advice), this.#practice, button(t("寫出", "Write"), () => this.#strike())),
    );
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
    addEventListener("keyup", (event) => this.#release(event));
    addEventListener("blur", () => this.#clear()); // The releases would never come.
  }

  get isOpen() {
    return !this.node.hidden;
  }

  set isOpen(open) {
    this.node.hidden = !open;
    this.#clear();
    this.#announce();
  }

  connected() {
    this.#sending = false;
    this.#announce();
    this.#sendWaiting();
  }

  saved({ epoch, through }) {
    this.#outbox.saved(epoch, through);
    this.#sending = false;
    this.#sendWaiting();
  }

  showLayout(layout) {
    this.#layout = layout;
    this.#clock.answered(layout.time);
    for (const [key, node] of this.#buttons) node.firstChild.textContent = letterOf(layout.keys[key]);
    const hints = layout.practice.map(({ text, steno, keys }) => {
      const codes = keys.map((key) => [...KEYS.keys()].find((code) => layout.keys[KEYS.get(code)] === key));
      const inOrder = [...KEYS.keys()].filter((code) => codes.includes(code));
      return h("li", `${text} ${steno} `, inOrder.map((code) => h("kbd", capOf(code))));
    });
    fill(this.#practice, hints);
  }

  // The server answers with the layout and its time.
  #announce() {
    this.#clock.asked();
    this.#send({ type: "keyboard", open: this.isOpen });
  }

  #drawRow(row) {
    const keys = row.map(([code, key]) => {
      const toggle = () => this.#mark(key, !this.#chord.has(key));
      const node = button([h("b"), h("small", capOf(code))], toggle, { looks: "key", tabIndex: -1, ariaPressed: false });
      node.dataset.key = key;
      this.#buttons.set(key, node);
      return node;
    });
    return h("div.row", keys);
  }

  // Most keyboards register only a few keys at once, so Space holds a chord open as a pedal does.
  #press(event) {
    const isOurs = KEYS.has(event.code) || event.code === "Space";
    if (!this.isOpen || !isOurs || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#held.add(event.code);
    if (KEYS.has(event.code)) this.#mark(KEYS.get(event.code), true);
  }

  #release(event) {
    if (!this.#held.delete(event.code)) return;
    event.preventDefault();
    if (!this.#held.size) this.#strike();
  }

  #mark(key, down) {
    this.#chord[down ? "add" : "delete"](key);
    this.#buttons.get(key).ariaPressed = down;
  }

  #clear() {
    this.#held.clear();
    for (const key of this.#chord) this.#mark(key, false);
  }

  #strike() {
    const keys = [...this.#chord];
    this.#clear();
    if (!keys.length) return;
    const time = this.#clock.now();
    if (time === null) this.#announce();
    this.#outbox.add(keys, time);
    this.#sendWaiting();
  }

  #sendWaiting() {
    const message = this.#outbox.next();
    if (message && !this.#sending) this.#sending = this.#send(message);
    const { order = [], keys: names = {} } = this.#layout ?? {};
    const letters = (keys) => order.filter((key) => keys.some((each) => names[each] === key)).map(letterOf).join("");
    this.#onWaiting(this.#outbox.waiting.map(letters));
  }
}

// An ordinary keyboard as a steno machine: its keys, its paper tape, and its unsent strokes.

// By position, so that neither the keyboard's language nor an input method matters.
const ROWS = [
  ["Digit1 #1", "Digit2 #2", "Digit3 #3", "Digit4 #4", "Digit5 #5", "Digit6 #6", "Digit7 #7", "Digit8 #8", "Digit9 #9", "Digit0 #A", "Minus #B"],
  ["KeyQ S1-", "KeyW T-", "KeyE P-", "KeyR H-", "KeyT *1", "KeyY *3", "KeyU -F", "KeyI -P", "KeyO -L", "KeyP -T", "BracketLeft -D"],
  ["KeyA S2-", "KeyS K-", "KeyD W-", "KeyF R-", "KeyG *2", "KeyH *4", "KeyJ -R", "KeyK -B", "KeyL -G", "Semicolon -S", "Quote -Z"],
  ["KeyC A-", "KeyV O-", "KeyN -E", "KeyM -U"],
].map((row) => row.map((pair) => pair.split(" ")));
const KEYS = new Map(ROWS.flat());
const SIGNS = { Minus: "-", BracketLeft: "[", Semicolon: ";", Quote: "'" };
const TAPE_LINES = 200;
const MOST_IN_A_MESSAGE = 200;

const capOf = (code) => SIGNS[code] ?? code.at(-1);
const letterOf = (key) => key.replace(/^-|-$/, "");

function make(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Strokes stay here, through a reload too, until the server says that they are on its disk.
class Outbox {
  #name;
  #state;

  constructor(hearing) {
    this.#name = `unsent ${hearing}`;
    this.#state = JSON.parse(sessionStorage.getItem(this.#name)) ?? [];
    // A duplicated tab shares what is stored, so each page numbers its own strokes afresh.
    const epoch = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.#state.push({ epoch, first: 1, strokes: [] });
  }

  add(keys) {
    const run = this.#state.at(-1);
    run.strokes.push(keys);
    this.#store();
    return `${run.epoch} ${run.first + run.strokes.length - 1}`;
  }

  next() {
    const run = this.#state.find(({ strokes }) => strokes.length);
    return run && { type: "strokes", ...run, strokes: run.strokes.slice(0, MOST_IN_A_MESSAGE) };
  }

  saved(epoch, through) {
    const run = this.#state.find((each) => each.epoch === epoch);
    const saved = run.strokes.splice(0, through - run.first + 1);
    const places = saved.map((_, index) => `${epoch} ${run.first + index}`);
    run.first += saved.length;
    this.#store();
    return places;
  }

  #store() {
    sessionStorage.setItem(this.#name, JSON.stringify(this.#state.filter(({ strokes }) => strokes.length)));
  }
}

export class Keyboard {
  #panel;
  #send;
  #outbox;
  #layout;
  #sending = false;
  #buttons = new Map();
  #unsaved = new Map();
  #held = new Set();
  #chord = new Set();

  constructor(panel, hearing, send) {
    this.#panel = panel;
    this.#send = send;
    this.#outbox = new Outbox(hearing);
    panel.querySelector("#keys").replaceChildren(...ROWS.map((row) => this.#drawRow(row)));
    panel.querySelector("#strike").onclick = () => this.#strike();
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => this.#release(event));
    addEventListener("blur", () => this.#clear()); // The releases would never come.
  }

  get isOpen() {
    return !this.#panel.hidden;
  }

  set isOpen(open) {
    this.#panel.hidden = !open;
    this.#clear();
    this.#send({ type: "keyboard", open });
  }

  connected() {
    this.#sending = false;
    this.#send({ type: "keyboard", open: this.isOpen });
    this.#sendWaiting();
  }

  saved({ epoch, through }) {
    for (const place of this.#outbox.saved(epoch, through)) {
      this.#unsaved.get(place)?.classList.remove("unsaved");
      this.#unsaved.delete(place);
    }
    this.#sending = false;
    this.#sendWaiting();
  }

  showLayout(layout) {
    this.#layout = layout;
    for (const [key, button] of this.#buttons) button.firstChild.textContent = letterOf(layout.keys[key]);
    const hints = layout.practice.map(({ text, steno, keys }) => {
      const codes = keys.map((key) => [...KEYS.keys()].find((code) => layout.keys[KEYS.get(code)] === key));
      const inOrder = [...KEYS.keys()].filter((code) => codes.includes(code));
      const hint = make("li", "", `${text} ${steno} `);
      hint.append(...inOrder.map((code) => make("kbd", "", capOf(code))));
      return hint;
    });
    this.#panel.querySelector("#practice").replaceChildren(...hints);
  }

  #drawRow(row) {
    const drawn = make("div", "row");
    for (const [code, key] of row) {
      const button = make("button", "key");
      Object.assign(button, { type: "button", tabIndex: -1, ariaPressed: false }).dataset.key = key;
      button.append(make("b", ""), make("small", "", capOf(code)));
      button.onclick = () => this.#mark(key, !this.#chord.has(key));
      this.#buttons.set(key, button);
      drawn.append(button);
    }
    return drawn;
  }

  // Most keyboards register only a few keys at once, so Space holds a chord open as a pedal does.
  #press(event) {
    const isOurs = KEYS.has(event.code) || event.code === "Space";
    if (!this.isOpen || !isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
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
    this.#unsaved.set(this.#outbox.add(keys), this.#print(keys));
    this.#sendWaiting();
  }

  #print(keys) {
    const { order = [], keys: names = {} } = this.#layout ?? {};
    const down = new Set(keys.map((key) => names[key]));
    const line = make("li", "unsaved", order.map((key) => (down.has(key) ? letterOf(key) : " ")).join(""));
    const tape = this.#panel.querySelector("#tape");
    tape.append(line);
    if (tape.children.length > TAPE_LINES) tape.firstChild.remove();
    tape.scrollTop = tape.scrollHeight;
    return line;
  }

  #sendWaiting() {
    const message = this.#outbox.next();
    if (message && !this.#sending) this.#sending = this.#send(message);
  }
}

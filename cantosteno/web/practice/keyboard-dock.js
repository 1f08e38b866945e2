// @ts-check
// The picture of the keys at the foot of the page. It takes strokes from the keyboard or from a writer.

import { writerControl } from "../reporter/writer/writer-control.js";
import { writerStrokes } from "../reporter/writer/writer-strokes.js";
import { namedHearing, token } from "../shared/api.js";
import { ChordKeys } from "../shared/chord-keys.js";
import { button, choice, h, prefer, preferences, say, t } from "../shared/ui.js";
import { WRITERS } from "../shared/words.js";
import { FINGERS } from "./chord-words.js";
import { fingerOf, wrongFingers } from "./fingers.js";
import { Metronome } from "./metronome.js";

const TEXT_BOX = "textarea, input:not([type=checkbox], [type=range], [type=file])";
const HINTS = {
  fade: t("提示：逐漸減少", "Hints: fade as I learn"),
  always: t("提示：一直顯示", "Hints: always"),
  never: t("提示：按錯才顯示", "Hints: only after a mistake"),
};

export class KeyboardDock {
  #tutor;
  #keys = new ChordKeys((keys) => this.#stroke(keys));
  #metronome = new Metronome();
  #onStroke = null;
  #hints = choice("hints", HINTS, preferences.hints ?? "fade", {
    ariaLabel: t("提示", "Hints"),
    onchange: ({ target }) => prefer({ hints: target.value }),
  });

  constructor(tutor) {
    this.#tutor = tutor;
    this.#keys.showLayout(tutor.course);
    for (const [key, node] of this.#keys.buttons) node.title = FINGERS[fingerOf(key)];
    this.#keys.node.lastChild.dataset.label = t("拇指", "thumbs");
    const advice = t(
      "同時按鍵後放開。如鍵盤漏鍵，可按住空白鍵，逐個按鍵，再放開空白鍵。",
      "Press the keys together and let go. If your keyboard misses some, hold Space, tap them in turn, and let go of Space.",
    );
    const write = button(t("寫出點選的鍵", "Write the clicked keys"), () => this.#keys.strike());
    const help = h(
      "div",
      { id: "help" },
      h("p.quiet", advice),
      h("div.actions", this.#hints, write),
      this.#metronome.node,
      this.#writer(),
    );
    const picture = h("div", this.#keys.node, fingerLabels());
    this.node = h(
      "section",
      { id: "keyboard", hidden: true, ariaLabel: t("速記鍵盤", "Steno keyboard") },
      picture,
      help,
    );
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
  }

  // `onStroke` gets the physical keys. Without one, the keys are only shown.
  open(onStroke = null, { hasHints = false } = {}) {
    this.#onStroke = onStroke;
    this.#hints.hidden = !hasHints;
    this.#keys.clear();
    this.node.hidden = false;
    this.point("");
  }

  close() {
    this.open();
    this.node.hidden = true;
    this.#metronome.stop();
  }

  // Lights a chord's keys, at once or `late`, and crosses out any of the `pressed` that are not among them.
  point(chord, { late = false, pressed = [] } = {}) {
    const [wanted, names] = [chord.split(" "), this.#tutor.course.keys];
    for (const [key, node] of this.#keys.buttons) {
      const isWanted = Boolean(chord) && wanted.includes(names[key]);
      node.classList.toggle("wanted", isWanted);
      node.classList.toggle("late", isWanted && late);
      node.classList.toggle("unwanted", !isWanted && pressed.some((each) => names[each] === names[key]));
      for (const fading of node.getAnimations()) fading.currentTime = 0;
    }
  }

  // The ordinary keyboard's keys for a chord.
  caps(chord) {
    const caps = chord.split(" ").map((key) => h("kbd", this.#keys.capsOf([key])));
    return h("span.caps", caps);
  }

  fingerFor(key) {
    return this.faults([], key)[0]?.finger;
  }

  faults(pressed, chord) {
    return wrongFingers(pressed, chord.split(" "), this.#tutor.course.keys, [...this.#keys.buttons.keys()]);
  }

  #press(event) {
    if (this.#onStroke && !event.target.matches?.(TEXT_BOX)) this.#keys.press(event);
  }

  #stroke(keys) {
    if (this.#tutor.keysOf(keys)) this.#onStroke?.(keys);
  }

  // Someone at a steno machine has no use for an ordinary keyboard's letters.
  #fromWriter(keys) {
    document.body.classList.add("on-a-writer");
    if (!document.hidden) this.#stroke(keys);
  }

  #writer() {
    // A page that was opened from a hearing leaves the writer to the hearing's own page.
    if (namedHearing || !this.#tutor.readsPorts) return null;
    if (!this.#tutor.hasWriter) return writerControl(writerStrokes(token, ({ keys }) => this.#fromWriter(keys)));
    const state = h("p", { id: "writer", role: "status" });
    const show = (name) => say(state, `${t("速記機：", "Writer: ")}${WRITERS[name].at(-1)}`);
    const events = new EventSource("v1/practice/writer");
    events.onerror = () => show("failed");
    events.onmessage = ({ data }) => {
      const { keys, state } = JSON.parse(data);
      if (keys) this.#fromWriter(keys);
      else show(state);
    };
    return state;
  }
}

function fingerLabels() {
  const [little, ring, middle, index] = [
    t("尾指", "little"),
    t("無名指", "ring"),
    t("中指", "middle"),
    t("食指", "index"),
  ];
  const labels = [little, ring, middle, index, index, index, index, middle, ring, little, little];
  return h(
    "div",
    { id: "fingers", ariaHidden: true },
    labels.map((label) => h("span", label)),
  );
}

// @ts-check
// Takes a learner through some exercises, and judges each chord here, with no wait for the server.

import { button, fill, h, preferences, t } from "../shared/ui.js";
import { FINGERS, KINDS, nameOf, partsOf, steno, useOf } from "./chord-words.js";
import { SPOKEN } from "./dictation/pacer.js";
import { stepsWritten } from "./shortcuts.js";
import { recordAttempts } from "./weak-chords.js";

// A hint comes at once, then late, then only when asked for, as its chord's parts are right this often in a row.
const [LATE_HINT_FROM, NO_HINT_FROM] = [3, 6];
const SLOW_MS = 5000; // for a chord that should be known by now
const LONGEST_PAUSE_MS = 15_000; // A longer one is a break, and does not count against the speed.

// What has to be known to write a chord: its parts if it follows from them, and otherwise itself.
const skillsOf = ({ kind, parts, keys }) =>
  ["syllable", "pair"].includes(kind) && parts ? parts.map((part) => `${part.kind} ${part.keys}`) : [`${kind} ${keys}`];

export class Drill {
  #page;
  #exercises;
  #streaks;
  #onFinish;
  #isFromMemory;
  #place = { exercise: 0, step: 0 };
  #attempts = []; // one for each step that has been tried
  #current = null;
  #characters = 0;
  #ms = 0;
  #since = performance.now();
  #bar = h("progress", { value: 0, ariaLabel: t("進度", "Progress") });
  #line = h("ol", { id: "exercise" });
  #hint = h("div", { id: "hint" });
  #feedback = h("div", { id: "feedback", role: "status" });

  // `onFinish` gets the score, and the steps that were missed.
  constructor(page, exercises, onFinish, { isFromMemory = false } = {}) {
    this.#isFromMemory = isFromMemory;
    this.#page = page;
    this.#exercises = exercises;
    this.#onFinish = onFinish;
    this.#streaks = page.progress.record.streaks;
    this.#bar.max = exercises.flat().length;
    const showMe = button(t("顯示按法", "Show me"), () => this.reveal(), { key: "Enter", id: "show-me" });
    this.node = h("div.drill", this.#bar, this.#line, this.#hint, showMe, this.#feedback);
  }

  start() {
    this.#page.dock.open((keys) => this.#judge(keys), { hasHints: true });
    this.#show();
  }

  reveal() {
    this.#current.wasHelped ||= this.#current.hint !== "now";
    this.#showHint("now");
  }

  // What was tried counts, even if the drill is left unfinished.
  save() {
    const attempts = this.#attempts.splice(0);
    if (!attempts.length) return;
    const skills = attempts.flatMap(({ step }) => skillsOf(step));
    this.#page.progress.change(({ streaks }) => {
      for (const skill of skills) streaks[skill] = this.#streaks[skill] ?? 0;
    });
    recordAttempts(
      this.#page,
      attempts.filter(({ step }) => step.kind !== "key").map(({ step, recall }) => ({ steno: step.steno, recall })),
    );
  }

  #show() {
    const exercise = this.#exercises[this.#place.exercise];
    const step = exercise[this.#place.step];
    const streak = Math.min(...skillsOf(step).map((skill) => this.#streaks[skill] ?? 0));
    const faded = this.#isFromMemory || streak >= NO_HINT_FROM ? "none" : streak >= LATE_HINT_FROM ? "late" : "now";
    const hint = { always: "now", never: "none" }[preferences.hints] ?? faded;
    this.#current = { step, hint, wasHelped: false, recall: "" };
    const cell = (each, at) =>
      h(
        at < this.#place.step ? "li.done" : "li",
        { ariaCurrent: at === this.#place.step },
        h(each.command ? "b.named" : "b", nameOf(each)),
      );
    fill(this.#line, exercise.map(cell));
    this.#showHint(hint);
  }

  #showHint(when, pressed = []) {
    const { step } = this.#current;
    const { dock } = this.#page;
    const about = step.kind === "key" ? FINGERS[dock.fingerFor(step.keys)] : useOf(step) || (step.text && step.sounds);
    const how = h(
      "p",
      partsOf(step),
      step.kind !== "key" && h("strong", steno(step.steno)),
      h("span.on-keys", t("鍵盤上按", "On your keyboard:"), dock.caps(step.keys)),
    );
    fill(this.#hint, when !== "none" && h(when === "late" ? "div.late" : "div", h("p.about", about), how));
    this.#hint.dataset.when = when;
    dock.point(when === "none" ? "" : step.keys, { late: when === "late", pressed });
  }

  #judge(pressed) {
    const { tutor } = this.#page;
    const [current, keys] = [this.#current, tutor.keysOf(pressed)];
    const [{ step }, spelt] = [current, tutor.meaningOf(keys)];
    const ahead = this.#exercises[this.#place.exercise].slice(this.#place.step);
    const written = ahead.slice(0, stepsWritten(ahead, spelt));
    if (written.length) return this.#advance(written, spelt);
    // Undoing a mistake is a good habit, though there is nothing here to undo.
    if (current.recall && spelt.command === "undo") return;
    if (!current.recall) this.#count("again");
    // Only the parts that were wrong lose their streak.
    const wrong = step.parts?.filter((part) => part.keys.split(" ").some((key) => !keys.split(" ").includes(key)));
    for (const skill of skillsOf(wrong?.length ? { ...step, parts: wrong } : step)) this.#streaks[skill] = 0;
    this.#showHint("now", pressed);
    this.#showMistake(spelt, pressed);
  }

  #count(recall) {
    this.#current.recall = recall;
    this.#attempts.push(this.#current);
  }

  #advance(written, spelt) {
    const [{ step, recall, hint, wasHelped }, now] = [this.#current, performance.now()];
    const took = now - this.#since;
    this.#since = now;
    this.#ms += Math.min(took, LONGEST_PAUSE_MS);
    this.#characters += written.flatMap(({ text = "" }) => [...text.matchAll(SPOKEN)]).length;
    this.#bar.value += written.length;
    if (!recall) {
      this.#count(wasHelped || (hint !== "now" && took > SLOW_MS) ? "hard" : "good");
      for (const skill of skillsOf(step)) this.#streaks[skill] = wasHelped ? 0 : (this.#streaks[skill] ?? 0) + 1;
    }
    this.#feedback.className = "right";
    const notation = spelt.keys === step.keys ? step.steno : this.#page.tutor.notationOf(spelt.keys);
    fill(this.#feedback, h("p", "✓ ", written.map(nameOf), step.kind !== "key" && [" ", steno(notation)]));
    const [exercise, at] = [this.#place.exercise, this.#place.step + written.length];
    this.#place = at < this.#exercises[exercise].length ? { exercise, step: at } : { exercise: exercise + 1, step: 0 };
    if (this.#place.exercise < this.#exercises.length) return this.#show();
    const missed = this.#attempts.filter((each) => each.recall === "again").map((each) => each.step);
    const total = this.#attempts.length;
    this.save();
    this.#onFinish(
      { right: total - missed.length, total, characters: this.#characters, ms: Math.round(this.#ms) },
      missed,
    );
  }

  #showMistake(spelt, pressed) {
    const { dock } = this.#page;
    const named = (keys) => h("span", steno(keys.join(" ").replace(/(\S)-/g, "$1")), dock.caps(keys.join(" ")));
    const advice = ({ finger, extra, missing }) => {
      const words = !missing.length
        ? [t("多按了 ", "should not press "), named(extra)]
        : !extra.length
          ? [t("漏按了 ", "missed "), named(missing)]
          : [t("按了 ", "pressed "), named(extra), t("，應按 ", ", and should press "), named(missing)];
      return h("li", FINGERS[finger], t("", " "), words);
    };
    const what = KINDS[spelt.kind] + t(`「${nameOf(spelt)}」`, ` “${nameOf(spelt)}”`);
    const verdict =
      this.#current.step.kind === "key"
        ? t("不是這個鍵。", "That was not the key.")
        : spelt.kind === "nothing"
          ? t("這一筆拼不出任何東西。", "That chord spells nothing.")
          : t(`你寫了${what}。`, `You wrote the ${what}.`);
    this.#feedback.className = "wrong";
    fill(
      this.#feedback,
      h("p", `✗ ${verdict}${t("請再試。", " Try again.")}`),
      h("ul", dock.faults(pressed, this.#current.step.keys).map(advice)),
    );
  }
}

// @ts-check
// One dictation: it gives the text at a pace, and shows what the decoder makes of the strokes.

import { randomId } from "../../shared/retries.js";
import { button, fill, h, say, t } from "../../shared/ui.js";
import { nameOf } from "../chord-words.js";
import { Pacer } from "./pacer.js";
import { hush, speak } from "./voice.js";

const TICK_MS = 50;
const COUNTDOWN_MS = 3000;
const SETTLE_MS = 3000; // After such a pause, a hearing's text stays as it is shown.
const LAST_WORD_MS = 6000; // It ends when the text is over and the writer has been still this long.
const VOICE_PATIENCE_MS = 10_000; // A voice that has not finished a phrase by then has failed.
const VOICE_PACE = 220; // characters a minute that are asked of a voice before it is hurried
const TAPE_LENGTH = 12;
const MOST_STROKES = 6000;

export class DictationRun {
  #page;
  #pacer;
  #pace;
  #count;
  #voice;
  #onFinish;
  #name = randomId();
  #strokes = [];
  #began = performance.now() + COUNTDOWN_MS;
  #lastStroke = 0; // These three are in milliseconds since it began.
  #givenUntil = 0;
  #speakingSince = null;
  #phrasesSaid = 0;
  #utterance; // Chrome never ends one that nothing refers to.
  #timer;
  #isDecoding = false;
  #isOver = false;
  #state = h("p.quiet", { id: "state", role: "status" });
  #bar = h("progress", { ariaLabel: t("進度", "Progress") });
  #prompt = h("p", { id: "prompt" });
  #decoded = h("p", { id: "decoded" });
  #tape = h("ol", { id: "strokes" });

  // `onFinish` gets what was given, the strokes, and how long it took.
  constructor(page, phrases, { pace, voice }, onFinish) {
    this.#page = page;
    this.#pacer = new Pacer(phrases, pace);
    [this.#pace, this.#count, this.#voice, this.#onFinish] = [pace, phrases.length, voice, onFinish];
    const finish = button(t("結束並計分", "Finish and score"), () => this.finish(), { key: "Enter" });
    const box = (label, text) => h("section", h("h3", label), h("div.latest", text));
    this.node = h(
      "div.stack",
      h("div.heading", this.#state, finish),
      this.#bar,
      h(
        "div.dictating",
        box(t("默寫內容", "Dictation"), this.#prompt),
        box(t("你寫出的", "What you have written"), this.#decoded),
      ),
      this.#tape,
    );
  }

  start() {
    this.#page.dock.open((keys) => this.#write(keys));
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  stop() {
    this.#isOver = true;
    clearInterval(this.#timer);
    hush();
  }

  finish() {
    if (this.#isOver || this.#now < 0) return;
    const text = this.#voice ? this.#pacer.firstPhrases(this.#phrasesSaid) : this.#pacer.revealed(this.#now);
    const ms = Math.round(Math.max(this.#lastStroke, this.#givenUntil));
    this.stop();
    this.#onFinish({ dictation: this.#name, strokes: this.#strokes.join("/"), text }, ms);
  }

  get #now() {
    return performance.now() - this.#began;
  }

  #tick() {
    const now = this.#now;
    if (now < 0) return say(this.#state, t(`準備：${Math.ceil(-now / 1000)}`, `Get ready: ${Math.ceil(-now / 1000)}`));
    if (this.#voice) this.#speak(now);
    else if (this.#prompt.textContent !== this.#pacer.revealed(now)) fill(this.#prompt, this.#pacer.revealed(now));
    const isSpeaking = Boolean(this.#voice) && (this.#phrasesSaid < this.#count || this.#speakingSince !== null);
    this.#givenUntil = isSpeaking ? now : Math.max(this.#givenUntil, Math.min(now, this.#pacer.ms));
    this.#bar.value = Math.min(1, now / this.#pacer.ms);
    const isGiven = !isSpeaking && now >= this.#pacer.ms;
    const pace = t(`每分鐘 ${this.#pace} 字`, `${this.#pace} characters a minute`);
    say(
      this.#state,
      isGiven ? t("完了。停筆幾秒便會計分。", "That is all. It is scored a few seconds after you stop.") : pace,
    );
    if (isGiven && now - Math.max(this.#lastStroke, this.#givenUntil) > LAST_WORD_MS) this.finish();
  }

  // Each phrase is said at a natural speed, and the pauses between them make the pace.
  #speak(now) {
    if (this.#speakingSince !== null && now - this.#speakingSince > VOICE_PATIENCE_MS) return this.#loseVoice();
    const phrase = this.#speakingSince === null && this.#pacer.due(this.#phrasesSaid, now);
    if (!phrase) return;
    this.#phrasesSaid += 1;
    this.#speakingSince = now;
    if (phrase.speaker !== undefined)
      fill(this.#prompt, h("b", phrase.speaker ? `${phrase.speaker}：` : ""), t("請聽……", "Listen…"));
    this.#utterance = speak(phrase.text, this.#voice, { rate: Math.max(1, this.#pace / VOICE_PACE) });
    this.#utterance.onerror = () => this.#loseVoice();
    this.#utterance.onend = () => {
      this.#speakingSince = null;
      if (!this.#isOver) this.#tick();
    };
  }

  // The text is then revealed, as if there had been no voice.
  #loseVoice() {
    this.#voice = null;
    hush();
  }

  #write(keys) {
    const { tutor } = this.#page;
    if (this.#isOver || this.#now < 0) return;
    if (this.#strokes.length && this.#now - this.#lastStroke > SETTLE_MS) this.#strokes.push("");
    this.#strokes.push(keys.join(" "));
    this.#lastStroke = this.#now;
    const meaning = tutor.meaningOf(tutor.keysOf(keys));
    this.#tape.append(meaning.kind === "nothing" ? h("li.bad", "?") : h("li", nameOf(meaning)));
    while (this.#tape.children.length > TAPE_LENGTH) this.#tape.firstChild.remove();
    if (this.#strokes.length >= MOST_STROKES - 1) this.finish();
    else this.#decode();
  }

  // One request at a time. If it fails, the next stroke asks again, and the score needs none of them.
  async #decode() {
    if (this.#isDecoding) return;
    this.#isDecoding = true;
    const count = this.#strokes.length;
    const body = { dictation: this.#name, strokes: this.#strokes.join("/") };
    const answer = await this.#page.tutor.post("decode", body).catch(() => null);
    this.#isDecoding = false;
    if (answer) fill(this.#decoded, answer.text.trimStart());
    if (!this.#isOver && count < this.#strokes.length) this.#decode();
  }
}

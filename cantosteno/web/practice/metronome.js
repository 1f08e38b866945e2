// @ts-check
// A beat to write to, heard and seen.

import { h, input, prefer, preferences, t, tick } from "../shared/ui.js";

const [SLOWEST, USUAL, FASTEST] = [20, 40, 300]; // strokes a minute
const WAKE_MS = 25;
const AHEAD_SECONDS = 0.1; // Timers are uneven, so each click is booked on the audio clock before it is due.
const CLICK_SECONDS = 0.03;

export class Metronome {
  #audio;
  #timer;
  #next = 0;
  #lamp = h("span", { id: "beat" });
  #switch = tick("metronome", t("節拍器", "Metronome"), false, { onchange: () => this.#follow() });
  #rate = input("beats", {
    type: "number",
    min: SLOWEST,
    max: FASTEST,
    step: 5,
    value: preferences.beats ?? USUAL,
    onchange: () => {
      this.#rate.value = this.#beats;
      prefer({ beats: this.#beats });
      this.#rate.blur(); // The keys write strokes again.
    },
  });
  node = h("div.actions", this.#switch, h("label.tick", this.#rate, t("筆／分鐘", "strokes a minute")), this.#lamp);

  stop() {
    this.#switch.firstChild.checked = false;
    this.#follow();
  }

  get #beats() {
    return Math.min(FASTEST, Math.max(SLOWEST, Number(this.#rate.value) || USUAL));
  }

  #follow() {
    clearInterval(this.#timer);
    if (!this.#switch.firstChild.checked) return;
    this.#audio ??= new AudioContext();
    this.#next = 0;
    this.#timer = setInterval(() => this.#book(), WAKE_MS);
  }

  #book() {
    const audio = this.#audio;
    if (this.#next > audio.currentTime + AHEAD_SECONDS) return;
    const time = Math.max(this.#next, audio.currentTime);
    const click = new OscillatorNode(audio, { frequency: 1000 });
    click.connect(new GainNode(audio, { gain: 0.25 })).connect(audio.destination);
    click.start(time);
    click.stop(time + CLICK_SECONDS);
    this.#lamp.animate({ opacity: [1, 0.15] }, { duration: 180, delay: (time - audio.currentTime) * 1000 });
    this.#next = time + 60 / this.#beats;
  }
}

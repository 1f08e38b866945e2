// @ts-check
// Plays the hearing from any time, a clip at a time, passing over what has no sound.

import { t, toast } from "../shared/ui.js";

const FIRST_CLIP_MS = 8000; // It is short, so that it arrives at once.
const CLIP_MS = 30_000;
const RECENT_MS = 600_000;
const SHORTEST_MS = 100;
const SPEEDS = [0.5, 0.6, 0.75, 0.9, 1, 1.15, 1.3, 1.5, 1.75, 2];
const NO_SOUND = t("那段時間沒有可播放的錄音。", "There is no sound to play at that time.");

/** @typedef {{ from: number, to: number, audio: HTMLAudioElement }} Clip */

// It fires `change` when it starts, stops or changes speed, and `summary` when that has been fetched.
export class Player extends EventTarget {
  summary = { on: false, lag: 0, time: 0, audible: [], holes: [], attached: [], silent_gaps: [] };
  speed = 1;
  isPlaying = false;
  #api;
  /** @type {Clip | null} */
  #clip = null;
  #pausedAt = null;
  #to = Infinity;
  #query = {};
  #run = new AbortController();

  constructor(api) {
    super();
    this.#api = api;
  }

  // The hearing's time that is being heard, or null if nothing has been played.
  get position() {
    return this.#clip ? Math.round(this.#clip.from + this.#clip.audio.currentTime * 1000) : this.#pausedAt;
  }

  // While recording goes on, only the last few minutes need to be asked for again.
  async refresh(isRecentOnly = false) {
    const since = isRecentOnly ? Math.max(0, this.summary.time - RECENT_MS) : 0;
    const latest = await this.#api.get("recordings", { since });
    for (const name of ["audible", "holes"]) latest[name] = spliced(this.summary[name], since, latest[name]);
    this.summary = latest;
    this.dispatchEvent(new Event("summary"));
  }

  // `query` is for the clips' route.
  async play(from, to = Infinity, query = {}) {
    this.#halt();
    const { signal } = this.#run;
    [this.#pausedAt, this.#to, this.#query, this.isPlaying] = [from, to, query, true];
    this.#changed();
    try {
      let clip = await this.#fetch(from, to, FIRST_CLIP_MS, signal);
      if (!clip && !signal.aborted) toast(NO_SOUND);
      while (clip && !signal.aborted) {
        const ended = this.#sound(clip, signal);
        const next = this.#fetch(clip.to, to, CLIP_MS, signal);
        next.catch(() => {}); // Its failure counts only once this clip has ended.
        await ended;
        // While the hearing goes on, more may have been recorded meanwhile.
        clip = (await next) ?? (await this.#fetch(clip.to, to, CLIP_MS, signal));
      }
    } catch (error) {
      if (!signal.aborted) toast(error.message, true);
    }
    if (!signal.aborted) this.pause();
  }

  pause() {
    this.#halt();
    this.isPlaying = false;
    this.#changed();
  }

  // It plays on from so many milliseconds before where it is.
  playOn(back) {
    return this.play(this.position - back, Infinity, this.#query);
  }

  // It drops the clips that it holds, and goes on with new ones.
  reload() {
    if (this.isPlaying) this.play(this.position, this.#to, this.#query);
  }

  stepSpeed(by) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed;
    if (this.#clip) this.#clip.audio.playbackRate = this.speed;
    this.#changed();
  }

  #halt() {
    [this.#pausedAt, this.#clip] = [this.position, null];
    this.#run.abort();
    this.#run = new AbortController();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** @returns {Promise<Clip | null>} */
  async #fetch(start, end, longest, signal) {
    if (end - start < SHORTEST_MS || signal.aborted) return null;
    const period = await this.#nextAudible(start, end, longest);
    if (!period) return null;
    const from = Math.round(Math.max(start, period[0]));
    const to = Math.round(Math.min(end, period[1], from + longest));
    if (to <= from) return null;
    const reply = await this.#api.file("audio", { ...this.#query, from, to, format: "wav" });
    const blob = await reply.blob();
    if (signal.aborted) return null;
    const audio = new Audio(URL.createObjectURL(blob));
    signal.addEventListener("abort", () => discard(audio));
    return { from, to, audio };
  }

  async #nextAudible(start, end, longest) {
    const find = ({ audible }) => audible.find(([first, last]) => last - start >= SHORTEST_MS && first < end);
    const { recording } = this.#query;
    if (recording) return find(await this.#api.get("recordings", { recording }));
    // A recording that is still growing reaches further than was last heard.
    const known = find(this.summary);
    const mayHaveGrown = known === this.summary.audible.at(-1) && known?.[1] < Math.min(end, start + longest);
    if (!known || (this.summary.on && mayHaveGrown)) await this.refresh(start > this.summary.time - RECENT_MS);
    return find(this.summary);
  }

  /** @param {Clip} clip */
  #sound(clip, signal) {
    const { audio } = clip;
    if (this.#clip) discard(this.#clip.audio);
    this.#clip = clip;
    audio.preservesPitch = true;
    audio.playbackRate = this.speed;
    return new Promise((resolve, reject) => {
      audio.onended = resolve;
      audio.onerror = () => reject(new Error(t("此瀏覽器不能播放。", "This browser cannot play it.")));
      signal.addEventListener("abort", resolve);
      audio.play().catch(reject);
    });
  }
}

// The earlier periods up to a time, and the later ones from then on.
function spliced(earlier, time, later) {
  const kept = earlier.filter(([start]) => start < time).map(([start, end]) => [start, Math.min(end, time)]);
  const runsOn = kept.at(-1)?.[1] === time && later[0]?.[0] === time;
  return runsOn ? [...kept.slice(0, -1), [kept.at(-1)[0], later[0][1]], ...later.slice(1)] : [...kept, ...later];
}

function discard(audio) {
  audio.pause();
  URL.revokeObjectURL(audio.src);
}

// @ts-check
// Hearing the text, for the court's own roles: the keys, the mark that follows the sound, and holes.

import { addTool } from "../shared/panel.js";
import { byId, clock, h, preferences, say, t, toast } from "../shared/ui.js";
import { audioTool } from "./audio-tool.js";
import { listenForKeys } from "./keys.js";
import { heardAt, phraseAround, spoken, timesOfLine } from "./phrases.js";
import { Player } from "./player.js";

const BACK_MS = 3000;
const RUN_UP_MS = 1000; // Playing on repeats this much, so that no word is cut.
const FOLLOW_MS = 50;
const SUMMARY_MS = 5000;
const HOLE = t("這裏的錄音有缺漏", "The recording has a hole here");

export function addListening(session) {
  document.head.append(h("link", { rel: "stylesheet", href: "audio/audio.css" }));
  const { api, feed, transcript } = session;
  const player = new Player(api);
  const readout = h("p", { id: "playing", hidden: true });
  const hasSound = () => player.summary.on || player.summary.audible.length > 0;
  const refresh = (isRecentOnly) => player.refresh(isRecentOnly).catch(() => {}); // The page says when the server is away.
  let [changedBy, state, heard, follower] = [undefined, undefined, undefined, undefined];
  let pausedCursor = null;

  /** @returns {[number, number]} The phrase at the editor's cursor, or else the first line in sight. */
  function here() {
    const phrase = transcript.pinned && phraseAround(transcript.tokens, transcript.pinned, player.summary.lag);
    return phrase || lineTimes(transcript.lines.indexOf(transcript.topLine));
  }

  function lineTimes(index) {
    if (!transcript.lines[index]?.time)
      throw new Error(t("請先選取有時間的文字。", "First select text that has a time."));
    const [first, last] = timesOfLine(transcript.lines, index);
    return spoken(first, last, player.summary.lag);
  }

  const playHere = () => player.play(...here());
  const hasMoved = () => player.position === null || (!player.isPlaying && pausedCursor !== transcript.pinned);
  const playOn = (back) => (hasMoved() ? player.play(here()[0]) : player.playOn(back));
  const keys = listenForKeys(
    {
      phrase: () => playHere(),
      play: () => (player.isPlaying ? player.pause() : playOn(RUN_UP_MS)),
      back: () => playOn(BACK_MS),
      pause: () => player.pause(),
      slower: () => player.stepSpeed(-1),
      faster: () => player.stepSpeed(1),
    },
    hasSound,
  );

  function follow() {
    const speed = player.speed === 1 ? "" : `　${player.speed}×`;
    const where = player.position === null ? "" : clock(player.position);
    say(
      readout,
      where || speed ? `${player.isPlaying ? t("播放中", "Playing") : t("已暫停", "Paused")} ${where}${speed}` : "",
    );
    const ids = player.isPlaying && heardAt(transcript.lines, player.position, player.summary.lag);
    if (`${ids}` === `${heard}`) return;
    heard = ids;
    transcript.highlight("heard", ...(ids || [0, 0]));
    if (ids && !transcript.following) transcript.reveal(ids[0]);
  }

  function markHoles() {
    const { holes, lag } = player.summary;
    for (const node of byId("transcript").querySelectorAll("[data-hole]")) {
      node.removeAttribute("data-hole");
      node.removeAttribute("title");
    }
    if (!holes.length) return;
    transcript.lines.forEach((line, index) => {
      const [first, last] = timesOfLine(transcript.lines, index);
      if (!holes.some(([start, end]) => start <= last - lag && first - lag <= end)) return;
      Object.assign(transcript.nodeOf(line.id), { title: HOLE }).dataset.hole = "";
    });
  }

  // A line's time is drawn by the line's own box. A narrow screen has none, and takes a double click.
  function playClickedLine({ target, type }) {
    const isOnWords = type === "dblclick" && !document.body.matches(".editing");
    const node = isOnWords ? target.closest(".words")?.parentElement : type === "click" ? target : null;
    if (!(hasSound() && node?.matches(".line"))) return;
    const index = transcript.lines.findIndex(({ id }) => id === Number(node.dataset.id));
    if (transcript.lines[index].time) player.play(...lineTimes(index));
  }

  function followStatus(status) {
    if (status.audio_changed === changedBy && status.state === state) return;
    if (status.audio_changed) refresh(false);
    [changedBy, state] = [status.audio_changed, status.state];
  }

  const tool = audioTool(session, player, keys);
  addTool(tool);
  byId("to-live").after(readout);
  for (const type of ["click", "dblclick"]) byId("transcript").addEventListener(type, playClickedLine);
  transcript.addEventListener("change", markHoles);
  player.addEventListener("change", () => {
    clearInterval(follower);
    if (player.isPlaying) follower = setInterval(follow, FOLLOW_MS);
    else pausedCursor = transcript.pinned;
    follow();
  });
  player.addEventListener("summary", () => {
    document.body.classList.toggle("has-sound", hasSound());
    markHoles();
  });
  feed.addEventListener("status", ({ detail }) => followStatus(detail));
  feed.addEventListener("doubt", () => preferences.playsFlags && hasSound() && playHere());
  // Text may just have gone off the record, and a clip that is already here would still have it.
  feed.addEventListener("hello", () => player.reload());
  feed.addEventListener("refused", () => {
    player.pause();
    player.summary = { ...player.summary, on: false, audible: [] };
    readout.remove();
  });
  setInterval(() => player.summary.on && refresh(true), SUMMARY_MS);

  // For read-back, which is played aloud in court and so has nothing from off the record.
  session.playAloud = (tokens) => {
    const times = tokens.map(({ time }) => time).filter(Boolean);
    if (player.isPlaying) return player.pause();
    if (!times.length) return toast(t("這段文字沒有時間。", "That text has no time."));
    const [from, to] = spoken(times[0], times.at(-1), player.summary.lag);
    return player.play(from, to, { on_record: true });
  };
}

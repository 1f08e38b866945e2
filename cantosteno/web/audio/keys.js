// @ts-check
// The keys for listening. A foot pedal sends keys too, so each can be set to whatever it sends.

import { chordOf } from "../editor/keys.js";
import { attempt, button, h, prefer, preferences, t } from "../shared/ui.js";

const HELD_MS = 700;
const KEYS = {
  phrase: [t("播放此句", "Play this phrase"), "F4"],
  play: [t("播放或暫停", "Play or pause"), "F8"],
  back: [t("倒回 3 秒", "Back 3 seconds"), "F7"],
  slower: [t("慢些", "Slower"), "Shift+F7"],
  faster: [t("快些", "Faster"), "Shift+F8"],
};

const keyFor = (name) => preferences.audioKeys?.[name] ?? KEYS[name][1];

/**
 * Returns the list of keys, in which each can be changed.
 * @param {Record<keyof KEYS | "pause", () => unknown>} actions
 * @param {() => boolean} isActive
 */
export function listenForKeys(actions, isActive) {
  let changing = null;
  let held = null;
  const change = (name) => {
    changing = changing === name ? null : name;
    draw();
  };
  const title = t("按此，再按鍵或踏板以更改", "Click, then press a key or a pedal to change it");
  const rows = Object.entries(KEYS).map(([name, [label]]) => ({
    name,
    action: button(label, actions[name]),
    key: button("", () => change(name), { looks: "key-choice", title }),
  }));

  function draw() {
    for (const { name, key } of rows) key.textContent = changing === name ? t("請按鍵…", "Press it…") : keyFor(name);
  }

  function choose(chord) {
    const taken = Object.keys(KEYS).find((name) => keyFor(name) === chord);
    const swapped = taken ? { [taken]: keyFor(changing) } : {};
    if (chord !== "Escape") prefer({ audioKeys: { ...preferences.audioKeys, ...swapped, [changing]: chord } });
    change(changing);
  }

  function press(event) {
    if (["Shift", "Control", "Alt", "Meta"].includes(event.key) || event.isComposing) return;
    const chord = chordOf(event);
    const name = isActive() && Object.keys(KEYS).find((each) => keyFor(each) === chord);
    if (!node.isConnected && changing) change(changing);
    if (!(changing || name)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.repeat) return;
    if (changing) return choose(chord);
    held = name === "play" ? event : null;
    attempt(actions[name]);
  }

  // A pedal that is held down plays until it is let go.
  function release({ code, timeStamp }) {
    if (held?.code !== code) return;
    if (timeStamp - held.timeStamp > HELD_MS) actions.pause();
    held = null;
  }

  const node = h(
    "div.audio-keys",
    rows.map(({ action, key }) => [action, key]),
  );
  addEventListener("keydown", press, true);
  addEventListener("keyup", release, true);
  draw();
  return node;
}

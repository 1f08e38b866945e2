// @ts-check
// Tells everyone that the hearing's sound is being recorded.

import { h, say, t } from "../shared/ui.js";

export const NO_ROOM = t("錄音已停：磁碟快滿", "Recording stopped: disk nearly full");

/** @param {{ recording?: string, state?: string }} status */
export function recordingWords({ recording, state }) {
  if (recording === "no-room") return NO_ROOM;
  if (!recording || state === "closed") return "";
  return state === "sitting" ? t("錄音中", "Recording") : t("錄音暫停", "Recording paused");
}

/** @param {HTMLElement} neighbour The indicator stands before it. */
export function addIndicator(neighbour, onFeed) {
  const node = h("p", { id: "recording", role: "status", hidden: true });
  neighbour.before(node);
  onFeed("status", (status) => {
    say(node, recordingWords(status));
    node.className = status.recording === "on" && status.state === "sitting" ? "on" : "";
  });
  onFeed("refused", () => node.remove());
}

// @ts-check
// Lists the gaps whose sound only the reporter can hear, and lets the reporter free each one.

import { ask, button, clock, dateAndTime, fill, h, section, t } from "../shared/ui.js";

const FOR_THE_REPORTER = t(
  "遺漏的筆劃中或有「不作記錄」，所以只有你聽得到這些時段。如其間全屬紀錄，可讓其他人聽。",
  "Only you can hear these, since going off the record may be among the lost strokes. Let others hear one if it was all on the record.",
);
const FOR_OTHERS = t(
  "其間或曾不作記錄，所以這些時段靜音。速記員可在其「錄音」面板開放。",
  "These are silent, since the hearing may have gone off the record in them. The reporter can let you hear them.",
);
const FREE = t("讓其他人聽", "Let others hear it");
const EFFECT = t(
  "編輯、法官及管理員將聽得到這段錄音，匯出亦會包括。此舉不能復原。",
  "The editor, the bench and the admin will hear it, and exports will have it. This cannot be undone.",
);

/**
 * @param {{ api: any, link: { role: string } }} session
 * @param {import("./player.js").Player} player
 */
export function silentGaps({ api, link }, player) {
  const isReporter = link.role === "reporter";
  const list = h("div.stack", { id: "silent-gaps" });
  const advice = h("p.quiet", isReporter ? FOR_THE_REPORTER : FOR_OTHERS);
  const node = section(t("靜音的紀錄中斷", "Silent gaps"), advice, list);
  let drawn;

  function row({ gap, start, end }) {
    async function free() {
      await api.post("audio/freed-gaps", { gap });
      await player.refresh();
    }
    const play = button(t("播放", "Play"), () => void player.play(start - player.summary.lag, end));
    const when = `${dateAndTime(start).slice(0, 10)} ${clock(start)}–${clock(end)}`;
    const askToFree = () => ask(FREE, free, FREE, h("p", when), h("p", EFFECT));
    return h("div.stack", h("p", when), isReporter && h("div.actions", play, button(FREE, askToFree)));
  }

  // Drawing the same rows again would take the focus from a button.
  function draw() {
    const { silent_gaps: gaps } = player.summary;
    node.hidden = !gaps.length;
    if (drawn !== JSON.stringify(gaps)) fill(list, gaps.map(row));
    drawn = JSON.stringify(gaps);
  }
  return { node, draw };
}

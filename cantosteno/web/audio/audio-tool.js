// @ts-check
// The side panel for sound: its keys, the lag, the holes, attached files, and exporting.

import { EDITING_ROLES } from "../shared/api.js";
import { settingsForm } from "../shared/settings-form.js";
import {
  ask,
  button,
  clock,
  dateAndTime,
  field,
  fill,
  form,
  h,
  input,
  prefer,
  preferences,
  saveFile,
  section,
  t,
  tick,
} from "../shared/ui.js";
import { attachedFiles } from "./attached-files.js";
import { silentGaps } from "./silent-gaps.js";

const MOST_HOLES = 50;

/** @param {import("./player.js").Player} player */
export function audioTool(session, player, keys) {
  const { api, link } = session;
  const mayEdit = EDITING_ROLES.includes(link.role);
  const holes = h("ul", { id: "holes" });
  const holesSection = section(t("錄音缺漏", "Holes in the recording"), holes);
  const nothing = h("p.quiet");
  const gaps = silentGaps(session, player);
  const lag = lagForm(api, player);
  const files = mayEdit ? attachedFiles(session, player) : null;
  const onchange = ({ target }) => prefer({ playsFlags: target.checked });
  const listening = h(
    "div.stack",
    keys,
    h(
      "small",
      t(
        "按一行的時間，或在不編輯時按兩下，即播放該行。",
        "To play a line, click its time. Unless you are editing, a double click does too.",
      ),
    ),
    mayEdit && tick("flags", t("按 Tab 時播放該疑點", "Tab plays each flag"), preferences.playsFlags, { onchange }),
    mayEdit && lag.node,
  );
  const keeping = h(
    "div.stack",
    link.may_save && exportSection(session),
    link.role === "admin" && button(t("刪除全部錄音", "Delete all the audio"), () => askToDelete(api)),
  );

  function draw() {
    const { summary } = player;
    listening.hidden = !(summary.on || summary.audible.length);
    nothing.hidden = !listening.hidden;
    nothing.textContent = summary.attached.length
      ? t("加入的錄音須先對齊，方可播放。", "The attached sound must be lined up before you can hear it.")
      : t("此聆訊沒有錄音。", "This hearing has no sound.");
    keeping.hidden = listening.hidden && link.role !== "admin";
    holesSection.hidden = !summary.holes.length;
    const describe = ([start, end]) => {
      const seconds = ((end - start) / 1000).toFixed(1);
      return h("li", `${dateAndTime(start).slice(0, 10)} ${clock(start)}　${t(`${seconds} 秒`, `${seconds} s`)}`);
    };
    fill(holes, summary.holes.slice(-MOST_HOLES).reverse().map(describe));
    lag.follow({ lag: `${summary.lag / 1000}` });
    gaps.draw();
    files?.draw();
  }

  player.addEventListener("summary", draw);
  draw();
  const node = h("div", nothing, listening, gaps.node, holesSection, files?.node, keeping);
  return { title: t("錄音", "Audio"), node, refresh: () => player.refresh() };
}

function lagForm(api, player) {
  const save = (values) => api.put("audio/lag", { lag: Math.round(values.lag * 1000) });
  const hint = t(
    "速記員比講者慢多少。如播放得太遲，請調高。",
    "Behind the speaker. Raise it if the sound starts too late.",
  );
  const seconds = input("lag", { type: "number", min: 0, max: 15, step: "any", required: true });
  return settingsForm(
    { save, refresh: () => player.refresh() },
    field(t("速記延遲（秒）", "The reporter's lag, in seconds"), seconds, hint),
  );
}

function exportSection({ api, hearing }) {
  async function save({ day }) {
    saveFile(`${hearing}-day-${day}.zip`, await (await api.file("audio/export", { day })).blob());
  }
  const day = input("day", { type: "number", min: 1, value: 1, required: true });
  return section(
    t("匯出錄音及字幕", "Export sound with subtitles"),
    form(save, t("下載", "Download"), field(t("第幾天", "Day"), day)),
  );
}

function askToDelete(api) {
  ask(
    t("刪除全部錄音", "Delete all the audio"),
    ({ reason }) => api.delete("recordings", { reason }),
    t("永久刪除", "Delete it for good"),
    h(
      "p",
      t(
        "不能復原。文字不受影響，備份仍有其副本。",
        "This cannot be undone. The text stays, and backups keep their copies.",
      ),
    ),
    field(t("原因", "Reason"), input("reason", { required: true, maxLength: 200 })),
  );
}

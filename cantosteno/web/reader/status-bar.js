// @ts-check
// The heading, the word on whether the page is live, and the alarm when it is not.

import { OFFICERS } from "../shared/api.js";
import { isPanelOverText } from "../shared/panel.js";
import { byId, say, t } from "../shared/ui.js";
import { STATES } from "../shared/words.js";
import { pageState } from "./page-state.js";

const LABELS = {
  ...STATES,
  connecting: t("連接中", "Connecting"),
  live: t("即時", "Live"),
  delayed: t("延遲顯示", "Delayed"),
  "looking-back": t("翻閱中", "Looking back"),
  blanked: t("已清除", "Cleared"),
  waiting: t("等候速記", "Waiting for strokes"),
  unpublished: t("未開放", "Not open"),
  held: t("等候法庭決定", "Waiting for the court"),
  "no-writer": t("速記機未連接", "No writer"),
  "catching-up": t("追趕中", "Catching up"),
  "not-saving": t("未能儲存", "Not saving"),
  lost: t("已斷線", "Disconnected"),
  refused: t("連結無效", "Invalid link"),
};

const ALARMS = {
  held: t(
    "謄本暫停，正等候法庭決定其後內容可否顯示。決定後會自動繼續。",
    "The text has paused while the court decides whether what follows may be shown. It will go on by itself.",
  ),
  "no-writer": t("速記機未連接，不會有新文字。", "The steno machine is not connected."),
  "catching-up": t("正在補讀速記機的筆劃，新文字稍後顯示。", "The steno machine is being read. New text will follow."),
  "not-saving": t("伺服器未能儲存，新文字暫停顯示。", "The server cannot save, so new text is held back."),
  lost: t("連線中斷，以下並非最新內容。正在重新連接……", "This is not live. Reconnecting…"),
  withdrawn: t(
    "連線中斷，文字暫時隱藏，重新連接後會自動恢復。正在重新連接……",
    "The text is hidden until the connection returns. Reconnecting…",
  ),
  refused: t("此連結無效，請向法庭索取新連結。", "This link is not valid. Ask the court for a new one."),
};

export function showState(state, detail = "", alarm = state) {
  document.body.dataset.state = state;
  say(byId("state"), LABELS[state] + detail);
  say(byId("alarm"), ALARMS[alarm] ?? "");
  if (state === "refused") document.title = LABELS.refused;
}

export function showHeading({ title, case_number, court }) {
  document.title = byId("title").textContent = title || case_number || t("謄本", "Transcript");
  say(byId("case"), [court, title && case_number].filter(Boolean).join("　"));
}

// Keeps the bar true from now on.
export function watchState(client, role, captions) {
  function update() {
    const state = pageState(client, {
      isPublic: role === "public",
      isOfficer: OFFICERS.includes(role),
      isCovered: isPanelOverText(),
      isBlanked: captions.isBlanked,
    });
    const delay = client.status?.public_delay;
    const alarm = state === "lost" && !client.lines.length ? "withdrawn" : state;
    showState(state, state === "delayed" ? t(` ${delay} 秒`, ` ${delay} s`) : "", alarm);
    if (!client.status) return;
    showCertification(client.status);
    if (role === "public") say(byId("notice"), publicNotice(client.status));
  }

  client.addEventListener("state", update);
  captions.addEventListener("change", update);
  new ResizeObserver(update).observe(byId("panel"));
}

function showCertification({ revision }) {
  const certified = t(`經核證，第${revision}版`, `Certified, revision ${revision}`);
  say(byId("draft"), revision ? certified : t("未經核證的草稿", "Uncertified draft"));
  byId("draft").className = revision ? "certified" : "";
}

function publicNotice({ public: isOpen, public_delay: delay }) {
  if (!isOpen) return t("法庭未開放此聆訊的即時謄本。", "The court has not opened this feed.");
  return delay ? t(`文字延遲 ${delay} 秒顯示。`, `The text is delayed by ${delay} seconds.`) : "";
}

// @ts-check
// The head of a hearing's page: how it stands, and the buttons that direct it.

import { recordingWords } from "../audio/indicator.js";
import { token, WRITING_ROLES } from "../shared/api.js";
import { ask, button, changeButton, h, t } from "../shared/ui.js";
import { STATES, WRITERS } from "../shared/words.js";
import { caseOf, drawnFrom, subject } from "./parts.js";

export const pill = (state) => h(`span.pill.${state ?? "unreadable"}`, STATES[state] ?? t("檔案損壞", "Unreadable"));

/** @param {import("./parts.js").Context} context */
export function summary(context) {
  const { name, link } = context;
  const facts = drawnFrom((details) => describe(name, details));
  const directions = directionsFor(context);
  const transcript = h("a", { href: `./#${token}/${name}`, target: "_blank" }, t("開啟謄本", "Open the transcript"));
  const actions = h("div.actions", WRITING_ROLES.includes(link.role) && Object.values(directions), transcript);

  function show({ settings, status }) {
    facts.show({ settings, status });
    directions.recess.disabled = status.state === "recess" || status.state === "closed";
    directions.resume.disabled = directions.newDay.disabled = status.state === "sitting";
    directions.close.disabled = status.state === "closed";
  }
  return { node: h("div", { id: "summary" }, facts.node, actions), show };
}

function describe(name, { settings, status }) {
  const [writer] = WRITERS[status.writer];
  const [, advice] = WRITERS[status.failing_writer ?? status.writer];
  const particulars = [settings.court, settings.case_number, `${t("速記機", "Writer")}：${writer}`, settings.reporter];
  return [
    h("h2", settings.title || settings.case_number || name, pill(status.state)),
    h("p.quiet", particulars.filter(Boolean).join("　·　")),
    recordingWords(status) && h("p.bad", recordingWords(status)),
    !status.saving && h("p.bad", t("筆劃未能儲存。", "Strokes are NOT being saved.")),
    status.damaged && h("p.bad", t("紀錄檔案較早的部分已損壞。", "An earlier part of the hearing's file is damaged.")),
    advice && status.state === "sitting" && h("p.bad", advice),
  ];
}

// Each button keeps its place in every state, so that a second click cannot land on its opposite.
function directionsFor(context) {
  const direct = (state, new_day = false) => context.api.put("state", { state, new_day }).then(context.refresh);
  const askFirst = (title, action, submitLabel, effect) =>
    ask(title, action, submitLabel, subject(caseOf(context)), h("p", effect));

  function resume() {
    if (context.details.status.state !== "closed") return direct("sitting");
    const effect = t(
      "此聆訊已結束。重開後，所寫的會再記入紀錄。",
      "This hearing is closed. Once it is reopened, what is written is on the record again.",
    );
    askFirst(t("重開聆訊", "Reopen the hearing"), () => direct("sitting"), t("重開", "Reopen it"), effect);
  }

  function newDay() {
    const effect = t(
      "謄本會另起一頁，加上新一天的標題，不能復原。",
      "The transcript starts a new page, headed with a new day. That cannot be undone.",
    );
    askFirst(
      t("翌日續審", "Continue on a new day"),
      () => direct("sitting", true),
      t("開始新一天", "Start the day"),
      effect,
    );
  }

  function close() {
    const effect = t(
      "之後寫的筆劃不入紀錄，遙距代理會刪除其副本。",
      "Later strokes are off the record, and each agent deletes its copy.",
    );
    askFirst(t("結束聆訊", "Close the hearing"), () => direct("closed"), t("結束", "Close it"), effect);
  }

  return {
    recess: changeButton(t("休庭", "Recess"), () => direct("recess")),
    resume: changeButton(t("續審", "Resume"), resume),
    newDay: button(t("翌日續審", "Continue on a new day"), newDay),
    close: button(t("結束聆訊", "Close"), close),
  };
}

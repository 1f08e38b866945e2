// @ts-check
// Practice of the weak chords that are due.

import { button, h, t } from "../shared/ui.js";
import { mainButton } from "./course.js";
import { Drill } from "./drill.js";
import { drillResult } from "./results.js";
import { schedule, weakChords } from "./weak-chords.js";

const AT_ONCE = 12;
const when = new Intl.DateTimeFormat(t("zh-HK", "en-GB"), { dateStyle: "medium", timeStyle: "short" });
const title = () => h("h2", t("溫習", "Review"));

export async function showReview(page) {
  if (!(await page.awaited(schedule(page).then(() => true)))) return;
  const weak = weakChords(page.progress);
  const due = weak.filter((card) => card.due <= Date.now());
  const about = t(
    "按錯、要看提示或想了很久的筆劃會來到這裏。每次答對，下一次溫習便隔得更久。",
    "A chord comes here when you get it wrong, ask for its hint or are slow to recall it. Each time that you get it right, it waits longer before it comes back.",
  );
  if (!weak.length)
    return page.show([
      title(),
      h("p", about),
      h("p", { id: "due" }, t("暫時沒有要溫習的筆劃。", "There is nothing to review yet.")),
    ]);
  const next = when.format(weak[0].due);
  const state = due.length
    ? t(
        `${weak.length} 個較弱的筆劃中，${due.length} 個已到期。`,
        `Weak chords: ${weak.length}. Due now: ${due.length}.`,
      )
    : t(
        `有 ${weak.length} 個較弱的筆劃，下一個在 ${next} 到期。`,
        `Weak chords: ${weak.length}. The next is due on ${next}.`,
      );
  const label = due.length ? t("開始溫習", "Review them") : t("提早溫習", "Review them early");
  const start = mainButton(label, () => review(page, (due.length ? due : weak).slice(0, AT_ONCE)));
  page.show([title(), h("p", about), h("p", { id: "due" }, state), h("div.actions", start)], {
    onEnter: () => start.click(),
  });
}

async function review(page, cards) {
  const { lessons, sessions } = page.progress.record;
  const chords = cards.map(({ steno }) => steno);
  const content = await page.awaited(
    page.tutor.post("review", { chords, lessons: Object.keys(lessons), turn: sessions.length }),
  );
  if (!content) return;
  // A chord that a new version of the theory has dropped would otherwise stay due for ever.
  const offered = new Set(content.exercises.flat().map(({ steno }) => steno));
  page.progress.change((record) => {
    for (const steno of chords) if (!offered.has(steno)) delete record.cards[steno];
  });
  if (!offered.size) return showReview(page);
  const running = new Drill(
    page,
    content.exercises,
    (score, missed) => {
      page.progress.addSession({ time: Date.now(), kind: "review", ...score });
      const back = button(t("返回溫習", "Back to Review"), () => showReview(page));
      page.show([title(), drillResult(score, missed), h("div.actions", back)]);
    },
    { isFromMemory: true },
  );
  page.show([title(), running.node], { onEnter: () => running.reveal(), onLeave: () => running.save() });
  running.start();
}

// @ts-check
// The brief on offer, the briefs that were missed, and the job's entries to download.

import { button, changeButton, fill, h, saveFile, t } from "../shared/ui.js";

const PAUSE_MS = 700; // between two requests, however fast the strokes come

export function briefAdvice(api, on) {
  const offer = h("div", { id: "brief-offer", ariaLive: "polite" });
  const reminders = h("ul", { id: "missed-briefs", ariaLabel: t("未用的略語", "Briefs that you missed") });
  const title = h("h2", t("略語", "Briefs"));
  const saving = button(t("儲存本案字典", "Save job entries"), download);
  let shown = "";
  let isAsking = false;
  let isStale = false;

  async function download() {
    const entries = JSON.stringify(await api.get("entries"), null, 1);
    saveFile("job-entries.json", new Blob([`${entries}\n`], { type: "application/json" }));
  }

  async function accept(brief) {
    await api.put("entries", brief);
    refresh();
  }

  function show(advice) {
    // Drawing the same again would take the button from under the pointer, and be read out again.
    if (JSON.stringify(advice) === shown) return;
    shown = JSON.stringify(advice);
    const { offer: offered, accept: stroke, reminders: missed, latest_entry: latest } = advice;
    const pair = ({ text, outline }) => [h("span", text), h("kbd", outline)];
    const how = stroke && h("small", t("或寫 ", "or write "), h("kbd", stroke));
    if (offered)
      fill(
        offer,
        h("p.offered", pair(offered)),
        h(
          "p",
          changeButton(t("採用", "Accept"), () => accept(offered)),
          how,
        ),
      );
    else
      fill(
        offer,
        h(
          "p.quiet",
          t("同一詞語拼寫三次後，這裏會建議略語。", "Spell out a phrase three times, and a brief is offered here."),
        ),
      );
    const row = (label, brief) => h("li", h("small.quiet", label), pair(brief));
    fill(
      reminders,
      latest && row(t("已加入", "Added"), latest),
      missed.filter(({ outline }) => outline !== latest?.outline).map((brief) => row(t("可用", "Missed"), brief)),
    );
  }

  async function refresh() {
    isStale = true;
    if (isAsking) return;
    isAsking = true;
    while (isStale) {
      isStale = false;
      // The desk already says when the server is away, and the next stroke asks again.
      await api.get("briefs").then(show, () => {});
      await new Promise((done) => setTimeout(done, PAUSE_MS));
    }
    isAsking = false;
  }

  for (const type of ["hello", "patch", "tape"]) on(type, refresh);
  return h("section", { id: "briefs" }, h("div.title", title, saving), offer, reminders);
}

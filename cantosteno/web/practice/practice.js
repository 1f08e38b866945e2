// @ts-check
// The practice page: its five views, and what they share.

import { attempt, button, byId, fill, h, languageButton, say, t } from "../shared/ui.js";
import { resumeCourse } from "./course.js";
import { showDictation } from "./dictation/dictation.js";
import { KeyboardDock } from "./keyboard-dock.js";
import { showLookup } from "./lookup.js";
import { Progress } from "./progress/progress.js";
import { showProgress } from "./progress/progress-view.js";
import { showReview } from "./review.js";
import { Tutor } from "./tutor.js";

const VIEWS = {
  course: { label: t("課程", "Course"), show: resumeCourse },
  review: { label: t("溫習", "Review"), show: showReview },
  dictation: { label: t("默寫", "Dictation"), show: showDictation },
  lookup: { label: t("查詢", "Lookup"), show: showLookup },
  progress: { label: t("進度", "Progress"), show: showProgress },
};

class PracticePage {
  #hooks = {};
  #moves = 0;

  constructor(tutor) {
    this.tutor = tutor;
    this.progress = new Progress(localStorage, tutor.course.name);
    this.dock = new KeyboardDock(tutor);
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("pagehide", () => this.#hooks.onLeave?.());
  }

  // `hooks` may have `onEnter`, `onKey` and `onLeave`.
  show(content, hooks = {}) {
    this.#hooks.onLeave?.();
    this.#hooks = hooks;
    this.#moves += 1;
    this.dock.close();
    fill(byId("page"), h("div.stack", content)).scrollTop = 0;
    byId("page").focus();
  }

  keepPlace(place) {
    history.replaceState(null, "", `?${new URLSearchParams(place)}${location.hash}`);
  }

  // The server's answer, or nothing if the learner has gone elsewhere meanwhile.
  async awaited(answer) {
    const move = ++this.#moves;
    byId("page").ariaBusy = "true";
    const result = await answer.finally(() => byId("page").removeAttribute("aria-busy"));
    return move === this.#moves ? result : undefined;
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key !== "Enter") this.#hooks.onKey?.(event);
    else if (!event.repeat && !event.target.closest("button, a, summary, form")) attempt(() => this.#hooks.onEnter?.());
  }
}

async function start() {
  const page = new PracticePage(await Tutor.open());
  const tabs = Object.entries(VIEWS).map(([name, { label }]) => button(label, () => go(name), { name }));
  async function go(name, lesson) {
    for (const tab of tabs) tab.ariaCurrent = tab.name === name && "page";
    page.keepPlace({ view: name });
    page.show([]); // A drill that is left saves what the next view may need.
    try {
      await VIEWS[name].show(page, lesson);
    } catch (error) {
      page.show(h("p.bad", { role: "alert" }, error.message));
    }
  }
  const chart = h("a", { href: `chart.html${location.hash}`, target: "_blank" }, t("指法表", "Chart"));
  fill(byId("tools"), tabs, chart, page.tutor.theoryChoice(), languageButton());
  byId("page").after(page.dock.node);
  const { view, lesson } = Object.fromEntries(new URLSearchParams(location.search));
  await go(Object.hasOwn(VIEWS, view) ? view : "course", lesson);
}

document.title = byId("title").textContent = t("速記練習", "Steno practice");
fill(byId("tools"), languageButton());
fill(byId("page"), h("p.quiet", t("載入中……", "Loading…")));
start().catch((error) => {
  fill(byId("page"));
  say(byId("alarm"), error.message);
});

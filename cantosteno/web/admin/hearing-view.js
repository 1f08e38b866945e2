// @ts-check
// One hearing's summary, hold and tabs. All that is in it acts on that hearing and on no other.

import { OFFICERS, routesOf, token, WRITING_ROLES } from "../shared/api.js";
import { holdBar } from "../shared/hold.js";
import { button, fill, h, t } from "../shared/ui.js";
import { linksSection, publicSection } from "./access.js";
import { LIST_SECTIONS } from "./case-lists.js";
import { papersSection } from "./papers.js";
import { certificateSection, exportSection } from "./publishing.js";
import { restrictionsSection } from "./restrictions.js";
import { particularsSection, speakersSection } from "./setup.js";
import { summary } from "./summary.js";
import { templatesSection } from "./templates.js";
import { agentSection, dictionarySection, portSection } from "./writers.js";

const part = (draw, roles) => ({ draw, roles });
const TABS = [
  {
    id: "case",
    title: t("案件", "Case"),
    parts: [part(particularsSection, WRITING_ROLES), part(speakersSection, WRITING_ROLES)],
  },
  { id: "papers", title: t("文件", "Papers"), parts: [part(papersSection, WRITING_ROLES)] },
  {
    id: "lists",
    title: t("人物及證物", "People and exhibits"),
    parts: LIST_SECTIONS.map((each) => part(each, WRITING_ROLES)),
  },
  {
    id: "writer",
    title: t("速記機", "Writer"),
    parts: [part(portSection, ["admin"]), part(agentSection, ["admin"]), part(dictionarySection, WRITING_ROLES)],
  },
  {
    id: "access",
    title: t("連結", "Access"),
    parts: [part(linksSection, ["admin"]), part(publicSection, ["admin", "bench"])],
  },
  { id: "restrictions", title: t("封存及匿名", "Restrictions"), parts: [part(restrictionsSection, OFFICERS)] },
  {
    id: "transcript",
    title: t("核證及匯出", "Transcript"),
    parts: [
      part(certificateSection, WRITING_ROLES),
      part(exportSection, OFFICERS),
      part(templatesSection, WRITING_ROLES),
    ],
  },
];

export class HearingView {
  node = h("div");
  /** @type {import("./parts.js").Context} */
  #context;
  #summary;
  #hold;
  #tabs;
  #tab;
  #nav;
  #body = h("div");
  #asked = 0;
  #answered = 0;

  // `refresh` updates the whole page, and never fails.
  constructor(name, { server, link, refresh }, tabId) {
    this.name = name;
    this.#context = { api: routesOf(name), server, link, name, details: null, refresh, follow: null };
    this.#summary = summary(this.#context);
    this.#hold = holdBar(link.role, (id) => open(`./#${token}/${name}/${id}`, "_blank", "noopener"), refresh);
    const mine = TABS.map((tab) => ({ ...tab, parts: tab.parts.filter(({ roles }) => roles.includes(link.role)) }));
    this.#tabs = mine.filter(({ parts }) => parts.length).map((tab) => ({ ...tab, node: null, updates: [] }));
    const buttons = this.#tabs.map((tab) =>
      button(tab.title, () => {
        this.#choose(tab);
        return refresh();
      }),
    );
    this.#nav = h("nav", { id: "tabs", ariaLabel: t("分頁", "Tabs") }, buttons);
    this.#choose(this.#tabs.find(({ id }) => id === tabId) ?? this.#tabs[0]);
  }

  get tabId() {
    return this.#tab?.id;
  }

  async update() {
    const [turn, context] = [++this.#asked, this.#context];
    const details = await context.api.get("");
    if (turn < this.#answered) return;
    this.#answered = turn;
    context.details = details;
    this.#summary.show(details);
    this.#hold.show(context.api, details.status);
    if (!this.node.firstChild) fill(this.node, this.#summary.node, this.#hold.node, this.#nav, this.#body);
    await this.#updateTab(this.#tab);
  }

  async #updateTab(tab) {
    this.#context.follow = (update) => tab.updates.push(update);
    tab.node ??= h(
      "div.stack",
      tab.parts.map(({ draw }) => draw(this.#context)),
    );
    await Promise.all(tab.updates.map((update) => update(this.#context.details)));
    if (tab === this.#tab && !this.#body.firstChild) fill(this.#body, tab.node);
  }

  // The address says where the page is, so that a reload comes back to it.
  #choose(tab) {
    if (tab === this.#tab) return;
    this.#tab = tab;
    fill(this.#body);
    for (const [index, each] of this.#tabs.entries()) this.#nav.children[index].ariaCurrent = each === tab;
    history.replaceState(null, "", `#${token}/${this.name}/${tab.id}`);
  }
}

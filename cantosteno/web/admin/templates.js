// @ts-check
// The wording of a transcript's title, appearances and certificate pages.

import { settingsForm } from "../shared/settings-form.js";
import { field, h, section, t } from "../shared/ui.js";

const PAGES = {
  title: t("封面範本", "First page's template"),
  appearances: t("出庭人士頁範本", "Appearances page's template"),
  certificate: t("核證書範本", "Last page's template"),
};
const nameOf = (page) => `template_${page}`;
const byPage = (entryFor) => Object.fromEntries(Object.keys(PAGES).map(entryFor));

/** @param {import("./parts.js").Context} context */
export function templatesSection(context) {
  const { api, details, follow, refresh } = context;
  const usual = details.usual_templates;
  let stored = details.settings.templates;

  function save(changes) {
    const own = (page, text = stored[page]) => (text === usual[page] ? "" : text);
    return api.patch({ templates: byPage((page) => [page, own(page, changes[nameOf(page)])]) });
  }

  const fields = Object.entries(PAGES).map(([page, label]) =>
    field(label, h("textarea", { name: nameOf(page), rows: 10, spellcheck: false })),
  );
  const form = settingsForm({ save, refresh }, fields);
  follow(({ settings: { templates } }) => {
    stored = templates;
    form.follow(byPage((page) => [nameOf(page), templates[page] || usual[page]]));
  });
  const help = t(
    "大括號內是欄位。行首的 #、## 和 ^ 表示置中，| 分隔名目和內容。清空即回復內置範本。改動後須重新核證。",
    "Braces hold fields. A line that starts with #, ## or ^ is centred, and | divides a label from its value. Empty a template to get the built-in one back. A change needs a new certificate.",
  );
  return section(
    t("範本", "Templates"),
    h("details", h("summary", t("修改措辭", "Change the wording")), h("p.quiet", help), form.node),
  );
}

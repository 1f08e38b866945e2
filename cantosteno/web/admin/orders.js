// Anonymity orders: what one would cover before it is made, and what it covers afterwards.

import { quoted } from "../reader/finding.js";
import { questions } from "../shared/panel.js";
import { button, dialog, field, fill, form, h, input, t, tick } from "../shared/ui.js";

const PAUSE_MS = 400; // A preview searches the whole hearing, so it waits for a pause in the typing.
const KINDS = {
  name: t("全名", "The name"),
  given: t("名字", "Given name"),
  surname: t("姓氏", "Surname"),
  title: t("姓氏連稱謂", "Surname with a title"),
  familiar: t("暱稱", "Familiar"),
  romanised: t("英文拼法", "Romanised"),
};
// The server names a family of titles by its first.
const TITLE_FAMILIES = [
  [/小姐$|^Ms /, t("及女士、太太等女性稱謂", "And every woman's title")],
  [/先生$|^Mr /, t("及生、伯、叔等男性稱謂", "And every man's title")],
  [/醫生$|^Dr /, t("及老師、經理等職銜", "And other occupations")],
];

function describe({ text, kind, places }) {
  const [, family] = (kind === "title" && TITLE_FAMILIES.find(([first]) => first.test(text))) || [];
  return [h("b", text), h("small", family ?? KINDS[kind]), h("span.count", t(`${places} 處`, places === 1 ? "1 place" : `${places} places`))];
}

function nearMisses(hits) {
  const advice = t("以下近似的字詞，須待編輯更正或按 Alt+N 才會顯示：", "These near misses are withheld until an editor corrects them or presses Alt+N:");
  const row = (hit) => h("li", h("span.citation", hit.citation), h("span", quoted(hit)));
  return hits.length > 0 && [h("p.quiet", advice), h("ol.near-misses", { tabIndex: 0 }, hits.map(row))];
}

// Counting is slow in a long trial, so it is done only when asked for.
export function coverageButton(api, { event, name }) {
  async function open() {
    const body = h("div.stack", h("p.quiet", t("點算中…", "Counting…")));
    dialog(name, body);
    try {
      const { forms, near_misses } = await api.get(`orders/${event}`);
      const none = h("p.quiet", t("沒有近似的字詞待決。", "No near miss is waiting."));
      fill(body, h("ul.forms", forms.map((each) => h("li", h("div", describe(each))))), nearMisses(near_misses) || none);
    } catch (error) {
      fill(body, h("p.bad", error.message));
    }
  }
  return button(t("叫法及位置", "Forms and places"), open);
}

export function orderForm(api, hiddenFrom, refresh) {
  const coverage = h("div.stack");
  const { begin, forget } = questions(coverage);
  const name = input("name", { required: true, oninput: retype });
  const alias = input("alias", { placeholder: t("自動選用", "The next free one") });
  let freeAlias = "";
  let timer;

  // One name's unticked forms must never be sent with another name.
  function retype() {
    forget();
    clearTimeout(timer);
    if (name.value.trim()) timer = setTimeout(preview, PAUSE_MS);
  }

  async function preview() {
    const isWanted = begin();
    try {
      const { alias: free, forms, near_misses } = await api.post("orders/preview", { name: name.value });
      if (!isWanted()) return;
      if (alias.value === freeAlias && document.activeElement !== alias) alias.value = freeAlias = free;
      const row = (each) => h("li", tick("", describe(each), true, { value: each.text }));
      const advice = t("以下叫法都會遮蓋。不是指此人的，請取消勾選。", "Each of these forms will be hidden. Untick any that does not mean this person.");
      fill(coverage, h("p.quiet", advice), h("ul.forms", forms.map(row)), nearMisses(near_misses));
    } catch (error) {
      if (isWanted()) fill(coverage, h("p.quiet", error.message));
    }
  }

  // The server picks the free alias again, since another order may have taken the one that is shown.
  async function make(order, node) {
    const omit = [...coverage.querySelectorAll("input:not(:checked)")].map(({ value }) => value);
    await api.post("orders", { ...order, alias: order.alias && order.alias !== freeAlias ? order.alias : null, omit });
    node.reset();
    freeAlias = "";
    retype();
    await refresh();
  }

  return form(make, t("發出匿名令", "Make the order"), h("div.fields.narrow", field(t("姓名", "Name"), name), field(t("代號", "Alias"), alias), hiddenFrom), coverage);
}
